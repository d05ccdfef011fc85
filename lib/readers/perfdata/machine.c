#include "readers/perfdata/machine.h"

#include "readers/perfdata/mapping.h"

enum {
	MAX_PROCESS_MAPS = 1 << 18, /* four times what Linux allows by default */
	MAX_MAPS = 1 << 22,
	KSYMBOL_UNREGISTER = 1,
	HUGE_PAGE_SIZE = 2 << 20,
};

#define DAMAGED "a record is too short for its fields"

const struct task *machine_task(const struct machine *machine, uint32_t id)
{
	static const struct task unknown;
	const struct task *task = MAP_FIND(machine->tasks, &id);

	return task ? task : &unknown;
}

/* The task lasts until the next call. */
static struct task *add_task(struct machine *machine, uint32_t id)
{
	return MAP_ADD(machine->tasks, &id);
}

static uint64_t time_of(const struct machine *machine, struct perf_record record)
{
	return event_list_time_of(&machine->header->events, record);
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
	maps_release(&task->maps);
}

static int add_map(struct machine *machine, struct maps *maps, struct map map, struct error *err)
{
	const size_t before = maps->count;

	maps_insert(maps, map);
	return note_change(machine, maps, before, err);
}

/* .NET keeps its code in a memfd. A memfd with a build id holds a whole program instead. */
static bool is_anonymous(const struct mapping *m)
{
	return span_is(m->name, "//anon") || span_starts(m->name, "/dev/zero") ||
	       span_starts(m->name, "/anon_hugepage") || span_starts(m->name, "[stack") ||
	       span_starts(m->name, "/SYSV") || span_is(m->name, "[heap]") ||
	       span_starts(m->name, "[anon:") || m->is_huge ||
	       (span_starts(m->name, "/memfd:") && !m->file.build_id.hex[0]);
}

/* A JIT compiler maps its jitdump for no other reason than to have the path recorded. */
static bool is_jitdump(struct span name)
{
	return span_starts(span_basename(name), "jit-") && span_ends(name, ".dump");
}

/*
 * Node.js, databases and libhugetlbfs copy the program's code to huge pages at its own address.
 * An executable is never unmapped, so nothing else can appear there. If perf attached later, what
 * is left of the executable's map ends where the copy starts. Returns that map, or NULL.
 */
static const struct map *find_copied_text(const struct task *process, const struct mapping *m)
{
	const struct map *text = maps_find(&process->maps, m->file.start);

	text = text ? text : maps_find(&process->maps, m->file.start - 1);
	return text && is_id(process->executable, text->item) &&
			       (m->file.start | m->file.end) % HUGE_PAGE_SIZE == 0
		       ? text
		       : NULL;
}

static uint32_t add_jit(struct machine *machine, const struct task *process, uint32_t pid)
{
	struct process_identity identity = { pid, .started = process->started };

	if (has_id(process->executable))
		identity.executable = machine_dso(machine, id_of(process->executable))->file.path;
	return dso_table_add_jit(&machine->dsos, machine->header, identity);
}

static struct map anonymous_map(struct machine *machine, const struct task *process,
				const struct mapping *m)
{
	const struct map *text = find_copied_text(process, m);

	return (struct map){ m->file.start, m->file.end, text ? text->bias : 0,
			     text ? text->item : add_jit(machine, process, m->file.pid) };
}

static enum dso_kind named_kind(const struct mapping *m)
{
	/* A 32-bit process has another vdso than the one whose build id is recorded. */
	if (span_is(m->name, "[vdso]"))
		return m->file.start > UINT32_MAX ? DSO_VDSO : DSO_NAMELESS;
	return span_starts(m->name, "/") ? DSO_FILE : DSO_NAMELESS;
}

static struct map named_map(struct machine *machine, struct task *process, const struct mapping *m)
{
	const struct dso dso = { named_kind(m), .file = m->file };
	const uint32_t number = dso_table_add(&machine->dsos, machine->header, dso, m->name);

	if (dso.kind == DSO_FILE && !has_id(process->executable))
		process->executable = some_id(number);
	return (struct map){ m->file.start, m->file.end,
			     m->file.start - (span_is(m->name, "[vdso]") ? 0 : m->offset), number };
}

static int add_user_map(struct machine *machine, const struct mapping *m, struct error *err)
{
	struct task *process = add_task(machine, m->file.pid);

	if (is_jitdump(m->name)) {
		struct dso *dso = machine_dso(machine, add_jit(machine, process, m->file.pid));

		dso->jit->names[JIT_DUMP] = dso_table_keep(&machine->dsos, m->name);
		dso->sought = false;
	}
	return add_map(machine, &process->maps,
		       is_anonymous(m) ? anonymous_map(machine, process, m)
				       : named_map(machine, process, m),
		       err);
}

static int add_kernel_dso(struct machine *machine, const struct mapping *m, struct dso dso,
			  struct error *err)
{
	const struct map map = { m->file.start, m->file.end, 0,
				 dso_table_add(&machine->dsos, machine->header, dso, m->name) };

	if (dso.kind == DSO_KERNEL)
		machine->kernel = machine_dso(machine, map.item);
	return add_map(machine, &machine->kernel_maps, map, err);
}

/* The kernel's name is followed by that of a symbol, whose address is given as the offset. */
static int add_kernel_map(struct machine *machine, struct mapping m, struct error *err)
{
	struct dso dso = { .kind = DSO_KERNEL_MODULE,
			   .file = m.file,
			   .base = m.file.start,
			   .kernel = machine->kernel };

	if (span_skip(&m.name, KERNEL_NAME)) {
		dso = (struct dso){ .kind = DSO_KERNEL,
				    .file = m.file,
				    .base = m.offset,
				    .anchor = dso_table_keep(&machine->dsos, m.name) };
		m.name = SPAN(KERNEL_NAME);
		m.file.end = m.file.end ? m.file.end : UINT64_MAX;
	} else if (!span_starts(m.name, "/") && !span_starts(m.name, "[")) {
		return 0;
	}
	return add_kernel_dso(machine, &m, dso, err);
}

/* Maps of data are left out: no stack needs them, and nothing says when they are gone. */
static int follow_mmap(struct machine *machine, struct perf_record record, struct error *err)
{
	struct mapping m;

	if (!mapping_decode(&m, record))
		return error_set(err, DAMAGED);
	m.file.mapped_at = time_of(machine, record);
	if (record_cpumode(record) == PERF_RECORD_MISC_KERNEL)
		return add_kernel_map(machine, m, err);
	if (record_cpumode(record) == PERF_RECORD_MISC_GUEST_KERNEL ||
	    record_misc(record) & PERF_RECORD_MISC_MMAP_DATA)
		return 0;
	return add_user_map(machine, &m, err);
}

static int follow_ksymbol(struct machine *machine, struct cursor c, struct error *err)
{
	struct mapping m = { .file.start = take_u64(&c) };

	m.file.end = end_of_range(m.file.start, take_u32(&c));

	const uint32_t flags = take_u32(&c) >> 16;

	m.name = take_name(&c);
	if (c.bad)
		return error_set(err, DAMAGED);
	if (flags & KSYMBOL_UNREGISTER)
		return 0;
	return add_kernel_dso(machine, &m,
			      (struct dso){ .kind = DSO_KERNEL_FUNCTION, .base = m.file.start },
			      err);
}

/* Maps outlive an exec, as in perf: the old program is in the stacks until the new one starts. */
static int follow_comm(struct machine *machine, struct perf_record record, struct error *err)
{
	struct cursor c = record_body(record);
	struct task *thread = add_task(machine, (uint32_t)(take_u64(&c) >> 32));

	thread->comm = names_add(&machine->names, take_name(&c));
	if (record_misc(record) & PERF_RECORD_MISC_COMM_EXEC) {
		thread->started = time_of(machine, record);
		thread->executable = (struct optional_id){ 0 };
	}
	return c.bad ? error_set(err, DAMAGED) : 0;
}

/* The records of a fork and of an exit have the same fields. */
struct task_ids {
	uint32_t pid, parent_pid, tid, parent_tid;
};

/* perf makes up forks for what was already running, and then lists its maps. */
static int follow_fork(struct machine *machine, struct task_ids ids, struct perf_record record,
		       struct error *err)
{
	struct task *task = add_task(machine, ids.tid);
	const struct task *parent = machine_task(machine, ids.parent_pid);

	drop_maps(machine, task);
	*task = (struct task){ .comm = machine_task(machine, ids.parent_tid)->comm };
	if (ids.pid != ids.tid) {
		add_task(machine, ids.pid)->other_threads++;
		return 0;
	}
	if (!(record_misc(record) & MISC_FORK_EXEC)) {
		task->started = time_of(machine, record);
		task->executable = parent->executable;
		maps_copy(&task->maps, &parent->maps);
	}
	return note_change(machine, &task->maps, 0, err);
}

static bool has_ended(const struct task *process)
{
	return process->exited && process->other_threads == 0;
}

static void follow_exit(struct machine *machine, struct task_ids ids)
{
	struct task *process = add_task(machine, ids.pid);

	if (ids.pid == ids.tid)
		process->exited = true;
	else if (process->other_threads)
		process->other_threads--;
	if (!has_ended(process))
		return;

	uint32_t *slot = &machine->exited[machine->exit_count++ % KEPT_AFTER_EXIT];

	if (machine->exit_count > KEPT_AFTER_EXIT && has_ended(&machine->tasks.values.items[*slot]))
		drop_maps(machine, &machine->tasks.values.items[*slot]);
	*slot = (uint32_t)(process - machine->tasks.values.items);
}

static int follow_task(struct machine *machine, struct perf_record record, struct error *err)
{
	struct cursor c = record_body(record);
	const uint64_t pids = take_u64(&c), tids = take_u64(&c);
	const struct task_ids ids = { (uint32_t)pids, (uint32_t)(pids >> 32), (uint32_t)tids,
				      (uint32_t)(tids >> 32) };

	if (c.bad)
		return error_set(err, DAMAGED);
	if (record_type(record) == PERF_RECORD_FORK)
		return follow_fork(machine, ids, record, err);
	follow_exit(machine, ids);
	return 0;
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
		return follow_comm(machine, record, err);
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
		maps_release(&machine->tasks.values.items[i].maps);
	names_release(&machine->names);
	MAP_RELEASE(machine->tasks);
	dso_table_release(&machine->dsos);
	maps_release(&machine->kernel_maps);
}
