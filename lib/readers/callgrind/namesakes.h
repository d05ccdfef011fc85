/* Functions of one name in several files of one module, such as two static functions. */
#ifndef READERS_CALLGRIND_NAMESAKES_H
#define READERS_CALLGRIND_NAMESAKES_H

#include "readers/builder.h"

/*
 * Adds to each such function's symbol the shortest ending of its path that tells it apart, as in
 * "step (a/util.c)". The frames' sources must be paths without lines. `lists_inlined` says that the
 * input also lists a function under each file whose code was inlined into it, as cachegrind does.
 */
void callgrind_name_namesakes(struct builder *b, bool lists_inlined);

#endif
