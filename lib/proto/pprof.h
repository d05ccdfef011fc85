/* What the reader and the writer of pprof's profile.proto share. */
#ifndef PROTO_PPROF_H
#define PROTO_PPROF_H

#include "proto/protobuf.h"
#include "stream/unit.h"

/* Our own units for fractions. Any unit but "%" may follow, as in "millionths of Joules". */
#define PPROF_MILLIONTHS "millionths"
#define PPROF_MICROPERCENT "micropercent"

/* Our own label, for the event that a sample belongs to. */
#define PPROF_EVENT_LABEL "perf_event"

enum {
	PPROF_MILLION = 1000000,
	PPROF_MAX_LINES = 1024, /* in a location; our own limit */
};

enum pprof_field {
	PPROF_SAMPLE_TYPE = 1,
	PPROF_SAMPLE = 2,
	PPROF_MAPPING = 3,
	PPROF_LOCATION = 4,
	PPROF_FUNCTION = 5,
	PPROF_STRING_TABLE = 6,
	PPROF_DROP_FRAMES = 7,
	PPROF_KEEP_FRAMES = 8,
	PPROF_TIME_NANOS = 9,
	PPROF_DURATION_NANOS = 10,
	PPROF_PERIOD = 12,
	PPROF_COMMENT = 13,
	PPROF_DEFAULT_SAMPLE_TYPE = 14,
	PPROF_FIELD_LIMIT = 16, /* above the numbers of every message */

	PPROF_VALUE_TYPE_TYPE = 1,
	PPROF_VALUE_TYPE_UNIT = 2,

	PPROF_SAMPLE_LOCATION_ID = 1,
	PPROF_SAMPLE_VALUE = 2,
	PPROF_SAMPLE_LABEL = 3,

	PPROF_LABEL_KEY = 1,
	PPROF_LABEL_STR = 2,
	PPROF_LABEL_NUM = 3,

	PPROF_ID = 1, /* of a mapping, a location or a function */

	PPROF_MAPPING_MEMORY_START = 2,
	PPROF_MAPPING_MEMORY_LIMIT = 3,
	PPROF_MAPPING_FILE_OFFSET = 4,
	PPROF_MAPPING_FILENAME = 5,
	PPROF_MAPPING_BUILD_ID = 6,
	PPROF_MAPPING_HAS_FUNCTIONS = 7,

	PPROF_LOCATION_MAPPING_ID = 2,
	PPROF_LOCATION_ADDRESS = 3,
	PPROF_LOCATION_LINE = 4,

	PPROF_LINE_FUNCTION_ID = 1,
	PPROF_LINE_LINE = 2,

	PPROF_FUNCTION_NAME = 2,
	PPROF_FUNCTION_SYSTEM_NAME = 3,
	PPROF_FUNCTION_FILENAME = 4,
};

/* What pprof means by a unit of size: its kB and MB are KiB and MiB. */
static inline struct unit pprof_size_unit(struct unit size)
{
	return unit_to_show(DIMENSION_SIZE, 2 * size.factor);
}

#endif
