#include "readers/perfdata/machine.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>

enum {
	MAX_PROCESS_MAPS = 1 << 18, /* four times what Linux allows by default */
	MAX_MAPS = 1 << 22,
	MMAP_ID_SIZE = 24,
	KSYMBOL_UNREGISTER = 1,
};

#define DAMAGED "a record is too short for its fields"

/* What a record says of a map. */
struct mapping {
	uint32_t pid;
	uint64_t start, size, offset;
	struct file_identity file; /* less its path */
	struct span name;
	bool huge;
};

const struct task *machine_task(const struct machine *machine, uint32_t id)
{
	static const struct task unknown;
	const struct task *task = MAP_FIND(machine->tasks, &id);

	return task ? task : &unknown;
}

/* NULL when memory runs out. It lasts until the next call. */
static struct task *add_task(struct machine *machine, uint32_t id)
{
	return MAP_TRY_ADD(machine->tasks, &id);
}

/* `before` is how many maps there were. */
static int note_change(struct machine *machine, struct maps *maps, size_t before, struct error *err)
{
	maps->version = ++machine->last_version;
	machine->map_count += maps->count - before;
	if (maps->count > MAX_PROCESS_MAPS || machine->map_count > MAX_MAPS)
		return error_set(err,
				 "more maps of code than the limit of 262,144 in a process, or "
				 "4,194,304 in all");
	return 0;
}

static void drop_maps(struct machine *machine, struct task *task)
{
	machine->map_count -= task->maps.count;
	ARRAY_RELEASE(task->maps);
	task->maps.version = 0;
}

static bool is_anonymous(const struct mapping *m)
{
	return span_is(m->name, "//anon") || span_starts(m->name, "/dev/zero") ||
	       span_starts(m->name, "/anon_hugepage") || span_starts(m->name, "[stack") ||
	       span_starts(m->name, "/SYSV") || span_is(m->name, "[heap]") ||
	       span_starts(m->name, "[anon:") || m->huge;
}

static enum dso_kind user_kind(const struct mapping *m)
{
	if (is_anonymous(m))
		return DSO_JIT;
	/* A 32-bit process has another vdso than the one whose build id is recorded. */
	if (span_is(m->name, "[vdso]"))
		return m->start > UINT32_MAX ? DSO_VDSO : DSO_NAMELESS;
	return span_starts(m->name, "/") ? DSO_FILE : DSO_NAMELESS;
}

static const char *keep(struct machine *machine, struct span text)
{
	return names_get(&machine->names, names_add(&machine->names, text)).ptr;
}

/* The number of the DSO, which is added unless it is there. False when memory runs out. */
static bool add_dso(struct machine *machine, struct dso dso, struct span path, uint32_t *index)
{
	if (!dso.file.build_id.hex[0])
		dso.file.build_id = perf_header_build_id(machine->header, path);

	const struct dso_key key = { dso.file.inode,
				     dso.base,
				     dso.kind,
				     names_add(&machine->names, path),
				     names_add(&machine->names, span_of(dso.file.build_id.hex)),
				     dso.file.generation };

	*index = SET_ADD(machine->dso_keys, &key);
	if (SET_FAILED(machine->dso_keys) || machine->names.failed)
		return false;
	if (*index < machine->dsos.count)
		return true;
	/* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
	if (!ARRAY_TRY_RESERVE(machine->dsos, machine->dsos.count + 1))
		return false;

	struct dso *added = malloc(sizeof dso);

	if (!added)
		return false;
	dso.file.path = names_get(&machine->names, key.path).ptr;
	*added = dso;
	machine->dsos.items[machine->dsos.count++] = added;
	return true;
}

static int add_map(struct machine *machine, struct maps *maps, const struct mapping *m,
		   struct dso dso, struct error *err)
{
	const size_t before = maps->count;
	struct map map = { m->start, m->start + m->size, 0, 0 };

	if (map.end < map.start)
		map.end = UINT64_MAX;
	if (span_is(m->name, "[vdso]"))
		map.bias = m->start;
	else if (!dso_is_kernel(&dso) && dso.kind != DSO_JIT)
		map.bias = m->start - m->offset;
	if (!add_dso(machine, dso, m->name, &map.dso) ||
	    (map.start < map.end && !maps_insert(maps, map)))
		return error_memory(err);
	if (dso.kind == DSO_KERNEL)
		machine->kernel = machine->dsos.items[map.dso];
	return note_change(machine, maps, before, err);
}

static int add_user_map(struct machine *machine, struct mapping m, struct error *err)
{
	struct task *process = add_task(machine, m.pid);
	struct dso dso = { .kind = user_kind(&m) };
	char jit_map[sizeof "/tmp/perf-4294967295.map"];

	if (!process)
		return error_memory(err);
	if (dso.kind == DSO_JIT) {
		snprintf(jit_map, sizeof jit_map, "/tmp/perf-%" PRIu32 ".map", m.pid);
		m.name = span_of(jit_map);
	} else {
		dso.file = m.file;
	}
	return add_map(machine, &process->maps, &m, dso, err);
}

/* The kernel's name is followed by that of a symbol, whose address is given as the offset. */
static int add_kernel_map(struct machine *machine, struct mapping m, struct error *err)
{
	struct dso dso = { .kind = DSO_KERNEL_MODULE,
			   .file = m.file,
			   .base = m.start,
			   .kernel = machine->kernel };

	if (span_skip(&m.name, KERNEL_NAME)) {
		dso = (struct dso){ .kind = DSO_KERNEL,
				    .file = m.file,
				    .base = m.offset,
				    .anchor = keep(machine, m.name) };
		m.name = SPAN(KERNEL_NAME);
		if (m.start == 0 && m.size == 0)
			m.size = UINT64_MAX;
	} else if (!span_starts(m.name, "/") && !span_starts(m.name, "[")) {
		return 0;
	}
	return add_map(machine, &machine->kernel_maps, &m, dso, err);
}

/* The second kind of record has a build id, or else a device and an inode. */
static void take_mmap2_fields(struct mapping *m, struct cursor *c, uint16_t misc)
{
	const struct span id = wire_get_bytes(c, MMAP_ID_SIZE);

	take_u32(c); /* its protection */
	m->huge = take_u32(c) & MAP_HUGETLB;
	if (c->bad)
		return;
	if (misc & MISC_MMAP_BUILD_ID) {
		m->file.build_id = build_id_from_bytes(
			span_head(span_from(id, sizeof(uint32_t)), (uint8_t)id.ptr[0]));
	} else {
		m->file.inode = load_u64(id.ptr + WORD_SIZE);
		m->file.generation = load_u32(id.ptr + WORD_SIZE + WORD_SIZE);
	}
}

/* Maps of data are left out: no stack needs them, and nothing says when they are gone. */
static int follow_mmap(struct machine *machine, struct perf_record record, struct error *err)
{
	struct cursor c = record_body(record);
	struct mapping m = { .pid = (uint32_t)take_u64(&c) };

	m.start = take_u64(&c);
	m.size = take_u64(&c);
	m.offset = take_u64(&c);
	if (record_type(record) == PERF_RECORD_MMAP2)
		take_mmap2_fields(&m, &c, record_misc(record));
	m.name = take_name(&c);
	if (c.bad)
		return error_set(err, DAMAGED);
	if (record_cpumode(record) == PERF_RECORD_MISC_KERNEL)
		return add_kernel_map(machine, m, err);
	if (record_cpumode(record) == PERF_RECORD_MISC_GUEST_KERNEL ||
	    record_misc(record) & PERF_RECORD_MISC_MMAP_DATA)
		return 0;
	return add_user_map(machine, m, err);
}

static int follow_ksymbol(struct machine *machine, struct cursor c, struct error *err)
{
	struct mapping m = { .start = take_u64(&c) };

	m.size = take_u32(&c);

	const uint32_t flags = take_u32(&c) >> 16;

	m.name = take_name(&c);
	if (c.bad)
		return error_set(err, DAMAGED);
	if (flags & KSYMBOL_UNREGISTER)
		return 0;
	return add_map(machine, &machine->kernel_maps, &m,
		       (struct dso){ .kind = DSO_KERNEL_FUNCTION, .base = m.start }, err);
}

/* Maps outlive an exec, as in perf: the old program is in the stacks until the new one starts. */
static int follow_comm(struct machine *machine, struct cursor c, struct error *err)
{
	struct task *thread = add_task(machine, (uint32_t)(take_u64(&c) >> 32));

	if (thread)
		thread->comm = names_add(&machine->names, take_name(&c));
	if (!thread || machine->names.failed)
		return error_memory(err);
	return c.bad ? error_set(err, DAMAGED) : 0;
}

/* The records of a fork and of an exit have the same fields. */
struct kin {
	uint32_t pid, parent_pid, tid, parent_tid;
};

/* perf makes up forks for what was already running, and then lists its maps. */
static int follow_fork(struct machine *machine, struct kin kin, bool made_up, struct error *err)
{
	struct task *task = add_task(machine, kin.tid);

	if (!task)
		return error_memory(err);
	drop_maps(machine, task);
	*task = (struct task){ .comm = machine_task(machine, kin.parent_tid)->comm };
	if (kin.pid == kin.tid) {
		if (!made_up &&
		    !maps_copy(&task->maps, &machine_task(machine, kin.parent_pid)->maps))
			return error_memory(err);
		return note_change(machine, &task->maps, 0, err);
	}
	if (!(task = add_task(machine, kin.pid)))
		return error_memory(err);
	task->other_threads++;
	return 0;
}

static bool has_ended(const struct task *process)
{
	return process->exited && process->other_threads == 0;
}

static int follow_exit(struct machine *machine, struct kin kin, struct error *err)
{
	struct task *process = add_task(machine, kin.pid);

	if (!process)
		return error_memory(err);
	if (kin.pid == kin.tid)
		process->exited = true;
	else if (process->other_threads)
		process->other_threads--;
	if (!has_ended(process))
		return 0;

	uint32_t *slot = &machine->exited[machine->exit_count++ % KEPT_AFTER_EXIT];

	if (machine->exit_count > KEPT_AFTER_EXIT && has_ended(&machine->tasks.values.items[*slot]))
		drop_maps(machine, &machine->tasks.values.items[*slot]);
	*slot = (uint32_t)(process - machine->tasks.values.items);
	return 0;
}

static int follow_task(struct machine *machine, struct perf_record record, struct error *err)
{
	struct cursor c = record_body(record);
	const uint64_t pids = take_u64(&c), tids = take_u64(&c);
	const struct kin kin = { (uint32_t)pids, (uint32_t)(pids >> 32), (uint32_t)tids,
				 (uint32_t)(tids >> 32) };

	if (c.bad)
		return error_set(err, DAMAGED);
	if (record_type(record) == PERF_RECORD_EXIT)
		return follow_exit(machine, kin, err);
	return follow_fork(machine, kin, record_misc(record) & MISC_FORK_EXEC, err);
}

int machine_update(struct machine *machine, struct perf_record record, struct error *err)
{
	switch (record_type(record)) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		return follow_mmap(machine, record, err);
	case RECORD_KSYMBOL:
		return follow_ksymbol(machine, record_body(record), err);
	case PERF_RECORD_COMM:
		return follow_comm(machine, record_body(record), err);
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		return follow_task(machine, record, err);
	default:
		return 0;
	}
}

void machine_release(struct machine *machine)
{
	for (size_t i = 0; i < machine->tasks.values.count; i++)
		ARRAY_RELEASE(machine->tasks.values.items[i].maps);
	for (size_t i = 0; i < machine->dsos.count; i++) {
		dso_release(machine->dsos.items[i]);
		free(machine->dsos.items[i]);
	}
	names_release(&machine->names);
	MAP_RELEASE(machine->tasks);
	SET_RELEASE(machine->dso_keys);
	ARRAY_RELEASE(machine->dsos);
	ARRAY_RELEASE(machine->kernel_maps);
}
