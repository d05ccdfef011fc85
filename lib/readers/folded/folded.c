#include "readers/folded/folded.h"

#include "alloc/alloc.h"
#include "base/lines.h"
#include "base/number.h"
#include "base/optional_id.h"
#include "readers/folded/label.h"
#include "stream/unit.h"

enum {
	FRAME_COST = 128, /* what a new frame adds to memory at most, besides its text */
	/* Counts that reach this within the input's head are taken for time, cycles or bytes. */
	MIN_WEIGHT_SUM = 1000000,
};

/* The result of reading a line up to one of its semicolons. */
struct stack_prefix {
	uint32_t length; /* up to the next label */
	uint32_t context, stack;
	struct optional_id host; /* the last frame that is not inlined */
};

struct folded_reader {
	struct profile profile;
	double rate;
	struct writer *out;
	struct lines lines;
	uint64_t stacks, two_column_stacks;
	struct amount sum;
	/* The rest lasts for one generation of the dictionary. */
	uint64_t generation;
	struct names texts;
	ARRAY(struct folded_label) labels; /* for each of the texts */
	struct buffer previous;
	ARRAY(struct stack_prefix)
	prefixes; /* of the previous stack: the empty one, then one a frame */
};

static bool is_number_byte(char c)
{
	return is_digit(c) || c == '.';
}

/* Removes and returns the last word, with the spaces around it. */
static struct span chop_word(struct span *text)
{
	span_take_last(text, is_space);

	const struct span word = span_take_last(text, is_word_byte);

	span_take_last(text, is_space);
	return word;
}

static bool parse_whole(struct span word, uint64_t *count)
{
	const struct span whole = span_take(&word, is_digit);

	if (span_skip(&word, "."))
		while (span_skip(&word, "0"))
			continue;
	return word.len == 0 && number_parse_count(whole, count);
}

static bool parse_fraction(struct span word, double *real)
{
	return span_contains(word, ".") && is_digit(*word.ptr) && number_parse_real(word, real);
}

static bool is_comment(struct span line)
{
	return span_starts(line, "#") &&
	       (span_starts(line, "# ") || !is_digit(line.ptr[line.len - 1]));
}

/* A metric is declared before any record, so the input's head has to decide what it is. */
struct head_counts {
	double sum;
	bool has_fractions;
};

static struct head_counts count_head(struct span head)
{
	const char line_end = lines_end_in_cr(head) ? '\r' : '\n';
	struct head_counts counts = { 0 };

	/* The head's last line may be cut after a number in a name. */
	if (head.len >= INPUT_HEAD_SIZE)
		head.len = span_find_last(head, (const char[]){ line_end, '\0' }) + 1;
	span_skip(&head, BYTE_ORDER_MARK);
	while (head.len) {
		struct span line = span_trim(span_split(&head, line_end));
		const struct span word = is_comment(line) ? SPAN("") : chop_word(&line);
		uint64_t count;
		double real;

		if (parse_whole(word, &count))
			counts.sum += (double)count;
		else
			counts.has_fractions |= parse_fraction(word, &real);
	}
	return counts;
}

static size_t common_prefix(struct span a, struct span b)
{
	const size_t limit = span_head(a, b.len).len, word = sizeof(uint64_t);
	size_t n = 0;

	while (n + word <= limit && memcmp(a.ptr + n, b.ptr + n, word) == 0)
		n += word;
	while (n < limit && a.ptr[n] == b.ptr[n])
		n++;
	return n;
}

static void clear_caches(struct folded_reader *r)
{
	names_release(&r->texts);
	ARRAY_RELEASE(r->labels);
	ARRAY_RELEASE(r->prefixes);
	buffer_release(&r->previous);
}

static int make_room(struct folded_reader *r, struct span stack, struct error *err)
{
	const size_t frames = span_head(stack, MAX_STACK_DEPTH).len;
	const size_t own = names_bytes(&r->texts) + r->labels.count * sizeof *r->labels.items;
	struct dict *dict = &r->out->dict;

	if (writer_make_room(r->out, own + stack.len + frames * FRAME_COST, err) < 0)
		return -1;
	if (r->prefixes.count && r->generation == dict->generation)
		return 0;
	clear_caches(r);
	r->generation = dict->generation;

	const struct stack_prefix root = { .context =
						   dict_add_context(dict, &(struct context){ 0 }) };

	ARRAY_PUSH(r->prefixes, root);
	ARRAY_EXTEND(r->labels, 1);
	return 0;
}

static void push_frame(struct dict *dict, struct stack_prefix *p, uint32_t id)
{
	if (!(dict_frame(dict, id)->flags & FRAME_INLINED)) {
		p->host = some_id(id);
	} else if (has_id(p->host)) {
		const struct frame *host = dict_frame(dict, id_of(p->host));
		struct frame frame = *dict_frame(dict, id);

		frame.host = host->symbol;
		frame.module = frame.module ? frame.module : host->module;
		id = dict_add_frame(dict, &frame);
	}
	p->stack = dict_add_stack(dict, p->stack, id);
}

/* A thread's label comes after that of its process. */
static void push_context(struct dict *dict, struct stack_prefix *p, uint32_t id)
{
	struct context context = *dict_context(dict, id);

	if (!context.process)
		context.process = dict_context(dict, p->context)->process;
	p->context = dict_add_context(dict, &context);
}

/* Extends *p by one label. */
static int extend(struct folded_reader *r, struct stack_prefix *p, struct span text,
		  struct error *err)
{
	struct dict *dict = &r->out->dict;
	const uint32_t id = names_add(&r->texts, text);

	if (id == r->labels.count)
		ARRAY_PUSH(r->labels, folded_read_label(dict, text));

	const struct folded_label label = r->labels.items[id];

	p->length += (uint32_t)text.len + 1;
	if (label.kind == LABEL_EMPTY)
		return 0;
	if (r->prefixes.count > MAX_STACK_DEPTH)
		return lines_error(&r->lines, err, STACK_TOO_DEEP);
	if (label.kind == LABEL_CONTEXT)
		push_context(dict, p, label.id);
	else
		push_frame(dict, p, label.id);
	ARRAY_PUSH(r->prefixes, *p);
	return 0;
}

/* With a rate, the time comes before the count. */
static int write_record(struct folded_reader *r, const struct stack_prefix *p, struct amount count,
			struct error *err)
{
	struct amount values[] = { count, count };

	if (r->rate > 0)
		values[0] = amount_real(amount_as_real(count) / r->rate);
	return writer_record(r->out, &(struct record){ p->context, p->stack, .values = values },
			     err);
}

/* Sorted lines differ only near their ends, so the frames that two share are not read again. */
static int add_stack(struct folded_reader *r, struct span stack, struct amount value,
		     struct error *err)
{
	if (make_room(r, stack, err) < 0)
		return -1;
	r->previous.len = common_prefix(stack, buffer_span(&r->previous));
	while (ARRAY_LAST(r->prefixes).length > r->previous.len)
		r->prefixes.count--;
	buffer_add(&r->previous, span_from(stack, r->previous.len));

	struct stack_prefix p = ARRAY_LAST(r->prefixes);

	for (struct span rest = span_from(stack, p.length); rest.len;)
		if (extend(r, &p, span_split(&rest, ';'), err) < 0)
			return -1;
	return write_record(r, &p, value, err);
}

static int read_value(struct folded_reader *r, struct span word, struct amount *value,
		      struct error *err)
{
	*value = amount_count(0);
	if (!parse_whole(word, &value->count)) {
		*value = amount_real(0);
		if (!parse_fraction(word, &value->real))
			return lines_error(&r->lines, err,
					   "expected a count at the end of the line, found '%s'",
					   error_excerpt(word).text);
		if (!ARRAY_LAST(r->profile.metrics).real)
			return lines_error(
				&r->lines, err,
				"expected a whole 64-bit count like those before, found '%s'",
				error_excerpt(word).text);
	}
	if (!amount_add(&r->sum, *value) ||
	    (r->rate > 0 && !isfinite(amount_as_real(r->sum) / r->rate)))
		return lines_error(&r->lines, err, "the sum of the counts overflows");
	return 0;
}

static bool ends_in_count(struct span stack)
{
	return span_take_last(&stack, is_number_byte).len && span_take_last(&stack, is_space).len;
}

static int read_line(struct folded_reader *r, struct span line, struct error *err)
{
	const struct span text = span_trim(line);
	struct span stack = line;
	struct amount value;

	if (span_contains(text, "\r"))
		return lines_error(&r->lines, err, "the line ends are a mixture of CR and LF");
	if (text.len == 0 || is_comment(text))
		return 0;
	if (span_starts(text, "@[") ||
	    (span_starts(text, "Attach") && span_contains(text, " probe")))
		return lines_error(
			&r->lines, err,
			"this is bpftrace's own output; fold it with stackcollapse-bpftrace.pl");

	const struct span word = chop_word(&stack);

	if (read_value(r, word, &value, err) < 0)
		return -1;
	/* A sample without frames is a space and a count. */
	if (word.ptr == line.ptr || span_ends(stack, ","))
		return lines_error(&r->lines, err, "expected a stack and a count, found '%s'",
				   error_excerpt(text).text);
	r->stacks += stack.len > 0;
	r->two_column_stacks += ends_in_count(stack);
	return add_stack(r, stack, value, err);
}

static int read_lines(struct folded_reader *r, struct error *err)
{
	const char *file = r->lines.in->name;
	enum line_status status;
	struct span line;

	while ((status = lines_next(&r->lines, &line, err)) == LINE_READ)
		if (read_line(r, line, err) < 0)
			return -1;
	if (status == LINE_FAILED)
		return -1;
	if (r->stacks == 0)
		return error_at(err, file, 0, "there are no stacks");
	/* One line alone cannot tell, since a frame's name may end in a number. */
	if (r->two_column_stacks == r->stacks)
		return error_at(
			err, file, 0,
			"every line has two counts, as in a differential file; parse the two "
			"files that it was made from");
	return 0;
}

static struct metric counted_metric(const struct folded_options *options, struct head_counts head)
{
	const char *unit = options->unit ? options->unit : "";
	const struct unit known = unit_find(span_of(unit));
	const bool are_samples = options->unit ? strcmp(unit, METRIC_SAMPLES) == 0
					       : options->rate > 0 || (!head.has_fractions &&
								       head.sum < MIN_WEIGHT_SUM);

	if (are_samples)
		return (struct metric){ METRIC_SAMPLES, "", .estimated = true,
					.real = head.has_fractions };
	return (struct metric){ known.dimension == DIMENSION_TIME ? "time" : "weight",
				known.dimension ? known.name : unit, .real = head.has_fractions };
}

static int write_profile(struct folded_reader *r, struct parse_job *job,
			 const struct folded_options *options, struct error *err)
{
	const struct metric time = { "time", "s", .real = true, .estimated = true };
	const struct metric counted = counted_metric(options, count_head(input_head(job->in)));

	r->profile.kind = PROFILE_STACKS;
	r->profile.complete = true;
	if (!counted.estimated && !options->unit)
		profile_add_note(
			&r->profile,
			"The folded counts are large or fractional, so they "
			"are not taken for samples; parse-folded --unit says what they are.");
	if ((r->rate > 0 && profile_add_metric(&r->profile, &time, err) < 0) ||
	    profile_add_metric(&r->profile, &counted, err) < 0 ||
	    writer_begin_profile(r->out, &r->profile, err) < 0 || read_lines(r, err) < 0)
		return -1;
	return parse_end_profile(job, err);
}

int folded_parse(struct parse_job *job, const struct folded_options *options, struct error *err)
{
	struct folded_reader r = { .out = job->out, .rate = options->rate };

	parse_profile_init(&r.profile, job, "folded", SPAN(""), SPAN(""));
	lines_init(&r.lines, job->in);

	const int status = write_profile(&r, job, options, err);

	clear_caches(&r);
	lines_release(&r.lines);
	profile_release(&r.profile);
	return status;
}
