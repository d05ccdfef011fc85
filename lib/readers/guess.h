/* Which program an input is meant for, so that the wrong one can say so. */
#ifndef READERS_GUESS_H
#define READERS_GUESS_H

#include "base/input.h"

/*
 * Fails, naming the right program, if the input is empty, binary or a stream, or bears the marks
 * of a parser other than `own`.
 */
MUST_CHECK int guess_refuse_others(const struct input *in, const char *own, struct error *err);

#endif
