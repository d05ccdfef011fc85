/* Names of metrics and marks in numbers, as more than one format writes them. */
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

/* Removes a leading thousands mark that is no point or comma: a space, an apostrophe or '_'. */
bool spelling_skip_thousands_mark(struct span *text);

#endif
