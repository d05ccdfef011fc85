/* The part of record-runs that talks to the user: progress, notes, and a failed command's output.
 */
#ifndef CLI_RECORDING_H
#define CLI_RECORDING_H

#include "cli/program.h"
#include "record/recorder.h"

/* Records to standard output, after so many rounds of warm-up, and ends the program. */
enum exit_status recording_main(struct invocation *inv, const struct record_options *options,
				uint64_t warmups);

#endif
