/* The forms that ONE View's functions come in. Each reader fills an empty sheet, or fails. */
#ifndef READERS_ONEVIEW_FORMS_H
#define READERS_ONEVIEW_FORMS_H

#include "base/lines.h"
#include "readers/oneview/sheet.h"

#define LPROF_NAME_FIELD "function_name"

/* Puts the line last read before a message that lacks its place, and is -1. */
static inline int oneview_forms_locate(const struct lines *lines, struct error *err)
{
	error_locate(err, lines->in->name, lines->number);
	return -1;
}

/* functions.html or fcts_and_loops.html. */
MUST_CHECK int oneview_html_read(struct oneview_sheet *sheet, struct lines *lines,
				 struct error *err);

/* The text of functions.html, delimited or as Markdown. */
MUST_CHECK int oneview_pasted_read(struct oneview_sheet *sheet, struct lines *lines,
				   struct error *err);

/* lprof_functions.csv. */
MUST_CHECK int oneview_lprof_read(struct oneview_sheet *sheet, struct lines *lines, char separator,
				  struct error *err);

#endif
