/* Units of time and size, and how they convert. */
#ifndef STREAM_UNIT_H
#define STREAM_UNIT_H

#include "base/span.h"

enum dimension {
	DIMENSION_NONE, /* a unit that converts to no other */
	DIMENSION_TIME,
	DIMENSION_SIZE,
};

struct unit {
	const char *name; /* the usual spelling, such as "ms" or "MiB" */
	enum dimension dimension;
	double factor; /* in nanoseconds or bytes */
};

/*
 * The unit with this spelling, in any case: "ms", "msec" or "Milliseconds". "MB" is 1,000,000 bytes
 * and "MiB" 1,048,576. Any other text gives DIMENSION_NONE, an empty name and a factor of 1.
 */
struct unit unit_find(struct span spelling);

/* The unit in which a person would read so many nanoseconds or bytes. */
struct unit unit_to_show(enum dimension dimension, double amount);

/* The same for a value in a known unit; a value in kB or MB stays with powers of ten. */
struct unit unit_to_show_for(struct unit unit, double value);

/* Reads a time such as "1.5" (seconds) or "100ms". */
bool unit_parse_time(struct span text, double *nanoseconds);

#endif
