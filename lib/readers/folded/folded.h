/* Reads folded stacks: a line for each, with frames from the root joined by ';', then a count. */
#ifndef READERS_FOLDED_FOLDED_H
#define READERS_FOLDED_FOLDED_H

#include "readers/parse.h"

/* Writes one profile, in bounded memory. */
MUST_CHECK int folded_parse(struct parse_job *job, struct error *err);

#endif
