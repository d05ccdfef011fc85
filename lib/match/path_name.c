#include "match/spelling.h"

#define MIN_HASH_DIGITS 7 /* as in an abbreviated commit id */

struct span module_file_name(struct span path)
{
	span_chop(&path, " (deleted)");
	return span_starts(path, "[") ? path : span_basename(path);
}

static bool is_version_byte(char c)
{
	return is_digit(c) || c == '.';
}

struct span module_library_name(struct span path)
{
	struct span name = module_file_name(path);
	const struct span version = span_take_last(&name, is_version_byte);

	if (!span_chop(&name, ".so") && !span_chop(&name, ".dylib")) {
		name.len += version.len;
		/* Tables call libm.so.6 "libm", but a real file of such a name is a program. */
		if (!span_starts(path, "lib") || span_contains(path, "/") ||
		    span_contains(name, "."))
			return SPAN("");
	}
	if (span_starts(name, "ld-") || span_is(name, "ld64"))
		return SPAN("ld");

	struct span stem = name;

	return span_take_last(&stem, is_version_byte).len && span_chop(&stem, "-") ? stem : name;
}

bool module_is_c_library(struct span path)
{
	const struct span name = module_library_name(path);

	return span_is(name, "libc") || span_is(name, "libm") || span_is(name, "libpthread") ||
	       span_is(name, "ld");
}

struct span module_kernel_name(struct span path)
{
	struct span name = module_file_name(path);

	if (span_is(path, "kernel") || span_starts(name, "[kernel") || span_is(name, "vmlinux") ||
	    span_starts(name, "vmlinux-"))
		return SPAN("[kernel]");
	if (span_ends(name, ".ko") || span_contains(name, ".ko."))
		return span_head(name, span_find_last(name, ".ko"));
	return span_skip(&name, "[") && span_chop(&name, "]") ? name : SPAN("");
}

/* perf inject makes a jitted-PID-N.so of each function in a jit-PID.dump. */
bool module_is_jit(struct span path)
{
	struct span name = module_file_name(path);
	const bool jit = span_skip(&name, "[JIT] tid ") ||
			 (span_skip(&name, "perf-") && span_chop(&name, ".map")) ||
			 (span_skip(&name, "jit-") && span_chop(&name, ".dump")) ||
			 (span_skip(&name, "jitted-") && span_chop(&name, ".so"));

	while (jit && span_take(&name, is_digit).len && name.len && span_skip(&name, "-"))
		continue;
	return jit && name.len == 0;
}

bool module_is_executable(struct span path)
{
	const struct span name = module_file_name(path);

	return name.len && !span_starts(name, "[") && !span_starts(path, "//") &&
	       !span_is(name, "???") && !module_library_name(path).len &&
	       !module_kernel_name(path).len && !module_is_jit(path);
}

void name_drop_hashes(struct buffer *out, struct span name)
{
	out->len = 0;
	while (name.len) {
		const struct span word = span_take(&name, is_alphanumeric);
		struct span rest = word;

		if (span_take(&rest, is_hex_digit).len < MIN_HASH_DIGITS || rest.len || !out->len)
			buffer_add(out, word);
		buffer_add(out, span_head(name, 1));
		name = span_from(name, 1);
	}
}

void module_key(struct buffer *out, struct span path)
{
	const struct span forms[] = { module_is_jit(path) ? SPAN("[JIT]") : SPAN(""),
				      module_kernel_name(path), module_library_name(path) };
	struct span name = module_file_name(path);

	for (size_t i = COUNT_OF(forms); i-- > 0;)
		name = forms[i].len ? forms[i] : name;
	name_drop_hashes(out, name);
}

struct span source_last_components(struct span path, unsigned count)
{
	struct span rest = path;

	do
		rest.len -= span_basename(rest).len;
	while (--count && span_chop(&rest, "/"));
	return span_from(path, rest.len);
}

static bool has_extension(struct span path, const char *const *extensions)
{
	const struct span extension = span_from(path, span_find_last(path, "."));

	while (*extensions && !span_is_nocase(extension, *extensions))
		extensions++;
	return *extensions != NULL;
}

bool source_is_translation_unit(struct span path)
{
	return has_extension(path, (const char *const[]){ ".c", ".cc", ".cpp", ".cxx", ".cu", ".f",
							  ".f90", ".f95", ".f03", ".f08", NULL });
}

bool source_is_script(struct span path)
{
	return has_extension(path, (const char *const[]){ ".py", ".js", ".mjs", ".cjs", ".ts",
							  ".rb", ".lua", ".php", ".pl", ".pm",
							  ".jl", ".r", NULL });
}

bool source_is_header(struct span path)
{
	return !span_contains(span_basename(path), ".") ||
	       has_extension(path, (const char *const[]){ ".h", ".hh", ".hpp", ".hxx", ".cuh",
							  ".tcc", ".inc", ".inl", ".ipp", NULL });
}
