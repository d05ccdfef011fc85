/* Lays out a whole report on a page. */
#ifndef RENDER_SUMMARY_H
#define RENDER_SUMMARY_H

#include "render/page.h"

void summary_write(struct page *page);

#endif
