/*
 * A file in which a JIT compiler lists its code. A perf map has lines of "ADDRESS SIZE NAME".
 * A jitdump has binary records with times; see jitdump-specification.txt in perf's documentation.
 */
#ifndef SYMBOLS_JIT_LOG_H
#define SYMBOLS_JIT_LOG_H

#include "base/span.h"
#include "symbols/maps.h"

enum jit_format {
	JIT_MAP,
	JIT_DUMP,
	JIT_FORMATS,
};

/* Some bytes of the log, which moves in memory as it grows. */
struct log_piece {
	uint32_t at, size;
};

struct jit_function {
	uint64_t start, size;
	struct log_piece name;
	struct log_piece eh_frame; /* its unwind rules, if the log has them */
	bool reuses_space;	   /* some of its addresses held code of another name before */
};

/* All zeros is empty. */
struct jit_log {
	char *path; /* NULL until it is opened */
	enum jit_format format;
	struct span bytes;
	size_t taken;		   /* of those */
	bool is_timed;		   /* its times compare with the recording's */
	struct log_piece eh_frame; /* for the next function */
	ARRAY(struct jit_function) functions;
	struct maps code; /* as of the entries that were taken; an item is a function */
};

/* A jitdump's times are of CLOCK_MONOTONIC, and are used only if the recording's are too. */
void jit_log_open(struct jit_log *log, const char *path, enum jit_format format,
		  bool clock_is_monotonic);
void jit_log_release(struct jit_log *log);

/* Takes in what has been appended to the file. */
void jit_log_refresh(struct jit_log *log);

/*
 * The function that an address held at a time, or NULL; it lasts until the next call. Time may not
 * go back. In a log without times, this is the last function that was listed there.
 */
const struct jit_function *jit_log_find(struct jit_log *log, uint64_t address, uint64_t time);

static inline struct span jit_log_bytes(const struct jit_log *log, struct log_piece piece)
{
	return span_head(span_from(log->bytes, piece.at), piece.size);
}

#endif
