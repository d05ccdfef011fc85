/* Names of metrics, and numbers, as more than one format writes them. */
#ifndef READERS_SPELLING_H
#define READERS_SPELLING_H

#include "base/number.h"

enum {
	SPELLING_SIZE = 256,
};

/*
 * Writes the words of a text in lower case, with hyphens between them, as a string that is cut to
 * fit: "CPU Time", "cpu_time" and "CpuTime" are cpu-time, and "Ops/s" is ops-per-s.
 */
void spelling_hyphenate(char name[SPELLING_SIZE], struct span text);

/* The value of the digits before and after a decimal mark. False if it takes strtod to tell. */
MUST_CHECK bool spelling_short_decimal(struct span whole, struct span fraction, double *out);

/* As number_parse_real, and faster for the usual 12.34. */
MUST_CHECK bool spelling_parse_real(struct span text, double *out);

#endif
