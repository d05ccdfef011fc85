/* Gathers the files of each process, and writes its functions with their costs and callers. */
#include "readers/callgrind/callgrind.h"

#include "readers/callgrind/namesakes.h"

#include <inttypes.h>

static bool is_whole(const struct process_list *list, const struct callgrind_header *header)
{
	return !header->pid || (header->at_exit && !header->thread &&
				span_is(names_get(&list->names, header->part), "1"));
}

/* Callgrind names its files BASE[.PART][-THREAD]; the last dump's have no part. */
static struct span base_path(const struct process_list *list, struct span path,
			     const struct callgrind_header *header)
{
	struct span rest = path;

	if (header->thread && span_take_last(&rest, is_digit).len && span_chop(&rest, "-"))
		path = rest;
	rest = path;
	if (span_equal(span_take_last(&rest, is_digit), names_get(&list->names, header->part)) &&
	    span_chop(&rest, "."))
		path = rest;
	return path;
}

static struct process *add_process(struct process_list *list, struct parse_job *job)
{
	ARRAY_PUSH(list->waiting, (struct process){ 0 });
	builder_begin(&ARRAY_LAST(list->waiting).builder, job, "callgrind", SPAN(""), SPAN(""));
	return &ARRAY_LAST(list->waiting);
}

/* Containers use the same pid again, so a part and thread that were seen start a new process. */
struct process *callgrind_find_process(struct process_list *list, struct parse_job *job,
				       const struct callgrind_header *header)
{
	if (is_whole(list, header))
		return add_process(list, job);

	const struct span path = span_of(job->in->path), base = base_path(list, path, header);
	const struct span directory = span_head(path, path.len - span_basename(path).len);
	const struct process_key key = { names_add(&list->names, directory), header->pid,
					 header->command };
	const struct id_pair file = { header->part, header->thread };
	struct optional_id *latest = MAP_ADD(list->latest, &key);

	if (!has_id(*latest) ||
	    SET_FIND(list->waiting.items[id_of(*latest)].files, &file) != SET_NOT_FOUND) {
		*latest = some_id(list->waiting.count);
		add_process(list, job);
	}

	struct process *p = &list->waiting.items[id_of(*latest)];

	if (SET_ADD(p->files, &file) > 0 && !job->run && base.len < path.len &&
	    parse_file_stem(base).len)
		p->builder.profile.run = profile_keep(&p->builder.profile, parse_file_stem(base));
	names_add(&list->bases, base);
	return p;
}

int callgrind_add_calls(struct process *p, const struct builder_key *key, uint64_t count,
			uint64_t line, struct error *err)
{
	static const struct metric calls = { "calls", "", .combine = COMBINE_CALLS };
	struct builder *b = &p->builder;

	if (b->profile.metrics.count == p->event_count &&
	    profile_add_metric(&b->profile, &calls, err) < 0)
		return -1;
	ARRAY_EXTEND(p->entries, (size_t)key->leaf + 1);

	struct entry_line *entry = &p->entries.items[key->leaf];

	entry->varies |= !line || (entry->line && entry->line != line);
	entry->line = line;
	return builder_add(b, builder_row(b, key), p->event_count, amount_count(count), err);
}

/* Of a function: the module that calls it most, and whether it makes calls itself. */
struct main_caller {
	uint32_t module;
	double calls;
	bool calls_on;
};

static void find_main_callers(const struct process *p, struct main_caller *best)
{
	const struct builder *b = &p->builder;
	MAP(struct id_pair, double) calls = { 0 }; /* of a function, by a module */

	for (uint32_t row = 0; row < SET_COUNT(b->rows); row++) {
		const struct builder_key *key = &b->rows.items[row];
		const uint32_t module = key->caller ? b->frames.items[key->caller - 1].module : 0;
		struct main_caller *callee = &best[key->leaf];

		best[key->caller].calls_on = true;
		if (!module || b->frames.items[key->leaf - 1].module)
			continue;

		double *sum = MAP_ADD(calls, (&(struct id_pair){ key->leaf, module }));

		*sum += amount_as_real(builder_value(b, row, p->event_count));
		if (*sum >= callee->calls)
			*callee = (struct main_caller){ module, *sum, callee->calls_on };
	}
	MAP_RELEASE(calls);
}

/*
 * Valgrind knows no object for some PLT stubs. Left so, a library that calls itself through one
 * would seem to be called from outside.
 */
static void place_stubs(struct process *p)
{
	const size_t count = SET_COUNT(p->builder.frames);
	struct main_caller *best = xcalloc(count + 1, sizeof *best);

	find_main_callers(p, best);
	for (size_t i = 1; i <= count; i++)
		if (best[i].calls_on && best[i].module)
			p->builder.frames.items[i - 1].module = best[i].module;
	free(best);
}

static void add_entry_lines(struct process *p)
{
	struct builder *b = &p->builder;

	for (size_t i = 1; i < p->entries.count; i++) {
		const struct entry_line *entry = &p->entries.items[i];
		struct frame *frame = &b->frames.items[i - 1];

		if (frame->source && entry->line && !entry->varies)
			frame->source =
				names_format(&b->names, "%s:%" PRIu64,
					     names_get(&b->names, frame->source).ptr, entry->line);
	}
}

static void release_waiting(struct process_list *list)
{
	for (size_t i = 0; i < list->waiting.count; i++) {
		builder_release(&list->waiting.items[i].builder);
		ARRAY_RELEASE(list->waiting.items[i].entries);
		SET_RELEASE(list->waiting.items[i].files);
	}
	ARRAY_RELEASE(list->waiting);
}

static int write_waiting(struct process_list *list, struct parse_job *job, struct error *err)
{
	for (size_t i = 0; i < list->waiting.count; i++) {
		struct process *p = &list->waiting.items[i];

		p->builder.job = job;
		place_stubs(p);
		callgrind_name_namesakes(&p->builder, p->by_cachegrind);
		add_entry_lines(p);
		if (builder_write(&p->builder, err) < 0)
			return -1;
	}
	release_waiting(list);
	return 0;
}

int callgrind_end_file(struct process_list *list, struct parse_job *job, struct error *err)
{
	return SET_COUNT(list->latest.keys) ? 0 : write_waiting(list, job, err);
}

int callgrind_finish(struct process_list *list, struct parse_job *job, struct error *err)
{
	/* Beside the files of the threads, callgrind leaves an empty one under their base name. */
	for (uint32_t id = 1; id < names_limit(&list->empty); id++)
		if (!names_find(&list->bases, names_get(&list->empty, id)))
			return error_at(err, names_get(&list->empty, id).ptr, 0,
					"the input is empty");
	return write_waiting(list, job, err);
}

void callgrind_release(struct process_list *list)
{
	release_waiting(list);
	names_release(&list->names);
	MAP_RELEASE(list->latest);
	names_release(&list->bases);
	names_release(&list->empty);
}
