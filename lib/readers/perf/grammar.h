/* The grammar of perf script text: frames (frame.c), headers (header.c) and lines (layout.c). */
#ifndef READERS_PERF_GRAMMAR_H
#define READERS_PERF_GRAMMAR_H

#include "stream/dict.h"

enum {
	MICROSECOND_DIGITS = 6,
	NANOSECOND_DIGITS = 9,
	ADDRESS_WIDTH = 16,
	COMM_WIDTH = 16, /* a comm is shorter, and within it any text can imitate a column */
};

/*
 * A frame is "ADDRESS SYMBOL+OFFSET (MODULE)", each but the address optional. Names point into the
 * text; unknown ones are empty.
 */
struct frame_text {
	struct span module, symbol, source;
	uint64_t address;
	uint32_t offset;
	uint32_t flags;	 /* of enum frame_flag */
	bool has_module; /* the module column is there, even if it says "[unknown]" */
};

/* Whether a line starts exactly as perf starts a frame: a tab and a 16-wide address. */
bool perf_is_exact_frame(struct span line);

/* Whether a line is part of a tracepoint's fields, which simpleperf prints below the stack. */
bool perf_is_tracing_data(struct span line);

/* Reads a line of a stack, even one whose tab has been lost. */
bool perf_parse_stack_line(struct span line, struct frame_text *frame);

/* Where the leaf's address field starts in what follows a header's event, or SPAN_NOT_FOUND. */
size_t perf_find_leaf(struct span tail);

/* Reads the leaf in what follows a header's event, if there is one. */
bool perf_parse_leaf(struct span tail, struct frame_text *frame);

/* Reads the line that -F +srcline puts below a frame. */
bool perf_parse_source_line(struct span line, struct frame_text *frame);

/* Whether the frame stands for a user stack that a later DEFERRED CALLCHAIN record gives. */
bool perf_is_cookie(const struct frame_text *frame);

/* How sure a line's form makes it that the line is a header. */
enum confidence {
	HEADER_UNLIKELY,
	HEADER_LIKELY, /* it has perf's padding */
	HEADER_SURE,   /* it has a time, or a number and an event */
};

/*
 * A sample's first line. Every field is optional, but their order is fixed:
 *	VM:pid VCPU:n comm pid/tid [cpu] misc tod time: period event: payload addr ip sym+off (dso)
 * Fields point into the line, and are empty if absent.
 */
struct header {
	struct span comm, process, thread, cpu, event;
	struct span seconds, fraction;
	struct span period; /* with the blanks before it */
	struct span tail;   /* all that follows these fields */
};

/* Splits any line as well as it can. */
enum confidence perf_parse_header(struct span line, struct header *h);

/* Whether the line is a sideband record, such as PERF_RECORD_MMAP. */
bool perf_is_sideband(const struct header *h);

/* What a line says of a thread's leaving or reaching a CPU. */
enum switch_kind {
	SWITCH_NONE, /* it is no PERF_RECORD_SWITCH, or lacks the thread or the time */
	SWITCH_BLOCKED,
	SWITCH_PREEMPTED,
	SWITCH_IN,
};

enum switch_kind perf_switch_kind(const struct header *h);

/* The number of samples that a sideband record says were lost, or 0. */
uint64_t perf_lost_samples(const struct header *h);

/* Whether the line starts a DEFERRED CALLCHAIN record; if so, sets *cookie. */
bool perf_is_deferred(const struct header *h, uint64_t *cookie);

/*
 * What the start of the input shows about all of it. A line's kind depends only on this, the line
 * and its two neighbours, so text can be cut at any sample and parsed in pieces.
 */
struct layout {
	struct span head;	    /* the start of the input */
	enum confidence confidence; /* what a line needs to count as a header wherever it stands */
	bool headerless;	    /* the header is an empty line */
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
 * sideband record. The start of text counts as following a blank line.
 */
enum line_kind layout_classify(const struct layout *layout, struct span text, struct span line,
			       struct header *h);

/*
 * The offset of the last line that surely starts a sample or a sideband record, or 0 if there is
 * none at `floor` or later. The text may start and end in the middle of a line.
 */
size_t layout_last_boundary(const struct layout *layout, struct span text, size_t floor);

/* Whether a last line that has no newline is nevertheless whole. */
bool layout_is_whole(const struct layout *layout, struct span line, const struct frame_text *frame);

#endif
