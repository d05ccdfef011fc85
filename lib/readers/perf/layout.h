/*
 * What each line of perf script text is. A line's kind depends only on the line, its two
 * neighbours and the start of the input, so text can be cut at any sample and parsed in pieces.
 */
#ifndef READERS_PERF_LAYOUT_H
#define READERS_PERF_LAYOUT_H

#include "readers/perf/frame.h"
#include "readers/perf/header.h"

struct layout {
	struct span head;	 /* the start of the input */
	enum header_grade grade; /* what a line needs to count as a header wherever it stands */
	bool headerless;	 /* the header is an empty line */
};

enum line_kind {
	KIND_HEADER,
	KIND_SIDEBAND,
	KIND_FRAME,
	KIND_BLANK,
	KIND_EXTRA, /* known and of no use: comments, instructions, source text, registers */
	KIND_UNKNOWN,
};

struct layout layout_detect(struct span head);

/*
 * Classifies a line that lies within text, without its newline. *h is filled for a header or a
 * sideband note. The start of text counts as following a blank line.
 */
enum line_kind layout_classify(const struct layout *layout, struct span text, struct span line,
			       struct header *h);

/*
 * The offset of the last line that surely starts a sample or a note, or 0 if there is none at
 * `floor` or later. The text may start and end in the middle of a line.
 */
size_t layout_last_boundary(const struct layout *layout, struct span text, size_t floor);

/* Whether a last line that has no newline is nevertheless whole. */
bool layout_is_whole(const struct layout *layout, struct span line, const struct frame_text *frame);

#endif
