/* The table of functions that Go's runtime needs, and that stripping therefore leaves in place. */
#ifndef SYMBOLS_GO_TABLE_H
#define SYMBOLS_GO_TABLE_H

#include "symbols/elf_file.h"
#include "symbols/ranges.h"

/* All zeros is empty. */
struct go_table {
	struct span names;
	struct ranges ranges; /* an item is where a function's name starts */
};

/* The table stays empty unless the file is a 64-bit program of Go 1.18 or later. */
void go_table_load(struct go_table *table, Elf *elf);

/* The name of the function at an address, or nothing. */
struct span go_table_find(const struct go_table *table, uint64_t address, uint64_t *start);

#endif
