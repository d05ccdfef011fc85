#include "symbols/jit/code.h"

#define REFRESH_INTERVAL UINT64_C(10000000) /* nanoseconds */
#define SECTION_NAMES "\0.eh_frame"

enum {
	RULES_ALIGNMENT = 8,
};

/* libdw reads unwind rules only from an ELF file. */
struct rules_image {
	Elf64_Ehdr header;
	Elf64_Shdr sections[3];
	char names[16];
	char eh_frame[];
};

/* Those of one function of the jitdump. Rules may point into them, so they are kept. */
struct jit_rules {
	struct rules_image *image;
	Elf *elf;
	Dwarf_CFI *cfi;
};

void jit_code_load(struct jit_code *code, const struct search *search)
{
	const bool is_monotonic =
		search->origin->has_clock_id && search->origin->clock_id == CLOCK_MONOTONIC;
	struct path path;

	code->gap = GAP_JIT_MISSING;
	for (enum jit_format format = JIT_MAP; format < JIT_FORMATS; format++) {
		if (code->logs[format].path) {
			jit_log_refresh(&code->logs[format]);
		} else if (code->names[format]) {
			const enum gap gap =
				search_jit_log(search, &code->process, code->names[format], &path);

			if (gap == GAP_NONE)
				jit_log_open(&code->logs[format], path.text, format, is_monotonic);
			code->gap = gap > code->gap ? gap : code->gap;
		}
	}
	if (code->logs[JIT_MAP].path || code->logs[JIT_DUMP].path)
		code->gap = GAP_NONE;
}

void jit_code_release(struct jit_code *code)
{
	for (enum jit_format format = JIT_MAP; format < JIT_FORMATS; format++)
		jit_log_release(&code->logs[format]);
	for (size_t i = 0; i < code->rules.count; i++) {
		dwarf_cfi_end(code->rules.items[i].cfi);
		elf_end(code->rules.items[i].elf);
		free(code->rules.items[i].image);
	}
	ARRAY_RELEASE(code->rules);
}

bool jit_code_changes(const struct jit_code *code, const struct search *search)
{
	return code->logs[JIT_DUMP].is_timed || !search->origin->finished;
}

/* A function's number says which log lists it, and where. It is never 0. */
static struct function describe(const struct jit_log *log, const struct jit_function *found)
{
	const size_t index = (size_t)(found - log->functions.items);

	if (found->reuses_space && log->format == JIT_DUMP)
		return (struct function){ .gap = GAP_JIT_UNTIMED, .number = 1 };
	return (struct function){ .kind = FUNCTION_LISTED,
				  .gap = found->reuses_space ? GAP_JIT_REUSED : GAP_NONE,
				  .start = found->start,
				  .name = jit_log_bytes(log, found->name),
				  .number = (uint32_t)((index + 1) * JIT_FORMATS + log->format) };
}

struct function jit_code_function(struct jit_code *code, const struct search *search,
				  uint64_t address, uint64_t time)
{
	if (!search->origin->finished && time > code->refreshed_at + REFRESH_INTERVAL) {
		code->refreshed_at = time;
		jit_code_load(code, search);
	}
	for (size_t format = JIT_FORMATS; format-- > 0;) {
		const struct jit_function *found = jit_log_find(&code->logs[format], address, time);

		if (found)
			return describe(&code->logs[format], found);
	}
	return (struct function){ .gap = code->gap ? code->gap : GAP_JIT_UNLISTED };
}

/* The rules count their addresses as if they lay just after the code. */
static struct jit_rules open_rules(const struct jit_function *function, struct span eh_frame,
				   unsigned machine)
{
	const size_t size = sizeof(struct rules_image) + eh_frame.len;
	struct jit_rules rules = { .image = xmalloc(size) };

	*rules.image = (struct rules_image){
		.header = { .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
					 ELFDATA2LSB, EV_CURRENT },
			    .e_machine = (Elf64_Half)machine,
			    .e_shoff = offsetof(struct rules_image, sections),
			    .e_shentsize = sizeof(Elf64_Shdr),
			    .e_shnum = COUNT_OF(rules.image->sections),
			    .e_shstrndx = 1 },
		.sections[1] = { .sh_type = SHT_STRTAB,
				 .sh_offset = offsetof(struct rules_image, names),
				 .sh_size = sizeof SECTION_NAMES },
		.sections[2] = { .sh_name = 1,
				 .sh_type = SHT_PROGBITS,
				 .sh_addr = function->start + function->size +
					    -function->size % RULES_ALIGNMENT,
				 .sh_offset = offsetof(struct rules_image, eh_frame),
				 .sh_size = eh_frame.len },
		.names = SECTION_NAMES,
	};
	memcpy(rules.image->eh_frame, eh_frame.ptr, eh_frame.len);
	elf_version(EV_CURRENT);
	rules.elf = elf_memory((char *)rules.image, size);
	rules.cfi = dwarf_getcfi_elf(rules.elf);
	return rules;
}

uint32_t jit_code_unwind_rule(struct jit_code *code, uint32_t number, uint64_t address,
			      struct rule_table *rules)
{
	if (number < JIT_FORMATS || number % JIT_FORMATS != JIT_DUMP)
		return NO_RULE;

	const struct jit_log *dump = &code->logs[JIT_DUMP];
	const size_t index = number / JIT_FORMATS - 1;
	const struct jit_function *function = &dump->functions.items[index];

	if (function->eh_frame.size == 0)
		return NO_RULE;
	ARRAY_EXTEND(code->rules, index + 1);
	if (!code->rules.items[index].image)
		code->rules.items[index] = open_rules(
			function, jit_log_bytes(dump, function->eh_frame), rules->arch->machine);
	return cfi_rule_at(rules, code->rules.items[index].cfi, address);
}
