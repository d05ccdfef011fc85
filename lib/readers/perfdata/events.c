#include "readers/perfdata/events.h"

#include "alloc/alloc.h"
#include "readers/waits.h"

#include <inttypes.h>

/* The fields that start a sample, and that end any other record, in their order. */
#define BEFORE_TIME (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID)
#define BEFORE_ID (BEFORE_TIME | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define AFTER_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)
#define AFTER_TIME (PERF_SAMPLE_ID | AFTER_ID)

static void add_generic_name(struct buffer *name, const struct perf_event_attr *attr)
{
	static const char *const names[][10] = {
		[PERF_TYPE_HARDWARE] = { "cycles", "instructions", "cache-references",
					 "cache-misses", "branches", "branch-misses", "bus-cycles",
					 "stalled-cycles-frontend", "stalled-cycles-backend",
					 "ref-cycles" },
		[PERF_TYPE_SOFTWARE] = { "cpu-clock", "task-clock", "page-faults",
					 "context-switches", "cpu-migrations", "minor-faults",
					 "major-faults", "alignment-faults", "emulation-faults",
					 "dummy" },
	};

	if (attr->type < COUNT_OF(names) && attr->config < COUNT_OF(names[0]))
		buffer_add_string(name, names[attr->type][attr->config]);
	else if (attr->type == PERF_TYPE_RAW)
		buffer_printf(name, "raw 0x%" PRIx64, (uint64_t)attr->config);
	else
		buffer_printf(name, "type %" PRIu32 " 0x%" PRIx64, attr->type,
			      (uint64_t)attr->config);
}

/* Only old or piped recordings lack the names that were typed. */
static void name_by_attributes(struct perf_event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	const bool restricted = attr->exclude_kernel || attr->exclude_user || attr->exclude_hv;
	struct buffer name = { 0 };

	add_generic_name(&name, attr);
	buffer_printf(&name, "%s%s%s%s%.*s", restricted || attr->precise_ip ? ":" : "",
		      restricted && !attr->exclude_kernel ? "k" : "",
		      restricted && !attr->exclude_user ? "u" : "",
		      restricted && !attr->exclude_hv ? "h" : "", (int)attr->precise_ip, "ppp");
	event_rename(event, buffer_span(&name));
	buffer_release(&name);
}

void event_list_add(struct event_list *events, struct span attr, struct span ids)
{
	struct perf_event event = { 0 };

	events->is_over_limit |= events->list.count == MAX_RECORDED_EVENTS ||
				 events->owners.values.count + ids.len / WORD_SIZE > MAX_EVENT_IDS;
	if (events->is_over_limit)
		return;
	memcpy(&event.attr, attr.ptr, span_head(attr, sizeof event.attr).len);
	ARRAY_PUSH(events->list, event);
	name_by_attributes(&ARRAY_LAST(events->list));
	for (; ids.len >= WORD_SIZE; ids = span_from(ids, WORD_SIZE)) {
		const uint64_t id = load_u64(ids.ptr);

		*MAP_ADD(events->owners, &id) = (uint32_t)events->list.count - 1;
	}
}

void event_rename(struct perf_event *event, struct span name)
{
	event->role = waits_is_measured_event(name) ? EVENT_MEASURED_WAIT
		      : waits_is_switch_event(name) ? EVENT_AT_SWITCH
						    : EVENT_PLAIN;
	name = waits_event_name(name);
	free(event->name);
	event->name = strndup(name.ptr, name.len);
	must(event->name != NULL);
}

void event_list_release(struct event_list *events)
{
	for (size_t i = 0; i < events->list.count; i++)
		free(events->list.items[i].name);
	ARRAY_RELEASE(events->list);
	MAP_RELEASE(events->owners);
}

/* The records that perf makes up for what was already running have the id 0. */
struct perf_event *event_list_find(const struct event_list *events, uint64_t id)
{
	if (events->list.count <= 1 || id == 0)
		return events->list.items;

	const uint32_t *owner = MAP_FIND(events->owners, &id);

	return owner ? &events->list.items[*owner] : NULL;
}

/* The word that has these fields before it in a sample, and those after it in another record. */
static uint64_t load_field(struct perf_record record, uint64_t before, uint64_t after)
{
	const size_t words = record_size(record) / WORD_SIZE;
	const size_t at = record_type(record) == PERF_RECORD_SAMPLE
				  ? 1 + (size_t)__builtin_popcountll(before)
				  : words - 1 - (size_t)__builtin_popcountll(after);

	return at > 0 && at < words ? load_u64(record.bytes + at * WORD_SIZE) : 0;
}

static uint64_t common_fields(const struct perf_event *event, struct perf_record record)
{
	return record_type(record) == PERF_RECORD_SAMPLE || event->attr.sample_id_all
		       ? event->attr.sample_type
		       : 0;
}

/* perf sees to it that all events have their id in the same place. */
const struct perf_event *event_list_of_record(const struct event_list *events,
					      struct perf_record record)
{
	if (events->list.count <= 1)
		return events->list.items;

	const uint64_t fields = common_fields(events->list.items, record);

	if (fields & PERF_SAMPLE_IDENTIFIER)
		return event_list_find(events, load_field(record, 0, 0));
	if (fields & PERF_SAMPLE_ID)
		return event_list_find(events,
				       load_field(record, fields & BEFORE_ID, fields & AFTER_ID));
	return events->list.items;
}

uint64_t event_list_time_of(const struct event_list *events, struct perf_record record)
{
	const struct perf_event *event = event_list_of_record(events, record);
	const uint64_t fields = event ? common_fields(event, record) : 0;
	const uint64_t time = fields & PERF_SAMPLE_TIME ? load_field(record, fields & BEFORE_TIME,
								     fields & AFTER_TIME)
							: 0;

	return time == UINT64_MAX ? 0 : time;
}
