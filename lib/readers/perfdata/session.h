/*
 * Turns perf's records into the records of a profile, whether they come from a file or straight
 * from the kernel. A session may write several profiles, and keeps the symbols that it has loaded.
 */
#ifndef READERS_PERFDATA_SESSION_H
#define READERS_PERFDATA_SESSION_H

#include "readers/perfdata/order.h"
#include "readers/perfdata/sample_writer.h"
#include "readers/perfdata/source.h"

/* Since 6.1, perf ends a recording with each event's total of what the buffers had no room for. */
struct losses {
	uint64_t in_buffers, in_totals, in_hardware;
};

struct session {
	struct perf_header header;
	struct search search;
	struct source *source; /* told which records have been looked at; may be NULL */
	uint64_t position;     /* of the record last handled, for a message about a failure */
	struct order order;
	struct machine machine;
	struct sample_writer writer;
	struct losses losses;
};

/* Fill in the result's `header` and `search` before the first record. */
struct session *session_open(struct writer *out);
void session_close(struct session *session);

/*
 * Takes the next record, for the profile that the writer has open. `lasts` says that its bytes
 * stay where they are until session_finish.
 */
MUST_CHECK int session_take(struct session *session, struct perf_record record, bool lasts,
			    struct error *err);

/* Writes the records that remain, and gives the profile its notes and count of lost samples. */
MUST_CHECK int session_finish(struct session *session, struct profile *profile, struct error *err);

#endif
