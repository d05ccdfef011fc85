#include "match/module.h"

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
		if (!span_starts(name, "lib") || span_contains(name, "."))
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

struct span module_kernel(struct span path)
{
	const struct span name = module_file_name(path);
	const bool kernel = span_is(name, "kernel") || span_is(name, "[kernel]") ||
			    span_starts(name, "[kernel.") || span_is(name, "vmlinux") ||
			    span_starts(name, "vmlinux-");

	return kernel ? SPAN("kernel") : SPAN("");
}

struct span module_jit_map(struct span path)
{
	struct span name = module_file_name(path);
	const bool map = span_skip(&name, "[JIT] tid ") ||
			 (span_skip(&name, "perf-") && span_chop(&name, ".map"));

	return map && span_take(&name, is_digit).len && name.len == 0 ? SPAN("jit") : SPAN("");
}

struct span module_executable(struct span path)
{
	const struct span name = module_file_name(path);
	const bool other = span_starts(name, "[") || span_starts(path, "//") ||
			   span_contains(name, ".ko") || span_is(name, "???") ||
			   module_library_name(path).len || module_kernel(path).len ||
			   module_jit_map(path).len;

	return other ? SPAN("") : SPAN(ANY_EXECUTABLE);
}
