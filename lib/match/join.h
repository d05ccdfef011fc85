/* Writes a catalog's profiles as one stream, with their names agreed. */
#ifndef MATCH_JOIN_H
#define MATCH_JOIN_H

#include "match/alias.h"
#include "stream/catalog.h"
#include "stream/writer.h"

struct join_options {
	struct aliases aliases;
	bool exact;		    /* no rule but the aliases */
	struct output *explanation; /* if set, gets a line for each name that changed */
};

MUST_CHECK int join_write(const struct catalog *cat, const struct join_options *options,
			  struct writer *out, struct error *err);

#endif
