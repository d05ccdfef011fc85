/*
 * Finished listings: the source of some functions, aligned across the runs of a table, with each
 * line's cost in each run. A renderer has only to show the rows in order.
 */
#ifndef ANNOTATE_LISTING_H
#define ANNOTATE_LISTING_H

#include "annotate/alignment.h"
#include "annotate/choice.h"

enum listing_row_kind {
	LISTING_FUNCTION, /* the listed function, or below a line a function inlined there */
	LISTING_FILE,	  /* the function's lines go on in another file */
	LISTING_LINE,
	LISTING_GAP,	 /* lines were left out; it has no figures */
	LISTING_NO_LINE, /* the function's cost that the profile puts on no line */
};

struct listing_row {
	enum listing_row_kind kind;
	uint32_t depth; /* of inlining */
	/* A function's symbol, or a line without its indentation. It may hold any bytes. */
	struct span text;
	struct span file;     /* of a function or file row; may be empty */
	bool is_listed_apart; /* of an inlined function: its lines are in a listing of its own */
	/* Of a line: */
	uint32_t indentation; /* in columns, beyond the function's */
	enum line_change change;
	bool has_text; /* false if the file is withheld */
};

/* One row in one run. Values are means over the repeats, and NAN where they are unknown. */
struct listing_cell {
	uint32_t line; /* the row's number in this run's file, or 0 */
	double own;
	double callees; /* in what it calls, inlined or not */
	double share;	/* of the two together, in the run's total */
	double noise;	/* half the width of their sum's 95% interval */
	/* Of that sum, from the baseline's. NAN in the baseline. */
	double difference, difference_noise;
	bool is_clear; /* the difference is real, allowing for all the listing's rows, and no trifle
			*/
};

struct listing {
	const struct table *t; /* its runs, and with table_column the unit of their values */
	size_t measure;
	struct span module;
	ARRAY(struct listing_row) rows;	  /* the first is the function's */
	ARRAY(struct listing_cell) cells; /* for each row and run */
	id_array notes; /* in listings.texts: sentences on sources that are withheld or in doubt */
};

struct listing_options {
	enum choice_basis basis;
	const struct selection *wanted; /* for CHOSEN_BY_NAME */
	size_t most;			/* functions of each table */
	size_t context;			/* lines around each that has a cost or has changed */
	double least_part; /* of a function's cost; inlined code with less is not opened */
	bool lists_once;   /* a chosen function is not opened again where it is inlined */
};

#define DEFAULT_LISTING_OPTIONS                                                                    \
	((struct listing_options){ CHOSEN_AS_CHANGED, .most = 3, .context = 3, .least_part = 0.01 })

/* What was chosen from one table. */
struct listing_group {
	const struct table *t;
	size_t measure;
	enum choice_basis basis;
	size_t first, end; /* its listings */
	size_t left_out;
};

/* They borrow from their tables and from the source files. All zeros is empty. */
struct listings {
	ARRAY(struct listing) list;
	ARRAY(struct listing_group) groups;
	struct names texts;
};

/*
 * Adds a group for each table and measure that has source lines. The tables may be by any keys, but
 * their aggregate needs whole stacks. Fails on a table with more than MAX_LISTED_RUNS runs.
 */
MUST_CHECK int listings_add_all(struct listings *listings, const table_array *tables,
				const struct listing_options *options, struct source_files *files,
				struct error *err);
void listings_release(struct listings *listings);

static inline const struct listing_cell *listing_cell(const struct listing *listing, size_t row,
						      size_t run)
{
	return &listing->cells.items[row * listing->t->runs.count + run];
}

#endif
