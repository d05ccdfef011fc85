/* Reads delimited and Markdown tables. */
#ifndef READERS_TABLE_TABLE_H
#define READERS_TABLE_TABLE_H

#include "readers/parse.h"

/* All zeros is the default. */
struct table_options {
	bool complete;
};

MUST_CHECK int table_parse(struct parse_job *job, const struct table_options *options,
			   struct error *err);

#endif
