/*
 * The tables of one input. They are read and written one at a time, by these files in order:
 *
 *	delimited.c, aligned.c	find titles, headers and rows in the text
 *	reader.c		starts tables, and holds back the head of each: its first rows
 *	columns.c, tools.c	give each column its job, from the header
 *	cells.c, metrics.c	settle the columns of numbers, from the head
 *	entries.c		reads each row, and combines those that have the same names
 *	footers.c		drops totals and other statistics
 *	profiles.c		writes what is left
 */
#ifndef READERS_TABLE_READER_H
#define READERS_TABLE_READER_H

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
	bool chosen; /* by an option */
	/* The rest is for metrics. */
	uint32_t metric; /* its position among the builder's, from 1; 0 until it has numbers */
	enum derived derived;
	size_t unit_column; /* the position of each row's unit, or NO_COLUMN */
	enum decimal_mark mark;
	bool mark_known; /* shown by a number or an option, rather than assumed */
	bool mark_fixed; /* a value was read with it, so it cannot change */
	bool has_numbers, is_text;
	bool binary_sizes;   /* its kB are KiB */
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
struct entry {
	uint64_t line; /* of the last */
	uint32_t profile;
	uint32_t next;	  /* in its profile, from 1 */
	uint32_t repeats; /* with DUPLICATES_REPEATS, how many rows have had these names */
	role_set sums;	  /* the roles in which it is a sum, such as the thread "all" */
};

struct profile_key {
	uint32_t bench, run, repeat_name, repeat;
};

/* The entries of one profile that are to be written, by their numbers from 1. */
struct entry_list {
	uint32_t first, last;
	bool marked, bare; /* some have a mark, and some have none */
};

/* Rows that have the same names, though they may not be parts of one cost. */
struct duplicates {
	uint32_t entry;	      /* the first that has two rows */
	uint64_t line, above; /* of those rows, or 0 */
	uint32_t varying;     /* a bit for each setting column in which such rows differ */
	bool alike;	      /* some differ in none */
};

/* Of the main metric, over some rows. */
struct figures {
	size_t count;
	uint64_t last_line;
	uint64_t footer_line; /* where the footers below them are known to start, or 0 */
	double sum, min, max;
	bool real;
};

enum statistic {
	STATISTIC_NONE,
	STATISTIC_TOTAL,
	STATISTIC_MEAN,
	STATISTIC_MAX,
	STATISTIC_MIN,
	STATISTIC_OTHER,
};

/* A row that may be a footer. It is set aside until the table ends. */
struct deferred_row {
	struct table_row row; /* without its cells */
	uint32_t label;	      /* 0 for a sum with no label */
	enum statistic statistic;
	double value;	      /* of the main metric */
	struct figures above; /* the rows since the deferred row before it */
	bool capital, rounded;
	bool subtotal; /* it is the sum of the rows on one side of it */
	bool settled;
};

/* The first rows of a table, until they show what its columns hold. */
struct table_head {
	ARRAY(struct table_row) rows;
	ARRAY(struct span) cells;
	struct arena text;
	bool full; /* it reached its limit, so the table may have more rows */
};

struct table {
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
	size_t groups; /* a column of groups whose subtotals are rows too, or NO_COLUMN */
	struct table_head head;
	bool settled; /* its head has been read */
	bool vtune, sampled, google_benchmark;
	bool bare_is_module; /* functions are marked, and any other symbol is a module's total */
	bool merged_modules; /* a blank module is the one above, as in a pivot table */
	uint32_t last_module;
	bool nested; /* its names are indented as a tree */

	MAP(struct profile_key, struct entry_list) profiles;
	MAP(struct entry_key, struct entry) entries;
	role_set itemized;	 /* the roles in which some entry is not a sum */
	id_array setting_hashes; /* by entry and setting, of its first row */
	struct duplicates duplicates;
	ARRAY(struct deferred_row) deferred;
	ARRAY(struct amount) deferred_values; /* by deferred row and metric */
	struct figures block;		      /* the rows since the last deferred row */
};

struct table_reader {
	struct parse_job *job;
	const struct table_options *options;
	struct builder builder;
	struct dialect dialect; /* its separator is 0 for aligned text */
	struct table table;	/* the latest */
	struct table previous;	/* it may yet go on, until the latest has a row */
	size_t tables_written;
	pair_set titles;	  /* of those */
	struct span main_heading; /* of the first table's main metric */
	struct buffer title;	  /* the last line of text since the last row */
	uint32_t event;		  /* from the titles so far, as are the factors */
	double factors[DERIVED_COUNT];
	bool ignoring;	      /* the rows that come belong to a table that is passed over */
	struct error refusal; /* why the first such table was */
	bool hint_wanted;     /* it has no column of names, and its first row will suggest one */
	uint64_t ignored_tables, skipped_lines;
	struct buffer scratch;
};

/* Fills *err with a message about a line of the input, and is -1. */
#define table_error(r, line, err, ...) error_at(err, (r)->job->in->name, line, __VA_ARGS__)

static inline bool table_has(const struct table *t, enum role role)
{
	return t->roles & ROLE_BIT(role);
}

static inline bool table_has_code(const struct table *t)
{
	return table_has(t, ROLE_MODULE) || table_has(t, ROLE_SYMBOL);
}

static inline struct span table_name(const struct table *t, uint32_t name)
{
	return names_get(&t->reader->builder.names, name);
}

static inline struct amount table_value(const struct table *t, uint32_t entry,
					const struct table_column *c)
{
	return c && c->metric ? builder_value(&t->reader->builder, entry, c->metric - 1)
			      : (struct amount){ 0 };
}

/* A sum is dropped only if other rows list its parts. */
static inline bool table_drops(const struct table *t, uint32_t entry)
{
	return t->entries.values.items[entry].sums & t->itemized;
}

/* Adds the key's profile if it is new, and sets t->profiles.last. False when memory runs out. */
static inline bool table_add_profile(struct table *t, const struct entry_key *key)
{
	const struct profile_key profile = { key->names[ROLE_BENCH], key->names[ROLE_RUN],
					     key->names[ROLE_REPEAT], key->repeat };

	return MAP_TRY_ADD(t->profiles, &profile);
}

/* The user's command line with one more option. It lasts until r->scratch is next used. */
const char *table_hint(struct table_reader *r, const char *format, ...) PRINTF_LIKE(2, 3);

/* delimited.c and aligned.c */

/* Sets *line to that of the first aligned header in the input's first bytes, or to 0. */
MUST_CHECK int table_find_aligned(struct table_reader *r, uint64_t *line, struct error *err);
/* Reads nothing, and leaves r->dialect unset, if it finds no header that beats the aligned one. */
MUST_CHECK int table_read_delimited(struct table_reader *r, uint64_t aligned_line,
				    struct error *err);
MUST_CHECK int table_read_aligned(struct table_reader *r, struct error *err);

/* reader.c */

MUST_CHECK int table_add_title(struct table_reader *r, struct span text, uint64_t line,
			       struct error *err);
/* Starts a table, goes on with the last one, or sets r->ignoring. */
MUST_CHECK int table_add_header(struct table_reader *r, const struct split_row *header,
				struct error *err);
/* Unless r->ignoring, the row must have a cell for each column. */
MUST_CHECK int table_add_row(struct table_reader *r, const struct split_row *split,
			     struct error *err);
/* Writes the last table, with a count of what was passed over. */
MUST_CHECK int table_finish(struct table_reader *r, struct error *err);
bool table_has_header(const struct table *t, const struct split_row *row);
void table_release(struct table *t);

/* columns.c and tools.c */

MUST_CHECK int table_assign_columns(struct table *t, const struct split_row *header,
				    struct error *err);
/* Whether each column that --key names is in this row. False without --key. */
bool table_has_chosen_keys(const struct table_options *options, const struct split_row *header);

void table_recognize_tool(struct table *t);

/* cells.c */

/* Leaves in t->metrics the columns that are not text, with the head's units and marks. */
MUST_CHECK int table_survey_columns(struct table *t, struct error *err);
MUST_CHECK int table_read_value(struct table *t, struct table_column *c,
				const struct table_row *row, struct amount *value,
				struct error *err);
/* The unit that a row's event is measured in, for a table with event_units. */
struct span table_event_unit(struct table *t, const struct table_row *row);

/* metrics.c */

MUST_CHECK int table_settle_metrics(struct table *t, struct error *err);
/* Makes a column that has numbers one of the builder's metrics. */
MUST_CHECK int table_declare_metric(struct table *t, struct table_column *c, struct error *err);
/* The first metric that is each row's share of a whole, such as Time (%), or NULL. */
struct table_column *table_share_metric(const struct table *t);

/* entries.c */

/* Appends to a name, with the joint between the two if neither is empty. */
void table_extend_name(struct table_reader *r, uint32_t *name, const char *joint, struct span more);
MUST_CHECK int table_read_names(struct table *t, struct table_row *row, struct error *err);
/* Chooses the setting columns, from t->head. */
MUST_CHECK int table_find_settings(struct table *t, struct error *err);
/* Reads the numbers of a row that has its names, and adds it to its entry or sets it aside. */
MUST_CHECK int table_read_row(struct table *t, struct table_row *row, struct error *err);
MUST_CHECK int table_add_entry(struct table *t, const struct table_row *row,
			       const struct amount *values, struct error *err);
/* Fills *err with why t->duplicates are not added up, and is -1. */
int table_refuse_duplicates(const struct table *t, struct error *err);

/* footers.c */

/* Whether a label can only be a footer's. Fewer can if it stands in a column of symbols. */
bool table_is_footer_label(struct span label, bool symbol);
/* Sets t->groups and t->merged_modules, from t->head. */
void table_find_groups(struct table *t);
/* Whether its names show a row to be a footer. */
bool table_is_footer(const struct table *t, const struct table_row *row);
/* The roles in which a key's name stands for a sum of other rows. */
role_set table_find_sums(const struct table *t, const struct entry_key *key);
/* Adds a row to its entry, or keeps it for table_drop_footers if only arithmetic can tell. */
MUST_CHECK int table_add_or_defer(struct table *t, const struct table_row *row,
				  const struct amount *values, struct error *err);
MUST_CHECK int table_drop_footers(struct table *t, struct error *err);

/* profiles.c. `bench` is the table's name if the input has several, else 0. */
MUST_CHECK int table_write_profiles(struct table *t, uint32_t bench, struct error *err);

#endif
