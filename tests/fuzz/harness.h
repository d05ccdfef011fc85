/* What the fuzz targets share. A broken promise aborts, which libFuzzer reports as a crash. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "readers/parse.h"

/* Each target defines this. */
void fuzz_target(struct span data);

/* The work of one program: it writes a stream without its end marker, or fails. */
typedef int fuzz_step(struct parse_job *job, struct error *err);

/* A file in memory, under a name that can be opened. */
struct scratch {
	int fd;
	char path[32];
};

void scratch_open(struct scratch *file, struct span contents);
void scratch_close(struct scratch *file);

void fuzz_require(bool holds, const char *promise, const char *detail);

/*
 * A number below `choices` for picking an option. It follows from the size, so that inputs stay
 * plain files; each question of a target has its own `salt`.
 */
uint32_t fuzz_choose(uint64_t size, uint32_t salt, uint32_t choices);

/* Reads every record of a stream. */
MUST_CHECK int fuzz_decode(struct span stream, struct error *err);

/*
 * Runs a step on the data, as a file or as if it were piped. True if it succeeds: what it wrote
 * has then been read back, and is added to *stream unless that is NULL.
 */
bool fuzz_run(fuzz_step *step, struct span data, struct buffer *stream);

#endif
