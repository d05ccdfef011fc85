/* The grammar of one frame: ADDRESS SYMBOL+OFFSET (MODULE), each but the address optional. */
#ifndef READERS_PERF_FRAME_H
#define READERS_PERF_FRAME_H

#include "stream/dict.h"

enum {
	ADDRESS_WIDTH = 16,
};

/* Names point into the text; unknown ones are empty. */
struct frame_text {
	struct span module, symbol, source;
	uint64_t address;
	uint32_t offset;
	uint32_t flags;	 /* of enum frame_flag */
	bool has_module; /* the module column is there, even if it says "[unknown]" */
};

/* Whether a line starts exactly as perf starts a frame: a tab and a 16-wide address. */
bool perf_is_exact_frame(struct span line);

/* Reads a line of a stack, even one whose tab has been lost. */
bool perf_parse_stack_line(struct span line, struct frame_text *frame);

/* Where the leaf's address field starts in what follows a header's event, or SPAN_NOT_FOUND. */
size_t perf_find_leaf(struct span tail);

/* Reads the leaf in what follows a header's event, if there is one. */
bool perf_parse_leaf(struct span tail, struct frame_text *frame);

/* Reads the line that -F +srcline puts below a frame. */
bool perf_parse_source_line(struct span line, struct frame_text *frame);

#endif
