/*
 * One thread's templates of the headers that it has parsed. A line that differs from a template
 * only in the digits of its time and period skips the grammar.
 */
#ifndef READERS_PERF_HEADER_CACHE_H
#define READERS_PERF_HEADER_CACHE_H

#include "readers/perf/line_cache.h"

#define NO_TIME UINT64_MAX

/* What a header says about its sample. */
struct sample_header {
	uint64_t time;
	uint64_t period; /* or a deferred callchain's cookie, or a switch's enum switch_kind */
	line_ref context;
	uint32_t tail_at; /* where in the line the rest starts */
};

enum {
	TEMPLATE_COUNT = 1024,
	HINT_COUNT = 4096,
	MAX_TEMPLATE = 96,
};

/* A header up to its tail. */
struct header_template {
	struct sample_header fields; /* with the time in whole seconds; unused if tail_at is 0 */
	uint8_t seconds_at, point_at, time_end, period_at, period_end;
	char text[MAX_TEMPLATE];
	uint8_t parts[MAX_TEMPLATE]; /* what each byte of the text belongs to */
};

/* All zeros is empty. */
struct header_cache {
	bool disabled; /* it then keeps no templates, and the fast path is off */
	struct buffer key;
	uint16_t hints[HINT_COUNT];	/* by hash of a line's start: the last template to match */
	uint64_t hint_mask[HASH_WORDS]; /* hides the time in a line's start */
	struct header_template templates[TEMPLATE_COUNT];
};

/* Fills *fields if the text, which may run past its line, starts like a known header. */
bool header_cache_match(struct header_cache *cache, struct span text, struct sample_header *fields);

/* Fills *fields from a parsed line, and remembers its template. The message lacks file and line. */
MUST_CHECK int header_cache_add(struct header_cache *cache, struct cache_cursor *lines,
				struct span line, const struct header *h,
				struct sample_header *fields, struct error *err);

/* What an entry with the role IN_CONTEXT holds. The names point into it. */
struct context_text {
	struct span event, process, thread, cpu, comm;
	bool unweighted;
};

struct context_text header_cache_context(const struct cached_line *context);

/* What the lines with a context are. */
enum header_mark {
	MARK_SAMPLE,
	MARK_SAMPLE_AT_SWITCH, /* its stack is also that of the wait that follows */
	MARK_DEFERRED,	       /* no sample, but the user frames of earlier samples */
	MARK_SWITCH,	       /* no sample, but a switch record */
};

static inline enum header_mark header_cache_mark(const struct cached_line *context)
{
	return (enum header_mark)context->text[0];
}

/* For when the line cache has been emptied. */
void header_cache_clear(struct header_cache *cache);

void header_cache_release(struct header_cache *cache);

#endif
