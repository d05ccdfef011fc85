#include "record/frame_pointer.h"

enum {
	PROLOGUE_SIZE = 64, /* compilers mix other instructions into a prologue */
	MAX_STEPS = 256,
	FRAME_RECORD_SIZE = 2 * WORD_SIZE, /* the caller's frame pointer, and the return address */
};

/* The first bytes of the function around a location, up to that location. Empty if unknown. */
static struct span find_prologue(const struct locations *locations, uint32_t location)
{
	const struct location_key key = locations->keys.items[location];
	const struct frame *frame =
		dict_frame(locations->dict, locations->list.items[location].frame);
	struct span file = SPAN("");

	if (key.dso == NO_DSO || !(frame->flags & FRAME_HAS_OFFSET))
		return file;

	const struct binary *binary = machine_dso(locations->machine, key.dso)->binary;
	const char *bytes = binary ? elf_rawfile(binary->elf, &file.len) : NULL;

	if (!bytes)
		return SPAN("");
	file.ptr = bytes;
	return span_head(span_from(span_head(file, key.offset), key.offset - frame->offset),
			 PROLOGUE_SIZE);
}

/* The sum of the prologue's "sub $N, %rsp", which gcc writes as "add $-128, %rsp" for 128. */
static uint64_t size_of_locals(struct span code)
{
	uint64_t size = 0;

	while (code.len) {
		if (span_skip(&code, "\x48\x83\xec") && code.len)
			size += (uint8_t)code.ptr[0];
		else if (span_skip(&code, "\x48\x81\xec") && code.len >= sizeof(uint32_t))
			size += load_u32(code.ptr);
		else if (span_skip(&code, "\x48\x83\xc4\x80"))
			size += 128;
		else
			code = span_from(code, 1);
	}
	return size;
}

/* The registers that a function has pushed after its frame record, which its rule lists. */
static uint64_t size_of_pushes(const struct unwind_rule *rule)
{
	int64_t lowest = -FRAME_RECORD_SIZE;

	for (size_t i = 0; i < rule->count; i++) {
		const struct register_rule *r = &rule->registers[i];

		if (r->in_memory && !r->is_expression && r->base == REGISTER_CFA &&
		    r->offset < lowest)
			lowest = r->offset;
	}
	return (uint64_t)(-lowest - FRAME_RECORD_SIZE);
}

static bool is_frame_record(const struct unwinder *u, const struct maps *code, uint64_t address)
{
	const struct span record = span_from(u->stack, address - u->stack_address);

	return record.len >= FRAME_RECORD_SIZE && maps_find(code, load_u64(record.ptr + WORD_SIZE));
}

/*
 * A function's frame pointer lies above its locals and pushes. Frames are aligned to 16 bytes,
 * which clang may get by one more push. A function that also calls alloca fails the last check.
 */
static uint64_t locate_frame(const struct unwinder *u, const struct unwind_rule *rule,
			     struct span prologue, const struct maps *code)
{
	const uint64_t end = u->registers[X86_SP] + size_of_locals(prologue) + size_of_pushes(rule);
	const uint64_t aligned = end + end % FRAME_RECORD_SIZE;

	return prologue.len && is_frame_record(u, code, aligned) ? aligned : 0;
}

/* Unwinds up to the first function that needs the frame pointer. Those before it left it alone. */
uint64_t frame_pointer_find(const struct perf_sample *sample, struct locations *locations)
{
	const struct maps *code = &machine_task(locations->machine, sample->pid)->maps;
	struct unwinder u = { .arch = &architecture_x86_64,
			      .address_mask = UINT64_MAX,
			      .stack_address = load_u64(sample->registers.ptr + WORD_SIZE),
			      .stack = sample->stack };

	if (locations->rules.arch != u.arch)
		return 0;
	u.registers[X86_SP] = u.stack_address;
	u.registers[X86_PC] = sample->ip;
	for (size_t step = 0; step < MAX_STEPS && !u.registers[X86_FP]; step++) {
		const uint32_t location =
			locations_find(locations, code, u.registers[X86_PC] - (step > 0), false);
		const struct unwind_rule *rule = locations_rule(locations, location);

		if (!rule->cfa.is_expression && rule->cfa.base == X86_FP)
			return locate_frame(&u, rule, find_prologue(locations, location), code);
		if (!unwind_step(&u, rule, locations->rules.expressions.items))
			break;
	}
	return 0;
}
