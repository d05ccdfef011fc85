/* What the writers of flat records share. JSON has lists of records, and CSV or TSV one list. */
#ifndef RENDER_FLAT_RECORD_H
#define RENDER_FLAT_RECORD_H

#include "render/flat/fields.h"
#include "render/view.h"

struct flat {
	const struct view *view;
	const struct report *report;
	struct field_writer *w;
	struct buffer text; /* of a field that is being spelled */
	size_t lists;	    /* so far */
	/* Which optional fields the report has a use for. */
	bool repeats, verdicts, share_intervals;
};

/* One row, run and measure of a table. */
struct flat_position {
	const struct table *t;
	size_t row, run, measure;
};

/* Adds f->text as a field, and empties it. The field is missing unless `known`. */
void flat_add_spelled(struct flat *f, const char *name, bool known);
/* The keys of a table, perhaps those of a row, and the run. */
void flat_add_keys(struct flat *f, struct flat_position at, bool with_row);
void flat_add_metric(struct flat *f, struct flat_position at);
void flat_add_unit(struct flat *f, const struct column *column);
void flat_add_move(struct flat *f, const struct judgement *j, struct span partner);

/* Writes a list of JSON. Each of the `count` calls may write any number of records. */
void flat_write_list(struct flat *f, const char *name, size_t count,
		     void (*write)(struct flat *f, size_t i));

#endif
