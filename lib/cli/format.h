/* The formats of a report, each with what it needs from the analysis. */
#ifndef CLI_FORMAT_H
#define CLI_FORMAT_H

#include "render/view.h"

#define FORMAT_NAMES "text, markdown, csv, tsv, json or html"

struct format {
	const char *name;
	renderer *render;
	/* It lists only the top rows, and shows a row's course over time as a line of bars. */
	bool abridged;
	char separator; /* of fields, in CSV and TSV; else 0 */
	/* Detail that it shows besides the query's; see struct query. */
	key_set extra_keys;
	bool whole_stacks;
	bool listings; /* of source code, on request */
	bool explores; /* its reader goes on choosing, so it needs a struct exploration */
};

/* NULL if there is no such format. Without a name it is text. */
const struct format *format_find(const char *name);

/* The most matched, or unmatched, rows of a table that the format lists by name; 0 for all. */
size_t format_most_rows(const struct format *format, size_t top);

#endif
