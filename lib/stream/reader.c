#include "stream/reader.h"

#include "stream/describe.h"
#include "stream/record.h"

enum {
	MAX_BATCH_VALUES = 4 * MAX_METRICS,
};

void reader_init(struct reader *r, struct input *in)
{
	*r = (struct reader){ 0 };
	profile_init(&r->profile);
	block_reader_init(&r->blocks, in);
}

void reader_release(struct reader *r)
{
	profile_release(&r->profile);
	dict_release(&r->dict);
	renames_release(&r->renames);
	spool_close(&r->spool);
	block_reader_release(&r->blocks);
	ARRAY_RELEASE(r->strings);
	ARRAY_RELEASE(r->contexts);
	ARRAY_RELEASE(r->decoded);
	ARRAY_RELEASE(r->values);
}

/* Reads one of the stream's numbers and gives the dictionary's. */
__attribute__((always_inline)) static inline uint32_t get_id(struct cursor *c, const id_array *map)
{
	const uint64_t n = wire_get_varint(c);

	return n < map->count ? map->items[n] : wire_fail(c);
}

/* A decoder takes in one entry, or several. False when memory runs out. */
typedef bool decoder(struct reader *r, struct cursor *c);

static bool is_renamed(const struct reader *r)
{
	return renames_touch(&r->renames, r->profile_count - 1);
}

/* A new name may equal one that is sent later, so then strings have to be looked up. */
static bool decode_string(struct reader *r, struct cursor *c)
{
	return ARRAY_TRY_PUSH(r->strings, (is_renamed(r) ? names_add : names_append)(
						  &r->dict.strings, wire_get_string(c)));
}

static inline struct frame get_frame(struct cursor *c, const id_array *strings)
{
	struct frame frame;

	frame.module = get_id(c, strings);
	frame.symbol = get_id(c, strings);
	frame.source = get_id(c, strings);
	frame.host = get_id(c, strings);
	frame.flags = wire_get_below(c, FRAME_ALL_FLAGS + 1);
	frame.offset = wire_get_below(c, (uint64_t)UINT32_MAX + 1);
	frame.address = wire_get_varint(c);
	return frame;
}

static void rename_frame(struct reader *r, struct frame *frame)
{
	const struct location to =
		renames_apply(&r->renames, r->profile_count - 1, &r->dict.strings,
			      (struct location){ frame->module, frame->symbol, frame->source,
						 frame->host, .flags = 0 });

	frame->module = to.module;
	frame->symbol = to.symbol;
	frame->source = to.source;
	frame->host = to.host;
}

static bool decode_frame(struct reader *r, struct cursor *c)
{
	struct frame frame = get_frame(c, &r->strings);

	if (is_renamed(r))
		rename_frame(r, &frame);
	SET_APPEND(r->dict.frames, &frame);
	return true;
}

static struct context get_short_context(const struct reader *r, struct cursor *c)
{
	struct context context = { 0 };

	context.event = get_id(c, &r->strings);
	context.thread = get_id(c, &r->strings);
	context.comm = get_id(c, &r->strings);
	context.window = get_id(c, &r->strings);
	context.view = wire_get_below(c, r->profile.view_count ? r->profile.view_count : 1);
	return context;
}

static bool decode_short_context(struct reader *r, struct cursor *c)
{
	const struct context context = get_short_context(r, c);

	return ARRAY_TRY_PUSH(r->contexts, dict_add_context(&r->dict, &context));
}

static bool decode_context(struct reader *r, struct cursor *c)
{
	struct context context = get_short_context(r, c);

	context.process = get_id(c, &r->strings);
	context.cpu = get_id(c, &r->strings);
	context.flags = wire_get_below(c, CONTEXT_ALL_FLAGS + 1);
	return ARRAY_TRY_PUSH(r->contexts, dict_add_context(&r->dict, &context));
}

static bool decode_origin(struct reader *r, struct cursor *c)
{
	r->origin = wire_get_varint(c);
	r->has_origin = true;
	return true;
}

static bool decode_chain(struct reader *r, struct cursor *c)
{
	struct tree *tree = &r->dict.stacks;
	struct cursor at = *c;
	uint32_t stack = wire_get_below(&at, tree_limit(tree));
	const size_t length = wire_get_below(&at, MAX_STACK_DEPTH + 1);
	const size_t frames = SET_COUNT(r->dict.frames);
	uint32_t next = tree_limit(tree);
	struct node *chain = length ? tree_extend(tree, length) : NULL;

	for (size_t i = 0; chain && i < length; i++, stack = next++)
		chain[i] = (struct node){ stack, wire_get_below(&at, frames) };
	*c = at;
	return true;
}

static int decode_entries(struct reader *r, decoder *decode, struct error *err)
{
	struct cursor c = wire_cursor(buffer_span(&r->blocks.payload));

	while (wire_more(&c))
		if (!decode(r, &c) || dict_failed(&r->dict))
			return error_memory(err);
	return c.bad ? block_damaged(&r->blocks, "a malformed dictionary entry", err) : 0;
}

/* String 0 exists without being sent. */
static int restart_numbers(struct reader *r, struct error *err)
{
	dict_release(&r->dict);
	r->reset_due = false;
	r->strings.count = r->contexts.count = 0;
	return ARRAY_TRY_PUSH(r->strings, 0) ? 0 : error_memory(err);
}

static int begin_profile(struct reader *r, struct error *err)
{
	profile_release(&r->profile);
	if (describe_decode_profile(&r->blocks, &r->profile, err) < 0)
		return -1;
	renames_label_early(&r->renames, r->profile_count++, &r->profile);
	r->has_origin = false;

	const size_t fitting = MAX_BATCH_VALUES / r->profile.metrics.count;
	const size_t batch = fitting < MAX_BATCH ? fitting : MAX_BATCH;

	if (!ARRAY_TRY_RESERVE(r->decoded, batch) ||
	    !ARRAY_TRY_RESERVE(r->values, batch * r->profile.metrics.count))
		return error_memory(err);
	r->decoded.count = batch;
	return restart_numbers(r, err);
}

static int end_profile(struct reader *r, struct error *err)
{
	if (describe_decode_trailer(&r->blocks, &r->profile, err) < 0)
		return -1;
	renames_label(&r->renames, r->profile_count - 1, &r->profile);
	return r->profile.arena.failed ? error_memory(err) : 0;
}

/* Reads the rest of the input for its names, and comes back. */
static int look_ahead(struct reader *r, struct error *err)
{
	struct block_reader ahead = { .in = &r->spool.in,
				      .state = r->blocks.state,
				      .next = r->blocks.next };
	enum block_type type;

	if (spool_open(&r->spool, &r->blocks, err) < 0 || spool_rewind(&r->spool, err) < 0)
		return -1;
	do
		type = block_read(&ahead, err);
	while (type > BLOCK_END_OF_INPUT &&
	       renames_take_block(&r->renames, &ahead, type, err) == 0);
	block_reader_release(&ahead);
	r->blocks.in = &r->spool.in;
	return type == BLOCK_END_OF_INPUT ? spool_rewind(&r->spool, err) : -1;
}

static int take_block(struct reader *r, enum block_type type, struct error *err)
{
	const bool looked_ahead = r->spool.name != NULL;

	if (!looked_ahead && renames_take_block(&r->renames, &r->blocks, type, err) < 0)
		return -1;
	switch (type) {
	case BLOCK_NAMES_FOLLOW:
		return looked_ahead || r->renames_later ? 0 : look_ahead(r, err);
	case BLOCK_ORIGIN:
		return decode_entries(r, decode_origin, err);
	case BLOCK_SHORT_CONTEXTS:
		return decode_entries(r, decode_short_context, err);
	case BLOCK_PROFILE:
		return begin_profile(r, err);
	case BLOCK_STRINGS:
		return decode_entries(r, decode_string, err);
	case BLOCK_FRAMES:
		return decode_entries(r, decode_frame, err);
	case BLOCK_CONTEXTS:
		return decode_entries(r, decode_context, err);
	case BLOCK_RESET:
		r->reset_due = true;
		return 0;
	case BLOCK_TRAILER:
		return end_profile(r, err);
	default:
		return 0;
	}
}

enum block_type reader_next_block(struct reader *r, struct error *err)
{
	if (r->reset_due && restart_numbers(r, err) < 0)
		return BLOCK_FAILED;

	const enum block_type type = block_read(&r->blocks, err);

	return take_block(r, type, err) < 0 ? BLOCK_FAILED : type;
}

/* Fills r->decoded and returns how many it holds. */
__attribute__((always_inline)) static inline size_t decode_records(struct reader *r, size_t metrics)
{
	const struct metric *described = r->profile.metrics.items;
	struct record *rec = r->decoded.items, *const end = rec + r->decoded.count;
	struct amount *values = r->values.items;
	struct cursor c = r->records;
	uint64_t last_time = r->last_time;

	for (; rec < end && wire_more(&c); rec++, values += metrics)
		record_decode(&c, described, metrics, rec, values, &last_time);
	r->records = c;
	r->last_time = last_time;
	return (size_t)(rec - r->decoded.items);
}

/* Gives records the dictionary's numbers. False if one names no entry. */
static bool resolve_records(const struct reader *r, struct record *records, size_t count)
{
	const id_array contexts = r->contexts;
	const size_t stack_limit = tree_limit(&r->dict.stacks);

	for (struct record *rec = records; rec < records + count; rec++) {
		if (rec->context >= contexts.count || rec->stack >= stack_limit)
			return false;
		rec->context = contexts.items[rec->context];
	}
	return true;
}

static enum read_status await_records(struct reader *r, struct error *err)
{
	while (r->records.at == r->records.end) {
		switch (reader_next_block(r, err)) {
		case BLOCK_FAILED:
			return READ_FAILED;
		case BLOCK_END_OF_INPUT:
			return READ_END;
		case BLOCK_PROFILE:
			return READ_PROFILE;
		case BLOCK_TRAILER:
			return READ_PROFILE_END;
		case BLOCK_STACKS:
			if (decode_entries(r, decode_chain, err) < 0)
				return READ_FAILED;
			break;
		case BLOCK_RESET:
			return READ_RESET;
		case BLOCK_RECORDS:
			r->records = wire_cursor(buffer_span(&r->blocks.payload));
			r->last_time = 0;
			break;
		default:
			break;
		}
	}
	return READ_RECORD;
}

/* Sampled profiles have most of the records, so their count of metrics gets a loop of its own. */
enum read_status reader_next_batch(struct reader *r, struct record_batch *batch, struct error *err)
{
	const enum read_status status = await_records(r, err);

	if (status != READ_RECORD)
		return status;

	const size_t metrics = r->profile.metrics.count;
	const size_t count = metrics == 2 ? decode_records(r, 2) : decode_records(r, metrics);

	if (r->records.bad || !resolve_records(r, r->decoded.items, count))
		return block_damaged(&r->blocks, "a malformed record", err);
	for (size_t i = 0; i < count && !r->has_origin; i++) {
		r->has_origin = r->decoded.items[i].has_time;
		r->origin = r->decoded.items[i].time;
	}
	*batch = (struct record_batch){ r->decoded.items, count };
	return READ_RECORD;
}

enum read_status reader_next(struct reader *r, struct record *rec, struct error *err)
{
	enum read_status status = r->unread.count ? READ_RECORD : READ_RESET;

	while (status == READ_RESET)
		status = reader_next_batch(r, &r->unread, err);
	if (status == READ_RECORD) {
		*rec = *r->unread.items++;
		r->unread.count--;
	}
	return status;
}
