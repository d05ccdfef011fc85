/* What text and Markdown share: both write the same page, each in its own way. */
#ifndef RENDER_TEXT_DOCUMENT_H
#define RENDER_TEXT_DOCUMENT_H

#include "render/page.h"

/* Lays out the view's trend, or else its gate's findings, or else its report. Releases the page. */
MUST_CHECK int document_write(struct page *page, struct error *err);

#endif
