/* Reads the files of callgrind, cachegrind and other writers of their format. */
#ifndef READERS_CALLGRIND_CALLGRIND_H
#define READERS_CALLGRIND_CALLGRIND_H

#include "readers/parse.h"

/* Writes one profile, in which all the parts of the input are added up. */
MUST_CHECK int callgrind_parse(struct parse_job *job, struct error *err);

#endif
