/* Benchmark results on a page: a grid for each metric, with a line for each benchmark. */
#ifndef RENDER_BENCHMARKS_H
#define RENDER_BENCHMARKS_H

#include "render/page.h"

/* Writes the report's lists of benchmarks, and why any failed. Without results it does nothing. */
void benchmarks_write(struct page *page, const struct report *report);

#endif
