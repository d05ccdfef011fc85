#include "match/spelling.h"

#include "stream/location.h"

enum {
	MIN_ADDRESS_DIGITS = 8,
	PAGE_OFFSET_MASK = 0xfff, /* the bits of an address that randomization leaves alone */
};

static uint32_t number_of(struct span digits)
{
	uint64_t n;

	return number_parse_count(digits, &n) ? (uint32_t)n : 0;
}

static bool is_path_byte(char c)
{
	return c != ' ' && c != '(';
}

/*
 * "NAME PATH:LINE:COLUMN", "NAME (PATH:LINE)", "PATH:LINE(NAME)" or Python's "py::NAME:PATH". An
 * absolute path may hold spaces. Not every "NAME:12" counts: it takes a script or a column too.
 */
static struct variant_name parse_position(struct buffer *family, struct span symbol)
{
	struct variant_name v = { VARIANT_POSITION, symbol, 0, 0 };
	struct span tail = SPAN("");

	if (span_skip(&v.path, "py::")) {
		span_split(&v.path, ':');
	} else {
		if (span_chop(&v.path, ")") && !span_contains(v.path, " ("))
			v.path = span_head(v.path, span_find(v.path, "("));
		tail = span_from(symbol, v.path.len);

		const uint32_t last = location_chop_line(&v.path),
			       before = location_chop_line(&v.path);
		const size_t absolute = span_find(v.path, " /");
		struct span text = v.path;

		v.line = before ? before : last;
		v.column = before ? last : 0;
		v.path = absolute == SPAN_NOT_FOUND ? span_take_last(&text, is_path_byte)
						    : span_from(text, absolute + 1);
		v.path.len = v.line ? v.path.len : 0;
	}

	struct span path = v.path;

	span_take(&path, is_digit);
	if (v.column ? path.len == 0 : !source_is_script(v.path))
		return (struct variant_name){ VARIANT_NONE, SPAN(""), 0, 0 };
	buffer_add(family, span_between(symbol.ptr, v.path.ptr));
	buffer_add(family, tail);
	return v;
}

struct scanner {
	struct span rest;
	struct buffer *family;
	struct variant_name found;
	bool in_jvm_lambda; /* after "lambda$" or "$anonfun$", where "$N" is a counter */
};

/* The first counter stands for the line, and the last of any others for the column. */
static bool found(struct scanner *s, enum variant_kind kind, const char *kept, uint32_t counter)
{
	if (kind > s->found.kind)
		s->found.kind = kind;
	*(s->found.line ? &s->found.column : &s->found.line) = counter;
	buffer_add_string(s->family, kept);
	return true;
}

/* Removes a marker and the bytes after it that pass the test, if there are enough of them. */
static bool take_marked(struct scanner *s, const char *marker, bool (*test)(char), size_t least,
			struct span *taken)
{
	struct span rest = s->rest;

	if (rest.len == 0 || rest.ptr[0] != marker[0] || !span_skip(&rest, marker) ||
	    (*taken = span_take(&rest, test)).len < least)
		return false;
	s->rest = rest;
	return true;
}

/* A hidden class has its address in its name or, before Java 15, a hash code. */
static bool scan_hidden_class(struct scanner *s)
{
	const bool lambda = span_ends(buffer_span(s->family), "$$Lambda");
	struct span digits;
	uint64_t address;

	if (lambda && take_marked(s, "$", is_digit, 1, &digits))
		return found(s, VARIANT_LAMBDA_CLASS, "", number_of(digits));
	if (take_marked(s, "/0x", is_hex_digit, MIN_ADDRESS_DIGITS, &digits) ||
	    take_marked(s, ".0x", is_hex_digit, MIN_ADDRESS_DIGITS, &digits)) {
		address = number_parse_hex(digits, &address) ? address : 0;
		found(s, lambda ? VARIANT_LAMBDA_CLASS : VARIANT_GENERATED, "", (uint32_t)address);
		s->found.column = address & PAGE_OFFSET_MASK;
		return true;
	}
	return lambda && (take_marked(s, "/", is_digit, 1, &digits) ||
			  take_marked(s, ".", is_digit, 1, &digits));
}

static bool scan_generated_class(struct scanner *s)
{
	static const char *const markers[] = { "$Proxy",
					       "jdk.proxy",
					       "jdk/proxy",
					       "GeneratedMethodAccessor",
					       "GeneratedConstructorAccessor",
					       "CGLIB$$",
					       "$ByteBuddy$",
					       "$HibernateProxy$" };
	struct span suffix;

	/* A number follows, or after a "$" a random word. */
	for (size_t i = 0; i < COUNT_OF(markers); i++)
		if (s->rest.ptr[0] == markers[i][0] &&
		    take_marked(s, markers[i],
				span_ends(span_of(markers[i]), "$") ? is_alphanumeric : is_digit, 1,
				&suffix))
			return found(s, VARIANT_GENERATED, markers[i], 0);
	return false;
}

/* Removes the arguments in gcc's "{lambda(int)#1}", which clang's "$_0" does not have. */
static void skip_to_counter(struct span *rest)
{
	for (size_t depth = 0; rest->len && (depth || *rest->ptr != '#');) {
		depth += *rest->ptr == '{';
		depth -= *rest->ptr == '}' && depth;
		*rest = span_from(*rest, 1);
	}
}

static bool scan_counter(struct scanner *s)
{
	struct span digits = SPAN("");

	if (span_starts(s->rest, "{lambda(")) {
		s->rest = span_from(s->rest, 1);
		skip_to_counter(&s->rest);
		take_marked(s, "#", is_digit, 1, &digits);
		span_skip(&s->rest, "}");
		return found(s, VARIANT_COUNTER, "{lambda}", number_of(digits));
	}
	if (take_marked(s, "::$_", is_digit, 1, &digits))
		return found(s, VARIANT_COUNTER, "::{lambda}", number_of(digits) + 1);
	if (take_marked(s, "{closure#", is_digit, 1, &digits))
		return found(s, VARIANT_COUNTER, "{closure", number_of(digits) + 1);
	s->in_jvm_lambda |= span_starts(s->rest, "lambda$") || span_starts(s->rest, "$anonfun$");
	return s->in_jvm_lambda && take_marked(s, "$", is_digit, 1, &digits) &&
	       found(s, VARIANT_COUNTER, "", number_of(digits) + 1);
}

/* Rust's own demangler writes "core[a1b2c3d4e5f6a7b8]::fmt". */
static bool scan_crate_hash(struct scanner *s)
{
	struct span rest = s->rest;

	if (!span_skip(&rest, "[") || span_take(&rest, is_hex_digit).len < MIN_ADDRESS_DIGITS ||
	    !span_skip(&rest, "]::"))
		return false;
	s->rest = rest;
	return found(s, VARIANT_HASH, "::", 0);
}

/* Most symbols have none of the markers, and need neither demangling nor scanning. */
static bool may_vary(struct span symbol)
{
	return span_contains(symbol, "$") || span_contains(symbol, "#") ||
	       span_contains(symbol, "0x") || span_contains(symbol, "]::") ||
	       span_contains(symbol, "Generated") || span_starts(symbol, "_R") ||
	       (span_starts(symbol, "_Z") && span_contains(symbol, "Ul"));
}

/* Julia numbers each function that it compiles, as in "julia_solve_1234". */
static bool chop_julia_number(struct span *symbol)
{
	struct span rest = *symbol;

	if (!(span_starts(rest, "julia_") || span_starts(rest, "jfptr_") ||
	      span_starts(rest, "japi1_")) ||
	    !span_take_last(&rest, is_digit).len || !span_chop(&rest, "_"))
		return false;
	*symbol = rest;
	return true;
}

struct variant_name variant_parse(struct buffer *family, struct span symbol)
{
	struct buffer plain = { 0 };

	family->len = 0;

	struct scanner s = { .family = family, .found = parse_position(family, symbol) };

	if (s.found.kind == VARIANT_POSITION)
		return s.found;
	if (chop_julia_number(&symbol))
		s.found.kind = VARIANT_GENERATED;
	else if (symbol_rust_hash(symbol).len)
		s.found.kind = VARIANT_HASH;
	else if (!may_vary(symbol))
		return s.found;
	symbol_demangle(&plain, symbol);
	for (s.rest = buffer_span(&plain); s.rest.len;) {
		if (scan_hidden_class(&s) || scan_generated_class(&s) || scan_counter(&s) ||
		    scan_crate_hash(&s))
			continue;
		buffer_add_byte(family, *s.rest.ptr);
		s.rest = span_from(s.rest, 1);
	}
	buffer_release(&plain);
	return s.found;
}

void symbol_key(struct buffer *out, struct span name)
{
	struct buffer stem = { 0 }, family = { 0 };

	symbol_drop_tier(&stem, symbol_without_clone_suffix(name));

	const struct variant_name variant = variant_parse(&family, buffer_span(&stem));

	buffer_add(&family, variant.kind ? span_basename(variant.path) : SPAN(""));
	symbol_spell_plainly(out, buffer_span(variant.kind ? &family : &stem));

	const struct span bare = symbol_signature(buffer_span(out)).name;

	if (bare.len)
		memmove(out->bytes, bare.ptr, bare.len);
	out->len = bare.len;
	buffer_release(&stem);
	buffer_release(&family);
}
