/* What profilers write between two semicolons. */
#ifndef READERS_FOLDED_LABEL_H
#define READERS_FOLDED_LABEL_H

#include "stream/dict.h"

enum label_kind {
	LABEL_EMPTY,
	LABEL_FRAME,
	LABEL_CONTEXT, /* no code, but the thread or process that the stack belongs to */
};

struct folded_label {
	enum label_kind kind;
	uint32_t id; /* of the frame or of the context */
};

/* Adds what the text names to the dictionary. An inlined frame is left without a host. */
struct folded_label folded_read_label(struct dict *dict, struct span text);

#endif
