/* The page as one file: markup, style, data and scripts. */
#include "render/figure.h"
#include "render/html/data.h"
#include "render/listing/listing_formats.h"
#include "render/notes.h"

enum {
	TEXT_WIDTH = 120, /* so that the page does not depend on the terminal */
};

/*
 * Nothing may be fetched, no attribute may hold a script or a style, and no string may be parsed
 * as markup. A hash in place of 'unsafe-inline' would need a tool that POSIX lacks.
 */
#define POLICY                                                                                     \
	"default-src 'none'; script-src 'unsafe-inline'; script-src-attr 'none'; "                 \
	"style-src 'unsafe-inline'; style-src-attr 'none'; base-uri 'none'; form-action 'none'; "  \
	"require-trusted-types-for 'script'; trusted-types 'none'"

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY "\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta name=\"generator\" content=\"profpipe " PROFPIPE_VERSION "\">\n"
	"<title>profpipe</title>\n<style>\n";

static const unsigned char style[] = {
#include "html-style.inc"
};

static const unsigned char body[] = {
#include "html-body.inc"
};

static const unsigned char script[] = {
#include "html-script.inc"
};

#define EMBEDDED(bytes) ((struct span){ (const char *)(bytes), sizeof(bytes) })

static void emit_sentence(struct page *page, enum block_kind kind, struct span text)
{
	struct html_emitter *e = (struct html_emitter *)page;

	emit_open(e, NULL, '{');
	emit_text(e, kind == HEADING_BLOCK ? "heading" : "note", text);
	emit_close(e, '}');
}

/* Each cell is a list of its text and its tone. */
static void emit_grid_column(struct html_emitter *e, const struct grid *grid, size_t c)
{
	emit_open(e, NULL, '{');
	emit_text(e, "label", grid->columns.items[c].label);
	emit_boolean(e, "number", grid->columns.items[c].kind == COLUMN_NUMBER);
	emit_open(e, "cells", '[');
	for (size_t row = 0; row < grid_rows(grid); row++) {
		emit_open(e, NULL, '[');
		emit_text(e, NULL, grid_cell(grid, row, c)->text);
		emit_count(e, NULL, grid_cell(grid, row, c)->tone);
		emit_close(e, ']');
	}
	emit_close(e, ']');
	emit_close(e, '}');
}

static void emit_grid(struct page *page, struct grid *grid)
{
	struct html_emitter *e = (struct html_emitter *)page;

	emit_open(e, NULL, '{');
	if (grid->table)
		names_emit_title(e, grid->table);
	emit_open(e, "grid", '[');
	for (size_t c = 0; c < grid->columns.count; c++)
		emit_grid_column(e, grid, c);
	emit_close(e, ']');
	if (grid->findings) {
		emit_open(e, "findings", '[');
		for (size_t row = 0; row < grid_rows(grid); row++)
			gate_emit_finding(e, &grid->findings[row]);
		emit_close(e, ']');
	}
	emit_open(e, "remarks", '[');
	for (size_t i = 0; i < grid->remarks.count; i++) {
		emit_open(e, NULL, '[');
		emit_count(e, NULL, grid->remarks.items[i].row);
		emit_text(e, NULL, grid->remarks.items[i].text);
		emit_close(e, ']');
	}
	emit_close(e, ']');
	emit_close(e, '}');
}

struct origin_texts {
	const char *texts[6];
};

static struct origin_texts origin_of(const struct profile *p)
{
	return (struct origin_texts){ { p->run, p->bench, p->rank, p->tool, p->path,
					p->complete ? "complete" : "partial" } };
}

static bool is_same_origin(struct origin_texts a, struct origin_texts b)
{
	for (size_t c = 0; c < COUNT_OF(a.texts); c++)
		if (strcmp(a.texts[c], b.texts[c]) != 0)
			return false;
	return true;
}

/* Repeats from one input share a row. */
static void write_origins(struct page *page)
{
	static const char *const labels[] = { "run",  "benchmark", "rank",
					      "tool", "input",	   "coverage" };
	const profile_array *profiles = &page->view->report->aggregate->profiles;

	for (size_t c = 0; c < COUNT_OF(labels); c++)
		page_add_column(page, span_of(labels[c]), COLUMN_WORD, ESSENTIAL);
	page_add_column(page, SPAN("repeats"), COLUMN_NUMBER, ESSENTIAL);
	for (size_t first = 0, end = 0; first < profiles->count; first = end) {
		const struct origin_texts origin = origin_of(&profiles->items[first]);

		while (end < profiles->count &&
		       is_same_origin(origin, origin_of(&profiles->items[end])))
			end++;
		for (size_t c = 0; c < COUNT_OF(labels); c++)
			page_end_name(page, span_of(origin.texts[c]));
		page_end_cell(page, end - first > 1 ? figure_count(end - first).text : "",
			      TONE_PLAIN);
	}
	page_end_grid(page);
	if (!page->view->gate && !page->view->trend)
		notes_gaps(page);
}

static void emit_data(struct html_emitter *e)
{
	const struct view *view = e->page.view;

	emit_open(e, NULL, '{');
	emit_blocks(e, "origins", write_origins);
	if (view->gate)
		gate_emit(e, view->gate);
	if (view->trend) {
		trends_emit(e);
	} else {
		views_emit(e, view->exploration);
		details_emit(e, view->exploration);
	}
	if (view->listings->list.count)
		listings_add_json(emit_raw(e, "listings"), view->listings);
	emit_pool(e, "pool");
	emit_close(e, '}');
}

static int write_document(struct output *out, struct span data, struct error *err)
{
	output_write(out, span_of(head));
	output_write(out, EMBEDDED(style));
	output_write(out, SPAN("</style>\n"));
	output_write(out, EMBEDDED(body));
	output_write(out, SPAN("<script id=\"data\" type=\"application/json\">\n"));
	output_write(out, data);
	output_write(out, SPAN("\n</script>\n<script>\n\"use strict\";\n"));
	output_write(out, EMBEDDED(script));
	output_write(out, SPAN("</script>\n</html>\n"));
	return output_check(out, err);
}

int render_html(const struct view *view, struct error *err)
{
	struct view fixed = *view;
	struct html_emitter e = { .page = { &fixed, emit_sentence, .write_grid = emit_grid } };

	fixed.width = TEXT_WIDTH;
	emit_data(&e);

	const int status = write_document(view->out, buffer_span(&e.json), err);

	page_release(&e.page);
	buffer_release(&e.json);
	names_release(&e.pool);
	return status;
}
