/* A listing is columns of figures beside the source. Markdown has the same in a diff block. */
#include "render/listing/listing_formats.h"

#include "base/escape.h"
#include "render/figure.h"
#include "render/width.h"

#include <stdio.h>

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define RESET "\033[0m"
#define ELLIPSIS "..."

enum {
	COLUMN_GAP = 2,
	LEAST_SOURCE_WIDTH = 24,
	MOST_SOURCE_WIDTH = 240, /* generated code may have a whole program on one line */
	ROOMY_NAME = 60,
	MOST_NAME_WIDTH = 100,
};

enum listing_field {
	FIELD_LINE,
	FIELD_OWN,
	FIELD_CALLEES,
	FIELD_SHARE,
	FIELD_NOISE,
	FIELD_CHANGE,
	FIELD_CHANGE_NOISE,
	FIELD_COUNT,
};

/* The space stands over the mark of a clear change. */
static const char *const field_labels[FIELD_COUNT] = { "line",	"own",	   "callees", "share",
						       "noise", "change ", "noise" };

struct listing_printer {
	struct output *out;
	struct listing_style style;
	const struct listings *listings;
	const struct listing *listing;
	size_t widths[MAX_LISTED_RUNS][FIELD_COUNT]; /* 0 leaves the column out */
	size_t figures_width;
	struct buffer text, escaped;
	ARRAY(bool) notes_said;
};

static const struct metric_source *metric_of(const struct listing *listing, size_t run)
{
	return table_column(listing->t, run, listing->measure)->source;
}

static struct figure_text spell_between(const char *before, double value,
					const struct metric_source *metric, const char *after)
{
	const bool is_count =
		!metric->metric.real && value == floor(value) && value >= 0 && value < 0x1p63;
	const struct amount amount = is_count ? amount_count((uint64_t)value) : amount_real(value);
	struct figure_text figure;

	snprintf(figure.text, sizeof figure.text, "%.3s%.50s%.3s", before,
		 figure_value(amount, metric).text, after);
	return figure;
}

static struct figure_text spell_cost(double value, const struct metric_source *metric, bool has_row)
{
	if (isnan(value))
		return (struct figure_text){ "NA" };
	if (value == 0)
		return has_row ? (struct figure_text){ "." } : (struct figure_text){ "" };
	return spell_between("", value, metric, "");
}

static struct figure_text spell_noise(double noise, const struct metric_source *metric)
{
	return noise > 0 ? spell_between("±", noise, metric, "") : (struct figure_text){ "" };
}

static struct figure_text spell_field(const struct listing *listing, size_t row, size_t run,
				      enum listing_field field)
{
	const enum listing_row_kind kind = listing->rows.items[row].kind;
	const struct listing_cell *cell = listing_cell(listing, row, run);
	const struct metric_source *metric = metric_of(listing, run);
	const bool has_row = kind != LISTING_LINE || cell->line;
	const bool alone = listing->t->runs.count == 1;
	struct figure_text figure = { "" };

	if (kind == LISTING_GAP || kind == LISTING_FILE)
		return figure;
	if (field == FIELD_LINE && cell->line)
		snprintf(figure.text, sizeof figure.text, "%u", (unsigned)cell->line);
	else if (field == FIELD_OWN || field == FIELD_CALLEES)
		figure =
			spell_cost(field == FIELD_OWN ? cell->own : cell->callees, metric, has_row);
	else if (field == FIELD_SHARE && alone && cell->share != 0)
		figure = figure_percent(cell->share);
	else if (field == FIELD_NOISE && alone)
		figure = spell_noise(cell->noise, metric);
	else if (field == FIELD_CHANGE && fabs(cell->difference) > 0)
		figure = spell_between(cell->difference > 0 ? "+" : "-", fabs(cell->difference),
				       metric, cell->is_clear ? "*" : " ");
	else if (field == FIELD_CHANGE_NOISE)
		figure = spell_noise(cell->difference_noise, metric);
	return figure;
}

/* An empty column is left out. */
static size_t field_width(const struct listing *listing, size_t run, enum listing_field field)
{
	size_t width = 0;

	for (size_t row = 0; row < listing->rows.count; row++) {
		const struct figure_text figure = spell_field(listing, row, run, field);
		const size_t own = width_of(span_of(figure.text));

		width = own > width ? own : width;
	}
	return width && width < strlen(field_labels[field]) ? strlen(field_labels[field]) : width;
}

static size_t run_width(const struct listing_printer *p, size_t run)
{
	size_t sum = 0;

	for (enum listing_field field = 0; field < FIELD_COUNT; field++)
		sum += p->widths[run][field] ? p->widths[run][field] + COLUMN_GAP : 0;
	return sum;
}

static void measure_columns(struct listing_printer *p)
{
	p->figures_width = 0;
	for (size_t run = 0; run < p->listing->t->runs.count; run++) {
		for (enum listing_field field = 0; field < FIELD_COUNT; field++)
			p->widths[run][field] = field_width(p->listing, run, field);
		p->figures_width += run_width(p, run);
	}
}

static void add_repeated(struct buffer *out, const char *text, size_t count)
{
	while (count-- > 0)
		buffer_add_string(out, text);
}

static void add_styled(const struct listing_printer *p, struct span text, const char *code)
{
	const bool styled = p->style.colour && *code && text.len;

	buffer_add_string(&p->out->buffer, styled ? code : "");
	buffer_add(&p->out->buffer, text);
	buffer_add_string(&p->out->buffer, styled ? RESET : "");
}

static void end_line(const struct listing_printer *p)
{
	struct buffer *out = &p->out->buffer;

	while (out->len && out->bytes[out->len - 1] == ' ')
		out->len--;
	output_write(p->out, SPAN("\n"));
}

/* Moves p->text into p->escaped, made inert. */
static struct span take_escaped(struct listing_printer *p)
{
	p->escaped.len = 0;
	escape_text(&p->escaped, buffer_span(&p->text));
	p->text.len = 0;
	return buffer_span(&p->escaped);
}

/* Writes p->text. The prefix is Markdown's, and the code the terminal's. */
static void write_sentence(struct listing_printer *p, const char *prefix, const char *code)
{
	if (p->style.markdown) {
		buffer_add_string(&p->out->buffer, prefix);
		escape_markdown(&p->out->buffer, buffer_span(&p->text), false);
		p->text.len = 0;
	} else {
		add_styled(p, take_escaped(p), code);
	}
	end_line(p);
}

static void write_field(const struct listing_printer *p, const char *text, size_t width,
			const char *code)
{
	if (width == 0)
		return;
	add_repeated(&p->out->buffer, " ", width - width_of(span_of(text)));
	add_styled(p, span_of(text), code);
	add_repeated(&p->out->buffer, " ", COLUMN_GAP);
}

/* Markdown colours a line of a diff by its first character. */
static void start_line(const struct listing_printer *p, const char *mark)
{
	buffer_add_string(&p->out->buffer, p->style.markdown ? mark : "");
}

static void write_title(struct listing_printer *p, size_t run)
{
	const size_t room = run_width(p, run) - COLUMN_GAP - strlen("-  -");

	buffer_add_string(&p->text, table_run_name(p->listing->t, run));
	width_shorten(&p->text, take_escaped(p), room, COLUMN_NAME);

	const size_t spare = room - width_of(buffer_span(&p->text));

	add_repeated(&p->out->buffer, "-", 1 + spare / 2);
	buffer_add_byte(&p->out->buffer, ' ');
	add_styled(p, buffer_span(&p->text), BOLD);
	buffer_add_byte(&p->out->buffer, ' ');
	add_repeated(&p->out->buffer, "-", 1 + spare - spare / 2);
	add_repeated(&p->out->buffer, " ", COLUMN_GAP);
	p->text.len = 0;
}

static void write_header(struct listing_printer *p)
{
	const size_t runs = p->listing->t->runs.count;

	if (runs > 1) {
		start_line(p, "  ");
		for (size_t run = 0; run < runs; run++)
			write_title(p, run);
		end_line(p);
	}
	start_line(p, "  ");
	for (size_t run = 0; run < runs; run++)
		for (enum listing_field field = 0; field < FIELD_COUNT; field++)
			write_field(p, field_labels[field], p->widths[run][field], BOLD);
	end_line(p);
}

static const char *change_colour(const struct listing *listing, size_t row, size_t run)
{
	const struct listing_cell *cell = listing_cell(listing, row, run);

	if (!cell->is_clear || metric_of(listing, run)->metric.direction == NEITHER_IS_WORSE)
		return "";
	return (cell->difference > 0) ==
			       (metric_of(listing, run)->metric.direction == HIGHER_IS_WORSE)
		       ? RED
		       : GREEN;
}

/* Up to four bytes make a column. */
static void add_source_text(struct buffer *out, const struct listing_row *row)
{
	add_repeated(out, " ",
		     row->indentation < MOST_SOURCE_WIDTH ? row->indentation : MOST_SOURCE_WIDTH);
	width_add_source_line(out, row->text, 4 * (size_t)MOST_SOURCE_WIDTH);
}

/* A long name loses its template arguments, which would hide the function's own name. */
static void add_symbol(struct buffer *out, struct span symbol)
{
	const bool is_long = symbol.len > ROOMY_NAME && !span_contains(symbol, "operator<");
	struct buffer brief = { 0 };
	size_t depth = 0;

	for (size_t i = 0; i < symbol.len; i++) {
		const char c = symbol.ptr[i];

		if (c == '<' && is_long && i > 0 && depth++ == 0)
			buffer_add_string(&brief, "<" ELLIPSIS);
		if (c == '>' && depth > 0 && symbol.ptr[i - 1] != '-')
			depth--;
		if (depth == 0)
			buffer_add_byte(&brief, c);
	}
	width_shorten(out, buffer_span(&brief), MOST_NAME_WIDTH, COLUMN_NAME);
	buffer_release(&brief);
}

static void describe_row(struct buffer *out, const struct listing_row *row)
{
	const char *file = span_basename(row->file).ptr;

	switch (row->kind) {
	case LISTING_FUNCTION:
		if (row->depth == 0) {
			buffer_add_string(out, "(whole function)");
			break;
		}
		buffer_add_string(out, row->text.len ? "inlined: " : "inlined code");
		add_symbol(out, row->text);
		buffer_printf(out, "%s%s%s", *file ? " in " : "", file,
			      row->is_listed_apart ? " (listed separately)" : "");
		break;
	case LISTING_FILE:
		buffer_printf(out, "(in %s)", file);
		break;
	case LISTING_LINE:
		add_source_text(out, row);
		break;
	case LISTING_GAP:
		buffer_add_string(out, ELLIPSIS);
		break;
	case LISTING_NO_LINE:
		buffer_add_string(out, "(no line)");
		break;
	}
}

static void write_source(struct listing_printer *p, const struct listing_row *row)
{
	const size_t used = p->figures_width + strlen("+ ") + strlen("| ") * row->depth;
	const size_t left = p->style.width > used + LEAST_SOURCE_WIDTH ? p->style.width - used
								       : LEAST_SOURCE_WIDTH;
	const size_t room = p->style.width && left < MOST_SOURCE_WIDTH ? left : MOST_SOURCE_WIDTH;

	add_repeated(&p->out->buffer, "| ", row->depth);
	describe_row(&p->text, row);

	const struct span text = take_escaped(p);
	const bool is_cut = width_of(text) > room;

	add_styled(p, is_cut ? width_head(text, room - strlen(ELLIPSIS)) : text,
		   row->kind != LISTING_LINE   ? FAINT
		   : row->change == LINE_ADDED ? BOLD
		   : row->change	       ? FAINT
					       : "");
	buffer_add_string(&p->out->buffer, is_cut ? ELLIPSIS : "");
}

static void write_row(struct listing_printer *p, size_t row)
{
	static const char *const marks[] = {
		[LINE_KEPT] = "  ", [LINE_ADDED] = "+ ", [LINE_REMOVED] = "- "
	};
	const struct listing *listing = p->listing;
	const char *mark = marks[listing->rows.items[row].change];

	start_line(p, mark);
	for (size_t run = 0; run < listing->t->runs.count; run++)
		for (enum listing_field field = 0; field < FIELD_COUNT; field++)
			write_field(p, spell_field(listing, row, run, field).text,
				    p->widths[run][field],
				    field == FIELD_CHANGE ? change_colour(listing, row, run) : "");
	buffer_add_string(&p->out->buffer,
			  p->style.markdown || listing->t->runs.count == 1 ? "" : mark);
	write_source(p, &listing->rows.items[row]);
	end_line(p);
}

/* A note is given once, with the first listing that it concerns. */
static void write_notes(struct listing_printer *p)
{
	for (size_t i = 0; i < p->listing->notes.count; i++) {
		const uint32_t note = p->listing->notes.items[i];

		ARRAY_EXTEND(p->notes_said, (size_t)note + 1);
		if (p->notes_said.items[note])
			continue;
		p->notes_said.items[note] = true;
		buffer_add(&p->text, names_get(&p->listings->texts, note));
		write_sentence(p, "- ", "");
	}
}

static void write_listing(struct listing_printer *p, const struct listing *listing)
{
	const struct listing_row *function = listing->rows.items;

	p->listing = listing;
	end_line(p);
	width_shorten(&p->text, function->text, MOST_SOURCE_WIDTH, COLUMN_NAME);
	buffer_printf(&p->text, " in %s", function->file.ptr);
	if (listing->module.len)
		buffer_printf(&p->text, " (%s)", span_basename(listing->module).ptr);
	write_sentence(p, "#### ", BOLD);
	write_notes(p);
	measure_columns(p);
	buffer_add_string(&p->out->buffer, p->style.markdown ? "\n```diff\n" : "");
	write_header(p);
	for (size_t row = 0; row < listing->rows.count; row++)
		write_row(p, row);
	buffer_add_string(&p->out->buffer, p->style.markdown ? "```\n" : "");
}

static void describe_group(struct buffer *out, const struct listing_group *group)
{
	const struct table *t = group->t;

	if (t->bench)
		buffer_printf(out, "%s: ", table_name(t, t->bench).ptr);
	figure_metric(out, t, 0, group->measure);
	buffer_add_string(out, " by source line");
	if (t->runs.items[0].spelling)
		buffer_printf(out, ", event %s", table_name(t, t->runs.items[0].spelling).ptr);
	if (group->basis == CHOSEN_AS_CHANGED)
		buffer_add_string(out, "; the functions whose cost changed most");
	if (group->basis == CHOSEN_AS_HOTTEST)
		buffer_add_string(out, t->runs.count > 1 ? "; the hottest functions, since none "
							   "changed by 1% of the total"
							 : "; the hottest functions");
}

static bool has_repeats(const struct listing_group *group)
{
	for (size_t run = 0; run < group->t->runs.count; run++)
		if (table_column(group->t, run, group->measure)->repeats > 1)
			return true;
	return false;
}

static void describe_noise(struct buffer *out, const struct listing_group *group)
{
	buffer_add_string(out,
			  has_repeats(group)
				  ? "Costs are means of the repeats; noise is the 95% margin"
				  : "Without repeats, noise is only the 95% margin of sampling");
	buffer_add_string(out, group->t->runs.count > 1
				       ? ". A change that is clearly real has a star."
				       : ".");
}

static void write_group(struct listing_printer *p, const struct listing_group *group)
{
	describe_group(&p->text, group);
	write_sentence(p, "### ", BOLD);
	describe_noise(&p->text, group);
	write_sentence(p, "", "");
	for (size_t i = group->first; i < group->end; i++)
		write_listing(p, &p->listings->list.items[i]);
	if (group->left_out == 0 || group->basis == CHOSEN_AS_HOTTEST)
		return;
	end_line(p);
	buffer_printf(&p->text, "%zu more function%s %s; see --top.", group->left_out,
		      group->left_out == 1 ? "" : "s",
		      group->basis == CHOSEN_BY_NAME ? "matched" : "changed");
	write_sentence(p, "", "");
}

void listings_write_text(struct output *out, const struct listings *listings,
			 struct listing_style style)
{
	struct listing_printer p = { out, style, .listings = listings };

	for (size_t i = 0; i < listings->groups.count; i++) {
		const struct listing_group *group = &listings->groups.items[i];

		if (group->first == group->end)
			continue;
		if (p.listing)
			end_line(&p);
		write_group(&p, group);
	}
	buffer_release(&p.text);
	buffer_release(&p.escaped);
	ARRAY_RELEASE(p.notes_said);
}
