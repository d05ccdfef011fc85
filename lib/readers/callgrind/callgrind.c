#include "readers/callgrind/callgrind.h"

#include "base/lines.h"
#include "base/number.h"
#include "stream/unit.h"

/* What the lines of the form KEY=NAME set. */
enum field {
	OWN_OBJECT,
	OWN_FILE,
	OWN_FUNCTION,
	CURRENT_FILE, /* differs from the function's within inlined code */
	CALLEE_OBJECT,
	CALLEE_FILE,
	CALLEE_FUNCTION,
	UNUSED_NAME,
	FIELD_COUNT,
};

static const struct setting {
	const char *key;
	enum name_kind kind;
	enum field field;
} settings[] = {
	{ "cfn", NAME_OF_FUNCTION, CALLEE_FUNCTION },
	{ "cfi", NAME_OF_FILE, CALLEE_FILE },
	{ "cob", NAME_OF_OBJECT, CALLEE_OBJECT },
	{ "fi", NAME_OF_FILE, CURRENT_FILE },
	{ "fe", NAME_OF_FILE, CURRENT_FILE },
	{ "fn", NAME_OF_FUNCTION, OWN_FUNCTION },
	{ "fl", NAME_OF_FILE, OWN_FILE },
	{ "ob", NAME_OF_OBJECT, OWN_OBJECT },
	{ "cfl", NAME_OF_FILE, CALLEE_FILE },
	{ "jfi", NAME_OF_FILE, UNUSED_NAME },
	{ "jfn", NAME_OF_FUNCTION, UNUSED_NAME },
	{ "frfn", NAME_OF_FUNCTION, UNUSED_NAME },
};

struct callgrind_parser {
	struct parse_job *job;
	struct process_list *list;
	struct process *process; /* NULL until the first "events:" */
	struct callgrind_header header;
	struct callgrind_naming naming;
	size_t position_count;
	bool has_lines; /* the last position is a line number */
	bool in_header, in_command;
	bool part_open;	 /* its totals are yet to come */
	bool costs_due;	 /* the last line was a name */
	bool after_call; /* the next line holds a call's cost, which is the callee's */
	struct amount sums[MAX_METRICS]; /* of the part so far */
	uint32_t names[FIELD_COUNT];
	bool given[FIELD_COUNT]; /* for a callee's object and file: since the last call */
	uint64_t line;
	struct builder_key
		key; /* of the function's own costs; its leaf is 0 until they are needed */
	uint32_t row;
};

static int expected(const char *what, struct span found, struct error *err)
{
	return error_set(err, "expected %s, found '%s'", what, error_excerpt(found).text);
}

static bool parse_number(struct span word, uint64_t *n)
{
	char digits[16];

	if (!span_skip(&word, "0x"))
		return number_parse_count(word, n);
	if (word.len > sizeof digits)
		return false;
	for (size_t i = 0; i < word.len; i++)
		digits[i] = (char)(word.ptr[i] | (is_letter(word.ptr[i]) ? 'a' - 'A' : 0));
	return number_parse_hex((struct span){ digits, word.len }, n);
}

/* Removes the positions. *last is the last of them, which may be given relative to r->line. */
static bool take_positions(const struct callgrind_parser *r, struct span *rest, uint64_t *last)
{
	for (size_t i = 0; i < r->position_count; i++) {
		struct span word = span_take_word(rest);
		const bool back = span_skip(&word, "-"), forward = !back && span_skip(&word, "+");
		uint64_t n;

		if (span_is(word, "*"))
			*last = r->line;
		else if (parse_number(word, &n))
			*last = back ? r->line - n : forward ? r->line + n : n;
		else
			return false;
	}
	return true;
}

/* Removes a cost. Only memory can be negative, in a function that frees it. */
static int take_cost(struct span *rest, const struct metric *metric, struct amount *cost,
		     struct error *err)
{
	const struct span word = span_take_word(rest);
	const bool negative = span_starts(word, "-") && strstr(metric->name, "mem");
	uint64_t n;

	if (!parse_number(span_from(word, negative), &n))
		return expected("a 64-bit count", word, err);
	*cost = negative && n ? amount_real(-(double)n) : amount_count(n);
	return 0;
}

/* Finds the current function's row. The costs that its lines leave out are zero. */
static int enter_function(struct callgrind_parser *r, struct error *err)
{
	struct builder *b = &r->process->builder;

	if (r->key.leaf)
		return 0;
	r->key.context.thread = builder_name(b, names_get(&r->list->names, r->header.thread));
	r->key.context.process = builder_name(b, names_get(&r->list->names, r->header.pid));
	r->key.leaf =
		builder_frame(b, &(struct frame){ r->names[OWN_OBJECT], r->names[OWN_FUNCTION],
						  .source = r->names[OWN_FILE] });
	r->row = builder_row(b, &r->key);
	if (builder_value(b, r->row, 0).kind != AMOUNT_MISSING)
		return 0;
	for (size_t i = 0; i < r->process->event_count; i++)
		if (builder_add(b, r->row, i, amount_count(0), err) < 0)
			return -1;
	return 0;
}

static int read_costs(struct callgrind_parser *r, struct span text, struct error *err)
{
	struct builder *b = &r->process->builder;
	const bool own = !r->after_call;
	struct span rest = text;
	uint64_t line = 0;

	if (!take_positions(r, &rest, &line))
		return expected("a position", text, err);
	/* A relative position counts from the last own cost, never from a call or jump. */
	if (own && rest.len)
		r->line = line;
	r->after_call = r->costs_due = false;
	r->part_open = true;
	if (enter_function(r, err) < 0)
		return -1;
	for (size_t i = 0; rest.len; i++) {
		struct amount cost;

		if (i == r->process->event_count)
			return error_set(err, "more costs than events in '%s'",
					 error_excerpt(text).text);
		if (take_cost(&rest, &b->profile.metrics.items[i], &cost, err) < 0 ||
		    (own && builder_add(b, r->row, i, cost, err) < 0))
			return -1;
		if (own && !amount_add(&r->sums[i], cost))
			return error_set(err, "the sum of '%s' overflows",
					 b->profile.metrics.items[i].name);
	}
	return 0;
}

static int read_calls(struct callgrind_parser *r, struct span text, struct error *err)
{
	const struct frame callee = {
		r->names[r->given[CALLEE_OBJECT] ? CALLEE_OBJECT : OWN_OBJECT],
		r->names[CALLEE_FUNCTION],
		.source = r->names[r->given[CALLEE_FILE] ? CALLEE_FILE : CURRENT_FILE]
	};
	struct span rest = text;
	uint64_t count, line = 0;

	if (!r->given[CALLEE_FUNCTION])
		return error_set(err, "a call has no 'cfn=' line before it");
	if (!parse_number(span_take_word(&rest), &count))
		return expected("a count of calls", text, err);
	/* Other writers put anything there. */
	if (r->naming.creator != CREATOR_CALLGRIND || !r->has_lines ||
	    !take_positions(r, &rest, &line))
		line = 0;
	r->given[CALLEE_OBJECT] = r->given[CALLEE_FILE] = false;
	r->after_call = true;
	if (enter_function(r, err) < 0)
		return -1;

	const struct builder_key key = { r->key.context, .caller = r->key.leaf,
					 .leaf = builder_frame(&r->process->builder, &callee) };

	return callgrind_add_calls(r->process, &key, count, line, err);
}

static int read_name(struct callgrind_parser *r, const struct setting *setting, struct span value,
		     struct error *err)
{
	if (callgrind_read_name(&r->naming, setting->kind, value, &r->process->builder.names,
				&r->names[setting->field], err) < 0)
		return -1;
	r->given[setting->field] = r->costs_due = true;
	if (setting->field <= OWN_FUNCTION) {
		r->names[CURRENT_FILE] = r->names[OWN_FILE];
		r->key.leaf = 0;
	}
	return 0;
}

/* A line of the form KEY=VALUE. */
static int read_setting(struct callgrind_parser *r, struct span key, struct span value,
			struct error *err)
{
	if (span_is(key, "calls"))
		return read_calls(r, value, err);
	for (size_t i = 0; i < COUNT_OF(settings); i++)
		if (span_is(key, settings[i].key))
			return read_name(r, &settings[i], value, err);
	if (span_is(key, "jump") || span_is(key, "jcnd") || span_is(key, "rec") ||
	    span_is(key, "ln") || span_is(key, "bb"))
		return 0;
	return expected("a key such as 'fn'", key, err);
}

static int end_part(struct callgrind_parser *r, struct error *err)
{
	if (r->part_open &&
	    (r->naming.creator == CREATOR_CALLGRIND || r->naming.creator == CREATOR_CACHEGRIND))
		return error_set(err, "the file is cut: a '%s:' line is missing",
				 r->naming.creator == CREATOR_CALLGRIND ? "totals" : "summary");
	for (size_t i = 0; i < r->process->event_count; i++)
		r->sums[i] = amount_count(0);
	return 0;
}

static int read_events(struct callgrind_parser *r, struct span list, struct error *err)
{
	const uint32_t events = names_add(&r->list->names, list);

	if (!list.len)
		return error_set(err, "the list of events is empty");
	if (!r->process)
		r->process = callgrind_find_process(r->list, r->job, &r->header);

	struct process *p = r->process;

	if (p->events && p->events != events)
		return expected("the events of the first part", list, err);
	for (; list.len && !p->events; p->event_count++)
		if (callgrind_add_event(&r->naming, &p->builder.profile, span_take_word(&list),
					err) < 0)
			return -1;
	p->events = events;
	p->by_cachegrind = r->naming.creator == CREATOR_CACHEGRIND;
	if (end_part(r, err) < 0)
		return -1;
	r->part_open = true;
	r->in_header = false;
	return 0;
}

static int read_positions(struct callgrind_parser *r, struct span list, struct error *err)
{
	for (r->position_count = 0; list.len; r->position_count++) {
		const struct span word = span_take_word(&list);

		r->has_lines = span_is(word, "line");
		if (!r->has_lines && !span_is(word, "instr") && !span_is(word, "bb"))
			return expected("instr, bb or line", word, err);
	}
	return r->position_count ? 0 : error_set(err, "the list of positions is empty");
}

static int read_totals(struct callgrind_parser *r, struct span rest, struct error *err)
{
	for (size_t i = 0; r->process && i < r->process->event_count; i++) {
		const struct metric *metric = &r->process->builder.profile.metrics.items[i];
		struct amount total = amount_count(0);

		if (rest.len && take_cost(&rest, metric, &total, err) < 0)
			return -1;
		if (amount_exceeds(total, r->sums[i]) || amount_exceeds(r->sums[i], total))
			return error_set(err,
					 "the file is cut or damaged: its total of '%s' is %.0f, "
					 "but its lines add up to %.0f",
					 metric->name, amount_as_real(total),
					 amount_as_real(r->sums[i]));
	}
	r->part_open = false;
	return 0;
}

static void read_origin(struct callgrind_parser *r, struct span key, struct span value)
{
	struct callgrind_header *header = &r->header;
	struct names *names = &r->list->names;

	if (span_is(key, "creator"))
		r->naming.creator = span_starts(value, "callgrind-") ? CREATOR_CALLGRIND
				    : span_starts(value, "xdebug")   ? CREATOR_XDEBUG
								     : CREATOR_OTHER;
	else if (span_is(key, "pid"))
		header->pid = names_add(names, value);
	else if (span_is(key, "cmd"))
		header->command = names_add(names, value);
	else if (span_is(key, "part"))
		*header = (struct callgrind_header){ header->pid, header->command,
						     .part = names_add(names, value) };
	else if (span_is(key, "thread"))
		header->thread = names_add(names, value);
	else if (span_is(key, "desc"))
		header->at_exit |= span_is(value, "Trigger: Program termination");
	r->key.leaf = 0;
}

/* A line of the form KEY: VALUE. Unknown keys are allowed. */
static int read_header(struct callgrind_parser *r, struct span key, struct span value,
		       struct error *err)
{
	r->costs_due = false;
	if (span_is(key, "events"))
		return read_events(r, value, err);
	if (span_is(key, "positions"))
		return read_positions(r, value, err);
	if (span_is(key, r->naming.creator == CREATOR_CACHEGRIND ? "summary" : "totals"))
		return read_totals(r, value, err);
	if (span_is(key, "version") && !span_is(value, "1") && !span_starts(value, "0"))
		return expected("version 1 of the format", value, err);
	if (span_is(key, "event") && span_skip(&value, "sysTime : sysTime (elapsed "))
		r->naming.system_unit = unit_find(span_split(&value, ')')).name;
	read_origin(r, key, value);
	r->in_header = !r->part_open;
	r->in_command = r->in_header && span_is(key, "cmd");
	return 0;
}

/* A command is written as it was given, line ends and all. */
static bool continues_command(struct callgrind_parser *r, struct span line)
{
	static const char *const next[] = { "part:", "events:", "positions:", "event:",
					    "desc:", "thread:", "creator:" };

	for (size_t i = 0; i < COUNT_OF(next) && r->in_command; i++)
		r->in_command = !span_starts(line, next[i]);
	return r->in_command;
}

static int read_line(struct callgrind_parser *r, struct span line, struct error *err)
{
	line = span_trim(line);
	if (line.len == 0 || *line.ptr == '#' || continues_command(r, line))
		return 0;

	struct span rest = line;
	const struct span key = span_take(&rest, is_letter);
	const bool costs =
		is_digit(*line.ptr) || *line.ptr == '+' || *line.ptr == '-' || *line.ptr == '*';
	const bool setting = key.len && span_skip(&rest, "=");

	if ((costs || setting) && !r->process)
		return expected("an 'events:' line first", line, err);
	if (costs)
		return read_costs(r, line, err);
	if (r->after_call)
		return expected("the cost of a call", line, err);
	if (span_starts(line, "==== NEW PROFILING FILE")) /* Xdebug appends another part */
		return 0;
	if (setting)
		return read_setting(r, key, span_trim(rest), err);
	if (key.len && span_skip(&rest, ":"))
		return read_header(r, key, span_trim(rest), err);
	return expected("a line of a callgrind file", line, err);
}

static int check_end(struct callgrind_parser *r, bool line_ended, struct error *err)
{
	if (!r->process)
		return error_set(err, "there is no 'events:' line");
	if (r->after_call || (!line_ended && r->costs_due) ||
	    (r->in_header && r->naming.creator == CREATOR_CALLGRIND))
		return error_set(err, "the file is cut: its last entry is unfinished");
	return end_part(r, err);
}

static int read_lines(struct callgrind_parser *r, struct lines *lines, struct error *err)
{
	enum line_status status;
	struct span line;
	bool ended = true;

	while ((status = lines_next(lines, &line, err)) == LINE_READ) {
		/* Cachegrind does not name itself, but no other writer starts so. */
		if (lines->number == 1 && (span_starts(line, "desc:") || span_starts(line, "cmd:")))
			r->naming.creator = CREATOR_CACHEGRIND;
		ended = lines->ended;
		if (read_line(r, line, err) < 0)
			break;
	}
	if (status == LINE_FAILED)
		return -1;
	if (status == LINE_END && check_end(r, ended, err) == 0)
		return 0;
	if (status == LINE_READ && !ended && r->process)
		error_format(err, "%s; the file ends within this line, so it may be cut",
			     err->text);
	error_locate(err, lines->in->name, lines->number);
	return -1;
}

int callgrind_parse(struct process_list *list, struct parse_job *job, struct error *err)
{
	struct callgrind_parser r = { job, list, .naming.system_unit = "", .position_count = 1,
				      .has_lines = true };
	struct lines lines;

	if (!input_head(job->in).len) {
		names_add(&list->empty, span_of(job->in->name));
		return 0;
	}
	lines_init(&lines, job->in);

	const int status = read_lines(&r, &lines, err);

	lines_release(&lines);
	for (size_t kind = 0; kind < NAME_KIND_COUNT; kind++)
		MAP_RELEASE(r.naming.compressed[kind]);
	return status < 0 ? -1 : callgrind_end_file(list, job, err);
}
