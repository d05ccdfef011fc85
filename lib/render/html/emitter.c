#include "render/html/emitter.h"

#include "alloc/alloc.h"
#include "base/escape.h"
#include "base/number.h"

#include <float.h>
#include <zlib.h>

enum {
	ZLIB_LEVEL = 4, /* the default takes much longer, for little gain */
};

struct buffer *emit_raw(struct html_emitter *e, const char *key)
{
	if (e->after_value)
		buffer_add_byte(&e->json, ',');
	if (key) {
		escape_json(&e->json, span_of(key));
		buffer_add_byte(&e->json, ':');
	}
	e->after_value = true;
	return &e->json;
}

void emit_open(struct html_emitter *e, const char *key, char bracket)
{
	buffer_add_byte(emit_raw(e, key), bracket);
	e->after_value = false;
}

void emit_close(struct html_emitter *e, char bracket)
{
	buffer_add_byte(&e->json, bracket);
	e->after_value = true;
}

/* Replaces the value that was just written by its position in the pool. */
static uint32_t move_to_pool(struct html_emitter *e, size_t start)
{
	const struct span value = span_from(buffer_span(&e->json), start);
	const uint32_t position = names_add(&e->pool, value);

	e->json.len = start;
	number_add_count(&e->json, position);
	return position;
}

size_t emit_open_pooled(struct html_emitter *e, const char *key)
{
	const size_t start = emit_raw(e, key)->len;

	buffer_add_byte(&e->json, '[');
	e->after_value = false;
	return start;
}

uint32_t emit_close_pooled(struct html_emitter *e, size_t start)
{
	emit_close(e, ']');
	return move_to_pool(e, start);
}

/* Browsers need no padding at the end. */
static void add_base64(struct buffer *out, const unsigned char *bytes, size_t count)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (size_t bit = 0; bit < 8 * count; bit += 6) {
		const size_t at = bit / 8;
		const unsigned pair =
			(unsigned)bytes[at] << 8 | (at + 1 < count ? bytes[at + 1] : 0U);

		buffer_add_byte(out, digits[pair >> (10 - bit % 8) & 63]);
	}
}

void emit_compress(struct html_emitter *e, size_t start)
{
	const struct span list = span_from(buffer_span(&e->json), start);
	uLongf size = compressBound(list.len);
	unsigned char *bytes = xmalloc(size);

	must(compress2(bytes, &size, (const Bytef *)list.ptr, list.len, ZLIB_LEVEL) == Z_OK);
	e->json.len = start;
	buffer_add_byte(&e->json, '"');
	add_base64(&e->json, bytes, size);
	buffer_add_byte(&e->json, '"');
	free(bytes);
}

void emit_pool(struct html_emitter *e, const char *key)
{
	emit_open(e, key, '[');
	emit_real(e, NULL, NAN);
	for (uint32_t id = 1; id < names_limit(&e->pool); id++)
		buffer_add(emit_raw(e, NULL), names_get(&e->pool, id));
	emit_close(e, ']');
}

void emit_text(struct html_emitter *e, const char *key, struct span text)
{
	escape_json(emit_raw(e, key), page_escape(&e->page, text));
}

void emit_word(struct html_emitter *e, const char *key, const char *text)
{
	emit_text(e, key, span_of(text));
}

void emit_name(struct html_emitter *e, struct span name)
{
	const size_t start = emit_raw(e, NULL)->len;

	escape_json(&e->json, page_escape(&e->page, name));
	move_to_pool(e, start);
}

void emit_line(struct html_emitter *e, const char *key)
{
	emit_text(e, key, buffer_span(&e->page.line));
	e->page.line.len = 0;
}

void emit_blocks(struct html_emitter *e, const char *key, void (*lay_out)(struct page *page))
{
	emit_open(e, key, '[');
	e->page.last = NO_BLOCK;
	lay_out(&e->page);
	emit_close(e, ']');
}

void emit_amount(struct html_emitter *e, const char *key, struct amount amount)
{
	struct buffer *out = emit_raw(e, key);
	const bool huge = amount.kind == AMOUNT_COUNT && amount.count >> DBL_MANT_DIG;
	const double x = amount_as_real(amount);

	buffer_add_string(out, huge ? "\"" : "");
	amount_format(out, amount, isnan(x) ? "null" : x > 0 ? "\"Infinity\"" : "\"-Infinity\"");
	buffer_add_string(out, huge ? "\"" : "");
}

void emit_real(struct html_emitter *e, const char *key, double x)
{
	emit_amount(e, key, amount_real(x));
}

void emit_count(struct html_emitter *e, const char *key, size_t n)
{
	number_add_count(emit_raw(e, key), n);
}

void emit_boolean(struct html_emitter *e, const char *key, bool truth)
{
	buffer_add_string(emit_raw(e, key), truth ? "true" : "false");
}
