/* An executable or library, with its debug file. DWARF and CFI are read when first needed. */
#ifndef SYMBOLS_BINARY_H
#define SYMBOLS_BINARY_H

#include "symbols/dwarf/cfi.h"
#include "symbols/go_table.h"
#include "symbols/maps.h"
#include "symbols/namesakes.h"
#include "symbols/stubs.h"

struct binary {
	Elf *elf, *debug, *mini_debug; /* the last two may be NULL */
	struct elf_build_id build_id;
	uint64_t written;	   /* the modification_time of its file */
	ARRAY(GElf_Phdr) segments; /* those that are loaded */
	struct ranges offsets;	   /* in the file; an item is a segment */
	struct symtab symbols, dynamic_symbols;
	struct namesake_index namesakes;
	struct go_table go_table;
	struct stubs stubs;
	struct function_index functions;
	struct debug_info debug_info;
	struct maps known_rules; /* by address; an item is a rule */
	Dwarf_CFI *cfi;
	Elf *cfi_elf; /* what `cfi` was opened with, if not `elf` */
	bool has_cfi; /* whether it has been sought */
};

/* What is known of the function around an address. */
struct found_function {
	enum function_kind {
		FUNCTION_UNKNOWN,
		FUNCTION_NAMELESS, /* only its start is known */
		FUNCTION_STUB,
		FUNCTION_NAMED,
		FUNCTION_LISTED, /* in kallsyms, Go's table or a JIT compiler's log */
	} kind;
	enum gap gap;
	uint64_t start;
	const struct symtab *symtab; /* where a named function was found */
	const struct range *range;
	struct span name; /* of a listed function, until the next look-up */
	uint32_t number;  /* tells apart generated functions that had one address; else 0 */
};

/* Takes over both files, of which `debug` may be NULL, and the DWARF of either. */
struct binary *binary_open(Elf *elf, Elf *debug, struct debug_info debug_info);
void binary_close(struct binary *binary);

/* Turns an offset in the file into the address that the binary's own tables use. */
bool binary_address(const struct binary *binary, uint64_t offset, uint64_t *address);

struct found_function binary_function(struct binary *binary, uint64_t address);

/* Replaces *name with that of a named function or a stub. It is empty if there is none. */
void binary_function_name(struct binary *binary, const struct found_function *function,
			  struct buffer *name);

/* The number of the rule for finding the caller, or NO_RULE. Always give the same table. */
uint32_t binary_unwind_rule(struct binary *binary, uint64_t address, struct rule_table *rules);

#endif
