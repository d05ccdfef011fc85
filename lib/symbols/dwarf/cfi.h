/* Call frame information: where functions start, and how to find their callers. */
#ifndef SYMBOLS_DWARF_CFI_H
#define SYMBOLS_DWARF_CFI_H

#include "base/set.h"
#include "symbols/dwarf/unwind.h"
#include "symbols/elf_file.h"

/* The distinct rules of all binaries. An expression lasts as long as the CFI that it came from. */
struct rule_table {
	const struct architecture *arch;
	SET(struct unwind_rule) rules;
	SET(struct expression) expressions;
};

#define NO_RULE UINT32_MAX

/*
 * The number of the rule for an address, or NO_RULE. The rule holds up to *end, which may be NULL.
 * Where it starts is not given, since libdw has that wrong after a DW_CFA_restore_state.
 */
uint32_t cfi_rule_at(struct rule_table *table, Dwarf_CFI *cfi, uint64_t address, uint64_t *end);

/* These give the number of a rule too. */
uint32_t cfi_rule_at_function_entry(struct rule_table *table);
uint32_t cfi_rule_by_frame_pointer(struct rule_table *table);
/* The kernel gives AArch64's signal trampoline no CFI. */
uint32_t cfi_rule_at_arm_sigreturn(struct rule_table *table);

void rule_table_release(struct rule_table *table);

/* The sorted table in .eh_frame_hdr, which stripping leaves in place. All zeros is empty. */
struct function_index {
	uint64_t address, frames_address;
	struct span entries, frames;
};

void function_index_open(struct function_index *index, Elf *elf);
bool function_index_find(const struct function_index *index, uint64_t address, uint64_t *start);

#endif
