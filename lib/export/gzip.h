/* Bytes compressed on their way to an output, with no name or date in the gzip header. */
#ifndef EXPORT_GZIP_H
#define EXPORT_GZIP_H

#include "base/output.h"

#define ZLIB_CONST
#include <zlib.h>

struct gzip {
	z_stream stream;
	struct output *out;
};

/* It must not be moved until it is closed. Nothing needs closing after a failure. */
MUST_CHECK int gzip_open(struct gzip *gz, struct output *out, struct error *err);

/* Failures show in the output. */
void gzip_write(struct gzip *gz, struct span bytes);

/* Writes the trailer only if `whole`, so that a failed export cannot pass for a good one. */
void gzip_close(struct gzip *gz, bool whole);

#endif
