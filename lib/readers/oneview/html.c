#include "readers/oneview/forms.h"

#include "base/number.h"
#include "readers/oneview/compare.h"
#include "readers/oneview/single.h"
#include "readers/oneview/tips.h"

#include <libxml/HTMLparser.h>
#include <setjmp.h>

enum {
	MAX_DEPTH = 1024, /* libxml2 searches the open elements at each end tag */
	MAX_SPAN = 64,
};

enum table_kind {
	TABLE_OTHER,
	TABLE_COMPARE,
	TABLE_TREE,
};

/* Where an open element is: its depth, from 1, or 0 if there is none. */
struct open_elements {
	size_t table, row, cell, button, script;
};

struct html {
	struct oneview_sheet *sheet;
	struct lines *lines;
	struct error *err;
	int status;
	size_t depth;
	struct open_elements open;
	enum table_kind kind;
	struct cells row, tips;
	uint32_t tip, span; /* of the open cell */
	struct buffer script;
	struct compare compare;
};

static bool is(const xmlChar *name, const char *string)
{
	return name[0] == (xmlChar)string[0] && strcmp((const char *)name, string) == 0;
}

static struct span attribute(const xmlChar **attributes, const char *name)
{
	for (; attributes && attributes[0]; attributes += 2)
		if (attributes[1] && is(attributes[0], name))
			return span_of((const char *)attributes[1]);
	return SPAN("");
}

static enum table_kind table_kind(struct span id)
{
	if (span_is(id, "compared_functions_table") || span_is(id, "fct_cmp_table"))
		return TABLE_COMPARE;
	return span_starts(id, "_tree") ? TABLE_TREE : TABLE_OTHER;
}

/* A function's row is _tr_TABLE_N; its loops add a number for each level. */
static bool is_loop(struct span id)
{
	if (!span_skip(&id, "_tr_"))
		return false;
	span_split(&id, '_');
	return span_contains(id, "_");
}

static void open_cell(struct html *h, struct span colspan)
{
	uint64_t span;

	h->open.cell = h->depth;
	h->tip = 0;
	h->span = number_parse_count(colspan, &span) && span <= MAX_SPAN ? (uint32_t)span : 1;
}

static void open_span(struct html *h, const xmlChar **attributes)
{
	uint64_t tip;

	if (span_is(attribute(attributes, "class"), "span_expand"))
		h->open.button = h->depth;
	else if (number_parse_count(attribute(attributes, "tooltip_id"), &tip) && tip < UINT32_MAX)
		h->tip = (uint32_t)tip + 1;
}

static void start_element(void *data, const xmlChar *name, const xmlChar **attributes)
{
	struct html *h = data;

	if (++h->depth > MAX_DEPTH && h->status == 0) {
		h->status = lines_error(h->lines, h->err, "elements are nested too deeply");
	} else if (is(name, "script")) {
		h->open.script = h->depth;
	} else if (h->open.cell) {
		if (is(name, "span"))
			open_span(h, attributes);
	} else if (h->open.row) {
		if (is(name, "td") || is(name, "th"))
			open_cell(h, attribute(attributes, "colspan"));
	} else if (h->open.table) {
		if (is(name, "tr") && !is_loop(attribute(attributes, "id")))
			h->open.row = h->depth;
	} else if (is(name, "table")) {
		h->kind = table_kind(attribute(attributes, "id"));
		h->open.table = h->kind == TABLE_OTHER ? 0 : h->depth;
	} else if (is(name, "h3")) {
		h->kind = TABLE_COMPARE;
		h->open.row = h->depth;
		open_cell(h, SPAN(""));
	}
}

static void close_cell(struct html *h)
{
	oneview_cells_close(&h->row, h->tip);
	for (uint32_t i = 1; i < h->span; i++)
		oneview_cells_close(&h->row, 0);
}

static int close_row(struct html *h)
{
	if (h->row.text.failed)
		return error_memory(h->err);
	if ((h->kind == TABLE_TREE
		     ? oneview_single_add_row(h->sheet, &h->row, h->err)
		     : oneview_compare_add_row(&h->compare, h->sheet, &h->row, h->err)) < 0)
		return oneview_forms_locate(h->lines, h->err);
	oneview_cells_clear(&h->row);
	return 0;
}

static bool closes(const struct html *h, size_t *element)
{
	if (*element != h->depth)
		return false;
	*element = 0;
	return true;
}

static void end_element(void *data, const xmlChar *name)
{
	struct html *h = data;

	(void)name;
	if (h->status < 0 || h->depth == 0)
		return;
	if (closes(h, &h->open.script)) {
		oneview_tips_read(&h->tips, buffer_span(&h->script));
		h->script.len = 0;
	}
	closes(h, &h->open.button);
	if (closes(h, &h->open.cell))
		close_cell(h);
	if (closes(h, &h->open.row))
		h->status = close_row(h);
	closes(h, &h->open.table);
	h->depth--;
}

static void characters(void *data, const xmlChar *bytes, int len)
{
	struct html *h = data;
	const struct span text = { (const char *)bytes, (size_t)len };

	if (h->open.script)
		buffer_add(&h->script, text);
	else if (h->open.cell && !h->open.button)
		buffer_add(&h->row.text, text);
}

/* Faults of markup are no failure: ONE View's own pages have them. */
static int push(struct html *h, htmlParserCtxtPtr parser, struct span text, bool last)
{
	const int code = htmlParseChunk(parser, text.ptr, (int)text.len, last);

	if (h->status == 0 && (code < 0 || code == XML_ERR_NO_MEMORY || h->script.failed))
		h->status = error_memory(h->err);
	return h->status;
}

/*
 * Whole lines go in, since libxml2 2.9 holds back all that follows a chunk that ends in an
 * attribute. It also closes open elements silently, so only the text can show a cut.
 */
static int push_lines(struct html *h, htmlParserCtxtPtr parser)
{
	enum line_status status;
	struct span line;
	bool ended = false;

	while ((status = lines_next(h->lines, &line, h->err)) == LINE_READ) {
		if (ended && span_contains(line, "<html"))
			return lines_error(h->lines, h->err,
					   "a second page; give each its own file");
		ended |= span_contains(line, "</html>");
		if (push(h, parser, line, false) < 0 || push(h, parser, SPAN("\n"), false) < 0)
			return -1;
	}
	if (status == LINE_FAILED)
		return -1;
	if (!ended)
		return lines_error(h->lines, h->err, "the page is cut short: it has no </html>");
	return push(h, parser, SPAN(""), true);
}

static void stay_silent(void *data, const char *format, ...)
{
	(void)data;
	(void)format;
}

/* No tree is built, so libxml2's limit on text nodes does not apply, and no entity is loaded. */
static int parse(struct html *h)
{
	htmlSAXHandler handler = { .startElement = start_element,
				   .endElement = end_element,
				   .characters = characters };

	xmlSetGenericErrorFunc(NULL, stay_silent);

	/* Left to itself, the parser would take the bytes as Latin-1. */
	htmlParserCtxtPtr parser =
		htmlCreatePushParserCtxt(&handler, h, NULL, 0, NULL, XML_CHAR_ENCODING_UTF8);

	if (!parser)
		return error_memory(h->err);
	/* Without RECOVER, any end tag in a script's strings would end the script. */
	htmlCtxtUseOptions(parser, HTML_PARSE_RECOVER | HTML_PARSE_NONET | HTML_PARSE_NOERROR |
					   HTML_PARSE_NOWARNING | HTML_PARSE_IGNORE_ENC);

	const int status = push_lines(h, parser);

	htmlFreeParserCtxt(parser);
	return status;
}

/*
 * libxml2 2.9 can spin for ever after a failed allocation, so it is never shown one. Its allocator
 * takes no context, and the jump leaves its state behind for the process's end.
 */
static _Thread_local jmp_buf *no_memory;

static void *resize_or_jump(void *old, size_t size)
{
	void *memory = realloc(old, size ? size : 1);

	if (!memory && no_memory)
		longjmp(*no_memory, 1);
	return memory;
}

static void *allocate_or_jump(size_t size)
{
	return resize_or_jump(NULL, size);
}

static char *copy_or_jump(const char *string)
{
	char *copy = allocate_or_jump(strlen(string) + 1);

	return copy ? memcpy(copy, string, strlen(string) + 1) : NULL;
}

static int parse_or_run_out(struct html *h)
{
	jmp_buf landing;

	xmlMemSetup(free, allocate_or_jump, resize_or_jump, copy_or_jump);
	if (setjmp(landing) != 0) {
		no_memory = NULL;
		return error_memory(h->err);
	}
	no_memory = &landing;

	const int status = parse(h);

	no_memory = NULL;
	return status;
}

static int finish(struct html *h)
{
	const char *file = h->lines->in->name;

	if (!h->sheet->width)
		return error_at(h->err, file, 0,
				"this page has no table of functions; use functions.html of a "
				"comparison, or fcts_and_loops.html of a single run");
	if (oneview_tips_apply(&h->tips, h->sheet, &h->compare.sources, h->err) < 0) {
		error_locate(h->err, file, 0);
		return -1;
	}
	return oneview_sources_apply(&h->compare.sources, h->sheet, h->err);
}

int oneview_html_read(struct oneview_sheet *sheet, struct lines *lines, struct error *err)
{
	struct html h = { .sheet = sheet, .lines = lines, .err = err };
	const int status = parse_or_run_out(&h) < 0 ? -1 : finish(&h);

	oneview_cells_release(&h.row);
	oneview_cells_release(&h.tips);
	buffer_release(&h.script);
	oneview_compare_release(&h.compare);
	return status;
}
