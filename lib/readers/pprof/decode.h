/* A profile.proto in memory, with every reference between its parts checked and resolved. */
#ifndef READERS_PPROF_DECODE_H
#define READERS_PPROF_DECODE_H

#include "base/input.h"
#include "base/set.h"

struct pprof_type {
	struct span name, unit;
	bool negative; /* some sample has a negative value, as after `pprof -base` */
};

struct pprof_mapping {
	struct span file, build_id;
	uint64_t start, limit, file_offset;
};

struct pprof_function {
	struct span name, system_name, file;
};

/* Parts refer to each other by position. Function 0 and mapping 0 are the unknown ones. */
struct pprof_line {
	uint32_t function;
	uint64_t number;
};

/* A location has at least one line. Each line but the last is inlined into the next. */
struct pprof_location {
	uint64_t address;
	uint32_t mapping, first_line, line_count;
};

struct pprof_label {
	struct span key, text; /* with no text, the number counts */
	int64_t number;
};

struct pprof_sample {
	id_array locations;    /* leaf first */
	ARRAY(int64_t) values; /* one for each type */
	ARRAY(struct pprof_label) labels;
};

/* `pprof -diff_base` saves two profiles in one file. Any other file has no samples of a base. */
enum pprof_side {
	PPROF_BASE,
	PPROF_OWN,
	PPROF_SIDES,
};

typedef SET(uint64_t) pprof_ids;

/* All zeros is empty. The spans point into `bytes`. */
struct pprof_file {
	const char *name;
	struct buffer bytes;
	ARRAY(struct span) strings;
	ARRAY(struct pprof_type) types;
	ARRAY(struct pprof_mapping) mappings;
	ARRAY(struct pprof_function) functions;
	ARRAY(struct pprof_line) lines;
	ARRAY(struct pprof_location) locations;
	ARRAY(struct span) samples[PPROF_SIDES]; /* still encoded, which is far smaller */
	pprof_ids mapping_ids, function_ids, location_ids;
	struct span default_type, drop_frames, keep_frames;
	uint64_t period;
	uint64_t duration;	    /* in nanoseconds, or 0 if the profile states none */
	struct pprof_sample sample; /* the result of pprof_decode_sample */
};

/* Reads all of the input. Release the file whatever the result. */
MUST_CHECK int pprof_file_read(struct pprof_file *file, struct input *in, struct error *err);
void pprof_file_release(struct pprof_file *file);

/* Decodes file->samples[side].items[number] into file->sample. */
MUST_CHECK int pprof_decode_sample(struct pprof_file *file, enum pprof_side side, size_t number,
				   struct error *err);

#endif
