#include "base/escape.h"

/* What to write in place of an ASCII character, or NULL for itself. */
typedef const char *const replacements[128];

uint32_t utf8_next(struct span *s)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const struct span whole = *s;
	const uint8_t lead = (uint8_t)whole.ptr[0];
	const size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
	uint32_t c = lead & (0x7fU >> size);

	*s = span_from(whole, 1);
	if (lead < 0x80)
		return lead;
	if (lead < 0xc0 || lead > 0xf4 || size > whole.len)
		return UTF8_INVALID;
	for (size_t i = 1; i < size; i++) {
		if ((whole.ptr[i] & 0xc0) != 0x80)
			return UTF8_INVALID;
		c = c << 6 | (uint32_t)(whole.ptr[i] & 0x3f);
	}
	if (c < least[size] || c > 0x10ffff || (c >= 0xd800 && c < 0xe000))
		return UTF8_INVALID;
	*s = span_from(whole, size);
	return c;
}

static bool is_control(uint32_t c)
{
	return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
	       (c >= 0x2066 && c <= 0x2069);
}

static void add_hex_bytes(struct buffer *out, struct span bytes, const char *backslash)
{
	for (size_t i = 0; i < bytes.len; i++)
		buffer_printf(out, "%sx%02x", backslash, (uint8_t)bytes.ptr[i]);
}

static size_t plain_length(struct span s, replacements table)
{
	size_t n = 0;

	while (n < s.len && s.ptr[n] >= ' ' && s.ptr[n] <= '~' && !table[(uint8_t)s.ptr[n]])
		n++;
	return n;
}

static void escape(struct buffer *out, struct span s, replacements table, bool json)
{
	for (;;) {
		const size_t plain = plain_length(s, table);

		buffer_add(out, span_head(s, plain));
		s = span_from(s, plain);
		if (s.len == 0)
			return;

		const char *start = s.ptr;
		const uint32_t c = utf8_next(&s);

		if (json && is_control(c))
			buffer_printf(out, "\\u%04x", c);
		else if (c == UTF8_INVALID || is_control(c))
			add_hex_bytes(out, span_between(start, s.ptr),
				      table['\\'] ? table['\\'] : "\\");
		else if (c < 0x80)
			buffer_add_string(out, table[c]);
		else
			buffer_add(out, span_between(start, s.ptr));
	}
}

void escape_text(struct buffer *out, struct span s)
{
	static replacements none = { 0 };

	escape(out, s, none, false);
}

void escape_json(struct buffer *out, struct span s)
{
	static replacements table = { ['"'] = "\\\"", ['\\'] = "\\\\", ['<'] = "\\u003c" };

	buffer_add_byte(out, '"');
	escape(out, s, table, true);
	buffer_add_byte(out, '"');
}

/* The fence is longer than any run of backticks in the text. */
void escape_markdown_code(struct buffer *out, struct span s, bool in_table)
{
	static replacements plain = { 0 }, cell = { ['|'] = "\\|" };
	size_t fence = 1;

	for (size_t i = 0, run = 0; i < s.len; i++) {
		run = s.ptr[i] == '`' ? run + 1 : 0;
		fence = run >= fence ? run + 1 : fence;
	}
	for (size_t i = 0; i < fence && s.len; i++)
		buffer_add_byte(out, '`');
	buffer_add_string(out, fence > 1 ? " " : "");
	escape(out, s, in_table ? cell : plain, false);
	buffer_add_string(out, fence > 1 ? " " : "");
	for (size_t i = 0; i < fence && s.len; i++)
		buffer_add_byte(out, '`');
}

static bool is_punctuation(char c)
{
	return c == ',' || c == '.' || c == ';' || c == ':';
}

static bool is_harmless(char c)
{
	return is_letter(c) || is_digit(c) || (c && strchr(",.;%()+-/='", c));
}

static bool is_in_word(char c)
{
	return c != ' ';
}

/* GitHub links "#1", "@name", "GH-1" and addresses even after a backslash, but not in code. */
void escape_markdown(struct buffer *out, struct span s, bool in_table)
{
	while (s.len) {
		struct span word = span_take(&s, is_in_word);
		const struct span ending = span_take_last(&word, is_punctuation);
		struct span rest = word;

		do
			span_take(&rest, is_harmless);
		while (span_skip(&rest, "×") || span_skip(&rest, "←"));
		if (rest.len || span_contains(word, "www.") || span_contains(word, "GH-"))
			escape_markdown_code(out, word, in_table);
		else
			buffer_add(out, word);
		buffer_add(out, ending);
		buffer_add(out, span_take(&s, is_blank));
	}
}

void escape_field(struct buffer *out, struct span s, char separator)
{
	static replacements table = { ['"'] = "\"\"" };
	const struct span visible = span_trim(s);
	/* A semicolon is quoted too: it is the separator that some spreadsheets assume. */
	const bool quoted = memchr(s.ptr, '"', s.len) ||
			    (separator != '\t' &&
			     (memchr(s.ptr, separator, s.len) || memchr(s.ptr, ';', s.len)));

	if (quoted)
		buffer_add_byte(out, '"');
	if (visible.len && visible.ptr[0] && strchr("=+-@", visible.ptr[0]) && !span_is(s, "-"))
		buffer_add_byte(out, '\'');
	escape(out, s, table, false);
	if (quoted)
		buffer_add_byte(out, '"');
}
