/*
 * Adds piped profiles up as they arrive, while their writer is still at work. The plan can only be
 * settled after the last of them, so it is guessed from the first; if wrongly, the work is lost.
 */
#ifndef ANALYSIS_PREVIEW_H
#define ANALYSIS_PREVIEW_H

#include "analysis/dataset.h"

struct preview {
	struct catalog_guest guest; /* first, so that a pointer to it is one to the whole */
	const struct query *query;
	struct plan plan;
	struct dataset data;
	size_t profiles; /* that have been added up */
};

/* Borrows the query, and joins an empty catalog. It must not be moved. */
void preview_init(struct preview *p, const struct query *query, struct catalog *cat);

/* Moves the sums to *data if they are of all the catalog's profiles, by just this plan. */
bool preview_yield(struct preview *p, const struct plan *plan, const struct catalog *cat,
		   struct dataset *data);

void preview_release(struct preview *p);

#endif
