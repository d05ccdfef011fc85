/* The order in which a table's rows are shown. */
#ifndef REPORT_ORDER_H
#define REPORT_ORDER_H

#include "table/spread.h"

/*
 * Puts the matched rows first, and within each part the rows that changed most, or are the largest
 * or, with query->across, the least balanced. Intervals are in order of time.
 */
void rows_order(struct table *t, const struct query *query, const struct spreads *spreads);

#endif
