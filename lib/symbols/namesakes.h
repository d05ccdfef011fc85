/*
 * Functions that share a name because each is private to its source file, as with C's "static".
 * In a symbol table, the local symbols of each file follow an entry with the file's name.
 */
#ifndef SYMBOLS_NAMESAKES_H
#define SYMBOLS_NAMESAKES_H

#include "base/optional_id.h"
#include "symbols/dwarf/debug_info.h"
#include "symbols/symtab.h"

struct file_member {
	uint32_t hash; /* of the name */
	uint32_t symbol;
	struct optional_id previous; /* the member before it in its bucket */
	uint32_t file;		     /* the symbol that names its file; 0 for a global function */
};

/* Filled when first needed. All zeros is empty. */
struct namesake_index {
	ARRAY(struct file_member) members;
	optional_id_array buckets; /* the last member of each, by hash */
};

/*
 * If another file has a function of the same name as this symbol, adds " (a.c)" to *name. Files of
 * one name are told apart by DWARF, as " (a/util.c)", or else by number, as " (util.c#2)".
 */
void namesakes_qualify(struct namesake_index *index, const struct symtab *symtab, uint32_t symbol,
		       struct debug_info *debug, struct buffer *name);

#endif
