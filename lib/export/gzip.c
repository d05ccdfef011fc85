#include "export/gzip.h"

enum {
	GZIP_WRAPPER = 16, /* added to the window's bits */
	MEMORY_LEVEL = 8,
	STEP = 32 << 10,
};

int gzip_open(struct gzip *gz, struct output *out, struct error *err)
{
	*gz = (struct gzip){ .out = out };
	if (deflateInit2(&gz->stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER,
			 MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
		return error_memory(err);
	return 0;
}

static void compress_step(struct gzip *gz, struct span bytes, int flush)
{
	Bytef packed[STEP];

	gz->stream.next_in = (const Bytef *)bytes.ptr;
	gz->stream.avail_in = (uInt)bytes.len;
	do {
		gz->stream.next_out = packed;
		gz->stream.avail_out = STEP;
		deflate(&gz->stream, flush);
		output_write(gz->out,
			     (struct span){ (const char *)packed, STEP - gz->stream.avail_out });
	} while (gz->stream.avail_out == 0);
	gz->stream.next_out = NULL;
}

void gzip_write(struct gzip *gz, struct span bytes)
{
	for (; bytes.len; bytes = span_from(bytes, STEP))
		compress_step(gz, span_head(bytes, STEP), Z_NO_FLUSH);
}

void gzip_close(struct gzip *gz, bool whole)
{
	if (whole)
		compress_step(gz, SPAN(""), Z_FINISH);
	deflateEnd(&gz->stream);
}
