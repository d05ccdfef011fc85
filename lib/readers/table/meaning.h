/* What the usual headings mean. */
#ifndef READERS_TABLE_MEANING_H
#define READERS_TABLE_MEANING_H

#include "readers/table/words.h"
#include "stream/profile.h"

/* What a column of names says about its row. The first three choose the profile. */
enum role {
	ROLE_BENCH,
	ROLE_RUN,
	ROLE_REPEAT,
	ROLE_EVENT,
	ROLE_MODULE,
	ROLE_SYMBOL,
	ROLE_SOURCE,
	ROLE_THREAD,
	ROLE_COMM,
	ROLE_WINDOW,
	ROLE_SIGNATURE, /* the symbol in full */
	ROLE_LINE,
	ROLE_COUNT,
};

/* The role that --key calls by this name, or ROLE_COUNT. */
enum role table_meaning_role_named(struct span name);

/* A heading's role, or ROLE_COUNT. Of two headings with one role, the lower *rank is the better. */
enum role table_meaning_role(const struct heading *h, size_t *rank);

/* Whether the column's numbers, if it has any, measure nothing: positions, addresses, dates. */
bool table_meaning_is_label(const struct heading *h);

/* Whether the column is sure to hold numbers, and whether whole ones. */
bool table_meaning_is_measure(const struct heading *h);
bool table_meaning_is_count(const struct heading *h);

/* Whether it is one of the usual measures of where the work went. */
bool table_meaning_is_cost(const struct heading *h);

/* Whether it is a column such as summarize --variation writes. */
bool table_meaning_is_variation(const struct heading *h);

/* "calls" or "samples" for their other spellings, and otherwise the heading's own name. */
const char *table_meaning_metric_name(const struct heading *h);

/* The metric that a heading describes; it borrows the heading's strings. */
struct metric table_meaning_metric(const struct heading *h);

#endif
