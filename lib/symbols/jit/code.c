#include "symbols/jit/code.h"

#include "symbols/elf_image.h"

#define REFRESH_INTERVAL UINT64_C(10000000) /* nanoseconds */

enum {
	RULES_ALIGNMENT = 8,
};

/* One function's unwind tables. Rules may point into them, so they are kept. */
struct jit_rules {
	struct elf_image image;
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
		elf_image_release(&code->rules.items[i].image);
	}
	ARRAY_RELEASE(code->rules);
}

bool jit_code_changes(const struct jit_code *code, const struct search *search)
{
	return code->logs[JIT_DUMP].is_timed || !search->origin->finished;
}

/* A function's number says which log lists it, and where. It is never 0. */
static struct found_function describe(const struct jit_log *log, const struct jit_function *found)
{
	const size_t index = (size_t)(found - log->functions.items);

	if (found->reuses_space && log->format == JIT_DUMP)
		return (struct found_function){ .gap = GAP_JIT_UNTIMED, .number = 1 };
	return (struct found_function){ .kind = FUNCTION_LISTED,
					.gap = found->reuses_space ? GAP_JIT_REUSED : GAP_NONE,
					.start = found->start,
					.name = jit_log_bytes(log, found->name),
					.number = (uint32_t)((index + 1) * JIT_FORMATS +
							     log->format) };
}

struct found_function jit_code_function(struct jit_code *code, const struct search *search,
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
	return (struct found_function){ .gap = code->gap ? code->gap : GAP_JIT_UNLISTED };
}

/* The rules count their addresses as if they lay just after the code. */
static struct jit_rules open_rules(const struct jit_function *function, struct span eh_frame,
				   unsigned machine)
{
	const struct image_section section = { ".eh_frame",
					       function->start + function->size +
						       -function->size % RULES_ALIGNMENT,
					       eh_frame };
	struct jit_rules rules = { 0 };

	elf_image_make(&rules.image, machine, &section, 1);
	rules.cfi = dwarf_getcfi_elf(rules.image.elf);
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
	if (!code->rules.items[index].image.elf)
		code->rules.items[index] = open_rules(
			function, jit_log_bytes(dump, function->eh_frame), rules->arch->machine);
	return cfi_rule_at(rules, code->rules.items[index].cfi, address, NULL);
}
