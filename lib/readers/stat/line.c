#include "readers/stat/line.h"

#include "base/array.h"
#include "readers/spelling.h"
#include "stream/unit.h"

enum {
	GROUP_DIGITS = 3,
	TIME_DECIMALS = 9,
	MAX_DIGITS = 40,
	MAX_UNIT_GAP = 5,
	MAX_LEADING_FIELDS = 5,
};

const struct stat_line stat_line_empty = {
	.time = { "", 0 },
	.cpu = { "", 0 },
	.comm = { "", 0 },
	.thread = { "", 0 },
	.unit = { "", 0 },
	.event = { "", 0 },
	.cgroup = { "", 0 },
	.pmu = { "", 0 },
	.spread = NAN,
	.running = NAN,
};

/* Removes a thousands mark before three digits. In India, all groups but the last have two. */
static bool skip_group_mark(struct span *text)
{
	struct span rest = *text;
	const bool comma = span_skip(&rest, ",");

	if (!comma && !span_skip(&rest, ".") && !spelling_skip_thousands_mark(&rest))
		return false;

	const struct span group = span_take(&rest, is_digit);

	if (group.len != GROUP_DIGITS && !(group.len == 2 && comma && span_starts(rest, ",")))
		return false;
	*text = span_between(group.ptr, span_end(rest));
	return true;
}

/*
 * Removes a number whose decimal mark is a point or a comma. perf prints no count with three
 * decimals, so where digits may be `grouped`, a mark before three of them is no decimal mark.
 */
static bool take_number(struct span *text, bool grouped, struct amount *value)
{
	char digits[MAX_DIGITS];
	size_t count = 0;
	struct span rest = *text;
	bool whole = true;

	while (rest.len && is_digit(*rest.ptr) && count + 1 < sizeof digits) {
		digits[count++] = *rest.ptr;
		rest = span_from(rest, 1);
		if (!whole || (grouped && skip_group_mark(&rest)))
			continue;
		if (rest.len > 1 && is_digit(rest.ptr[1]) &&
		    (span_skip(&rest, ".") || span_skip(&rest, ","))) {
			digits[count++] = '.';
			whole = false;
		}
	}
	*value = (struct amount){ .kind = whole ? AMOUNT_COUNT : AMOUNT_REAL };
	if (whole ? !number_parse_count((struct span){ digits, count }, &value->count)
		  : !number_parse_real((struct span){ digits, count }, &value->real))
		return false;
	*text = rest;
	return true;
}

static double take_real(struct span *text)
{
	struct amount value;

	span_take(text, is_space);
	return take_number(text, false, &value) ? amount_as_real(value) : NAN;
}

static bool take_value(struct span *text, bool grouped, struct amount *value)
{
	*value = (struct amount){ 0 };
	return span_skip(text, "<not supported>") || span_skip(text, "<not counted>") ||
	       take_number(text, grouped, value);
}

/* Removes the separator that ends a field. A space stands for any run of blanks. */
static bool end_field(struct span *text, char separator)
{
	if (separator == ' ')
		return span_take(text, is_space).len;
	return span_skip(text, (char[]){ separator, '\0' });
}

static void take_time(struct span *text, char separator, struct stat_line *line)
{
	struct span rest = *text;

	if (!span_take(&rest, is_digit).len || !span_skip(&rest, ".") ||
	    span_take(&rest, is_digit).len != TIME_DECIMALS)
		return;

	const struct span time = span_between(text->ptr, rest.ptr);

	if (end_field(&rest, separator)) {
		line->time = time;
		*text = rest;
	}
}

static bool is_topology_byte(char c)
{
	return is_digit(c) || (c >= 'A' && c <= 'Z') || c == '-';
}

static bool starts_with_value(struct span text)
{
	return text.len && (is_digit(*text.ptr) || span_starts(text, "<not "));
}

/*
 * "CPU3"; or a socket, core or node such as "S0-D0-C1", and how many CPUs it has. perf leaves out
 * that number for an event with the term "percore".
 */
static bool take_cpu(struct span *text, char separator, struct stat_line *line)
{
	struct span rest = *text;
	const bool single = span_skip(&rest, "CPU");
	const struct span name = span_take(&rest, single ? is_digit : is_topology_byte);

	if (!single && (name.len < 2 || !strchr("SN", *name.ptr) || !is_digit(name.ptr[1])))
		return false;
	if (!name.len || !end_field(&rest, separator))
		return false;

	struct span counted = rest;

	if (!single && span_take(&counted, is_digit).len && end_field(&counted, separator) &&
	    starts_with_value(counted))
		rest = counted;
	else if (!single && !span_contains(rest, "percore"))
		return false;
	line->cpu = name;
	*text = rest;
	return true;
}

/* COMM-TID, where the command may hold anything. */
static bool take_thread(struct span *text, char separator, struct stat_line *line)
{
	for (struct span rest = *text; rest.len;) {
		span_split(&rest, '-');

		const struct span thread = span_take(&rest, is_digit);

		if (thread.len && end_field(&rest, separator) && starts_with_value(rest)) {
			line->comm = span_between(text->ptr, thread.ptr - 1);
			line->thread = thread;
			*text = rest;
			return true;
		}
	}
	return false;
}

static bool take_value_field(struct span *text, char separator, struct stat_line *line)
{
	struct span rest = *text;

	if (!take_value(&rest, separator == ' ', &line->value) || !rest.len ||
	    !(separator == ' ' ? is_space(*rest.ptr) : *rest.ptr == separator))
		return false;
	*text = span_from(rest, 1);
	return true;
}

/* [TIME] [CPU or THREAD] VALUE, and one byte of the separator after it. */
static bool take_start(struct span *text, char separator, struct stat_line *line)
{
	take_time(text, separator, line);
	return take_value_field(text, separator, line) ||
	       ((take_cpu(text, separator, line) || take_thread(text, separator, line)) &&
		take_value_field(text, separator, line));
}

static bool has_letter(struct span word)
{
	for (size_t i = 0; i < word.len; i++)
		if (is_letter(word.ptr[i]))
			return true;
	return false;
}

static bool is_unit(struct span word)
{
	return unit_find(word).dimension != DIMENSION_NONE || span_is(word, "Joules");
}

/* Removes "( +- 0.25% )" and "(62.50%)", which old versions print as "[62.50%]". */
static void chop_percentages(struct span *text, struct stat_line *line)
{
	for (int i = 0; i < 2 && (span_ends(*text, ")") || span_ends(*text, "%]")); i++) {
		const size_t at = span_find_last(*text, span_ends(*text, ")") ? "(" : "[");
		struct span inside = span_trim(span_from(*text, at + 1));
		double *field = span_skip(&inside, "+-") ? &line->spread : &line->running;

		span_skip(&inside, "scaled from");

		const double percent = take_real(&inside);

		if (at == SPAN_NOT_FOUND || !span_starts(inside, "%"))
			return;
		*field = percent;
		*text = span_trim(span_head(*text, at));
	}
}

/* "1.25 +- 0.01 seconds time elapsed", "1.20 seconds user" or "0.05 seconds sys". */
static bool parse_seconds(struct span text, struct stat_line *line)
{
	if (!take_number(&text, false, &line->value))
		return false;
	text = span_trim(text);
	if (span_skip(&text, "+-"))
		take_real(&text);
	text = span_trim(text);
	line->unit = SPAN("s");
	line->event = span_is(text, "seconds time elapsed") ? SPAN("time-elapsed")
		      : span_is(text, "seconds user")	    ? SPAN("user-time")
		      : span_is(text, "seconds sys")	    ? SPAN("system-time")
							    : SPAN("");
	return line->event.len;
}

/* [UNIT] EVENT [(UNIT)] [PMU] [CGROUP]. A unit stands close to both its value and its event. */
static bool parse_names(struct span text, struct stat_line *line)
{
	const bool beside_value = !span_take(&text, is_space).len;

	line->unit = SPAN("");
	line->event = span_take_word(&text);
	if (span_skip(&text, "(msec)")) {
		line->unit = SPAN("msec");
	} else if (text.len &&
		   (is_unit(line->event) ||
		    (beside_value && text.ptr - span_end(line->event) <= MAX_UNIT_GAP))) {
		line->unit = line->event;
		line->event = span_take_word(&text);
	}
	span_take(&text, is_space);
	if (span_starts(text, "["))
		line->pmu = span_take_word(&text);
	line->cgroup = span_take_word(&text);
	return text.len == 0 && has_letter(line->event) && !is_unit(line->event);
}

enum stat_line_kind stat_parse_text(struct span text, struct stat_line *line)
{
	*line = stat_line_empty;
	text = span_trim(text);
	chop_percentages(&text, line);
	if (parse_seconds(text, line))
		return STAT_SECONDS;

	/* A command's name may hold '#', but hardly with a space on each side. */
	const size_t comment = span_starts(text, "# ") ? 0 : span_find(text, " # ");
	struct span rest = span_trim(span_head(text, comment));

	if (take_start(&rest, ' ', line))
		return parse_names(rest, line) ? STAT_COUNTER : STAT_MALFORMED;
	if (comment != SPAN_NOT_FOUND)
		return span_contains(rest, "Topdown") ? STAT_OTHER : STAT_COMMENT;
	span_skip(&rest, "S"); /* of a socket or core */
	return rest.len && is_digit(*rest.ptr) ? STAT_MALFORMED : STAT_OTHER;
}

/* An event such as cpu/event=0x3c,umask=1/ holds commas between its slashes. */
static struct span take_event(struct span *text, char separator)
{
	bool inside = false;
	size_t n = 0;

	for (; n < text->len && (inside || text->ptr[n] != separator); n++)
		inside ^= text->ptr[n] == '/';

	const struct span event = span_head(*text, n);

	*text = span_from(*text, n + 1);
	return event;
}

static void take_spread(struct span *text, char separator, struct stat_line *line)
{
	struct span rest = *text;
	const double percent = take_real(&rest);

	if (span_skip(&rest, "%")) {
		end_field(&rest, separator);
		line->spread = percent;
		*text = rest;
	}
}

/* Whether the text starts with [SPREAD%,]NANOSECONDS,RUNNING. perf prints RUNNING as "62.50". */
static bool starts_with_run_time(struct span text, char separator)
{
	take_spread(&text, separator, &(struct stat_line){ 0 });
	if (!span_take(&text, is_digit).len || !end_field(&text, separator))
		return false;

	struct span rest = text;

	span_take(&text, is_digit);
	return take_real(&rest) <= 100 && rest.ptr == text.ptr + strlen(".00") &&
	       (!rest.len || *rest.ptr == separator);
}

/* A cgroup's name may start with a digit too, as a job's number or a container's id does. */
static bool starts_with_cgroup(struct span text, char separator)
{
	if (!text.len || *text.ptr == '"' || starts_with_run_time(text, separator))
		return false;
	return !is_digit(*span_split(&text, separator).ptr) ||
	       starts_with_run_time(text, separator);
}

/* UNIT,EVENT[,CGROUP][,SPREAD%],NANOSECONDS,RUNNING, and perf's own ratio, which is not read. */
static enum stat_line_kind parse_fields(struct span text, char separator, struct stat_line *line)
{
	line->unit = span_split(&text, separator);
	line->event = take_event(&text, separator);
	if (starts_with_cgroup(text, separator))
		line->cgroup = span_split(&text, separator);
	take_spread(&text, separator, line);
	if (span_take(&text, is_digit).len && end_field(&text, separator))
		line->running = take_real(&text);
	if (end_field(&text, separator))
		take_spread(&text, separator, line);
	if (has_letter(line->event) && !isnan(line->running))
		return line->unit.len && is_digit(*line->unit.ptr) ? STAT_MALFORMED : STAT_COUNTER;
	return line->unit.len == 0 || is_unit(line->unit) ? STAT_MALFORMED : STAT_OTHER;
}

/* Whether a line that does not start as a counter ends as one, so that its count is damaged. */
static bool ends_as_counter(struct span text, char separator)
{
	for (int i = 0; i < MAX_LEADING_FIELDS; i++) {
		struct stat_line line = stat_line_empty;

		span_split(&text, separator);
		if (parse_fields(text, separator, &line) == STAT_COUNTER &&
		    (line.unit.len == 0 || is_unit(line.unit)))
			return true;
	}
	return false;
}

enum stat_line_kind stat_parse_csv(struct span text, struct stat_line *line)
{
	if (span_starts(text, "summary"))
		return STAT_OTHER; /* of the intervals above */
	for (const char *separator = ";\t|,"; *separator; separator++) {
		struct span rest = span_trim(text);

		*line = stat_line_empty;
		if (take_start(&rest, *separator, line))
			return parse_fields(rest, *separator, line);
		if (ends_as_counter(text, *separator))
			return STAT_MALFORMED;
	}
	return STAT_OTHER;
}

/* The text of a member's value. perf writes no escapes, and no nested objects. */
static struct span find_member(struct span text, const char *quoted_key)
{
	struct span rest =
		span_from(span_from(text, span_find(text, quoted_key)), strlen(quoted_key));

	rest = span_trim(rest);
	if (!span_skip(&rest, ":"))
		return SPAN("");
	rest = span_trim(rest);
	if (span_skip(&rest, "\""))
		return span_split(&rest, '"');
	rest = span_take_word(&rest);
	return span_chop(&rest, ",") || span_chop(&rest, "}") ? rest : SPAN("");
}

static double find_real(struct span text, const char *quoted_key)
{
	text = find_member(text, quoted_key);
	return take_real(&text);
}

enum stat_line_kind stat_parse_json(struct span text, struct stat_line *line)
{
	static const char *const places[] = { "\"cpu\"", "\"core\"",   "\"cache\"", "\"cluster\"",
					      "\"die\"", "\"socket\"", "\"node\"" };
	struct span value = find_member(text, "\"counter-value\"");

	*line = stat_line_empty;
	if (value.len == 0)
		return span_ends(span_trim(text), "}") ? STAT_OTHER : STAT_MALFORMED;
	line->time = find_member(text, "\"interval\"");
	for (size_t i = 0; i < COUNT_OF(places) && !line->cpu.len; i++)
		line->cpu = find_member(text, places[i]);
	line->comm = find_member(text, "\"thread\"");
	line->thread = span_take_last(&line->comm, is_digit);
	span_chop(&line->comm, "-");
	line->unit = find_member(text, "\"unit\"");
	line->event = find_member(text, "\"event\"");
	line->cgroup = find_member(text, "\"cgroup\"");
	line->spread = find_real(text, "\"variance\"");
	line->running = find_real(text, "\"pcnt-running\"");
	span_chop(&value, ".000000");
	return take_value(&value, false, &line->value) && !value.len && !isnan(line->running) &&
			       line->event.len
		       ? STAT_COUNTER
		       : STAT_MALFORMED;
}
