#include "readers/perfdata/dso_table.h"

#include <inttypes.h>
#include <stdio.h>

const char *dso_table_keep(struct dso_table *table, struct span text)
{
	return names_get(&table->names, names_add(&table->names, text)).ptr;
}

/* perf allows one clock for all events. */
static struct origin *origin_of(struct perf_header *header)
{
	if (header->events.list.count) {
		header->origin.has_clock_id = header->events.list.items->attr.use_clockid;
		header->origin.clock_id = header->events.list.items->attr.clockid;
	}
	return &header->origin;
}

static void identify(struct dso_table *table, const struct perf_header *header,
		     struct file_identity *file, struct span name)
{
	if (!file->build_id.hex[0]) {
		file->build_id = perf_header_build_id(header, name);
		file->id_source = ID_OF_PATH;
	}
	file->is_deleted = span_chop(&name, " (deleted)");
	file->is_injected = span_starts(span_basename(name), "jitted-") && span_ends(name, ".so");
	file->path = dso_table_keep(table, name);
}

uint32_t dso_table_add(struct dso_table *table, struct perf_header *header, struct dso dso,
		       struct span name)
{
	identify(table, header, &dso.file, name);

	const struct dso_key key = {
		.inode = dso.file.inode,
		.base = dso.base,
		.version =
			dso.kind == DSO_FILE ? identity_version(origin_of(header), &dso.file) : 0,
		.kind = dso.kind,
		.path = names_add(&table->names, name),
		.build_id = names_add(&table->names, span_of(dso.file.build_id.hex)),
		.generation = dso.file.generation,
	};
	const uint32_t number = SET_ADD(table->keys, &key);

	if (number == table->list.count) {
		/* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
		ARRAY_PUSH(table->list, xmalloc(sizeof dso));
		*ARRAY_LAST(table->list) = dso;
	}

	/* The latest process to map a file is the likeliest to be alive when the file is sought. */
	struct file_identity *file = &table->list.items[number]->file;

	file->pid = dso.file.pid;
	file->start = dso.file.start;
	file->end = dso.file.end;
	return number;
}

uint32_t dso_table_add_jit(struct dso_table *table, struct perf_header *header,
			   struct process_identity process)
{
	char name[sizeof "/tmp/perf-4294967295.map"];

	snprintf(name, sizeof name, "/tmp/perf-%" PRIu32 ".map", process.pid);

	const uint32_t number = dso_table_add(
		table, header, (struct dso){ .kind = DSO_JIT, .base = process.started },
		span_of(name));
	struct dso *dso = table->list.items[number];

	if (!dso->jit) {
		dso->jit = xmalloc(sizeof *dso->jit);
		*dso->jit = (struct jit_code){ process, .names[JIT_MAP] = dso->file.path };
	}
	return number;
}

/* The records are read ahead only if the file that has the path now does not settle it. */
static bool was_replaced(struct dso_table *table, struct perf_header *header,
			 const struct file_identity *file)
{
	return identity_was_replaced(&header->origin, file) ||
	       (file->inode && !identity_is_in_place(file) &&
		future_has_successor(&table->future, header, file));
}

/* The maps that perf lists for processes that were already running have no time. */
void dso_table_load(struct dso_table *table, struct perf_header *header, struct dso *dso,
		    const struct search *search, uint64_t now)
{
	struct file_identity *file = &dso->file;
	const struct origin *origin = origin_of(header);

	file->mapped_at = file->mapped_at ? file->mapped_at : now;
	if (dso->kind == DSO_FILE && file->id_source == ID_OF_PATH && file->build_id.hex[0] &&
	    was_replaced(table, header, file))
		file->id_source = ID_OF_SUCCESSOR;
	if (dso->jit) {
		dso->jit->process.seen_at = now;
		if (!origin_file_is_original(origin))
			dso->jit->process.exited =
				future_exit(&table->future, header, dso->jit->process.pid);
	}
	dso_load(dso, search);
}

void dso_table_release(struct dso_table *table)
{
	for (size_t i = 0; i < table->list.count; i++) {
		dso_release(table->list.items[i]);
		free(table->list.items[i]);
	}
	names_release(&table->names);
	SET_RELEASE(table->keys);
	ARRAY_RELEASE(table->list);
	future_release(&table->future);
}
