/* The flat records of a gate (gate.c) and of a trend (trend.c). */
#ifndef RENDER_FLAT_LISTS_H
#define RENDER_FLAT_LISTS_H

#include "render/flat/record.h"

/* The JSON lists of a gate, and of a trend. */
void flat_write_gate(struct flat *f);
void flat_write_trend(struct flat *f);

/* A trend's changes: one of them, and all those of a table. */
void flat_write_change(struct flat *f, struct flat_position at, const struct trend_change *c);
void flat_write_changes(struct flat *f, size_t table);

#endif
