/* Notes which text of each source file was built, so that no listing shows another. */
#ifndef SYMBOLS_DWARF_SOURCE_VERSIONS_H
#define SYMBOLS_DWARF_SOURCE_VERSIONS_H

#include "base/names.h"
#include "stream/profile.h"
#include "symbols/dwarf/source_lines.h"

/* All zeros is empty. */
struct source_versions {
	struct names paths;
	ARRAY(struct source_version) list;
};

/*
 * Adds the file of a line, unless its path is listed already. `built` is the time at which the
 * line's binary was written, or 0. The checksum is DWARF's. Where DWARF has none, it is taken from
 * the file itself, provided that the file is no newer than the binary.
 */
void source_versions_add(struct source_versions *versions, struct span path,
			 const struct source_line *line, uint64_t built);

void source_versions_copy(const struct source_versions *versions, struct profile *profile);
void source_versions_release(struct source_versions *versions);

#endif
