#include "readers/perfdata/header.h"

#include "alloc/alloc.h"

#include <stdio.h>

#define USE_PERF_SCRIPT "use 'perf script -i FILE | parse-perf'"
#define CUT_SHORT "the file is cut short"

/* Where the fields of a file's header are. A section is an offset and a size. */
enum {
	SIZE_AT = 8,
	ATTR_SIZE_AT = 16,
	ATTRS_SECTION_AT = 24,
	DATA_SECTION_AT = 40,
	FEATURE_BITS_AT = 72,
	FILE_HEADER_SIZE = 104,
	SECTION_SIZE = 16,
};

enum feature {
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OSRELEASE = 4,
	FEATURE_ARCH = 6,
	FEATURE_EVENT_DESC = 12,
	FEATURE_SAMPLE_TIME = 21,
	FEATURE_DIR_FORMAT = 24,
	FEATURE_CLOCK_DATA = 29,
	FEATURE_LIMIT = 256,
};

enum {
	BUILD_ID_FIELD_SIZE = 24,
	EVENT_UPDATE_NAME = 2,
};

int perf_header_locate(struct span head, bool *is_pipe, uint64_t *start, uint64_t *end,
		       struct error *err)
{
	if (!span_starts(head, "PERFILE2"))
		return error_set(err,
				 "this perf.data is from a big-endian machine; " USE_PERF_SCRIPT);
	*is_pipe = head.len >= PIPE_HEADER_SIZE && load_u64(head.ptr + SIZE_AT) == PIPE_HEADER_SIZE;
	*start = PIPE_HEADER_SIZE;
	*end = UINT64_MAX;
	if (*is_pipe)
		return 0;
	if (head.len < FILE_HEADER_SIZE)
		return error_set(err, CUT_SHORT);
	*start = load_u64(head.ptr + DATA_SECTION_AT);
	*end = *start + load_u64(head.ptr + DATA_SECTION_AT + WORD_SIZE);
	if (*end == *start)
		return error_set(err,
				 "the recording is unfinished: perf record is still running, or "
				 "was killed");
	if (*start < FILE_HEADER_SIZE || *end < *start)
		return error_set(err, "the header is damaged");
	return 0;
}

static struct span take_string(struct cursor *c)
{
	return up_to_nul(wire_get_bytes(c, take_u32(c)));
}

static void take_machine_name(struct cursor *c, char name[MACHINE_NAME_SIZE])
{
	const struct span text = span_head(take_string(c), MACHINE_NAME_SIZE);

	snprintf(name, MACHINE_NAME_SIZE, "%.*s", (int)text.len, text.ptr);
}

/* The kernel's own entry may bear the path of a vmlinux. Those of guests are left out. */
static void add_build_id(struct perf_header *header, uint16_t misc, struct cursor *c)
{
	const unsigned cpumode = misc & PERF_RECORD_MISC_CPUMODE_MASK;

	take_u32(c); /* the machine */

	struct span id = wire_get_bytes(c, BUILD_ID_FIELD_SIZE), path = take_name(c);

	if (c->bad || (cpumode != PERF_RECORD_MISC_KERNEL && cpumode != PERF_RECORD_MISC_USER))
		return;
	if (misc & MISC_BUILD_ID_SIZE)
		id = span_head(id, (uint8_t)id.ptr[BUILD_ID_SIZE]);
	if (cpumode == PERF_RECORD_MISC_KERNEL && span_starts(path, "/") &&
	    !span_contains(span_basename(path), ".ko"))
		path = SPAN(KERNEL_NAME);

	const bool is_known = names_find(&header->paths, path) != 0;
	const size_t index = names_add(&header->paths, path);
	const struct elf_build_id stated = build_id_from_bytes(id);

	ARRAY_EXTEND(header->build_ids, index + 1);
	if (!is_known || cpumode == PERF_RECORD_MISC_KERNEL)
		header->build_ids.items[index] = stated;
	else if (!build_id_equal(&header->build_ids.items[index], &stated))
		header->build_ids.items[index] = (struct elf_build_id){ "" };
}

static void take_build_ids(struct perf_header *header, struct cursor *c)
{
	while (wire_more(c)) {
		const struct perf_record record = { wire_get_bytes(c, RECORD_HEADER_SIZE).ptr, 0 };

		if (c->bad)
			return;

		struct cursor body = wire_cursor(
			wire_get_bytes(c, (uint64_t)record_size(record) - RECORD_HEADER_SIZE));

		add_build_id(header, record_misc(record), &body);
	}
}

static void take_event_names(struct event_list *events, struct cursor *c)
{
	const uint32_t count = take_u32(c), attr_size = take_u32(c);

	for (uint32_t i = 0; i < count && !c->bad; i++) {
		wire_get_bytes(c, attr_size);

		const uint32_t id_count = take_u32(c);
		const struct span name = take_string(c), ids = take_array(c, id_count, WORD_SIZE);
		struct perf_event *event = count == events->list.count ? &events->list.items[i]
					   : ids.len ? event_list_find(events, load_u64(ids.ptr))
						     : NULL;

		if (event && name.len)
			event_rename(event, name);
	}
}

static void take_sample_times(struct origin *origin, struct cursor *c)
{
	origin->first_sample = take_u64(c);
	origin->last_sample = take_u64(c);
}

static void take_clock_data(struct origin *origin, struct cursor *c)
{
	take_u64(c); /* the version of this feature, and the clock's id */
	origin->stated.wall = (int64_t)take_u64(c);
	origin->stated.time = take_u64(c);
}

static int take_feature(struct perf_header *header, uint64_t feature, struct cursor *c,
			struct error *err)
{
	/* In a pipe, an empty one with the next free number ends the features. */
	if (!wire_more(c))
		return 0;
	if (feature == FEATURE_BUILD_ID)
		take_build_ids(header, c);
	else if (feature == FEATURE_HOSTNAME)
		take_machine_name(c, header->origin.host);
	else if (feature == FEATURE_OSRELEASE)
		take_machine_name(c, header->origin.release);
	else if (feature == FEATURE_ARCH)
		take_machine_name(c, header->arch);
	else if (feature == FEATURE_EVENT_DESC)
		take_event_names(&header->events, c);
	else if (feature == FEATURE_SAMPLE_TIME)
		take_sample_times(&header->origin, c);
	else if (feature == FEATURE_CLOCK_DATA)
		take_clock_data(&header->origin, c);
	else if (feature == FEATURE_DIR_FORMAT)
		return error_set(err, "this is part of a folder from 'perf record --threads'; use "
				      "'perf script -i FOLDER | parse-perf'");
	return 0;
}

static int check(const struct cursor *c, struct error *err)
{
	return c->bad ? error_set(err, "the header is damaged") : 0;
}

/* Reads an offset and a size, and gives those bytes. False if the file lacks them. */
static bool take_section(struct cursor *c, const struct file_parts *file, struct cursor *section)
{
	const uint64_t offset = take_u64(c), size = take_u64(c);

	*section = wire_cursor(offset < file->after_at
				       ? span_from(file->before, offset)
				       : span_from(file->after, offset - file->after_at));
	*section = wire_cursor(span_head(span_between(section->at, section->end), size));
	return !c->bad && (uint64_t)(section->end - section->at) == size;
}

/* Each entry is an event's attributes, and then the section that holds its ids. */
static int read_attrs(struct perf_header *header, const struct file_parts *file, struct error *err)
{
	const uint64_t entry_size = load_u64(file->before.ptr + ATTR_SIZE_AT);
	struct cursor c = wire_cursor(span_from(file->before, ATTRS_SECTION_AT)), attrs, ids;
	size_t room = file->before.len + file->after.len; /* lists of ids must not share bytes */

	if (!take_section(&c, file, &attrs))
		return error_set(err, CUT_SHORT);
	while (wire_more(&attrs)) {
		const struct span attr = wire_get_bytes(&attrs, entry_size - SECTION_SIZE);

		if (!take_section(&attrs, file, &ids) || attr.len < PERF_ATTR_SIZE_VER0 ||
		    __builtin_sub_overflow(room, (size_t)(ids.end - ids.at), &room))
			wire_fail(&attrs);
		else
			event_list_add(&header->events, attr, span_between(ids.at, ids.end));
	}
	return check(&attrs, err);
}

/* A section follows the records for each feature whose bit is set. */
int perf_header_read(struct perf_header *header, const struct file_parts *file, struct error *err)
{
	struct cursor table = wire_cursor(file->after), section;

	header->records = file->records;
	if (read_attrs(header, file, err) < 0)
		return -1;
	for (unsigned feature = 0; feature < FEATURE_LIMIT; feature++) {
		if (!(file->before.ptr[FEATURE_BITS_AT + feature / 8] >> feature % 8 & 1))
			continue;
		if (!take_section(&table, file, &section))
			return error_set(err, CUT_SHORT);
		if (take_feature(header, feature, &section, err) < 0 || check(&section, err) < 0)
			return -1;
	}
	return 0;
}

static void take_attr(struct event_list *events, struct cursor *c)
{
	struct cursor peek = *c;
	const uint64_t size = take_u64(&peek) >> 32;
	const struct span attr = wire_get_bytes(c, size ? size : PERF_ATTR_SIZE_VER0);

	if (attr.len >= PERF_ATTR_SIZE_VER0)
		event_list_add(events, attr, span_between(c->at, c->end));
	else
		wire_fail(c);
}

static void take_event_update(struct event_list *events, struct cursor *c)
{
	const uint64_t kind = take_u64(c);
	struct perf_event *event = event_list_find(events, take_u64(c));

	if (event && kind == EVENT_UPDATE_NAME)
		event_rename(event, take_name(c));
}

/* Old pipes name a tracepoint by its configuration. */
static void take_event_type(struct event_list *events, struct cursor *c)
{
	const uint64_t config = take_u64(c);
	const struct span name = take_name(c);

	for (size_t i = 0; i < events->list.count; i++)
		if (events->list.items[i].attr.type == PERF_TYPE_TRACEPOINT &&
		    events->list.items[i].attr.config == config)
			event_rename(&events->list.items[i], name);
}

int perf_header_update(struct perf_header *header, struct perf_record record, struct error *err)
{
	const uint32_t type = record_type(record);
	struct cursor c = record_body(record);

	if (type == RECORD_ATTR)
		take_attr(&header->events, &c);
	else if (type == RECORD_EVENT_UPDATE)
		take_event_update(&header->events, &c);
	else if (type == RECORD_EVENT_TYPE)
		take_event_type(&header->events, &c);
	else if (type == RECORD_BUILD_ID)
		add_build_id(header, record_misc(record), &c);
	else if (type == RECORD_FEATURE && take_feature(header, take_u64(&c), &c, err) < 0)
		return -1;
	else if (type == RECORD_AUXTRACE_INFO || type == RECORD_AUXTRACE)
		return error_set(err, "this is a hardware trace, such as Intel PT or Arm SPE; use "
				      "'perf script -i FILE --itrace=i100usg | parse-perf'");
	else if (type == RECORD_CALLCHAIN_DEFERRED)
		return error_set(err, "its stacks were deferred; " USE_PERF_SCRIPT);
	return check(&c, err);
}

struct elf_build_id perf_header_build_id(const struct perf_header *header, struct span path)
{
	const uint32_t index = names_find(&header->paths, path);

	return index ? header->build_ids.items[index] : (struct elf_build_id){ "" };
}

void perf_header_release(struct perf_header *header)
{
	event_list_release(&header->events);
	names_release(&header->paths);
	ARRAY_RELEASE(header->build_ids);
}
