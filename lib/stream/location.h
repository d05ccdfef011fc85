/* A place in the code: a frame without its offset and, as a rule, without its address. */
#ifndef STREAM_LOCATION_H
#define STREAM_LOCATION_H

#include "base/number.h"
#include "stream/dict.h"

/* The names are numbers in a table that its owner keeps; 0 is unknown. */
struct location {
	uint32_t module, symbol, source, host;
	uint32_t flags;	  /* of enum frame_flag, less FRAME_HAS_OFFSET */
	uint32_t address; /* the low half of the frame's, where that is asked for; else 0 */
};

typedef SET(struct location) location_set;

/* `names` gives the owner's number for each of the dictionary's strings, as names_import does. */
static inline struct location location_of(const struct frame *frame, const id_array *names)
{
	return (struct location){ names->items[frame->module],
				  names->items[frame->symbol],
				  names->items[frame->source],
				  names->items[frame->host],
				  frame->flags & ~(uint32_t)FRAME_HAS_OFFSET,
				  0 };
}

/* Whether inlined code has been folded into its host, and so only repeats the frame before it. */
static inline bool location_is_folded(const struct location *location)
{
	return location->host && location->host == location->symbol;
}

/* Removes ":LINE" from the end of a frame's source and returns the number, or 0 without one. */
static inline uint32_t location_chop_line(struct span *source)
{
	struct span file = *source;
	uint64_t line;

	if (!number_parse_count(span_take_last(&file, is_digit), &line) || line > UINT32_MAX ||
	    !span_chop(&file, ":"))
		return 0;
	*source = file;
	return (uint32_t)line;
}

#endif
