/* The first lines of a gate's page: the outcome, each run's totals, and what they rest on. */
#ifndef RENDER_OUTCOME_H
#define RENDER_OUTCOME_H

#include "render/page.h"

/* `t` is any table that has the baseline and all the runs. */
void outcome_write(struct page *page, const struct table *t);

#endif
