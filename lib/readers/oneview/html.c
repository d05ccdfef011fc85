#include "readers/oneview/html.h"

#include "base/escape.h"
#include "base/number.h"
#include "readers/markup.h"
#include "readers/oneview/layouts.h"

#include <libxml/HTMLparser.h>

enum {
	MAX_DEPTH = 1024, /* libxml2 searches the open elements at each end tag */
	MAX_SPAN = 64,
};

/* Where an open element is: its depth, from 1, or 0 if there is none. */
struct open_elements {
	size_t table, row, cell, button, script;
};

struct page_parser {
	struct ov_table *table;
	struct lines *lines;
	struct error *err;
	int status;
	size_t depth;
	struct open_elements open;
	bool done;		    /* the table that holds all the values has ended */
	struct optional_id tooltip; /* of the open cell */
	uint32_t span;		    /* how many columns that cell covers */
	struct buffer script, line;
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

static void open_table(struct page_parser *h, struct span id)
{
	h->table->in_tree = span_starts(id, "_tree");
	if (h->table->in_tree || span_starts(id, "_fixed_table") || span_ends(id, "_cmp_table") ||
	    span_is(id, "compared_functions_table"))
		h->open.table = h->depth;
}

/* A row is _tr_TABLE_N. Those under it, such as a function's loops, add a number for each level. */
static bool is_nested(struct span id)
{
	if (!span_skip(&id, "_tr_"))
		return false;
	span_split(&id, '_');
	return span_contains(id, "_");
}

static void open_cell(struct page_parser *h, struct span colspan)
{
	uint64_t span;

	h->open.cell = h->depth;
	h->tooltip = NO_ID;
	h->span = number_parse_count(colspan, &span) && span <= MAX_SPAN ? (uint32_t)span : 1;
}

static void open_span(struct page_parser *h, const xmlChar **attributes)
{
	uint64_t id;

	if (span_is(attribute(attributes, "class"), "span_expand"))
		h->open.button = h->depth;
	else if (number_parse_count(attribute(attributes, "tooltip_id"), &id) && id < UINT32_MAX)
		h->tooltip = some_id(id);
}

static void start_element(void *data, const xmlChar *name, const xmlChar **attributes)
{
	struct page_parser *h = data;

	if (++h->depth > MAX_DEPTH && h->status == 0) {
		h->status = lines_error(h->lines, h->err, "elements are nested too deeply");
	} else if (is(name, "script")) {
		h->open.script = h->depth;
	} else if (h->open.cell) {
		if (is(name, "span"))
			open_span(h, attributes);
		else if (is(name, "li"))
			buffer_add_byte(&h->table->text, ' ');
	} else if (h->open.row) {
		if (is(name, "td") || is(name, "th"))
			open_cell(h, attribute(attributes, "colspan"));
	} else if (h->open.table) {
		if (is(name, "tr") && !is_nested(attribute(attributes, "id")))
			h->open.row = h->depth;
	} else if (is(name, "table") && !h->done) {
		open_table(h, attribute(attributes, "id"));
	} else if (is(name, "h3") && !h->done) {
		h->open.row = h->depth;
		open_cell(h, SPAN(""));
	}
}

static void close_cell(struct page_parser *h)
{
	oneview_end_cell(h->table, h->tooltip);
	for (uint32_t i = 1; i < h->span; i++)
		oneview_end_cell(h->table, NO_ID);
}

/* Some versions leave quotes inside a string unescaped, so a quote alone does not end it. */
static void read_tooltips(struct ov_table *t, struct span script)
{
	script = span_from(script, span_find(script, "tooltips_texts = ["));
	span_split(&script, '[');
	while (span_skip(&script, "'")) {
		while (script.len && !span_skip(&script, "',\n") && !span_skip(&script, "']"))
			buffer_add_byte(&t->text, markup_next(&script));
		oneview_end_cell(t, NO_ID);
		ARRAY_PUSH(t->tooltips, t->row.items[--t->row.count].text);
		span_take(&script, is_space);
	}
}

static bool closes(const struct page_parser *h, size_t *element)
{
	if (*element != h->depth)
		return false;
	*element = 0;
	return true;
}

static void end_element(void *data, const xmlChar *name)
{
	struct page_parser *h = data;

	(void)name;
	if (h->status < 0 || h->depth == 0)
		return;
	if (closes(h, &h->open.script)) {
		read_tooltips(h->table, buffer_span(&h->script));
		h->script.len = 0;
	}
	closes(h, &h->open.button);
	if (closes(h, &h->open.cell))
		close_cell(h);
	if (closes(h, &h->open.row) && (h->status = oneview_end_row(h->table, h->err)) < 0)
		error_locate(h->err, h->lines->in->name, h->lines->number);
	if (closes(h, &h->open.table))
		h->done =
			h->table->layout != LAYOUT_UNKNOWN && h->table->layout != LAYOUT_BY_SOURCE;
	h->depth--;
}

static void characters(void *data, const xmlChar *bytes, int len)
{
	struct page_parser *h = data;
	const struct span text = { (const char *)bytes, (size_t)len };

	if (h->open.script)
		buffer_add(&h->script, text);
	else if (h->open.cell && !h->open.button)
		buffer_add(&h->table->text, text);
}

/* Faults of markup are no failure: ONE View's own pages have them. */
static int push(struct page_parser *h, htmlParserCtxtPtr parser, struct span text, bool last)
{
	const int code = htmlParseChunk(parser, text.ptr, (int)text.len, last);

	must(h->status < 0 || (code >= 0 && code != XML_ERR_NO_MEMORY));
	return h->status;
}

/* Takes stray bytes as Latin-1, since each version of libxml2 treats them in its own way. */
static struct span as_utf8(struct buffer *out, struct span line)
{
	out->len = 0;
	while (line.len) {
		const char *start = line.ptr;

		if (utf8_next(&line) == UTF8_INVALID)
			buffer_printf(out, "%c%c", 0xc0 | (uint8_t)*start >> 6,
				      0x80 | (*start & 0x3f));
		else
			buffer_add(out, span_between(start, line.ptr));
	}
	buffer_add_byte(out, '\n');
	return buffer_span(out);
}

/*
 * Whole lines go in, since libxml2 2.9 holds back all that follows a chunk that ends in an
 * attribute. It also closes open elements silently, so only the text can show a cut.
 */
static int push_lines(struct page_parser *h, htmlParserCtxtPtr parser)
{
	enum line_status status;
	struct span line;
	bool ended = false;

	while ((status = lines_next(h->lines, &line, h->err)) == LINE_READ) {
		if (ended && span_contains(line, "<html"))
			return lines_error(h->lines, h->err,
					   "a second page; give each its own file");
		ended |= span_contains(line, "</html>");
		if (push(h, parser, as_utf8(&h->line, line), false) < 0)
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

/* libxml2 2.9 can spin for ever after a failed allocation, so it is never shown one. */
static void *resize_or_exit(void *old, size_t size)
{
	void *memory = realloc(old, size ? size : 1);

	must(memory != NULL);
	return memory;
}

static char *copy_or_exit(const char *string)
{
	return memcpy(xmalloc(strlen(string) + 1), string, strlen(string) + 1);
}

/* No tree is built, so libxml2's limit on text nodes does not apply, and no entity is loaded. */
static int parse(struct page_parser *h)
{
	htmlSAXHandler handler = { .startElement = start_element,
				   .endElement = end_element,
				   .characters = characters };

	xmlMemSetup(free, xmalloc, resize_or_exit, copy_or_exit);
	xmlSetGenericErrorFunc(NULL, stay_silent);

	/* Left to itself, the parser would take the bytes as Latin-1. */
	htmlParserCtxtPtr parser =
		htmlCreatePushParserCtxt(&handler, h, NULL, 0, NULL, XML_CHAR_ENCODING_UTF8);

	must(parser != NULL);
	/* Without RECOVER, any end tag in a script's strings would end the script. */
	htmlCtxtUseOptions(parser, HTML_PARSE_RECOVER | HTML_PARSE_NONET | HTML_PARSE_NOERROR |
					   HTML_PARSE_NOWARNING | HTML_PARSE_IGNORE_ENC);

	const int status = push_lines(h, parser);

	htmlFreeParserCtxt(parser);
	return status;
}

int oneview_read_html(struct ov_table *t, struct lines *lines, struct error *err)
{
	struct page_parser h = { .table = t, .lines = lines, .err = err };
	const int status = parse(&h);

	buffer_release(&h.script);
	buffer_release(&h.line);
	return status;
}
