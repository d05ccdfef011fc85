/* The rows and tooltips of a page. */
#ifndef READERS_ONEVIEW_HTML_H
#define READERS_ONEVIEW_HTML_H

#include "base/lines.h"
#include "readers/oneview/table.h"

MUST_CHECK int oneview_read_html(struct ov_table *t, struct lines *lines, struct error *err);

#endif
