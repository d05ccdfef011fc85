#include "readers/perfdata/session.h"

#include "alloc/alloc.h"
#include "readers/perfdata/notes.h"

static void add_saturating(uint64_t *sum, uint64_t more)
{
	if (__builtin_add_overflow(*sum, more, sum))
		*sum = UINT64_MAX;
}

static void count_loss(struct session *s, struct perf_record record)
{
	struct cursor c = record_body(record);
	const uint64_t first = take_u64(&c);

	if (record_type(record) == PERF_RECORD_LOST)
		add_saturating(&s->losses.in_buffers, take_u64(&c));
	else if (event_list_time_of(&s->header.events, record))
		add_saturating(&s->losses.in_hardware, first);
	else if (!(record_misc(record) & MISC_LOST_SAMPLES_BPF))
		add_saturating(&s->losses.in_totals, first);
}

static uint64_t total_loss(const struct losses *losses)
{
	uint64_t total = losses->in_totals ? losses->in_totals : losses->in_buffers;

	add_saturating(&total, losses->in_hardware);
	return total;
}

static int deliver(struct session *s, struct perf_record record, struct error *err)
{
	s->position = record.position;
	switch (record_type(record)) {
	case PERF_RECORD_SAMPLE:
		return sample_writer_write(&s->writer, record, err);
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		return sample_writer_switch(&s->writer, record, err);
	case PERF_RECORD_LOST:
	case PERF_RECORD_LOST_SAMPLES:
		count_loss(s, record);
		return 0;
	case PERF_RECORD_FORK:
		sample_writer_fork(&s->writer, record);
		break;
	default:
		break;
	}
	return machine_update(&s->machine, record, err);
}

static int end_round(struct session *s, bool is_last, struct error *err)
{
	order_end_round(&s->order, is_last);
	for (struct perf_record record; order_take(&s->order, &record);) {
		if (s->source)
			source_touch(s->source, record_size(record));
		if (deliver(s, record, err) < 0)
			return -1;
	}
	return 0;
}

int session_take(struct session *s, struct perf_record record, bool lasts, struct error *err)
{
	const uint32_t type = record_type(record);
	struct rule_table *rules = &s->writer.locations.rules;

	if (!rules->arch && s->header.arch[0])
		rules->arch = callchain_architecture(s->header.arch);
	if (s->header.events.is_over_limit)
		return error_set(err, TOO_MANY_EVENTS);
	if (type == RECORD_FINISHED_ROUND)
		return end_round(s, false, err);
	if (type >= RECORD_ATTR || type == RECORD_CALLCHAIN_DEFERRED) {
		s->position = record.position;
		return perf_header_update(&s->header, record, err);
	}

	const uint64_t time = event_list_time_of(&s->header.events, record);

	if (time == 0)
		return deliver(s, record, err);
	order_add(&s->order, time, record, lasts);
	return order_is_full(&s->order) ? end_round(s, false, err) : 0;
}

int session_finish(struct session *s, struct profile *profile, struct error *err)
{
	if (end_round(s, true, err) < 0 || sample_writer_finish(&s->writer, err) < 0)
		return -1;
	profile->lost_samples = total_loss(&s->losses);
	s->losses = (struct losses){ 0 };
	if (s->writer.samples)
		perfdata_add_notes(profile, &s->writer);
	return 0;
}

struct session *session_open(struct writer *out)
{
	struct session *s = xcalloc(1, sizeof *s);

	s->machine.header = &s->header;
	s->search.origin = &s->header.origin;
	s->writer.out = s->writer.waits.out = out;
	s->writer.locations.dict = &out->dict;
	s->writer.locations.machine = &s->machine;
	s->writer.locations.search = &s->search;
	return s;
}

void session_close(struct session *s)
{
	sample_writer_release(&s->writer);
	machine_release(&s->machine);
	order_release(&s->order);
	perf_header_release(&s->header);
	free(s);
}
