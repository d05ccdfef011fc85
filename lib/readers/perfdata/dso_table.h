/* The distinct files and other holders of code that a recording maps. */
#ifndef READERS_PERFDATA_DSO_TABLE_H
#define READERS_PERFDATA_DSO_TABLE_H

#include "readers/perfdata/future.h"
#include "symbols/dso.h"

/* Maps that agree in all of this share a DSO. Names are in the table's. */
struct dso_key {
	uint64_t inode, base;
	int64_t version; /* see identity_version */
	uint32_t kind, path, build_id, generation;
};

/* All zeros is empty. */
struct dso_table {
	struct names names;
	SET(struct dso_key) keys;
	ARRAY(struct dso *) list;
	struct future future;
};

/*
 * The number of a DSO, which is added unless it is there. `name` is its path as it was recorded.
 * Set its kind, and what else the record of its map says.
 */
uint32_t dso_table_add(struct dso_table *table, struct perf_header *header, struct dso dso,
		       struct span name);

/* The number of the DSO for a process's generated code, which is named after its perf map. */
uint32_t dso_table_add_jit(struct dso_table *table, struct perf_header *header,
			   struct process_identity process);

/* A copy that lasts as long as the table. */
const char *dso_table_keep(struct dso_table *table, struct span text);

/* As dso_load, with all that the recording tells. `now` is the time of a sample in the DSO. */
void dso_table_load(struct dso_table *table, struct perf_header *header, struct dso *dso,
		    const struct search *search, uint64_t now);

void dso_table_release(struct dso_table *table);

#endif
