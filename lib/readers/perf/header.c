#include "base/number.h"
#include "readers/perf/grammar.h"

#define SIDEBAND "PERF_RECORD_"
#define DEFERRED "DEFERRED CALLCHAIN [cookie: "

/* Widths include the space before the field. */
enum {
	OLD_TID_WIDTH = 6,
	NEW_TID_WIDTH = 8,
	PERIOD_WIDTH = 11,
	SECONDS_WIDTH = 6,
	MAX_PREFIX = 256, /* what precedes the time or the event */
};

static bool is_misc_letter(char c)
{
	return c && strchr("KUHGgMESp", c);
}

static bool is_id(struct span word)
{
	span_skip(&word, "-");
	return span_take(&word, is_digit).len && word.len == 0;
}

static bool is_thread(struct span word)
{
	const bool pair = span_contains(word, "/");

	return is_id(span_split(&word, '/')) && (!pair || is_id(word));
}

static bool is_cpu(struct span word)
{
	return span_skip(&word, "[") && span_chop(&word, "]") && is_id(word);
}

/* "[007]" gives "7". perf prints "[-01]" for an unknown CPU. */
static struct span cpu_number(struct span word)
{
	span_skip(&word, "[");
	span_chop(&word, "]");
	while (word.len > 1 && span_skip(&word, "0"))
		continue;
	return span_starts(word, "-") ? span_head(word, 0) : word;
}

static bool is_misc(struct span word)
{
	return span_take(&word, is_misc_letter).len && word.len == 0;
}

/* Either half of "2024-05-06 07:08:09.123456". */
static bool is_tod(struct span word)
{
	return word.len >= 8 && is_digit(word.ptr[0]) &&
	       ((word.ptr[4] == '-' && word.ptr[7] == '-') ||
		(word.ptr[2] == ':' && word.ptr[5] == ':'));
}

/* The last word of a text, and what precedes it. */
struct last_word {
	struct span before, word;
	size_t blanks; /* between the two */
};

static struct last_word last_word(struct span text)
{
	struct last_word last;

	span_take_last(&text, is_space);
	last.word = span_take_last(&text, is_word_byte);
	last.blanks = span_take_last(&text, is_space).len;
	last.before = text;
	return last;
}

/* perf pads a pid to 5 or, in later versions, 7 columns; any more blanks end the comm. */
static size_t blanks_in_comm(size_t blanks, size_t digits)
{
	const size_t width = blanks + digits;
	const size_t own = width >= NEW_TID_WIDTH ? NEW_TID_WIDTH : OLD_TID_WIDTH;
	const size_t spare = width > own ? width - own : 0;

	return blanks == 0 ? 0 : spare < blanks ? spare : blanks - 1;
}

/*
 * Reads "comm pid/tid [cpu] misc tod" from the right. In a line that has common its padding, a
 * number without any is part of the comm.
 */
static void parse_prefix(struct span prefix, bool padded, struct header *h)
{
	struct last_word last = last_word(prefix);

	for (int half = 0; half < 2 && is_tod(last.word); half++)
		last = last_word(last.before);
	if (is_misc(last.word) &&
	    (is_cpu(last_word(last.before).word) || is_thread(last_word(last.before).word)))
		last = last_word(last.before);
	if (is_cpu(last.word)) {
		h->cpu = cpu_number(last.word);
		last = last_word(last.before);
		padded = false;
	}

	struct span tid = last.word;
	const struct span pid = span_split(&tid, '/');

	h->comm = span_between(prefix.ptr, span_end(last.word));
	if (is_thread(last.word) &&
	    (!padded || tid.len || last.blanks + pid.len + !last.before.len >= OLD_TID_WIDTH)) {
		h->process = span_head(pid, tid.len ? pid.len : 0);
		h->thread = tid.len ? tid : pid;
		h->comm.len = last.before.len + blanks_in_comm(last.blanks, pid.len);
	}
	if (h->comm.len >= COMM_WIDTH || span_trim(h->comm).len == 0)
		span_take(&h->comm, is_space);
}

static bool is_time(struct span word)
{
	const size_t digits = span_take_last(&word, is_digit).len;

	return (digits == MICROSECOND_DIGITS || digits == NANOSECOND_DIGITS) &&
	       span_chop(&word, ".") && span_take(&word, is_digit).len && word.len == 0;
}

static bool is_event(struct span word)
{
	return word.len > 0;
}

/*
 * Finds a word that passes the test and is followed by a colon and a space. One that could be part
 * of the comm is taken only if there is no later one.
 */
static struct span find_labelled(struct span line, bool (*test)(struct span word))
{
	const struct span zone = span_head(line, MAX_PREFIX);
	struct span found = span_head(line, 0);

	for (const char *colon = zone.ptr;
	     (colon = memchr(colon, ':', (size_t)(span_end(zone) - colon))) != NULL; colon++) {
		struct span before = span_between(line.ptr, colon);

		if (colon + 1 < span_end(line) && !is_space(colon[1]))
			continue;

		const struct span word = span_take_last(&before, is_word_byte);

		if (!test(word))
			continue;
		found = word;
		if (colon - line.ptr >= COMM_WIDTH)
			break;
	}
	return found;
}

/* Older simpleperf prints 11.001001 as "11.1001". It alone puts a tab after the time's colon. */
static struct span find_unpadded_time(struct span line)
{
	struct span before = span_head(line, span_find(span_head(line, MAX_PREFIX), ":\t"));
	const bool has_tab = span_starts(span_from(line, before.len), ":\t");
	const struct span word = span_take_last(&before, is_word_byte);
	struct span rest = word;
	const size_t digits = span_take_last(&rest, is_digit).len;
	const bool is_short_time = digits > 0 && digits < MICROSECOND_DIGITS &&
				   span_chop(&rest, ".") && span_take(&rest, is_digit).len &&
				   rest.len == 0;

	return has_tab && is_short_time ? word : span_head(line, 0);
}

/* What follows a field, its colon if any, and the one space that perf puts after them. */
static struct span after(struct span line, struct span field)
{
	struct span rest = span_between(span_end(field), span_end(line));

	span_skip(&rest, ":");
	span_skip(&rest, " ");
	return rest;
}

/* An address can be all digits too, but its field is wider. simpleperf pads with tabs. */
static void take_period(struct span line, struct header *h)
{
	struct span rest = h->tail;
	const size_t blanks = span_take(&rest, is_space).len;
	const size_t digits = span_take(&rest, is_digit).len;

	if (digits && (rest.len == 0 || is_space(rest.ptr[0])) &&
	    (blanks == 0 || blanks + digits < PERIOD_WIDTH || span_starts(h->tail, "\t"))) {
		h->period = span_head(h->tail, blanks + digits);
		h->tail = after(line, h->period);
	}
}

static void take_event(struct span line, struct header *h)
{
	struct span rest = h->tail;

	span_take(&rest, is_space);

	const char *start = rest.ptr;

	span_skip(&rest, "raw ");
	span_take(&rest, is_word_byte);

	struct span event = span_between(start, rest.ptr);

	if (!span_starts(event, SIDEBAND) && span_chop(&event, ":")) {
		h->event = event;
		h->tail = after(line, event);
	}
}

static void parse_timed(struct span line, struct span time, struct header *h)
{
	struct span prefix = span_between(line.ptr, time.ptr);
	const size_t blanks = span_take_last(&prefix, is_space).len;

	h->tail = after(line, time);
	h->seconds = span_split(&time, '.');
	h->fraction = time;
	parse_prefix(prefix, blanks > 1 && blanks + h->seconds.len >= SECONDS_WIDTH, h);
	take_period(line, h);
	take_event(line, h);
}

/* Without a time between them, only its width tells a period from a thread id. */
static void parse_numbers(struct span prefix, struct header *h)
{
	const struct last_word last = last_word(prefix);
	const size_t width = last.blanks + last.word.len + !last.before.len;

	if (is_id(last.word) && !span_starts(last.word, "-") &&
	    (width >= PERIOD_WIDTH || is_cpu(last_word(last.before).word))) {
		h->period = last.word;
		prefix = last.before;
	}
	parse_prefix(prefix, h->period.len && last.blanks > 1, h);
}

static enum confidence parse_untimed(struct span line, struct header *h)
{
	const size_t sideband = span_find(span_head(line, MAX_PREFIX), SIDEBAND);
	const size_t deferred = span_find(span_head(line, MAX_PREFIX), DEFERRED);
	const size_t leaf = perf_find_leaf(line);
	const struct span before_record = span_head(span_head(line, sideband), deferred);
	struct span prefix = span_head(before_record, leaf);
	const bool spaced = span_ends(prefix, " ") || leaf == 0;

	h->tail = span_from(line, prefix.len);
	h->event = find_labelled(prefix, is_event);
	if (h->event.len) {
		h->tail = after(line, h->event);
		prefix = span_between(line.ptr, h->event.ptr);
	}
	parse_numbers(prefix, h);

	const bool numbered = h->thread.len || h->period.len;
	const bool bare = span_trim(h->tail).len == 0 || leaf != SPAN_NOT_FOUND;
	const bool tracepoint = span_contains(h->event, ":");

	if (perf_is_sideband(h) || span_starts(h->tail, DEFERRED) ||
	    (numbered && h->event.len && (bare || tracepoint)))
		return HEADER_SURE;
	if (h->comm.len >= COMM_WIDTH)
		return HEADER_UNLIKELY;
	if (h->event.len ? tracepoint || (bare && spaced)
			 : spaced && (numbered || leaf != SPAN_NOT_FOUND ||
				      prefix.len == COMM_WIDTH + 1))
		return HEADER_LIKELY;
	return HEADER_UNLIKELY;
}

/* Removes a column such as "VM:13376 ", which only a guest's samples have. */
static void skip_guest_column(struct span *line, const char *label)
{
	struct span rest = *line;

	if (!span_skip(&rest, label))
		return;
	span_take(&rest, is_blank);
	if (is_id(span_take(&rest, is_word_byte)) && span_skip(&rest, " "))
		*line = rest;
}

enum confidence perf_parse_header(struct span line, struct header *h)
{
	skip_guest_column(&line, "VM:");
	skip_guest_column(&line, "VCPU:");

	const struct span none = span_head(line, 0);
	struct span time = find_labelled(line, is_time);

	if (time.len == 0)
		time = find_unpadded_time(line);
	*h = (struct header){ none, none, none, none, none, none, none, none, none };
	if (time.len == 0)
		return line.len ? parse_untimed(line, h) : HEADER_UNLIKELY;
	parse_timed(line, time, h);
	return HEADER_SURE;
}

bool perf_is_sideband(const struct header *h)
{
	if (span_is(h->event, "metric"))
		return h->period.len == 0; /* a line of -F +metric */
	return h->event.len == 0 && span_starts(h->tail, SIDEBAND);
}

enum switch_kind perf_switch_kind(const struct header *h)
{
	struct span record = h->tail;

	if (h->event.len || !h->thread.len || !h->fraction.len ||
	    !span_skip(&record, SIDEBAND "SWITCH"))
		return SWITCH_NONE;
	span_skip(&record, "_CPU_WIDE");
	return span_starts(record, " OUT preempt") ? SWITCH_PREEMPTED
	       : span_starts(record, " OUT")	   ? SWITCH_BLOCKED
	       : span_starts(record, " IN")	   ? SWITCH_IN
						   : SWITCH_NONE;
}

uint64_t perf_lost_samples(const struct header *h)
{
	struct span record = span_trim(h->tail);
	uint64_t lost;

	if (span_starts(record, SIDEBAND "LOST") &&
	    number_parse_count(span_take_last(&record, is_digit), &lost) &&
	    span_ends(record, "lost "))
		return lost;
	return 0;
}

bool perf_is_deferred(const struct header *h, uint64_t *cookie)
{
	struct span tail = h->tail;

	return h->event.len == 0 && span_skip(&tail, DEFERRED) && number_take_hex(&tail, cookie);
}
