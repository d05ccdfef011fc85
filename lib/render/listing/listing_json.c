#include "render/listing/listing_formats.h"

#include "base/escape.h"

static void add_name(struct buffer *out, const char *key, struct span name)
{
	buffer_printf(out, "\"%s\":", key);
	if (name.len)
		escape_json(out, name);
	else
		buffer_add_string(out, "null");
	buffer_add_byte(out, ',');
}

static void add_number(struct buffer *out, const char *key, double value)
{
	buffer_printf(out, "\"%s\":", key);
	if (isfinite(value))
		number_add_real(out, value);
	else
		buffer_add_string(out, "null");
	buffer_add_byte(out, ',');
}

/* Every member and element is followed by a comma, of which the last has to go. */
static void close_with(struct buffer *out, const char *text)
{
	out->len -= span_ends(buffer_span(out), ",");
	buffer_add_string(out, text);
}

static void add_cell(struct buffer *out, const struct listing_cell *cell)
{
	buffer_add_byte(out, '{');
	add_number(out, "line", cell->line ? (double)cell->line : NAN);
	add_number(out, "own", cell->own);
	add_number(out, "callees", cell->callees);
	add_number(out, "share", cell->share);
	add_number(out, "noise", cell->noise);
	add_number(out, "change", cell->difference);
	add_number(out, "change_noise", cell->difference_noise);
	buffer_printf(out, "\"clear\":%s},", cell->is_clear ? "true" : "false");
}

static void add_line(struct buffer *out, const struct listing_row *row)
{
	static const char *const changes[] = {
		[LINE_KEPT] = "", [LINE_ADDED] = "added", [LINE_REMOVED] = "removed"
	};

	add_name(out, "edit", span_of(changes[row->change]));
	add_number(out, "indentation", row->indentation);
	buffer_add_string(out, "\"text\":");
	if (row->has_text)
		escape_json(out, row->text);
	buffer_add_string(out, row->has_text ? "," : "null,");
}

static void add_row(struct buffer *out, const struct listing *listing, size_t position)
{
	static const char *const kinds[] = { [LISTING_FUNCTION] = "function",
					     [LISTING_FILE] = "file",
					     [LISTING_LINE] = "line",
					     [LISTING_GAP] = "gap",
					     [LISTING_NO_LINE] = "no-line" };
	const struct listing_row *row = &listing->rows.items[position];
	const bool has_figures = row->kind != LISTING_GAP && row->kind != LISTING_FILE;

	buffer_add_string(out, "\n{");
	add_name(out, "kind", span_of(kinds[row->kind]));
	add_number(out, "depth", row->depth);
	if (row->kind == LISTING_FUNCTION)
		add_name(out, "symbol", row->text);
	if (row->kind == LISTING_FUNCTION || row->kind == LISTING_FILE)
		add_name(out, "file", row->file);
	if (row->kind == LISTING_LINE)
		add_line(out, row);
	buffer_add_string(out, "\"runs\":[");
	for (size_t run = 0; run < listing->t->runs.count && has_figures; run++)
		add_cell(out, listing_cell(listing, position, run));
	close_with(out, "]},");
}

static void add_run(struct buffer *out, const struct listing *listing, size_t run)
{
	const struct table *t = listing->t;
	const struct column *column = table_column(t, run, listing->measure);

	buffer_add_byte(out, '{');
	add_name(out, "run", span_of(table_run_name(t, run)));
	add_name(out, "event", table_name(t, t->runs.items[run].spelling));
	add_name(out, "metric", table_metric_name(t, run, listing->measure));
	add_name(out, "unit", span_of(column->source ? column->source->metric.unit : ""));
	add_number(out, "repeats", column->repeats);
	add_number(out, "total", column->total);
	close_with(out, "},");
}

static void add_listing(struct buffer *out, const struct listings *listings,
			const struct listing *listing)
{
	buffer_add_string(out, "\n{");
	add_name(out, "bench", table_name(listing->t, listing->t->bench));
	add_name(out, "module", listing->module);
	add_name(out, "symbol", listing->rows.items[0].text);
	buffer_add_string(out, "\"notes\":[");
	for (size_t i = 0; i < listing->notes.count; i++) {
		escape_json(out, names_get(&listings->texts, listing->notes.items[i]));
		buffer_add_byte(out, ',');
	}
	close_with(out, "],\"runs\":[");
	for (size_t run = 0; run < listing->t->runs.count; run++)
		add_run(out, listing, run);
	close_with(out, "],\"rows\":[");
	for (size_t row = 0; row < listing->rows.count; row++)
		add_row(out, listing, row);
	close_with(out, "]},");
}

void listings_add_json(struct buffer *out, const struct listings *listings)
{
	buffer_add_byte(out, '[');
	for (size_t i = 0; i < listings->list.count; i++)
		add_listing(out, listings, &listings->list.items[i]);
	close_with(out, "]");
}
