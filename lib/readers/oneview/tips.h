/* A page's tooltips, which hold the names that its tables cut or leave out. */
#ifndef READERS_ONEVIEW_TIPS_H
#define READERS_ONEVIEW_TIPS_H

#include "readers/oneview/sources.h"

/* Reads the array of tooltips into `tips`, a cell each, if the script has it. */
void oneview_tips_read(struct cells *tips, struct span script);

/* Names each entry and listing that refers to a tooltip. */
MUST_CHECK int oneview_tips_apply(const struct cells *tips, struct oneview_sheet *sheet,
				  struct sources *sources, struct error *err);

#endif
