/* Failures travel upward as text; only lib/cli prints them. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/span.h"

#include <stdint.h>

#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

#define OUT_OF_MEMORY "out of memory"

struct error {
	char text[1024];
};

/* Up to 60 bytes of input, for use as the culprit in a message. */
struct excerpt {
	char text[64];
};

void error_format(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts "FILE:LINE: " before the message, or "FILE: " when line is 0. */
void error_locate(struct error *err, const char *file, uint64_t line);

struct excerpt error_excerpt(struct span culprit);

/*
 * Every container calls this when it cannot grow, before it reports the failure. In the public
 * library it does nothing. The programs link the definition in alloc/alloc.c, which exits.
 */
void allocation_failed(void);

/* Each of these fills *err and is -1, so that a caller can return it. */
#define error_set(err, ...) (error_format(err, __VA_ARGS__), -1)
#define error_at(err, file, line, ...)                                                             \
	(error_format(err, __VA_ARGS__), error_locate(err, file, line), -1)
#define error_memory(err) error_set(err, OUT_OF_MEMORY)

#endif
