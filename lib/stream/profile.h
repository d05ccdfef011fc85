/* What is known of one input besides its records. Enum values are part of the stream format. */
#ifndef STREAM_PROFILE_H
#define STREAM_PROFILE_H

#include "base/arena.h"
#include "base/array.h"
#include "stream/amount.h"
#include "stream/keys.h"

enum {
	MAX_METRICS = 1024,
	MAX_VIEWS = 8,
};

enum combine {
	COMBINE_SUM,
	COMBINE_MAX,
	COMBINE_NONE, /* known only for a row that holds a single record */
	/* Calls of the leaf by the frame above it: summed where that step enters the row's key. */
	COMBINE_CALLS,
};

enum direction {
	HIGHER_IS_WORSE,
	LOWER_IS_WORSE,
	NEITHER_IS_WORSE,
};

/* A metric with this name says how many samples each record's estimated values rest on. */
#define METRIC_SAMPLES "samples"
/* Its unit is that of each record's event. */
#define METRIC_PERIOD "period"
#define METRIC_CALLS "calls"

struct metric {
	const char *name;
	const char *unit; /* such as "s" or "%"; "" for a plain number */
	enum combine combine;
	enum direction direction;
	bool real; /* its values are AMOUNT_REAL, not AMOUNT_COUNT */
	bool estimated;
};

/* What the records' stacks are, and so which metrics can be derived from them. */
enum profile_kind {
	PROFILE_FLAT,	 /* a leaf, perhaps with its caller; a source is where a function starts */
	PROFILE_STACKS,	 /* whole stacks, already added up */
	PROFILE_SAMPLES, /* a record per sample, in order; a source is the line that was running */
};

struct build_id {
	const char *module; /* its path as recorded */
	const char *id;	    /* in hexadecimal */
};

/* A range of a module's code, so that another tool can find a frame's instruction in the file. */
struct code_range {
	const char *module;	  /* its path as recorded */
	uint64_t frame_address;	  /* where the range starts, in the addresses that frames have */
	uint64_t virtual_address; /* the same as linked, if that is known, or else as loaded */
	uint64_t file_offset, size;
};

struct checksum {
	bool known;
	uint8_t md5[16];
};

/* What can show whether a file holds the source that was built. */
struct source_version {
	const char *path; /* as recorded */
	struct checksum checksum;
	uint64_t built; /* without a checksum: the binary's time, in nanoseconds since 1970, or 0 */
};

/* A module or source file that join-runs has given the path that it has in another run. */
struct renamed_file {
	const char *name; /* as the frames now spell it */
	const char *recorded;
};

/* Figures of a whole execution, as a recorder or a tool's header states them. */
enum total {
	TOTAL_ELAPSED,	   /* in nanoseconds */
	TOTAL_CPU_TIME,	   /* in nanoseconds, user and system */
	TOTAL_PEAK_MEMORY, /* in bytes */
	TOTAL_COUNT,
};

struct execution {
	struct amount totals[TOTAL_COUNT]; /* counts; missing unless the input states them */
	/* Repeats of different runs with the same round were measured as a pair. 0 is no round. */
	uint64_t round;
	bool is_part; /* a filter chose among the records, so their span is not the execution's */
};

/* The error that a harness gives for a value, where it does not give the single measurements. */
struct stated_error {
	uint32_t metric;       /* its position in the profile */
	uint64_t measurements; /* how many the value is the mean of, or 0 if that is not stated */
	double standard_error; /* of the value, in the metric's unit */
};

/* What sets a benchmark harness's result apart from a profile. */
struct benchmark {
	bool is_result;	     /* its one record has no frames, and values for one operation */
	bool opens_input;    /* it is the first of the results that one input gave */
	const char *failure; /* why the benchmark has no result, or "" */
	ARRAY(struct stated_error) errors;
};

/* Strings are never NULL, and live as long as the profile when they come from profile_keep. */
struct profile {
	const char *bench, *run;
	const char *rank; /* which part of a summed profile this is */
	const char *tool, *path;
	const char *origin; /* the name of the input that it was read from; not in the stream */
	enum profile_kind kind;
	bool complete;	/* what is absent did not show up, rather than being unknown */
	bool named;	/* the run name was given on purpose, so equal names mean repeats */
	bool baseline;	/* other runs are to be compared with this run */
	bool continues; /* it is a further rank of the last profile with its benchmark */
	ARRAY(struct metric) metrics; /* the main metric first */
	/*
	 * A tool may break one total down in several ways, say by thread and by window. Each way is
	 * a view, described by its keys; a context names its view, and only one view is ever added
	 * up: the first with the most of the wanted keys. With no views, all records count.
	 */
	key_set views[MAX_VIEWS];
	uint32_t view_count;
	/* The rest is known only at the profile's end. */
	key_set keys; /* the keys for which some record has a name */
	uint64_t skipped_lines, lost_samples;
	ARRAY(const char *) notes; /* sentences for whoever reads a report */
	ARRAY(struct build_id) build_ids;
	ARRAY(struct code_range) code_ranges;
	ARRAY(struct source_version) source_versions;
	ARRAY(struct renamed_file) renamed_files;
	struct execution execution;
	struct benchmark benchmark;
	struct arena arena;
};

typedef ARRAY(struct profile) profile_array;

void profile_init(struct profile *profile);
void profile_release(struct profile *profile);

/* A copy that the profile owns. Running out of memory shows in profile->arena.failed. */
const char *profile_keep(struct profile *profile, struct span s);

/* These keep copies. Running out of memory shows in profile->arena.failed. */
void profile_add_note(struct profile *profile, const char *format, ...) PRINTF_LIKE(2, 3);
void profile_add_build_id(struct profile *profile, struct span module, struct span id);
void profile_add_code_range(struct profile *profile, struct code_range range);
void profile_add_source_version(struct profile *profile, struct source_version version);

/* The path that a frame's module or source file had when this profile was recorded. */
const char *profile_recorded_path(const struct profile *profile, const char *name);

/* Adds a copy of the metric. Fails past MAX_METRICS, or if the name is taken. */
MUST_CHECK int profile_add_metric(struct profile *profile, const struct metric *metric,
				  struct error *err);

/* The metric's position, or -1. */
int profile_find_metric(const struct profile *profile, struct span name);

/* The view to add up for a breakdown by these keys. */
uint32_t profile_choose_view(const struct profile *profile, key_set wanted);

#endif
