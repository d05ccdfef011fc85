#include "match/spelling.h"

#define RUST_HASH_DIGITS 16

/* Removes one suffix such as ".cold" or ".constprop.0". */
static bool chop_clone_word(struct span *name)
{
	static const char *const numbered[] = { ".constprop", ".isra",	      ".part",	 ".llvm",
						".lto_priv",  ".specialized", ".__uniq", ".clone" };
	struct span rest = *name;
	const bool has_number = span_take_last(&rest, is_digit).len && span_chop(&rest, ".");
	bool found;

	if (!has_number)
		rest = *name;
	found = span_chop(&rest, ".cold") || span_chop(&rest, ".localalias");
	for (size_t i = 0; i < COUNT_OF(numbered) && has_number && !found; i++)
		found = span_chop(&rest, numbered[i]);
	if (found)
		*name = rest;
	return found;
}

/* Demanglers put such suffixes in brackets: " [clone .cold]" or " (.cold)". */
static bool chop_bracketed_clone(struct span *name, const char *open, const char *close)
{
	struct span rest = *name;
	bool found = false;

	for (const bool closed = span_chop(&rest, close); closed && chop_clone_word(&rest);)
		found = true;
	found = found && span_chop(&rest, open);
	*name = found ? rest : *name;
	return found;
}

struct span symbol_without_clone_suffix(struct span name)
{
	struct span stem = name;

	if (!span_skip(&stem, "[.] "))
		span_skip(&stem, "[k] ");
	while (chop_clone_word(&stem) || chop_bracketed_clone(&stem, " [clone ", "]") ||
	       chop_bracketed_clone(&stem, " (", ")"))
		continue;
	return stem.len ? stem : name;
}

/* V8 writes a kind of code and then a mark of its tier, as in "LazyCompile:*parse". */
static bool is_tier_mark(char c)
{
	return c && strchr("*^~+'", c);
}

static void take_v8_kind(struct buffer *out, struct span *name)
{
	static const char *const kinds[][2] = {
		{ "JS:", "JS:" },	  { "LazyCompile:", "JS:" },
		{ "Function:", "JS:" },	  { "InterpretedFunction:", "JS:" },
		{ "Script:", "Script:" }, { "Eval:", "Eval:" },
	};

	for (size_t i = 0; i < COUNT_OF(kinds) && !out->len; i++) {
		struct span rest = *name;

		if (!span_skip(&rest, kinds[i][0]) || span_starts(rest, ":"))
			continue;
		span_take(&rest, is_tier_mark);
		if (!span_chop(&rest, "-liftoff"))
			span_chop(&rest, "-turbofan");
		buffer_add_string(out, kinds[i][1]);
		*name = rest;
	}
}

/* .NET writes the tier after the arguments, as in "Parse(string)[OptimizedTier1]". */
static struct span without_dotnet_tier(struct span name)
{
	static const char *const words[] = { "Tier", "Jit", "JIT", "Optimized", "ReadyToRun" };
	const size_t at = span_ends(name, "]") ? span_find_last(name, ")[") : SPAN_NOT_FOUND;

	for (size_t i = 0; i < COUNT_OF(words) && at != SPAN_NOT_FOUND; i++)
		if (span_contains(span_from(name, at), words[i]))
			return span_head(name, at + 1);
	return name;
}

void symbol_drop_tier(struct buffer *out, struct span name)
{
	struct span position = name;

	out->len = 0;
	if (span_take_last(&position, is_digit).len && span_ends(position, ":"))
		span_take(&name, is_tier_mark);
	take_v8_kind(out, &name);
	buffer_add(out, without_dotnet_tier(name));
}

static bool is_name_byte(char c)
{
	return is_alphanumeric(c) || c == '_';
}

/* A space stays where it parts a word from what precedes it, or an operator from its template. */
static bool needs_space(char before, char after)
{
	if (before == '<')
		return after == '<';
	return before != ',' && before != '(' && (is_name_byte(after) || after == '(');
}

bool symbol_is_offset(struct span name, struct span module_path)
{
	return span_take_last(&name, is_hex_digit).len && span_chop(&name, "+0x") &&
	       span_equal(name, module_file_name(module_path));
}

struct span symbol_rust_hash(struct span name)
{
	const bool mangled = span_starts(name, "_ZN") && span_chop(&name, "E");
	const struct span hash = span_take_last(&name, is_hex_digit);

	return hash.len == RUST_HASH_DIGITS && span_ends(name, mangled ? "17h" : "::h") ? hash
											: SPAN("");
}

/* ONE View's "loop in solve at heat.c:60-63" is the same loop in whichever function holds it. */
static bool spell_loop(struct buffer *out, struct span name)
{
	if (!span_starts(name, "loop in ") || !span_contains(name, " at "))
		return false;
	out->len = 0;
	buffer_add_string(out, "loop");
	buffer_add(out, span_from(name, span_find_last(name, " at ")));
	return true;
}

void symbol_demangle(struct buffer *out, struct span name)
{
	if (spell_loop(out, name))
		return;

	const size_t at = span_find_last(name, "@");
	const struct span version = span_from(name, at);

	/* "memcpy@@GLIBC_2.14" has a version; "memcpy@plt" and "func@0x1d6d0" do not. */
	if (at > 0 && version.len > 1 && version.ptr[1] >= 'A' && version.ptr[1] <= 'Z')
		name.len = at - (name.ptr[at - 1] == '@');
	if (!span_starts(name, "_ZN") && symbol_rust_hash(name).len)
		name.len -= strlen("::h") + RUST_HASH_DIGITS;
	demangle(out, name, DEMANGLE_PARAMETERS);
}

void symbol_spell_plainly(struct buffer *out, struct span name)
{
	static const char *const synonyms[][2] = {
		{ "std::__cxx11::", "std::" },
		{ "std::__1::", "std::" },
		{ "std::basic_string<char,std::char_traits<char>,std::allocator<char>>",
		  "std::string" },
		{ "(void)", "()" },
	};

	symbol_demangle(out, name);

	struct span rest = buffer_span(out);

	/* In place, since the text only shrinks. */
	for (out->len = 0; rest.len;) {
		if (span_skip(&rest, "[abi:")) {
			span_split(&rest, ']');
			continue;
		}

		const char c = rest.ptr[0];

		rest = span_from(rest, 1);
		if (c != ' ' ||
		    (out->len && rest.len && needs_space(out->bytes[out->len - 1], rest.ptr[0])))
			out->bytes[out->len++] = c;
		for (size_t i = 0; i < COUNT_OF(synonyms) && !is_name_byte(c); i++) {
			if (span_ends(buffer_span(out), synonyms[i][0])) {
				out->len -= strlen(synonyms[i][0]);
				buffer_add_string(out, synonyms[i][1]);
			}
		}
	}
}

/* The length of the next token: one byte, or all of an operator's name, whose signs do not nest. */
static size_t token_length(struct span text)
{
	struct span rest = text;

	if (text.ptr[0] == '-' && span_starts(text, "->"))
		return 2;
	if (text.ptr[0] != 'o' || !span_skip(&rest, "operator"))
		return 1;
	if (!span_skip(&rest, "()"))
		for (int signs = 0; signs < 3 && rest.len && strchr("<>=-", rest.ptr[0]); signs++)
			rest = span_from(rest, 1);
	span_skip(&rest, " ");
	return text.len - rest.len;
}

struct signature symbol_signature(struct span plain)
{
	size_t depth = 0, space = 0, name_start = 0, open = 0, close = 0;

	for (size_t at = 0, length; at < plain.len; at += length) {
		const char c = plain.ptr[at];

		length = token_length(span_from(plain, at));
		if (c == '(' && depth == 0) {
			open = at;
			name_start = space;
		}
		if (c == '(' || c == '<' || c == '{')
			depth++;
		else if ((c == ')' || c == '>' || c == '}') && depth && --depth == 0 && c == ')')
			close = at;
		else if (c == ' ' && depth == 0 && !span_starts(span_from(plain, at), " const::"))
			space = at + 1;
	}

	struct span rest = span_from(plain, close + 1);

	while (span_skip(&rest, " const") || span_skip(&rest, " volatile") || span_skip(&rest, "&"))
		continue;
	if (open == 0 || close < open || rest.len)
		return (struct signature){ plain, SPAN("") };
	/* Only a template's return type is part of its name. */
	if (plain.ptr[open - 1] != '>')
		name_start = 0;
	return (struct signature){ span_between(plain.ptr + name_start, plain.ptr + open),
				   span_from(plain, open) };
}

/* Rust's "<T as Trait>::f" has brackets that follow no name; they are no level of their own. */
void symbol_drop_templates(struct buffer *out, struct span text)
{
	size_t depth = 0;

	out->len = 0;
	for (size_t at = 0, length; at < text.len; at += length) {
		const char c = text.ptr[at];

		length = token_length(span_from(text, at));
		depth += c == '<' &&
			 (depth || (at && text.ptr[at - 1] != ':' && text.ptr[at - 1] != '('));
		if (depth == 0)
			buffer_add(out, span_head(span_from(text, at), length));
		depth -= c == '>' && depth;
	}
}

static bool is_qualified_name_byte(char c)
{
	return is_name_byte(c) || c == ':';
}

void symbol_drop_allocators(struct buffer *out, struct span plain)
{
	out->len = 0;
	while (plain.len) {
		const bool argument = span_ends(buffer_span(out), ",");
		const struct span name = span_take(&plain, is_qualified_name_byte);

		buffer_add(out,
			   argument && span_ends(name, "allocator") ? SPAN("allocator") : name);
		buffer_add(out, span_head(plain, 1));
		plain = span_from(plain, 1);
	}
}

/*
 * A function of the C library has several names, and each tool picks its own. It also has a version
 * for each instruction set, and valgrind runs another one than the real processor does.
 */
struct span symbol_in_c_library(struct span name)
{
	static const char *const instruction_sets[] = { "_sse",	    "_ssse3", "_avx",	"_evex",
							"_erms",    "_fma",   "_asimd", "_sve",
							"_generic", "_power" };
	size_t size;

	span_skip(&name, "__GI_");
	if (!span_skip(&name, "__libc_") && !span_skip(&name, "__"))
		return span_is(name, "cfree") ? span_from(name, 1) : name;
	size = name.len;
	for (size_t i = 0; i < COUNT_OF(instruction_sets); i++)
		name = span_head(name, span_find(name, instruction_sets[i]));
	return name.len < size && span_is(name, "memmove") ? SPAN("memcpy") : name;
}
