#include "readers/pprof/decode.h"

#include "alloc/alloc.h"
#include "proto/pprof.h"

enum {
	MAX_FILE_SIZE = 1 << 30,
	READ_SIZE = 1 << 20,
	MAX_FIELD_HEAD = 20, /* two varints: a field's key, and its value or length */
};

/* The numeric fields of one message, and the first fault that was found in it. */
struct message {
	const struct pprof_file *file;
	struct span bytes;
	uint64_t numbers[PPROF_FIELD_LIMIT];
	const char *fault;
};

static void set_fault(struct message *m, const char *fault)
{
	if (!m->fault)
		m->fault = fault;
}

static struct message message_open(const struct pprof_file *file, struct span bytes)
{
	struct message m = { .file = file, .bytes = bytes };

	if (!protobuf_get_numbers(bytes, m.numbers, COUNT_OF(m.numbers)))
		m.fault = "a message is malformed";
	return m;
}

static int damaged(const struct pprof_file *file, const char *at, const char *fault,
		   struct error *err)
{
	return error_at(err, file->name, 0, "byte %td: damaged pprof profile: %s",
			at - file->bytes.bytes, fault);
}

static int message_close(const struct message *m, struct error *err)
{
	return m->fault ? damaged(m->file, m->bytes.ptr, m->fault, err) : 0;
}

static struct span get_string(struct message *m, enum pprof_field field)
{
	if (m->numbers[field] < m->file->strings.count)
		return m->file->strings.items[m->numbers[field]];
	set_fault(m, "a string is missing from the table");
	return SPAN("");
}

static void add_id(struct message *m, pprof_ids *ids)
{
	const uint32_t position = SET_COUNT(*ids);

	if (SET_ADD(*ids, &m->numbers[PPROF_ID]) != position)
		set_fault(m, "an id is 0 or is used twice");
}

static uint32_t find_id(const pprof_ids *ids, uint64_t id)
{
	return SET_FIND(*ids, &id);
}

static void decode_type(struct pprof_file *file, struct message *m)
{
	ARRAY_PUSH(file->types,
		   (struct pprof_type){ .name = get_string(m, PPROF_VALUE_TYPE_TYPE),
					.unit = get_string(m, PPROF_VALUE_TYPE_UNIT) });
}

static void decode_mapping(struct pprof_file *file, struct message *m)
{
	const struct pprof_mapping mapping = { get_string(m, PPROF_MAPPING_FILENAME),
					       get_string(m, PPROF_MAPPING_BUILD_ID),
					       m->numbers[PPROF_MAPPING_MEMORY_START],
					       m->numbers[PPROF_MAPPING_MEMORY_LIMIT],
					       m->numbers[PPROF_MAPPING_FILE_OFFSET] };

	add_id(m, &file->mapping_ids);
	ARRAY_PUSH(file->mappings, mapping);
}

static void decode_function(struct pprof_file *file, struct message *m)
{
	const struct pprof_function function = { get_string(m, PPROF_FUNCTION_NAME),
						 get_string(m, PPROF_FUNCTION_SYSTEM_NAME),
						 get_string(m, PPROF_FUNCTION_FILENAME) };

	add_id(m, &file->function_ids);
	ARRAY_PUSH(file->functions, function);
}

static void decode_line(struct pprof_file *file, struct message *location, struct span bytes)
{
	const struct message m = message_open(file, bytes);
	const struct pprof_line line = {
		find_id(&file->function_ids, m.numbers[PPROF_LINE_FUNCTION_ID]),
		m.numbers[PPROF_LINE_LINE] <= INT64_MAX ? m.numbers[PPROF_LINE_LINE] : 0
	};

	set_fault(location, m.fault);
	if (line.function == SET_NOT_FOUND)
		set_fault(location, "a line's function is missing");
	ARRAY_PUSH(file->lines, line);
}

/* Like pprof, this takes a mapping that is not listed for an unknown one. */
static void decode_location(struct pprof_file *file, struct message *m)
{
	const uint32_t mapping = find_id(&file->mapping_ids, m->numbers[PPROF_LOCATION_MAPPING_ID]);
	struct pprof_location location = { .address = m->numbers[PPROF_LOCATION_ADDRESS],
					   .mapping = mapping == SET_NOT_FOUND ? 0 : mapping,
					   .first_line = (uint32_t)file->lines.count };
	struct cursor c = wire_cursor(m->bytes);

	for (struct protobuf_field field; protobuf_next(&c, &field);)
		if (field.number == PPROF_LOCATION_LINE)
			decode_line(file, m, field.bytes);
	ARRAY_EXTEND(file->lines, (size_t)location.first_line + 1);
	location.line_count = (uint32_t)file->lines.count - location.first_line;
	if (location.line_count > PPROF_MAX_LINES)
		set_fault(m, "a location has more lines than the limit of 1,024");
	add_id(m, &file->location_ids);
	ARRAY_PUSH(file->locations, location);
}

static void decode_label(struct pprof_sample *sample, struct message *outer, struct span bytes)
{
	struct message m = message_open(outer->file, bytes);
	const struct pprof_label label = { get_string(&m, PPROF_LABEL_KEY),
					   get_string(&m, PPROF_LABEL_STR),
					   (int64_t)m.numbers[PPROF_LABEL_NUM] };

	set_fault(outer, m.fault);
	ARRAY_PUSH(sample->labels, label);
}

/* pprof negates the values of the base. This gives them as they were measured. */
static int64_t get_value(struct cursor *list, enum pprof_side side)
{
	const uint64_t bits = wire_get_varint(list);

	return (int64_t)(side == PPROF_BASE ? -bits : bits);
}

static void decode_sample_field(struct pprof_sample *sample, struct message *m,
				const struct protobuf_field *field, enum pprof_side side)
{
	struct cursor list = wire_cursor(field->bytes);

	if (field->number == PPROF_SAMPLE_LABEL)
		decode_label(sample, m, field->bytes);
	while (field->number == PPROF_SAMPLE_VALUE && wire_more(&list))
		ARRAY_PUSH(sample->values, get_value(&list, side));
	while (field->number == PPROF_SAMPLE_LOCATION_ID && wire_more(&list)) {
		const uint32_t location = find_id(&m->file->location_ids, wire_get_varint(&list));

		if (location == SET_NOT_FOUND)
			set_fault(m, "a sample's location is missing");
		ARRAY_PUSH(sample->locations, location);
	}
	if (list.bad)
		set_fault(m, "a list of numbers is malformed");
}

int pprof_decode_sample(struct pprof_file *file, enum pprof_side side, size_t number,
			struct error *err)
{
	struct pprof_sample *sample = &file->sample;
	struct message m = message_open(file, file->samples[side].items[number]);
	struct cursor c = wire_cursor(m.bytes);

	sample->locations.count = sample->values.count = sample->labels.count = 0;
	for (struct protobuf_field field; protobuf_next(&c, &field);)
		decode_sample_field(sample, &m, &field, side);
	if (sample->values.count != file->types.count)
		set_fault(&m, "a sample does not have one value for each sample type");
	return message_close(&m, err);
}

static enum pprof_side side_of(const struct message *sample)
{
	struct cursor c = wire_cursor(sample->bytes);

	for (struct protobuf_field field; protobuf_next(&c, &field);) {
		if (field.number != PPROF_SAMPLE_LABEL)
			continue;

		struct message label = message_open(sample->file, field.bytes);

		if (span_is(get_string(&label, PPROF_LABEL_KEY), "pprof::base"))
			return PPROF_BASE;
	}
	return PPROF_OWN;
}

/* Keeps the sample for later. Only the signs of its values are needed before anything is written.
 */
static void list_sample(struct pprof_file *file, struct message *m)
{
	const enum pprof_side side = side_of(m);
	struct cursor c = wire_cursor(m->bytes);
	size_t type = 0;

	for (struct protobuf_field field; protobuf_next(&c, &field);)
		for (struct cursor list = wire_cursor(field.bytes);
		     field.number == PPROF_SAMPLE_VALUE && wire_more(&list) &&
		     type < file->types.count;)
			file->types.items[type++].negative |= get_value(&list, side) < 0;
	ARRAY_PUSH(file->samples[side], m->bytes);
}

/* Fields may come in any order, so each kind takes a pass, after the kinds that it refers to. */
static int decode_all(struct pprof_file *file, enum pprof_field kind,
		      void (*decode)(struct pprof_file *, struct message *), struct error *err)
{
	struct cursor c = wire_cursor(buffer_span(&file->bytes));

	for (struct protobuf_field field; protobuf_next(&c, &field);) {
		if (field.number != kind)
			continue;

		struct message m = message_open(file, field.bytes);

		decode(file, &m);
		if (message_close(&m, err) < 0)
			return -1;
	}
	return 0;
}

/* This first pass also checks the outline of the file. */
static int list_strings(struct pprof_file *file, struct error *err)
{
	struct cursor c = wire_cursor(buffer_span(&file->bytes));
	const char *at = c.at;
	size_t start_times = 0;

	for (struct protobuf_field field; protobuf_next(&c, &field); at = c.at) {
		if (field.number <= PPROF_STRING_TABLE && field.type != PROTOBUF_BYTES)
			return damaged(file, at, "a field has the wrong type", err);
		if (field.number == PPROF_TIME_NANOS && field.value && start_times++)
			return damaged(file, at, "a second profile follows the first", err);
		if (field.number == PPROF_STRING_TABLE)
			ARRAY_PUSH(file->strings, field.bytes);
	}
	if (c.bad)
		return damaged(file, at, "a field is cut short or malformed", err);
	if (file->strings.count == 0 || file->strings.items[0].len)
		return damaged(file, at, "there is no string table", err);
	return 0;
}

static int decode_settings(struct pprof_file *file, struct error *err)
{
	struct message m = message_open(file, buffer_span(&file->bytes));

	file->default_type = get_string(&m, PPROF_DEFAULT_SAMPLE_TYPE);
	file->drop_frames = get_string(&m, PPROF_DROP_FRAMES);
	file->keep_frames = get_string(&m, PPROF_KEEP_FRAMES);
	file->period = m.numbers[PPROF_PERIOD];
	file->duration =
		m.numbers[PPROF_DURATION_NANOS] <= INT64_MAX ? m.numbers[PPROF_DURATION_NANOS] : 0;
	if (file->types.count == 0)
		set_fault(&m, "there are no sample types");
	return message_close(&m, err);
}

/* An empty message has id 0 and no names, which makes it the unknown mapping or function. */
static void add_unknowns(struct pprof_file *file)
{
	struct message empty = message_open(file, SPAN(""));

	decode_mapping(file, &empty);
	decode_function(file, &empty);
}

/*
 * Whether more bytes could still make a profile of those read so far. *checked is the end of the
 * fields that are known to be whole.
 */
static bool may_continue(const struct pprof_file *file, size_t *checked)
{
	struct cursor c = wire_cursor(span_from(buffer_span(&file->bytes), *checked));

	for (struct protobuf_field field; protobuf_next(&c, &field);)
		*checked = (size_t)(c.at - file->bytes.bytes);
	if (file->bytes.len - *checked < MAX_FIELD_HEAD)
		return true;
	c = wire_cursor(span_from(buffer_span(&file->bytes), *checked));

	/* Only a field of bytes is long enough to be unfinished here. */
	const uint64_t key = wire_get_varint(&c), length = wire_get_varint(&c);

	return key >> 3 && (key & 7) == PROTOBUF_BYTES && length <= MAX_FILE_SIZE && !c.bad;
}

/* Stops early at a malformed field, which list_strings then reports. */
static int read_bytes(struct pprof_file *file, struct input *in, struct error *err)
{
	size_t checked = 0;
	ssize_t n;

	while ((n = input_read_more(in, &file->bytes, READ_SIZE, err)) > 0 &&
	       may_continue(file, &checked))
		if (file->bytes.len > MAX_FILE_SIZE ||
		    (input_is_seekable(in) && in->size > MAX_FILE_SIZE))
			return error_at(err, in->name, 0,
					"the profile is larger than the limit of 1 GiB");
	return n < 0 ? -1 : 0;
}

int pprof_file_read(struct pprof_file *file, struct input *in, struct error *err)
{
	file->name = in->name;
	add_unknowns(file);
	if (read_bytes(file, in, err) < 0 || list_strings(file, err) < 0 ||
	    decode_all(file, PPROF_SAMPLE_TYPE, decode_type, err) < 0 ||
	    decode_all(file, PPROF_MAPPING, decode_mapping, err) < 0 ||
	    decode_all(file, PPROF_FUNCTION, decode_function, err) < 0 ||
	    decode_all(file, PPROF_LOCATION, decode_location, err) < 0 ||
	    decode_all(file, PPROF_SAMPLE, list_sample, err) < 0)
		return -1;
	return decode_settings(file, err);
}

void pprof_file_release(struct pprof_file *file)
{
	buffer_release(&file->bytes);
	ARRAY_RELEASE(file->strings);
	ARRAY_RELEASE(file->types);
	ARRAY_RELEASE(file->mappings);
	ARRAY_RELEASE(file->functions);
	ARRAY_RELEASE(file->lines);
	ARRAY_RELEASE(file->locations);
	for (enum pprof_side side = 0; side < PPROF_SIDES; side++)
		ARRAY_RELEASE(file->samples[side]);
	ARRAY_RELEASE(file->sample.locations);
	ARRAY_RELEASE(file->sample.values);
	ARRAY_RELEASE(file->sample.labels);
	SET_RELEASE(file->mapping_ids);
	SET_RELEASE(file->function_ids);
	SET_RELEASE(file->location_ids);
}
