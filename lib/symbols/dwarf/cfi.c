#include "symbols/dwarf/cfi.h"

#include "base/bytes.h"

#include <dwarf.h>

enum {
	WORD = 8,
	/* Past a siginfo, the start of a ucontext, and the fault's address. */
	ARM_SIGNAL_REGISTERS = 128 + 176 + WORD,
	INDEX_HEADER_SIZE = 12,
	INDEX_ENTRY_SIZE = 8,
	FDE_START_AT = 8,
	FDE_SIZE_AT = 12,
};

static void add_saved(struct unwind_rule *rule, uint8_t target, int32_t offset)
{
	rule->registers[rule->count++] = (struct register_rule){
		.target = target, .base = REGISTER_CFA, .in_memory = true, .offset = offset
	};
}

uint32_t cfi_rule_at_function_entry(struct rule_table *table)
{
	struct unwind_rule rule = { .return_register = ARM_LR, .cfa.base = table->arch->sp };

	if (table->arch->machine == EM_X86_64) {
		rule.return_register = X86_PC;
		rule.cfa.offset = WORD;
		add_saved(&rule, X86_PC, -WORD);
	}
	return SET_ADD(table->rules, &rule);
}

uint32_t cfi_rule_by_frame_pointer(struct rule_table *table)
{
	struct unwind_rule rule = { .kind = RULE_GUESS,
				    .return_register = table->arch->pc,
				    .cfa = { .base = table->arch->fp, .offset = 2 * WORD } };

	add_saved(&rule, table->arch->fp, -2 * WORD);
	add_saved(&rule, table->arch->pc, -WORD);
	return SET_ADD(table->rules, &rule);
}

uint32_t cfi_rule_at_arm_sigreturn(struct rule_table *table)
{
	struct unwind_rule rule = { .kind = RULE_SIGNAL,
				    .return_register = ARM_PC,
				    .cfa = { .base = ARM_SP, .offset = ARM_SIGNAL_REGISTERS } };

	for (uint8_t target = 0; target <= (uint8_t)ARM_PC; target++)
		add_saved(&rule, target, target * WORD);
	return SET_ADD(table->rules, &rule);
}

/* libdw gives even "a register plus an offset" as an expression. This recognizes those. */
static bool simplify(struct expression e, struct register_rule *rule)
{
	const Dwarf_Op *op = e.ops;
	uint64_t base = REGISTER_CFA, offset = 0;

	if (e.count == 1 && (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)) {
		base = op->number < REGISTER_CFA ? op->number : 0;
		offset = op->number2;
		rule->in_memory &= op->atom == DW_OP_bregx;
	} else if (e.count == 2 && op->atom == DW_OP_call_frame_cfa &&
		   op[1].atom == DW_OP_plus_uconst) {
		offset = op[1].number;
	} else if (e.count != 1 || op->atom != DW_OP_call_frame_cfa) {
		return false;
	}
	rule->base = (uint8_t)base;
	rule->offset = (int32_t)offset;
	return true;
}

static struct register_rule translate(struct rule_table *table, struct expression e, uint8_t target)
{
	const bool is_value = e.ops[e.count - 1].atom == DW_OP_stack_value;
	struct register_rule rule = { .target = target,
				      .in_memory = !is_value && target != REGISTER_CFA };

	e.count -= is_value;
	if (!simplify(e, &rule)) {
		rule.is_expression = true;
		rule.offset = (int32_t)SET_ADD(table->expressions, &e);
	}
	return rule;
}

/* A register with no rule keeps its value; without a return address there is no caller. */
static void add_register(struct rule_table *table, Dwarf_Frame *frame, uint8_t target,
			 struct unwind_rule *rule)
{
	Dwarf_Op storage[3], *ops;
	size_t count;

	if (dwarf_frame_register(frame, target, storage, &ops, &count) < 0)
		return;
	if (count > 0)
		rule->registers[rule->count++] =
			translate(table, (struct expression){ ops, count }, target);
	else if (ops && target == rule->return_register)
		rule->kind = RULE_OUTERMOST;
}

static uint32_t pushed_size(const struct unwind_rule *rule)
{
	int64_t lowest = 0;

	for (const struct register_rule *r = rule->registers; r < rule->registers + rule->count;
	     r++) {
		if (r->is_expression || !r->in_memory || r->base != REGISTER_CFA ||
		    r->offset > -WORD)
			return 0;
		lowest = r->offset < lowest ? r->offset : lowest;
	}
	return (uint32_t)-lowest;
}

static uint32_t add_rule(struct rule_table *table, Dwarf_Frame *frame)
{
	bool is_signal;
	const int return_register = dwarf_frame_info(frame, NULL, NULL, &is_signal);
	struct unwind_rule rule = { .kind = is_signal ? RULE_SIGNAL : RULE_CALL,
				    .return_register = (uint8_t)return_register };
	Dwarf_Op *ops;
	size_t count;

	if (return_register < 0 || return_register > table->arch->pc ||
	    dwarf_frame_cfa(frame, &ops, &count) < 0 || count == 0)
		return NO_RULE;
	rule.cfa = translate(table, (struct expression){ ops, count }, REGISTER_CFA);
	for (uint8_t target = 0; target <= table->arch->pc; target++)
		if (is_signal || target == return_register || table->arch->preserved >> target & 1)
			add_register(table, frame, target, &rule);
	rule.pushed_size = pushed_size(&rule);
	return SET_ADD(table->rules, &rule);
}

uint32_t cfi_rule_at(struct rule_table *table, Dwarf_CFI *cfi, uint64_t address, uint64_t *end)
{
	Dwarf_Frame *frame;

	if (dwarf_cfi_addrframe(cfi, address, &frame) < 0)
		return NO_RULE;

	const uint32_t rule = add_rule(table, frame);

	dwarf_frame_info(frame, NULL, end, NULL);
	free(frame);
	return rule;
}

void rule_table_release(struct rule_table *table)
{
	SET_RELEASE(table->rules);
	SET_RELEASE(table->expressions);
}

/* Every linker writes version 1, with 32-bit numbers that count from the section's start. */
void function_index_open(struct function_index *index, Elf *elf)
{
	const struct section table = elf_file_section(elf, ".eh_frame_hdr");
	const struct section frames = elf_file_section(elf, ".eh_frame");

	if (span_starts(section_bytes(&table), "\x01\x1b\x03\x3b"))
		*index = (struct function_index){
			table.header.sh_addr, frames.header.sh_addr,
			span_from(section_bytes(&table), INDEX_HEADER_SIZE), section_bytes(&frames)
		};
}

static uint64_t load_relative(const char *at, uint64_t base)
{
	return base + (uint64_t)(int32_t)load_u32(at);
}

bool function_index_find(const struct function_index *index, uint64_t address, uint64_t *start)
{
	const char *entry = index->entries.ptr;

	if (index->entries.len < INDEX_ENTRY_SIZE)
		return false;
	for (size_t left = index->entries.len / INDEX_ENTRY_SIZE; left > 1; left -= left / 2) {
		const char *middle = entry + left / 2 * INDEX_ENTRY_SIZE;

		__builtin_prefetch(entry + left / 4 * INDEX_ENTRY_SIZE);
		__builtin_prefetch(middle + left / 4 * INDEX_ENTRY_SIZE);
		entry = load_relative(middle, index->address) <= address ? middle : entry;
	}

	const uint64_t fde_address = load_relative(entry + sizeof(int32_t), index->address);
	const struct span fde = span_from(index->frames, fde_address - index->frames_address);

	*start = load_relative(entry, index->address);
	/* If the FDE gives the same start as a 32-bit number, its size is one too. */
	return fde.len >= FDE_SIZE_AT + sizeof(int32_t) &&
	       load_relative(fde.ptr + FDE_START_AT, fde_address + FDE_START_AT) == *start &&
	       address - *start < load_u32(fde.ptr + FDE_SIZE_AT);
}
