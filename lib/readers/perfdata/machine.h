/* The threads, processes and code of the recorded machine, as its records so far have left them. */
#ifndef READERS_PERFDATA_MACHINE_H
#define READERS_PERFDATA_MACHINE_H

#include "base/optional_id.h"
#include "readers/perfdata/dso_table.h"

enum {
	KEPT_AFTER_EXIT = 1024,
};

/* A thread. The first thread of a process, whose id is the process's, stands for that too. */
struct task {
	uint32_t comm; /* in the machine's names; 0 if unknown */
	uint32_t other_threads;
	bool exited;
	uint64_t started; /* its fork or last exec; 0 if that was before the recording */
	struct optional_id executable; /* a DSO */
	struct maps maps;	       /* an item is a DSO */
};

/* Set `header`; the rest starts as zeros. */
struct machine {
	struct perf_header *header;
	struct names names;
	MAP(uint32_t, struct task) tasks; /* by id */
	struct dso_table dsos;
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

static inline struct dso *machine_dso(const struct machine *machine, uint32_t number)
{
	return machine->dsos.list.items[number];
}

void machine_release(struct machine *machine);

#endif
