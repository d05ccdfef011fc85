/*
 * Writes the profiles of one command. Its records wait in a queue until the execution has ended,
 * so that decoding does not compete with what is measured. Only a long execution is decoded as it
 * goes, a batch at a time, on a thread of its own: loading a binary's symbols can take longer than
 * the kernel's buffers last.
 *
 * A JIT compiler may name its code only as it exits, as Java does. So once an execution has
 * generated code, its batches wait in a backlog, for as long as there is room.
 */
#ifndef RECORD_DECODER_H
#define RECORD_DECODER_H

#include "readers/perfdata/session.h"
#include "record/backlog.h"
#include "record/sampler.h"

#include <pthread.h>

struct decoder {
	struct writer *out;
	struct session *session;
	bool is_sampled;
	struct profile profile;
	struct buffer queue; /* the caller adds records to this */
	/* While `is_busy`, the thread owns the session, the writer and these. */
	bool is_busy;
	pthread_t thread;
	struct buffer batch;
	struct backlog backlog;
	int status;
	struct error err;
};

/* Borrows the writer. */
void decoder_open(struct decoder *decoder, struct writer *out, const struct sampler *sampler,
		  bool wants_lines);
void decoder_close(struct decoder *decoder);

/* Starts the profile of an execution. */
MUST_CHECK int decoder_begin(struct decoder *decoder, const char *bench, const char *run,
			     struct error *err);

/* Hands the queue to the thread if it has grown long. */
MUST_CHECK int decoder_advance(struct decoder *decoder, struct error *err);

/*
 * Decodes the rest of the execution; the caller then ends the profile in the writer. The profile's
 * notes speak of all the command's executions so far.
 */
MUST_CHECK int decoder_finish(struct decoder *decoder, struct error *err);

#endif
