/* A table's stacks, as flame.js reads them. */
#ifndef RENDER_HTML_STACKS_H
#define RENDER_HTML_STACKS_H

#include "render/html/emitter.h"

/* Adds the field "flame" to the open object, unless no stack has a caller. */
MUST_CHECK int html_stacks_emit(struct emitter *e, const struct table *t, struct error *err);

#endif
