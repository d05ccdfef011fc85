/*
 * Lays the modules of all runs out in the one address space of a pprof profile.
 *
 * A module keeps the addresses at which it was linked, since `go tool pprof -disasm` can handle no
 * others. Modules overlap at those addresses, and pprof would mix their samples up, so a module
 * whose place is taken is moved. The first to be asked for always gets its place.
 */
#ifndef EXPORT_PPROF_MAPPINGS_H
#define EXPORT_PPROF_MAPPINGS_H

#include "export/export.h"

/* Names are the view's. The size is 0 for a module whose code ranges are not known. */
struct mapped_code {
	uint32_t path, build_id;
	uint64_t file_offset, size;
};

struct mapping_place {
	uint64_t start;
	bool is_as_linked; /* its addresses are those of the binary's own tables */
};

/* A code range of a run's module, and the mapping that it became. */
struct mapped_range {
	uint32_t frame_address; /* the low half, as in struct location */
	uint32_t mapping;
};

typedef ARRAY(struct mapped_range) mapped_range_array;

/* Set the view and zero the rest. */
struct pprof_mappings {
	struct export_view *view;
	MAP(struct mapped_code,
	    struct mapping_place) places;		/* of each mapping, in order of number */
	MAP(struct id_pair, mapped_range_array) ranges; /* by run and module */
	uint64_t moved;					/* how many mappings were moved */
};

struct mapped_address {
	uint32_t mapping;
	uint64_t address; /* 0 if it is not known */
};

/* Where a frame of a run is. The frame must have a module. */
struct mapped_address pprof_mappings_find(struct pprof_mappings *mappings, size_t run,
					  struct location frame);
void pprof_mappings_release(struct pprof_mappings *mappings);

/*
 * Whether a run has binaries or source files of its own. Runs that have none can share their
 * locations, and so their samples.
 */
bool run_has_own_files(const struct table *t, size_t run);

/* The run's own path for a module or source file, which join-runs may have renamed. */
const char *run_recorded_path(const struct table *t, size_t run, const char *name);

#endif
