/* What each frame is called once matching is over. */
#ifndef MATCH_NAMING_H
#define MATCH_NAMING_H

#include "match/roster.h"

/* Chooses every group's spelling. False when memory runs out. */
MUST_CHECK bool naming_prepare(struct roster *roster);

struct new_name {
	struct span text;
	enum rule rule;
};

struct frame_names {
	struct new_name module, symbol, host;
};

/* The names last as long as the roster and the source's dictionary. */
struct frame_names naming_of(const struct roster *roster, const struct roster_source *source,
			     const struct frame *frame);

#endif
