/* Reads tables: delimited, Markdown, or aligned with spaces. */
#ifndef READERS_TABLE_TABLE_H
#define READERS_TABLE_TABLE_H

#include "readers/parse.h"

enum decimal_mark {
	DECIMAL_POINT,
	DECIMAL_COMMA,
	DECIMAL_MARKS,
};

/* What to do with a row that has a name such as Total or max. */
enum footer_policy {
	FOOTERS_DROP_CERTAIN, /* and fail on a row that may be either */
	FOOTERS_KEEP,
	FOOTERS_DROP,
};

/* What to do with rows that have the same names. */
enum duplicate_policy {
	DUPLICATES_ADD_PARTS, /* add them if the table shows them to be parts, else fail */
	DUPLICATES_ADD,
	DUPLICATES_REPEATS,
};

/* All zeros is the default. A COLUMN is a heading, in any spelling, or a position from 1. */
struct table_options {
	struct span keys;    /* KEY=COLUMN,... */
	struct span metrics; /* [NAME=]COLUMN,... */
	bool complete;
	bool decimal_given;
	enum decimal_mark decimal;
	enum footer_policy footers;
	enum duplicate_policy duplicates;
};

/* Writes a profile for each benchmark, run and repeat that the input's tables hold. */
MUST_CHECK int table_parse(struct parse_job *job, const struct table_options *options,
			   struct error *err);

#endif
