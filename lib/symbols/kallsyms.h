/*
 * The kernel's symbols: lines of "ADDRESS TYPE NAME" in order, and then those of its modules, which
 * end in a tab and "[MODULE]". The first part is searched as it is, since parsing its 5 MB would
 * take as long as reading most recordings.
 */
#ifndef SYMBOLS_KALLSYMS_H
#define SYMBOLS_KALLSYMS_H

#include "base/buffer.h"
#include "symbols/maps.h"
#include "symbols/ranges.h"

/* All zeros is empty. */
struct kallsyms {
	struct span mapping;
	struct buffer copy; /* of a file that cannot be mapped */
	struct span core, modules;
	struct maps found; /* the symbols in `core` that were looked up; an item is where a line
			      starts */
	struct ranges module_lines; /* filled when first needed; an item is where a line starts */
};

struct kernel_symbol {
	uint64_t address;
	struct span name; /* empty if there is no function */
	struct span module;
};

/* False if the file cannot be read, or hides its addresses. Another may then be tried. */
bool kallsyms_open(struct kallsyms *kallsyms, const char *path);
void kallsyms_release(struct kallsyms *kallsyms);

/* The last symbol at or before an address, in the kernel itself or in its modules. */
struct kernel_symbol kallsyms_find(struct kallsyms *kallsyms, uint64_t address);
struct kernel_symbol kallsyms_find_in_modules(struct kallsyms *kallsyms, uint64_t address);

/* The address of the kernel's symbol of this name, or 0. */
uint64_t kallsyms_address_of(const struct kallsyms *kallsyms, const char *name);

#endif
