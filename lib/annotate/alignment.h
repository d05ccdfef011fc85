/* Lines up the runs' copies of one function in one source file, and picks the rows to show. */
#ifndef ANNOTATE_ALIGNMENT_H
#define ANNOTATE_ALIGNMENT_H

#include "annotate/extent.h"
#include "annotate/run_set.h"
#include "annotate/source_file.h"

/* One run's part in an alignment. */
struct run_source {
	const struct source_file *file; /* NULL if the run does not say which text it built */
	id_array sampled;		/* the function's lines that have a cost, rising */
};

enum line_change {
	LINE_KEPT,    /* also where there is only one text */
	LINE_ADDED,   /* the first run with a text lacks it */
	LINE_REMOVED, /* that run has it, and a later run does not */
};

struct aligned_row {
	struct span text; /* as the last run has it; empty if it is withheld */
	bool has_text;
	enum line_change change;
	bool follows_gap; /* lines before it were left out */
};

/* All zeros is empty. */
struct alignment {
	size_t runs;
	ARRAY(struct aligned_row) rows;
	id_array numbers; /* for each row and run: the line there, or 0 */
};

/* Whole files, aligned once for all the functions in them. */
struct aligned_files {
	const struct source_file *files[MAX_LISTED_RUNS]; /* NULL for a run without text */
	struct alignment alignment;
	id_array rows[MAX_LISTED_RUNS]; /* for each line, from line 1 */
};

typedef ARRAY(struct aligned_files) alignment_cache;

void alignment_cache_release(alignment_cache *cache);

/*
 * Keeps the function's first line, its lines that have a cost or have changed, and `context` rows
 * around those. The sampled lines of a withheld file follow, without text.
 */
struct alignment alignment_make(const struct run_source *sources, size_t runs, struct span symbol,
				size_t context, alignment_cache *cache);
void alignment_release(struct alignment *a);

static inline uint32_t alignment_line(const struct alignment *a, size_t row, size_t run)
{
	return a->numbers.items[row * a->runs + run];
}

static inline bool run_source_has_text(const struct run_source *source)
{
	return source->file && source_is_shown(source->file);
}

#endif
