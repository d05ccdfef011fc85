/* "root;caller;leaf WEIGHT", or "... BASELINE OTHER", as FlameGraph's flamegraph.pl reads them. */
#include "export/export.h"

#include "alloc/alloc.h"
#include "base/escape.h"
#include "base/number.h"

enum {
	MAX_COLUMNS = 2,
	SIGNIFICANT_DIGITS = 15,
};

/* One of the view's stacks. Lists of them end in 0. */
struct folded_stack {
	uint32_t label; /* of its last frame */
	struct optional_id row;
	uint32_t callees, next_sibling;
};

/*
 * What can follow the first `after` bytes of a line: the rest of it, or a label and then a list of
 * callees. Sorting the pieces of each list sorts the lines, which need never be in memory together.
 */
struct line_piece {
	struct span text;
	size_t after;
	uint32_t callees;
};

struct folded_writer {
	struct export_job *job;
	struct export_view view;
	struct names labels; /* each ends in ';' */
	ARRAY(struct folded_stack) stacks;
	ARRAY(struct amount) weights;	 /* for each row and run */
	ARRAY(struct id_pair) siblings;	 /* a label and a stack */
	ARRAY(struct line_piece) pieces; /* yet to be written, the first one last */
	struct arena line_ends;
	struct buffer line, text, scratch;
};

static int check_runs(const struct folded_writer *f, struct error *err)
{
	const struct table *t = f->view.t;
	const size_t count = t->runs.count;

	if (count > MAX_COLUMNS)
		return error_set(err,
				 "folded text holds one run or two, and there are %zu ('%s', '%s', "
				 "'%s'%s); choose with filter-runs --run",
				 count, table_run_name(t, 0), table_run_name(t, 1),
				 table_run_name(t, 2), count > 3 ? ", ..." : "");
	if (count == 2 && !f->job->metric && !table_column(t, 1, 0)->comparable)
		return error_set(
			err,
			"run '%s' measures '%s' and run '%s' measures '%s' in another way; "
			"choose with --metric, or one run with filter-runs --run",
			table_run_name(t, 0), export_metric(&f->view, 0)->name,
			table_run_name(t, 1), export_metric(&f->view, 1)->name);
	return 0;
}

static bool is_numeric(char c)
{
	return is_digit(c) || c == '.';
}

/* A ';' would end the frame, and a last word that is a number would pass for a weight. */
static void add_inert(struct buffer *out, struct span name)
{
	struct span words = name;

	span_take_last(&words, is_numeric);
	for (size_t i = 0; i < name.len; i++) {
		if (name.ptr[i] == ';' || (name.ptr[i] == ' ' && i + 1 == words.len))
			buffer_printf(out, "\\x%02x", (uint8_t)name.ptr[i]);
		else
			buffer_add_byte(out, name.ptr[i]);
	}
}

/* Code with no symbol goes by its module, in brackets. */
static uint32_t label_of(struct folded_writer *f, struct location frame)
{
	const struct span module = span_basename(table_name(f->view.t, frame.module));
	const bool bracket = !frame.symbol && module.len && module.ptr[0] != '[';

	f->scratch.len = f->text.len = 0;
	buffer_add_string(&f->scratch, bracket ? "[" : "");
	escape_text(&f->scratch, frame.symbol ? table_name(f->view.t, frame.symbol)
				 : module.len ? module
					      : SPAN(UNKNOWN_NAME));
	buffer_add_string(&f->scratch, bracket ? "]" : "");
	add_inert(&f->text, buffer_span(&f->scratch));
	buffer_add_byte(&f->text, ';');
	return names_add(&f->labels, buffer_span(&f->text));
}

static int read_weights(struct folded_writer *f, struct error *err)
{
	const struct table *t = f->view.t;

	for (size_t row = 0; row < t->rows.count; row++) {
		for (size_t run = 0; run < t->runs.count; run++) {
			ARRAY_PUSH(f->weights, export_weight(&f->view, row, run));
			if (amount_as_real(ARRAY_LAST(f->weights)) < 0)
				return error_set(
					err, "run '%s' has a negative '%s', which is no weight",
					table_run_name(t, run), export_metric(&f->view, run)->name);
		}
	}
	return 0;
}

static void link_stack(struct folded_writer *f, uint32_t id, uint32_t parent, uint32_t label)
{
	struct folded_stack *stacks = f->stacks.items;

	stacks[id] = (struct folded_stack){ label, .next_sibling = stacks[parent].callees };
	stacks[parent].callees = id;
}

/* The empty stack has a line too, as one unknown frame, and takes the last place for that. */
static void link_stacks(struct folded_writer *f)
{
	const struct row_keys *rows = f->view.rows;
	const uint32_t count = tree_limit(&rows->stacks);
	id_array labels = { 0 };

	ARRAY_EXTEND(f->stacks, count + 1);
	for (size_t i = 0; i < SET_COUNT(rows->frames); i++)
		ARRAY_PUSH(labels, label_of(f, rows->frames.items[i]));
	for (uint32_t id = 1; id < count && labels.items; id++)
		link_stack(f, id, tree_get(&rows->stacks, id).parent,
			   labels.items[tree_get(&rows->stacks, id).frame]);
	link_stack(f, count, 0, label_of(f, (struct location){ 0 }));
	for (uint32_t row = 0; row < f->view.t->rows.count; row++) {
		const uint32_t id = export_stack(&f->view, row);

		f->stacks.items[id ? id : count].row = some_id(row);
	}
	ARRAY_RELEASE(labels);
}

/* flamegraph.pl takes no exponent. */
static void add_weight(struct buffer *out, struct amount weight)
{
	if (weight.kind == AMOUNT_COUNT || weight.real == 0) {
		number_add_count(out, weight.kind == AMOUNT_COUNT ? weight.count : 0);
		return;
	}

	const int decimals = SIGNIFICANT_DIGITS - 1 - (int)floor(log10(weight.real));

	buffer_printf(out, "%.*f", decimals > 1 ? decimals : 1, weight.real);
	while (out->bytes[out->len - 1] == '0')
		out->len--;
	out->len -= out->bytes[out->len - 1] == '.';
}

/* Stacks that read alike, since functions of two modules can share a label, taken as one. */
struct merged_stack {
	uint32_t callees;
	struct amount weights[MAX_COLUMNS];
};

/* No sum can overflow, since no weight is negative and the report has their total. */
static void merge(struct folded_writer *f, struct merged_stack *m, struct folded_stack *stack)
{
	const size_t runs = f->view.t->runs.count;
	uint32_t *end = &stack->callees;

	while (*end)
		end = &f->stacks.items[*end].next_sibling;
	*end = m->callees;
	m->callees = stack->callees;
	for (size_t run = 0; run < runs && has_id(stack->row); run++)
		(void)!amount_add(&m->weights[run],
				  f->weights.items[id_of(stack->row) * runs + run]);
}

static void push_pieces(struct folded_writer *f, struct span label, struct merged_stack *m)
{
	if (m->callees)
		ARRAY_PUSH(f->pieces, (struct line_piece){ label, f->line.len, m->callees });
	if (!export_settle(f->job, &f->view, m->weights))
		return;
	f->text.len = 0;
	buffer_add(&f->text, span_head(label, label.len - 1));
	for (size_t run = 0; run < f->view.t->runs.count; run++) {
		buffer_add_byte(&f->text, ' ');
		add_weight(&f->text, m->weights[run]);
	}
	buffer_add_byte(&f->text, '\n');

	const struct span text = { arena_copy(&f->line_ends, buffer_span(&f->text)), f->text.len };

	ARRAY_PUSH(f->pieces, (struct line_piece){ text, f->line.len, 0 });
}

static int by_label(const void *left, const void *right)
{
	const struct id_pair *a = left, *b = right;

	return a->first != b->first ? COMPARE(a->first, b->first) : COMPARE(a->second, b->second);
}

static int by_falling_text(const void *left, const void *right)
{
	const struct line_piece *a = left, *b = right;

	return span_compare(b->text, a->text);
}

/* Adds the pieces of a list of stacks, which follow the line as it is now. */
static void push_list(struct folded_writer *f, uint32_t id)
{
	const size_t first = f->pieces.count;
	struct merged_stack m = { 0 };

	for (f->siblings.count = 0; id; id = f->stacks.items[id].next_sibling)
		ARRAY_PUSH(f->siblings, (struct id_pair){ f->stacks.items[id].label, id });
	if (f->siblings.count > 1)
		ARRAY_SORT(f->siblings, by_label);
	for (size_t i = 0; i < f->siblings.count; i++) {
		const struct id_pair *own = &f->siblings.items[i];

		merge(f, &m, &f->stacks.items[own->second]);
		if (i + 1 < f->siblings.count && own[1].first == own->first)
			continue;
		push_pieces(f, names_get(&f->labels, own->first), &m);
		m = (struct merged_stack){ 0 };
	}
	if (f->pieces.count > first + 1)
		qsort(f->pieces.items + first, f->pieces.count - first, sizeof *f->pieces.items,
		      by_falling_text);
}

static void write_lines(struct folded_writer *f)
{
	link_stacks(f);
	push_list(f, f->stacks.items[0].callees);
	while (f->pieces.count) {
		const struct line_piece piece = f->pieces.items[--f->pieces.count];

		f->line.len = piece.after;
		buffer_add(&f->line, piece.text);
		if (piece.callees)
			push_list(f, piece.callees);
		else
			output_write(f->job->out, buffer_span(&f->line));
	}
}

int export_folded(struct export_job *job, struct error *err)
{
	struct folded_writer f = { .job = job };
	int status = -1;

	if (export_open(&f.view, job, KEY_BIT(KEY_MODULE), err) == 0 && check_runs(&f, err) == 0 &&
	    read_weights(&f, err) == 0) {
		write_lines(&f);
		status = 0;
	}
	export_close(&f.view);
	names_release(&f.labels);
	ARRAY_RELEASE(f.stacks);
	ARRAY_RELEASE(f.weights);
	ARRAY_RELEASE(f.siblings);
	ARRAY_RELEASE(f.pieces);
	arena_release(&f.line_ends);
	buffer_release(&f.line);
	buffer_release(&f.text);
	buffer_release(&f.scratch);
	return status;
}
