#include "match/join.h"

#include "alloc/alloc.h"

#include <math.h>

#define SMALLEST_PAGE 4096
#define MAX_WEIGHT 1e20 /* so that sums of floats cannot overflow */

static double weight_of(struct amount value)
{
	const double weight = value.kind ? fabs(amount_as_real(value)) : 0;

	return weight < MAX_WEIGHT ? weight : MAX_WEIGHT;
}

/* Records are weighed by the main metric. */
static void add_records(struct join *j, const struct reader *r, struct record_batch batch)
{
	const int samples = profile_find_metric(&r->profile, SPAN(METRIC_SAMPLES));
	double count = 0;

	ARRAY_EXTEND(j->stacks, tree_limit(&r->dict.stacks));
	for (const struct record *rec = batch.items; rec < batch.items + batch.count; rec++) {
		j->stacks.items[rec->stack] += weight_of(rec->values[0]);
		count += samples < 0 ? 0 : weight_of(rec->values[samples]);
	}
	j->current.samples += count;
}

/* A number, never 0, for where the frame's function starts in its page; that survives ASLR. */
static uint32_t entry_of(const struct frame *frame)
{
	if (!frame->address || !(frame->flags & FRAME_HAS_OFFSET))
		return 0;
	return (uint32_t)((frame->address - frame->offset) % SMALLEST_PAGE) + 1;
}

/* Lists each frame's position in j->current. Room is reserved at once, so that none is wasted. */
static void add_frames(struct join *j, const struct dict *dict, const id_array *names,
		       id_array *frames)
{
	ARRAY_RESERVE(j->current.all, j->current.all.count + SET_COUNT(dict->frames));
	for (uint32_t i = 0; i < SET_COUNT(dict->frames); i++) {
		const struct location location = location_of(dict_frame(dict, i), names);
		const uint32_t id = SET_ADD(j->table.locations, &location);
		const struct occurrence o = { id, id, .entry = entry_of(dict_frame(dict, i)) };

		ARRAY_EXTEND(j->positions, (size_t)id + 1);
		if (!has_id(j->positions.items[id])) {
			j->positions.items[id] = some_id(j->current.all.count);
			ARRAY_PUSH(j->current.all, o);
		}
		ARRAY_PUSH(*frames, id_of(j->positions.items[id]));
	}
}

/*
 * Adds each stack's weight to its leaf and to its parent. A location's inclusive weight is taken
 * from its heaviest stack alone, so that recursion cannot make it look hot.
 */
static void weigh(struct join *j, const struct tree *tree, const uint32_t *frames)
{
	double *weights = j->stacks.items;

	for (uint32_t stack = 1; stack < j->stacks.count; stack++)
		j->current.all.items[frames[tree_get(tree, stack).frame]].self +=
			(float)weights[stack];
	for (uint32_t stack = (uint32_t)j->stacks.count; stack-- > 1;) {
		const struct node node = tree_get(tree, stack);
		struct occurrence *o = &j->current.all.items[frames[node.frame]];

		weights[node.parent] += weights[stack];
		if (weights[stack] > o->inclusive)
			o->inclusive = (float)weights[stack];
	}
	j->total += weights[0];
}

static void end_dictionary(struct join *j, const struct dict *dict)
{
	id_array names = { 0 }, frames = { 0 };

	names_import(&j->table.names, &dict->strings, &names);
	add_frames(j, dict, &names, &frames);
	if (j->stacks.count && frames.items)
		weigh(j, &dict->stacks, frames.items);
	ARRAY_RELEASE(j->stacks);
	ARRAY_RELEASE(names);
	ARRAY_RELEASE(frames);
}

/* Moves the reader's profile, and its occurrences, to the table. */
static void end_profile(struct join *j, struct reader *r)
{
	end_dictionary(j, &r->dict);
	ARRAY_PUSH(j->table.occurrences, j->current);

	const double total = j->total > 0 ? j->total : 1;

	for (size_t i = 0; i < j->current.all.count; i++) {
		struct occurrence *o = &j->current.all.items[i];

		o->inclusive = (float)(fmaxf(o->self, o->inclusive) / total);
		o->self = (float)(o->self / total);
		j->positions.items[o->location] = NO_ID;
	}
	j->current = (struct occurrence_list){ 0 };
	j->total = 0;
	ARRAY_PUSH(j->table.profiles, r->profile);
	profile_init(&r->profile);
}

void join_init(struct join *j, struct writer *out)
{
	*j = (struct join){ .out = out };
	renames_announce(&out->blocks);
}

static int read_profiles(struct join *j, struct reader *r, struct error *err)
{
	struct record_batch batch;
	enum read_status status;

	while ((status = reader_next_batch(r, &batch, err)) > READ_END) {
		if (status == READ_RECORD)
			add_records(j, r, batch);
		else if (status == READ_RESET)
			end_dictionary(j, &r->dict);
		else if (status == READ_PROFILE_END)
			end_profile(j, r);
	}
	return status == READ_END ? 0 : -1;
}

/* An input that was joined before has labels and names of its own, which are matched in turn. */
static void apply_renames(struct symbol_table *table, size_t profile, const struct renames *renames,
			  size_t number)
{
	struct occurrence_list *occurrences = &table->occurrences.items[profile];

	for (size_t i = 0; i < occurrences->all.count && renames_touch(renames, number); i++) {
		uint32_t *id = &occurrences->all.items[i].location;
		const struct location renamed =
			renames_apply(renames, number, &table->names, table->locations.items[*id]);

		*id = SET_ADD(table->locations, &renamed);
	}
}

int join_add(struct join *j, struct input *in, struct span run, struct error *err)
{
	const size_t first = j->table.profiles.count;
	struct reader r;

	reader_init(&r, in);
	r.renames_later = r.blocks.relays_profiles = true;
	r.blocks.relay = &j->out->blocks;

	const int status = read_profiles(j, &r, err);

	for (size_t i = first; i < j->table.profiles.count && status == 0; i++) {
		struct profile *p = &j->table.profiles.items[i];

		renames_label(&r.renames, i - first, p);
		p->origin = profile_keep(p, span_of(in->name));
		p->run = run.len ? profile_keep(p, run) : p->run;
		p->named |= run.len > 0;
		apply_renames(&j->table, i, &r.renames, i - first);
	}
	reader_release(&r);
	return status;
}

int join_finish(struct join *j, const struct run_labels *labels,
		const struct match_options *options, struct error *err)
{
	if (runs_label(&j->table.profiles, labels, err) < 0)
		return -1;
	match_profiles(&j->table, options);

	struct rename_names names = { .names = &j->table.names };
	const struct location *locations = j->table.locations.items;
	ARRAY(struct rename) list = { 0 };
	int status = 0;

	for (size_t i = 0; i < j->table.profiles.count && status == 0; i++) {
		const struct occurrence *o = j->table.occurrences.items[i].all.items;
		const size_t count = j->table.occurrences.items[i].all.count;

		ARRAY_EXTEND(list, count);
		for (size_t n = 0; n < count; n++)
			list.items[n] =
				(struct rename){ locations[o[n].sent], locations[o[n].location] };
		status = renames_write(&j->out->blocks, &j->table.profiles.items[i], &names,
				       list.items, count, err);
	}
	ARRAY_RELEASE(list);
	ARRAY_RELEASE(names.numbers);
	return status;
}

void join_release(struct join *j)
{
	names_release(&j->table.names);
	SET_RELEASE(j->table.locations);
	for (size_t i = 0; i < j->table.profiles.count; i++)
		profile_release(&j->table.profiles.items[i]);
	for (size_t i = 0; i < j->table.occurrences.count; i++)
		ARRAY_RELEASE(j->table.occurrences.items[i].all);
	ARRAY_RELEASE(j->table.profiles);
	ARRAY_RELEASE(j->table.occurrences);
	ARRAY_RELEASE(j->current.all);
	ARRAY_RELEASE(j->positions);
	ARRAY_RELEASE(j->stacks);
}
