/* The CSV files, and the text of a page: with tabs, as Markdown, or saved by a spreadsheet. */
#ifndef READERS_ONEVIEW_TEXT_H
#define READERS_ONEVIEW_TEXT_H

#include "base/lines.h"
#include "readers/oneview/table.h"

MUST_CHECK int oneview_read_text(struct ov_table *t, struct lines *lines, struct error *err);

#endif
