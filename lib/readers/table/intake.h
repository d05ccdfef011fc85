/*
 * A table being read. Whether 1,234 is a thousand, or "max" a function, may show only in the last
 * row, so rows are gathered first, those with equal names added up, and judged at the end.
 */
#ifndef READERS_TABLE_INTAKE_H
#define READERS_TABLE_INTAKE_H

#include "readers/rows.h"
#include "readers/table/meaning.h"
#include "readers/table/numeral.h"

/* The first cell of some kind, for a message. */
struct sighting {
	uint64_t line; /* 0 if there was none */
	struct excerpt cell;
};

/* A column that may turn out to be a metric. */
struct number_column {
	size_t position;
	struct heading heading;
	struct excerpt title;
	enum combine combine;
	bool required;	    /* text in it is an error even if it has no numbers */
	bool unit_in_cells; /* rather than in the heading */
	uint64_t numbers, texts;
	struct sighting text, unusable, negative, unitless;
	struct sighting proof[DECIMAL_MARKS]; /* a number only if this is the decimal mark */
	struct sighting doubt[DECIMAL_MARKS]; /* this mark may be either kind in it */
	enum decimal_mark mark;
};

struct name_column {
	size_t position;
	enum role role;
};

/* How a table of results marks a function. */
enum code_mark {
	MARK_NONE,
	MARK_USER,
	MARK_KERNEL,
};

enum statistic {
	STATISTIC_NONE,
	STATISTIC_TOTAL,
	STATISTIC_MEAN,
	STATISTIC_MAX,
	STATISTIC_MIN,
	STATISTIC_OTHER,
};

struct entry_key {
	uint32_t names[ROLE_LINE]; /* a line is part of the source */
	uint32_t mark;
	uint32_t apart; /* not 0 for a row that must stay by itself */
};

/* The rows that have one key, or a single row that may be a footer. */
struct entry {
	uint64_t line;
	uint32_t label;		  /* of a possible footer */
	enum statistic statistic; /* which that label names */
	bool repeated, dropped;
};

/* Rows that wait to be taken together, so that their look-ups wait for memory together too. */
struct row_group {
	struct split_row rows[SET_GROUP];
	struct entry_key keys[SET_GROUP];
	uint32_t guesses[SET_GROUP];
	size_t count;
	uint64_t failed_line; /* of the row that could not be taken, or 0 */
};

struct intake {
	struct parse_job *job;
	const struct table_options *options;
	struct dialect dialect;
	uint64_t header_row, header_line;
	ARRAY(uint32_t) header;			/* its cells, up to the last that is not empty */
	ARRAY(struct name_column) name_columns; /* in order of role */
	ARRAY(struct number_column) columns;
	uint32_t roles; /* a bit for each that has a column */
	bool vtune;
	bool bare_is_module; /* functions are marked, and any other symbol is a module's total */
	struct names names;
	SET(struct entry_key) keys;
	ARRAY(struct entry) entries;  /* one for each key */
	ARRAY(struct numeral) values; /* one for each entry and column */
	id_array metrics;	      /* the columns that are metrics, the main one first */
	struct row_group waiting;
	bool after_gap, last_cell_optional;
	uint64_t skipped_lines;
	struct buffer scratch;
};

#define ROLE_BIT(role) ((uint32_t)1 << (role))

/* An entry's value of the nth metric. */
static inline struct amount table_value(const struct intake *s, size_t entry, size_t n)
{
	const size_t column = s->metrics.items[n];

	return s->values.items[entry * s->columns.count + column]
		.under[s->columns.items[column].mark];
}

/* Fills *err with a message about a line of the table, and is -1. */
#define table_error(s, line, err, ...) error_at(err, (s)->job->in->name, line, __VA_ARGS__)

/* The steps, in order. The two that take rows leave it to the caller to say where they failed. */

/* Sets the dialect and header_row from the input's head. */
MUST_CHECK int table_find_header(struct intake *s, struct error *err);
MUST_CHECK int table_take_header(struct intake *s, const struct split_row *row, struct error *err);
/* Takes in the waiting rows. */
MUST_CHECK int table_take_rows(struct intake *s, struct error *err);
/* Chooses the metrics, and the name and decimal mark of each. */
MUST_CHECK int table_settle_columns(struct intake *s, struct error *err);
MUST_CHECK int table_drop_footers(struct intake *s, struct error *err);
MUST_CHECK int table_write(struct intake *s, struct error *err);

/* The position of the first cell that a COLUMN of the options names, or SIZE_MAX. */
size_t table_find_column(const struct split_row *header, struct span column);

/* Fills in the keys and guesses of the waiting rows. False when memory runs out. */
MUST_CHECK bool table_read_keys(struct intake *s);

/* Whether some cell of a row is a number. */
bool table_row_has_number(const struct split_row *row);

/* Takes in a row's cells in the number columns, adding them to an entry's. */
MUST_CHECK int table_take_cells(struct intake *s, const struct split_row *row, size_t entry,
				struct error *err);

/* The statistic that a row's name may stand for. */
enum statistic table_statistic(struct span label);

/* Whether a label names a statistic and cannot be data, in a column of symbols or in another. */
bool table_is_surely_footer(struct span label, bool symbol);

#endif
