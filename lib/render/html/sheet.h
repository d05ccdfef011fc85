/* A table, column by column, as sheet.js reads it. */
#ifndef RENDER_HTML_SHEET_H
#define RENDER_HTML_SHEET_H

#include "render/html/emitter.h"

/* Adds the table's fields to the open object. */
void html_sheet_emit(struct emitter *e, const struct table *t);

void html_sheet_emit_agreement(struct emitter *e, const struct agreement *agreement);

#endif
