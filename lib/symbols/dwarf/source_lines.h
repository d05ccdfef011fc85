/* Source lines and inlined functions, from DWARF. Each compilation unit is read when first hit. */
#ifndef SYMBOLS_DWARF_SOURCE_LINES_H
#define SYMBOLS_DWARF_SOURCE_LINES_H

#include "base/buffer.h"
#include "symbols/gap.h"
#include "symbols/ranges.h"

#include <elfutils/libdw.h>

/* Strings last as long as the Dwarf. */
struct source_line {
	const char *inlined;   /* the mangled name of an inlined function; NULL for the real one */
	const char *file;      /* or NULL */
	const char *directory; /* where the compiler ran, or NULL */
	uint32_t line;
	Dwarf_Die unit; /* whose line table lists the file */
};

typedef ARRAY(struct source_line) source_line_array;

/* All zeros is empty. */
struct source_lines {
	ARRAY(struct compilation_unit) units;
	struct ranges ranges; /* an item is a unit */
	const char *binary_path;
};

/* Makes libdw end the program as out_of_memory does, rather than with status 1. */
void exit_when_dwarf_lacks_memory(Dwarf *dwarf);

/* Borrows the path of the file that holds the DWARF. Files of split DWARF may lie beside it. */
void source_lines_open(struct source_lines *lines, Dwarf *dwarf, const char *binary_path);
void source_lines_release(struct source_lines *lines);

/*
 * Replaces *found with the functions inlined at an address, the innermost first, and then the real
 * one. Each comes with the line that it is at. There are none if no unit covers the address.
 * Returns why any of that is missing.
 */
enum gap source_lines_find(struct source_lines *lines, uint64_t address, source_line_array *found);

/* The file that was compiled to the code at an address. Its `file` is NULL if that is unknown. */
struct source_line source_lines_unit(struct source_lines *lines, uint64_t address);

/* Replaces *path with the whole path of a line's file, with "." and ".." resolved as text. */
void source_line_path(const struct source_line *line, struct buffer *path);

#endif
