/*
 * The state of reading one input. Its tables are read and written one at a time:
 *
 *	delimited.c, aligned.c	find titles, headers and rows in the text
 *	tables.c		starts each table, and holds back its head: the first 4 MiB of rows
 *	columns.c		gives each column its role, from the header
 *	cells.c, metrics.c	settle the columns of numbers, from the head
 *	footers.c		drops totals and other statistics
 *	entries.c		combines the rows that have the same names into entries
 *	profiles.c		writes the entries
 */
#ifndef READERS_TABLE_MODEL_H
#define READERS_TABLE_MODEL_H

#include "base/optional_id.h"
#include "readers/builder.h"
#include "readers/rows.h"
#include "readers/table/heading.h"
#include "readers/table/numeral.h"
#include "stream/unit.h"

#define NO_COLUMN SIZE_MAX
#define NO_NUMBERS "the table has no column of numbers"

enum {
	MAX_SETTINGS = 8,
};

/* A tool that is recognized by its headings, and whose tables need more than those say. */
enum table_tool {
	TOOL_UNKNOWN,
	TOOL_PPROF,
	TOOL_PSTATS,
	TOOL_VTUNE,
};

/* A metric that is worked out from a column, with a factor that the table's titles give. */
enum derived {
	DERIVED_NOT,
	DERIVED_PERIOD,
	DERIVED_SAMPLES,
	DERIVED_COUNT,
};

struct table_column {
	struct heading heading;
	struct span text; /* the heading as it was written */
	size_t position;  /* of its cells in a row */
	enum role role;
	bool chosen; /* by --key or --metric */
	/* The rest is for metrics. */
	struct optional_id metric; /* among the builder's metrics, once the column has a number */
	enum derived derived;
	size_t unit_column; /* the position of each row's unit, or NO_COLUMN */
	enum decimal_mark mark;
	bool mark_known; /* shown by a number or an option, rather than assumed */
	bool mark_fixed; /* a value was read with it, so it cannot change */
	bool has_numbers, is_text;
	bool in_event_units; /* its units are in the table's event_units */
	bool has_units;	     /* in its cells or a column of units, rather than in its heading */
};

typedef ARRAY(struct table_column) column_array;

/* perf writes [.] or [k] before a function. */
enum code_mark {
	MARK_NONE,
	MARK_USER,
	MARK_KERNEL,
};

struct entry_key {
	uint32_t names[ROLE_LINE]; /* the builder's; a line is part of the source */
	uint32_t mark;
	uint32_t repeat; /* with DUPLICATES_REPEATS, how many rows above have these names */
};

struct table_row {
	const struct span *cells;
	uint64_t line;
	size_t indent;
	struct entry_key key;
	uint32_t settings[MAX_SETTINGS]; /* hashes of its cells in the table's setting columns */
};

/* The rows that have one key. Their values are in the builder's row of the same number. */
struct table_entry {
	uint64_t line; /* of the last such row */
	uint32_t profile;
	uint32_t repeats; /* with DUPLICATES_REPEATS, how many rows have had these names */
	bool dropped;	  /* it is the sum of other entries, as for the thread "all" */
};

struct profile_key {
	uint32_t bench, run, repeat_name, repeat;
};

/* Rows that have the same names, though they may not be parts of one cost. */
struct duplicates {
	uint32_t entry;	      /* the first entry that got two rows */
	uint64_t line, above; /* the lines of those two rows, or 0 */
	uint32_t varying;     /* a bit for each setting column in which such rows differ */
	bool alike;	      /* some such rows differ in no setting */
};

/* The main metric over a group of rows. */
struct row_statistics {
	size_t count;
	uint64_t last_line;
	double sum, min, max;
	bool real;
};

/* A row that is labelled like a footer, or not at all. It is set aside until the table ends. */
struct deferred_row {
	struct table_row row;	     /* without its cells */
	uint32_t label;		     /* a name, or 0 */
	struct row_statistics above; /* the rows since the previous deferred row */
};

/* The first rows of a table, until they show what its columns hold. */
struct table_head {
	ARRAY(struct table_row) rows;
	ARRAY(struct span) cells;
	struct arena text;
	bool full; /* it reached its limit, so the table may have more rows */
};

/* Of all functions, listed or not, as the title of Python's report gives them; or 0. */
struct stated_totals {
	double calls, seconds;
};

struct text_table {
	struct table_reader *reader;
	uint32_t title;			  /* a name made from the line above the header, or 0 */
	uint64_t header_line, first_line; /* 0 until it has a header, and a row */
	column_array columns;
	column_array keys;    /* in order of role */
	column_array metrics; /* the main one first, once they are settled */
	role_set roles;	      /* of the keys */
	id_array settings;    /* columns that may hold a thread count or compiler flags */
	size_t event_units;   /* a column of units that do not convert, or NO_COLUMN */
	const char *first_units[DIMENSION_SIZE + 1];
	size_t groups;	    /* Score-P's column of region types, or NO_COLUMN */
	bool lists_regions; /* so the row of a whole type is a subtotal */
	struct table_head head;
	bool settled; /* its head has been read */
	enum table_tool tool;
	struct stated_totals stated;
	bool bare_is_module; /* functions are marked, and any other symbol is a module's total */
	bool merged_modules; /* a blank module is the one above, as in a pivot table */
	uint32_t last_module;
	bool nested; /* its names are indented as a tree */

	SET(struct profile_key) profiles;
	MAP(struct entry_key, struct table_entry) entries;
	id_array setting_hashes; /* by entry and setting, of its first row */
	struct duplicates duplicates;
	ARRAY(struct deferred_row) deferred;
	ARRAY(struct amount) deferred_values; /* by deferred row and metric */
	struct row_statistics block;	      /* the rows since the last deferred row */
	uint64_t footer_line; /* of the latest row that is known to be a footer, or 0 */
};

struct table_reader {
	struct parse_job *job;
	const struct table_options *options;
	struct builder builder;
	struct dialect dialect;	    /* its separator is 0 for aligned text */
	struct text_table table;    /* the table being read */
	struct text_table previous; /* written once `table` has a row, since it may yet go on */
	size_t tables_written;
	pair_set titles;	  /* of the tables written */
	struct span main_heading; /* of the first table's main metric */
	struct buffer title;	  /* the last line of text since the last row */
	uint32_t event;		  /* from the titles so far, as are the factors */
	double factors[DERIVED_COUNT];
	struct stated_totals stated; /* by the last title */
	bool ignoring;		     /* the rows that come belong to a table that is passed over */
	struct error refusal;	     /* why the first such table was passed over */
	bool hint_wanted; /* that table has no column of names; its first row will suggest one */
	uint64_t ignored_tables, skipped_lines;
	struct buffer scratch;
};

/* Fills *err with a message about a line of the input, and is -1. */
#define table_error(r, line, err, ...) error_at(err, (r)->job->in->name, line, __VA_ARGS__)

static inline bool table_has(const struct text_table *t, enum role role)
{
	return t->roles & ROLE_BIT(role);
}

static inline bool table_has_code(const struct text_table *t)
{
	return table_has(t, ROLE_MODULE) || table_has(t, ROLE_SYMBOL);
}

static inline struct span table_name(const struct text_table *t, uint32_t name)
{
	return names_get(&t->reader->builder.names, name);
}

static inline struct amount table_value(const struct text_table *t, uint32_t entry,
					const struct table_column *c)
{
	return c && has_id(c->metric) ? builder_value(&t->reader->builder, entry, id_of(c->metric))
				      : (struct amount){ 0 };
}

/* The number of the profile that a key belongs to. Profiles are numbered as they first appear. */
static inline uint32_t table_add_profile(struct text_table *t, const struct entry_key *key)
{
	const struct profile_key profile = { key->names[ROLE_BENCH], key->names[ROLE_RUN],
					     key->names[ROLE_REPEAT], key->repeat };

	return SET_ADD(t->profiles, &profile);
}

/* The user's command line with one more option. It lasts until r->scratch is next used. */
const char *table_hint(struct table_reader *r, const char *format, ...) PRINTF_LIKE(2, 3);

/* Appends to a name, with the joint between the two if neither is empty. */
void table_extend_name(struct table_reader *r, uint32_t *name, const char *joint, struct span more);

void table_release_head(struct table_head *head);
void table_release(struct text_table *t);

#endif
