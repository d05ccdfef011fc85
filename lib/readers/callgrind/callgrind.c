#include "readers/callgrind/callgrind.h"

#include "readers/callgrind/events.h"
#include "readers/callgrind/fields.h"
#include "readers/callgrind/glossary.h"
#include "readers/callgrind/graph.h"

#include <inttypes.h>

enum creator {
	CREATOR_OTHER,
	CREATOR_CALLGRIND,  /* ends each part with "totals:" */
	CREATOR_CACHEGRIND, /* ends the file with "summary:" */
};

struct reading {
	struct profile profile;
	struct graph graph;
	struct glossary objects, files, functions;
	enum creator creator;
	const char *time_unit;
	uint32_t events; /* the list of them, as a name */
	size_t position_count;
	bool has_lines; /* the last position is a line number */
	bool in_header, in_command;
	bool part_open;		    /* its totals are yet to come */
	bool after_call;	    /* the next line holds a call's cost, which is the callee's */
	uint64_t sums[MAX_METRICS]; /* of the file so far */
	uint64_t part_start[MAX_METRICS];
	uint32_t thread;
	struct graph_function function, callee;
	uint32_t file; /* differs from the function's within inlined code */
	bool has_callee, has_callee_object, has_callee_file;
	uint64_t line;
	uint64_t *costs; /* the function's, or NULL until they are needed */
};

static int expected(const char *what, struct span found, struct error *err)
{
	return error_set(err, "expected %s, found '%s'", what, error_excerpt(found).text);
}

/* Removes the positions. *last is the last of them, which may be given relative to r->line. */
__attribute__((always_inline)) static inline bool take_positions(const struct reading *r,
								 struct fields *f, uint64_t *last)
{
	for (size_t i = 0; i < r->position_count; i++) {
		if (!fields_more(f))
			return false;

		const char sign = *f->at;
		const bool relative = (sign == '+') | (sign == '-');
		uint64_t n;

		if (sign == '*') {
			fields_skip_star(f);
			*last = r->line;
			continue;
		}
		f->at += relative;
		if (!fields_take(f, &n))
			return false;
		*last = r->line * relative + n - 2 * n * (sign == '-');
	}
	return true;
}

static bool enter_function(struct reading *r)
{
	if (!r->costs)
		r->costs = callgrind_graph_enter(&r->graph, r->thread, &r->function);
	return r->costs != NULL;
}

static int read_costs(struct reading *r, struct span text, struct error *err)
{
	const bool own = !r->after_call;
	struct fields rest = fields_of(text);
	uint64_t line = 0, cost;

	if (!r->events || !take_positions(r, &rest, &line))
		return expected(r->events ? "a position" : "an 'events:' line first", text, err);
	r->after_call = false;
	/* Callgrind's positions do not count from those of calls and jumps. */
	if (own && fields_more(&rest))
		r->line = line;
	if (!enter_function(r))
		return error_memory(err);
	r->part_open = true;

	const size_t events = r->graph.event_count;
	uint64_t *costs = r->costs;

	for (size_t i = 0; fields_more(&rest); i++) {
		if (i == events)
			return error_set(err, "more costs than events in '%s'",
					 error_excerpt(text).text);
		if (!fields_take(&rest, &cost))
			return expected("a 64-bit count", fields_rest(&rest), err);
		cost *= own;
		if (__builtin_add_overflow(r->sums[i], cost, &r->sums[i]))
			return error_set(err, "the sum of '%s' overflows",
					 r->profile.metrics.items[i].name);
		costs[i] += cost;
	}
	return 0;
}

static int read_calls(struct reading *r, struct span text, struct error *err)
{
	struct fields rest = fields_of(text);
	uint64_t count, line = 0;

	if (!r->events)
		return expected("an 'events:' line first", text, err);
	if (!r->has_callee)
		return error_set(err, "a call has no 'cfn=' line before it");
	if (!fields_take(&rest, &count))
		return expected("a count of calls", text, err);
	/* Other writers put anything there. */
	if (r->creator != CREATOR_CALLGRIND || !r->has_lines || !take_positions(r, &rest, &line))
		line = 0;
	if (!r->has_callee_object)
		r->callee.object = r->function.object;
	if (!r->has_callee_file)
		r->callee.file = r->file;
	r->has_callee_object = r->has_callee_file = false;
	r->after_call = true;
	if (!enter_function(r))
		return error_memory(err);
	return callgrind_graph_add_calls(&r->graph, &r->callee, count, line, err);
}

/* A line of the form KEY=VALUE. */
static int read_setting(struct reading *r, struct span key, struct span value, struct error *err)
{
	struct glossary *glossary = &r->functions;
	uint32_t unused, *name = &unused;

	if (span_is(key, "calls"))
		return read_calls(r, value, err);
	if (span_is(key, "cfn")) {
		name = &r->callee.name;
		r->has_callee = true;
	} else if (span_is(key, "fi") || span_is(key, "fe")) {
		glossary = &r->files;
		name = &r->file;
	} else if (span_is(key, "cfi") || span_is(key, "cfl")) {
		glossary = &r->files;
		name = &r->callee.file;
		r->has_callee_file = true;
	} else if (span_is(key, "cob")) {
		glossary = &r->objects;
		name = &r->callee.object;
		r->has_callee_object = true;
	} else if (span_is(key, "fn")) {
		name = &r->function.name;
	} else if (span_is(key, "fl")) {
		glossary = &r->files;
		name = &r->function.file;
	} else if (span_is(key, "ob")) {
		glossary = &r->objects;
		name = &r->function.object;
	} else if (span_is(key, "jfi")) {
		glossary = &r->files;
	} else if (span_is(key, "jump") || span_is(key, "jcnd") || span_is(key, "rec") ||
		   span_is(key, "ln") || span_is(key, "bb")) {
		return 0;
	} else if (!span_is(key, "jfn") && !span_is(key, "frfn")) {
		return expected("a key such as 'fn'", key, err);
	}
	if (callgrind_glossary_read(glossary, value, &r->graph.names, name, err) < 0)
		return -1;
	if (span_is(key, "fn") || span_is(key, "fl") || span_is(key, "ob")) {
		r->file = r->function.file;
		r->costs = NULL;
	}
	return 0;
}

static int read_events(struct reading *r, struct span list, struct error *err)
{
	const uint32_t events = names_add(&r->graph.names, list);

	if (!events)
		return list.len ? error_memory(err) : error_set(err, "the list of events is empty");
	if (r->events && r->events != events)
		return expected("the events of the first part", list, err);
	while (list.len && !r->events)
		if (callgrind_add_event(&r->profile, span_take_word(&list), r->time_unit, err) < 0)
			return -1;
	r->events = events;
	r->graph.event_count = r->profile.metrics.count;
	r->part_open = true;
	r->in_header = false;
	return 0;
}

static int read_positions(struct reading *r, struct span list, struct error *err)
{
	for (r->position_count = 0; list.len; r->position_count++) {
		const struct span word = span_take_word(&list);

		r->has_lines = span_is(word, "line");
		if (!r->has_lines && !span_is(word, "instr") && !span_is(word, "bb"))
			return expected("instr, bb or line", word, err);
	}
	return r->position_count ? 0 : error_set(err, "the list of positions is empty");
}

static int read_totals(struct reading *r, struct span rest, struct error *err)
{
	for (size_t i = 0; i < r->graph.event_count; i++) {
		const uint64_t sum = r->sums[i] - r->part_start[i];
		uint64_t total = 0;

		if (rest.len && !callgrind_take_number(&rest, &total))
			return expected("a 64-bit count", rest, err);
		if (total != sum)
			return error_set(err,
					 "the file is cut or damaged: its total of '%s' is %" PRIu64
					 ", but its lines add up to %" PRIu64,
					 r->profile.metrics.items[i].name, total, sum);
	}
	r->part_open = false;
	return 0;
}

static int end_part(struct reading *r, struct error *err)
{
	if (r->part_open && r->creator != CREATOR_OTHER)
		return error_set(err, "the file is cut: a '%s:' line is missing",
				 r->creator == CREATOR_CALLGRIND ? "totals" : "summary");
	memcpy(r->part_start, r->sums, r->graph.event_count * sizeof *r->sums);
	return 0;
}

/* A line of the form KEY: VALUE. Unknown keys are allowed. */
static int read_header(struct reading *r, struct span key, struct span value, struct error *err)
{
	if (span_is(key, "events"))
		return end_part(r, err) < 0 ? -1 : read_events(r, value, err);
	if (span_is(key, "positions"))
		return read_positions(r, value, err);
	if (span_is(key, r->creator == CREATOR_CACHEGRIND ? "summary" : "totals"))
		return read_totals(r, value, err);
	if (span_is(key, "version") && !span_is(value, "1") && !span_starts(value, "0"))
		return expected("version 1 of the format", value, err);
	if (span_is(key, "creator")) {
		r->creator = span_starts(value, "callgrind-") ? CREATOR_CALLGRIND : CREATOR_OTHER;
		r->functions.has_contexts = r->creator == CREATOR_CALLGRIND;
	} else if (span_is(key, "part") || span_is(key, "thread")) {
		r->thread = span_is(key, "thread") ? names_add(&r->graph.names, value) : 0;
		r->costs = NULL;
	} else if (span_is(key, "event") && span_skip(&value, "sysTime : sysTime (elapsed ")) {
		r->time_unit = profile_keep(&r->profile, span_split(&value, ')'));
	}
	r->in_header = !r->part_open;
	r->in_command = r->in_header && span_is(key, "cmd");
	return 0;
}

/* A command is written as it was given, line ends and all. */
static bool continues_command(struct reading *r, struct span line)
{
	static const char *const next[] = { "part:", "events:", "positions:", "event:",
					    "desc:", "thread:", "creator:" };

	for (size_t i = 0; i < COUNT_OF(next) && r->in_command; i++)
		r->in_command = !span_starts(line, next[i]);
	return r->in_command;
}

static inline bool starts_position(char c)
{
	const uint64_t set = UINT64_C(0x3ff) << '0' | UINT64_C(1) << '+' | UINT64_C(1) << '-' |
			     UINT64_C(1) << '*';

	return (uint8_t)c < 64 && set >> c & 1;
}

static int read_line(struct reading *r, struct span line, struct error *err)
{
	if (line.len && (*line.ptr <= ' ' || line.ptr[line.len - 1] <= ' '))
		line = span_trim(line);
	if (line.len == 0 || *line.ptr == '#' || (r->in_command && continues_command(r, line)))
		return 0;
	if (starts_position(*line.ptr))
		return read_costs(r, line, err);
	if (r->after_call)
		return expected("the cost of a call", line, err);

	struct span rest = line;
	const struct span key = span_take(&rest, is_letter);

	if (key.len && span_skip(&rest, "="))
		return read_setting(r, key, span_trim(rest), err);
	if (key.len && span_skip(&rest, ":"))
		return read_header(r, key, span_trim(rest), err);
	return expected("a line of a callgrind file", line, err);
}

static int check_end(struct reading *r, bool line_ended, struct error *err)
{
	if (!r->events)
		return error_set(err, "there is no 'events:' line");
	if (r->after_call || (r->part_open && !line_ended) ||
	    (r->in_header && r->creator == CREATOR_CALLGRIND))
		return error_set(err, "the file is cut: its last entry is unfinished");
	return end_part(r, err);
}

static int read_lines(struct reading *r, struct lines *lines, struct error *err)
{
	enum line_status status;
	struct span line;
	bool ended = true;

	while ((status = lines_next(lines, &line, err)) == LINE_READ) {
		/* Cachegrind does not name itself, but no other writer starts so. */
		if (lines->number == 1 && (span_starts(line, "desc:") || span_starts(line, "cmd:")))
			r->creator = CREATOR_CACHEGRIND;
		ended = lines->ended;
		if (read_line(r, line, err) < 0)
			break;
	}
	if (status == LINE_FAILED)
		return -1;
	if (status == LINE_END && check_end(r, ended, err) == 0)
		return 0;
	if (status == LINE_READ && !ended && r->events)
		error_format(err, "%s; the file ends within this line, so it may be cut",
			     err->text);
	error_locate(err, lines->in->name, lines->number);
	return -1;
}

int callgrind_parse(struct parse_job *job, struct error *err)
{
	struct reading r = { .time_unit = "", .position_count = 1, .has_lines = true };
	struct lines lines;

	r.functions.has_contexts = true;
	parse_profile_init(&r.profile, job, "callgrind", SPAN(""), SPAN(""));
	r.profile.kind = PROFILE_FLAT;
	r.profile.complete = true;
	lines_init(&lines, job->in);

	const int status = read_lines(&r, &lines, err) < 0
				   ? -1
				   : callgrind_graph_write(&r.graph, &r.profile, job, err);

	lines_release(&lines);
	callgrind_glossary_release(&r.objects);
	callgrind_glossary_release(&r.files);
	callgrind_glossary_release(&r.functions);
	callgrind_graph_release(&r.graph);
	profile_release(&r.profile);
	return status;
}
