/* The threads, processes and code of the recorded machine, as its records so far have left them. */
#ifndef READERS_PERFDATA_MACHINE_H
#define READERS_PERFDATA_MACHINE_H

#include "readers/perfdata/header.h"
#include "readers/perfdata/maps.h"
#include "symbols/dso.h"

enum {
	KEPT_AFTER_EXIT = 1024,
};

/* A thread. The first of a process, whose id is the process's, stands for that too. */
struct task {
	uint32_t comm; /* in the machine's names; 0 if unknown */
	uint32_t other_threads;
	bool exited;
	struct maps maps;
};

/* Maps that agree in all of this share a DSO. Names are in the machine's. */
struct dso_key {
	uint64_t inode, base;
	uint32_t kind, path, build_id, generation;
};

/* Set `header`; the rest starts as zeros. */
struct machine {
	const struct perf_header *header;
	struct names names;
	MAP(uint32_t, struct task) tasks; /* by id */
	SET(struct dso_key) dso_keys;
	ARRAY(struct dso *) dsos;
	struct dso *kernel;
	struct maps kernel_maps;
	uint64_t last_version; /* of any maps */
	size_t map_count;
	/* A process is still sampled as it ends, so its maps are kept for a while. */
	uint32_t exited[KEPT_AFTER_EXIT];
	size_t exit_count;
};

/* Follows a record of a map, fork, exit or name. Others are passed over. */
MUST_CHECK int machine_update(struct machine *machine, struct perf_record record,
			      struct error *err);

/* An empty task if nothing is known of it. It lasts until the next update. */
const struct task *machine_task(const struct machine *machine, uint32_t id);

void machine_release(struct machine *machine);

#endif
