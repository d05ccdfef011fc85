#include "stream/reader.h"

#include "stream/describe.h"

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
	block_reader_release(&r->blocks);
	ARRAY_RELEASE(r->strings);
	ARRAY_RELEASE(r->frames);
	ARRAY_RELEASE(r->contexts);
	ARRAY_RELEASE(r->stacks);
	ARRAY_RELEASE(r->values);
}

/* Reads one of the stream's numbers and gives the dictionary's. */
static inline uint32_t get_id(struct cursor *c, const id_array *map)
{
	const uint64_t n = wire_get_varint(c);

	return n < map->count ? map->items[n] : wire_fail(c);
}

/* A decoder takes in one entry. False when memory runs out. */
typedef bool decoder(struct reader *r, struct cursor *c);

static bool decode_string(struct reader *r, struct cursor *c)
{
	return ARRAY_PUSH(r->strings, (r->renumbered ? names_add : names_append)(
					      &r->dict.strings, wire_get_string(c)));
}

static bool decode_frame(struct reader *r, struct cursor *c)
{
	struct frame frame;

	frame.module = get_id(c, &r->strings);
	frame.symbol = get_id(c, &r->strings);
	frame.source = get_id(c, &r->strings);
	frame.host = get_id(c, &r->strings);
	frame.flags = wire_get_below(c, FRAME_ALL_FLAGS + 1);
	frame.offset = wire_get_below(c, (uint64_t)UINT32_MAX + 1);
	frame.address = wire_get_varint(c);
	return ARRAY_PUSH(r->frames, r->renumbered ? dict_add_frame(&r->dict, &frame)
						   : SET_APPEND(r->dict.frames, &frame));
}

static bool decode_context(struct reader *r, struct cursor *c)
{
	struct context context;

	context.event = get_id(c, &r->strings);
	context.thread = get_id(c, &r->strings);
	context.comm = get_id(c, &r->strings);
	context.window = get_id(c, &r->strings);
	context.view = wire_get_below(c, r->profile.view_count ? r->profile.view_count : 1);
	return ARRAY_PUSH(r->contexts, dict_add_context(&r->dict, &context));
}

static bool decode_chain(struct reader *r, struct cursor *c)
{
	uint32_t stack = get_id(c, &r->stacks);

	for (uint32_t n = wire_get_below(c, MAX_STACK_DEPTH + 1); n > 0 && !c->bad; n--) {
		const uint32_t frame = get_id(c, &r->frames);

		stack = r->renumbered ? dict_add_stack(&r->dict, stack, frame)
				      : tree_append(&r->dict.stacks, (struct node){ stack, frame });
		if (!ARRAY_PUSH(r->stacks, stack))
			return false;
	}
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

/* String 0 and stack 0 exist without being sent. */
static int restart_numbers(struct reader *r, bool forget, struct error *err)
{
	if (forget) {
		dict_release(&r->dict);
	} else if (!r->renumbered) {
		names_make_index(&r->dict.strings);
		SET_MAKE_INDEX(r->dict.frames);
		tree_make_index(&r->dict.stacks);
	}
	r->renumbered = !forget;
	r->strings.count = r->frames.count = r->contexts.count = r->stacks.count = 0;
	if (dict_failed(&r->dict) || !ARRAY_PUSH(r->strings, 0) || !ARRAY_PUSH(r->stacks, 0))
		return error_memory(err);
	return 0;
}

static int begin_profile(struct reader *r, struct error *err)
{
	profile_release(&r->profile);
	if (describe_decode_profile(&r->blocks, &r->profile, err) < 0)
		return -1;
	if (!ARRAY_EXTEND(r->values, r->profile.metrics.count))
		return error_memory(err);
	return restart_numbers(r, true, err);
}

static int take_in(struct reader *r, enum block_type type, struct error *err)
{
	switch (type) {
	case BLOCK_PROFILE:
		return begin_profile(r, err);
	case BLOCK_STRINGS:
		return decode_entries(r, decode_string, err);
	case BLOCK_FRAMES:
		return decode_entries(r, decode_frame, err);
	case BLOCK_CONTEXTS:
		return decode_entries(r, decode_context, err);
	case BLOCK_RESET:
		return restart_numbers(r, r->forgetful, err);
	case BLOCK_TRAILER:
		return describe_decode_trailer(&r->blocks, &r->profile, err);
	default:
		return 0;
	}
}

enum block_type reader_next_block(struct reader *r, struct error *err)
{
	const enum block_type type = block_read(&r->blocks, err);

	return take_in(r, type, err) < 0 ? BLOCK_FAILED : type;
}

static inline struct amount decode_value(struct cursor *c, const struct metric *metric)
{
	if (!metric->real)
		return amount_count(wire_get_varint(c));

	const uint64_t bits = wire_get_fixed(c, sizeof bits);
	double real;

	memcpy(&real, &bits, sizeof real);
	return amount_real(isfinite(real) ? real : wire_fail(c));
}

static inline bool decode_record(struct reader *r, struct record *rec)
{
	const struct metric *metrics = r->profile.metrics.items;
	const size_t count = r->profile.metrics.count;
	struct amount *values = r->values.items;
	struct cursor c = r->records;

	rec->context = get_id(&c, &r->contexts);
	rec->stack = get_id(&c, &r->stacks);

	const char *present = wire_get_bytes(&c, count / 8 + 1).ptr;

	if (c.bad)
		return false;

	unsigned bits = (uint8_t)*present;

	rec->has_time = bits & 1;
	rec->time = rec->has_time ? r->last_time += wire_unzigzag(wire_get_varint(&c)) : 0;
	for (size_t i = 0; i < count; i++) {
		bits = i % 8 == 7 ? (uint8_t) * ++present : bits >> 1;
		values[i] = bits & 1 ? decode_value(&c, &metrics[i]) : (struct amount){ 0 };
	}
	rec->values = values;
	r->records.at = c.at;
	return !c.bad;
}

enum read_status reader_next(struct reader *r, struct record *rec, struct error *err)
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
		case BLOCK_RECORDS:
			r->records = wire_cursor(buffer_span(&r->blocks.payload));
			r->last_time = 0;
			break;
		default:
			break;
		}
	}
	if (!decode_record(r, rec))
		return block_damaged(&r->blocks, "a malformed record", err);
	return READ_RECORD;
}
