/* Reads the inputs into an aggregate, one profile after another. */
#include "aggregate/collector.h"
#include "aggregate/per_operation.h"
#include "aggregate/renamer.h"
#include "stream/runs.h"

enum {
	MAX_EVENTS = 4096,
};

/* The state of reading one input. */
struct aggregate_input {
	struct reader reader;
	struct renamer renamer;
	bool is_followed; /* by another input */
};

/* The aggregate takes the profile over from the reader, whatever the result. */
static int read_records(struct collector *c, struct reader *reader, struct error *err)
{
	struct profile *profile = &ARRAY_LAST(c->agg->profiles);
	const struct tallies *stored = &c->out->tallies[STORED_TALLIES];
	enum read_status status;
	struct record_batch batch;

	do {
		status = reader_next_batch(reader, &batch, err);
		if (status == READ_RECORD)
			collector_add(c, batch, reader->origin);
		else if (status == READ_RESET)
			collector_end_dictionary(c);
	} while ((status == READ_RECORD || status == READ_RESET) &&
		 SET_COUNT(c->out->events) <= MAX_EVENTS);
	*profile = reader->profile;
	profile_init(&reader->profile);
	if (status == READ_FAILED)
		return -1;
	if (SET_COUNT(c->out->events) > MAX_EVENTS)
		return error_at(err, profile->origin, 0, "more events than the limit of %d",
				MAX_EVENTS);
	if (stored->overflowed)
		return error_at(err, profile->origin, 0, "the sum of '%s' in run '%s' overflows",
				stored->overflowed, profile->run);
	return 0;
}

/* Reads on to the next profile. A profile's renames end at the next LABELS block. */
static enum read_status next_profile(struct aggregate_input *in, struct error *err)
{
	enum block_type type;

	do {
		type = reader_next_block(&in->reader, err);
		if (type == BLOCK_LABELS)
			renamer_advance(&in->renamer, in->reader.renames.labelled - 1);
	} while (type > BLOCK_END_OF_INPUT && type != BLOCK_PROFILE);
	return type == BLOCK_PROFILE ? READ_PROFILE : type == BLOCK_FAILED ? READ_FAILED : READ_END;
}

/*
 * Works out the profile's derived metrics, and returns what follows the profile. A metric that is
 * not needed yet may be needed by a later profile, so it is skipped only if none follows. The rest
 * goes first, to be done while join-runs is still matching names.
 */
static enum read_status end_profile(struct collector *c, struct aggregate_input *in,
				    struct error *err)
{
	struct dict dict = in->reader.dict;

	in->reader.dict = (struct dict){ 0 };
	collector_move_dictionary(c, &dict);
	collector_derive(c, !in->is_followed);

	const enum read_status next = next_profile(in, err);

	if (next == READ_PROFILE)
		collector_derive(c, false);
	collector_move_dictionary(c, NULL);
	dict_release(&dict);
	return next;
}

static int read_input(struct aggregator *aggregator, struct input *input, bool is_followed,
		      struct error *err)
{
	struct aggregate_input in = { .renamer = { aggregator, &in.reader.renames,
						   .first = aggregator->agg->profiles.count },
				      .is_followed = is_followed };

	reader_init(&in.reader, input);
	in.reader.renames_later = true;

	enum read_status status = next_profile(&in, err);

	while (status == READ_PROFILE) {
		struct collector c;

		collector_init(&c, aggregator, &in.reader, is_followed);
		status = read_records(&c, &in.reader, err) < 0 ? READ_FAILED
							       : end_profile(&c, &in, err);
		collector_release(&c);
	}
	if (status == READ_END)
		renamer_advance(&in.renamer, in.reader.profile_count);
	renamer_release(&in.renamer);
	reader_release(&in.reader);
	return status == READ_END ? 0 : -1;
}

static int read_path(struct aggregator *aggregator, const char *path, bool is_followed,
		     struct error *err)
{
	struct input in;

	if (input_open(&in, path, err) < 0)
		return -1;

	const int status = read_input(aggregator, &in, is_followed, err);

	input_close(&in);
	return status;
}

/* `status` is that of the reading. */
static int finish(struct aggregator *aggregator, int status, struct error *err)
{
	aggregator_release(aggregator);
	if (status < 0 ||
	    runs_label(&aggregator->agg->profiles, &(struct run_labels){ 0 }, err) < 0)
		return -1;
	per_operation_scale(aggregator->agg);
	return 0;
}

int aggregate_read(struct aggregate *agg, char *const *paths, size_t count, struct error *err)
{
	struct aggregator aggregator = { .agg = agg };
	int status = count ? 0 : read_path(&aggregator, "-", false, err);

	for (size_t i = 0; i < count && status == 0; i++)
		status = read_path(&aggregator, paths[i], i + 1 < count, err);
	return finish(&aggregator, status, err);
}

int aggregate_read_input(struct aggregate *agg, struct input *in, struct error *err)
{
	struct aggregator aggregator = { .agg = agg };

	return finish(&aggregator, read_input(&aggregator, in, false, err), err);
}
