/* The DWARF of one binary. Opening it decompresses all of it, so that waits until it is needed. */
#ifndef SYMBOLS_DWARF_DEBUG_INFO_H
#define SYMBOLS_DWARF_DEBUG_INFO_H

#include "symbols/dwarf/source_lines.h"
#include "symbols/elf_file.h"
#include "symbols/elf_image.h"

/* Set the first two fields; the rest starts as zeros. */
struct debug_info {
	Elf *elf;			 /* borrowed: the binary, or its debug file */
	Elf *shared;			 /* what dwz has moved out of that file, if it was found */
	char *path;			 /* of `elf`, if it was opened with its descriptor */
	struct elf_image shared_strings; /* stands in for `shared` if that has nothing else */
	Dwarf *dwarf, *shared_dwarf;
	struct source_lines lines;
	bool is_open, has_lines;
	enum gap gap; /* why there are no lines at all */
};

/* The name and build id of the file that dwz has made for this one. False if there is none. */
bool debug_info_shared_link(Elf *elf, const char **name, struct elf_build_id *id);

/* Opens the DWARF now, while libdw can tell from the file's descriptor where to seek .dwo files. */
void debug_info_open(struct debug_info *info, int fd);
void debug_info_release(struct debug_info *info);

/* The rules in .debug_frame, or NULL. */
Dwarf_CFI *debug_info_cfi(struct debug_info *info);

/* As source_lines_find and source_lines_unit. */
enum gap debug_info_lines(struct debug_info *info, uint64_t address, source_line_array *found);
struct source_line debug_info_unit(struct debug_info *info, uint64_t address);

#endif
