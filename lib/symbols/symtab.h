/* The functions in one symbol table of an ELF file. All zeros is empty. */
#ifndef SYMBOLS_SYMTAB_H
#define SYMBOLS_SYMTAB_H

#include "base/buffer.h"
#include "symbols/elf_file.h"
#include "symbols/ranges.h"

struct symtab {
	Elf *elf; /* borrowed; NULL if the file has no such table */
	Elf_Data *symbols;
	const Elf64_Sym *array; /* the same, if they are of this class */
	uint32_t count;
	struct span strings;  /* their names; it ends in a NUL */
	struct ranges ranges; /* an item is a symbol's index */
};

/* Finds the table of this name, such as ".dynsym", and is false if there is none. */
bool symtab_open(struct symtab *symtab, Elf *elf, const char *name);

/* Fills `ranges`, if the table is open. */
void symtab_load(struct symtab *symtab);

/* False past the end of the table. */
static inline bool symtab_symbol(const struct symtab *symtab, uint32_t index, GElf_Sym *symbol)
{
	if (index >= symtab->count)
		return false;
	if (!symtab->array)
		return gelf_getsym(symtab->symbols, (int)index, symbol);
	*symbol = symtab->array[index];
	return true;
}

/* The mangled name of a symbol. */
struct span symtab_raw_name(const struct symtab *symtab, uint32_t index);

/*
 * Replaces *name with the demangled name that perf prefers among those that start with `range`.
 * Returns that symbol's index.
 */
uint32_t symtab_name(const struct symtab *symtab, const struct range *range, struct buffer *name);

/* The address of the symbol with this name, or 0. It searches the whole table. */
uint64_t symtab_address_of(const struct symtab *symtab, const char *name);

#endif
