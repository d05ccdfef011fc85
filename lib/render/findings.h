/* Lays out a gate's findings and its verdict on a page. */
#ifndef RENDER_FINDINGS_H
#define RENDER_FINDINGS_H

#include "render/page.h"

void findings_write(struct page *page);

#endif
