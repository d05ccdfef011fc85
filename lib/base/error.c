#include "base/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void error_format(struct error *err, const char *format, ...)
{
	struct error fresh; /* an argument may be err->text itself */
	va_list args;

	va_start(args, format);
	vsnprintf(fresh.text, sizeof fresh.text, format, args);
	va_end(args);
	*err = fresh;
}

void error_locate(struct error *err, const char *file, uint64_t line)
{
	if (line)
		error_format(err, "%s:%" PRIu64 ": %s", file, line, err->text);
	else
		error_format(err, "%s: %s", file, err->text);
}

struct excerpt error_excerpt(struct span culprit)
{
	struct excerpt out = { { 0 } };
	const size_t most = sizeof out.text - sizeof "...";

	memcpy(out.text, culprit.ptr, culprit.len < most ? culprit.len : most);
	if (culprit.len > most)
		memcpy(out.text + most, "...", sizeof "...");
	return out;
}

__attribute__((weak)) void allocation_failed(void)
{
}
