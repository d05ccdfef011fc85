/* Headings reduced to one spelling, and lists of words with a space between each two. */
#ifndef READERS_TABLE_WORDS_H
#define READERS_TABLE_WORDS_H

#include "readers/spelling.h"

struct heading {
	char name[SPELLING_SIZE];
	char unit[16];
};

/* "CPU Time (s)", "cpu_time [s]" and "CpuTime, s" are all cpu-time, in s. */
struct heading table_heading_parse(struct span cell);

/* Sets the unit, if the text is one, with or without brackets. */
bool table_heading_set_unit(struct heading *h, struct span unit);

/* Whether the word is in the list, whatever its case. The list is in lower case. */
bool table_words_hold(const char *list, struct span word);

/* Whether one of a hyphenated name's words is in the list. */
bool table_words_hold_part(const char *list, const char *name);

#endif
