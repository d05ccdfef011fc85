/* Reads what DynamoRIO's basic_counts, opcode_mix, syscall_mix and func_view tools print. */
#ifndef READERS_DRCOUNTS_DRCOUNTS_H
#define READERS_DRCOUNTS_DRCOUNTS_H

#include "readers/parse.h"

/* Writes a profile for each report, and passes over any other text. */
MUST_CHECK int drcounts_parse(struct parse_job *job, struct error *err);

#endif
