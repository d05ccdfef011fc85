/* Names a table's metrics, settles which of them add up, and puts the main metric first. */
#ifndef READERS_TABLE_METRICS_H
#define READERS_TABLE_METRICS_H

#include "readers/table/model.h"

MUST_CHECK int table_settle_metrics(struct text_table *t, struct error *err);
/* Adds a column that has numbers to the builder's metrics. */
MUST_CHECK int table_declare_metric(struct text_table *t, struct table_column *c,
				    struct error *err);
/* The first metric that has this name and numbers, other than `but`; or NULL. */
struct table_column *table_find_metric(const struct text_table *t, const char *name,
				       const struct table_column *but);
/* The first metric that is each row's share of a whole, such as Time (%), or NULL. */
struct table_column *table_share_metric(const struct text_table *t);

#endif
