/*
 * The measurements of one input. They are collected before any is written, since what a benchmark
 * is called, and which metrics it has, depends on all of them. A grammar adds each like this:
 *
 *	results_begin(r, name);
 *	results_add(r, results_time(r, SPAN("ns")), 131);
 *	results_state_error(r, 0.4, 10);
 */
#ifndef READERS_BENCH_RESULTS_H
#define READERS_BENCH_RESULTS_H

#include "alloc/alloc.h"
#include "base/optional_id.h"
#include "readers/bench/bench.h"

enum {
	MAX_SETTINGS = 64,
};

/* What a benchmark ran under, such as Go's package or JMH's mode: a value, or 0, for each key. */
struct result_settings {
	uint32_t values[MAX_SETTINGS];
};

struct result_metric {
	uint32_t name, unit;
	enum direction direction;
};

struct result_value {
	uint32_t metric;
	double value;
	double standard_error; /* NAN if none is stated */
	uint64_t measurements; /* how many the value is the mean of, or 0 if that is not stated */
};

struct measurement {
	uint32_t name, settings;
	uint32_t failure; /* the cause, or 0 */
	uint32_t first_value, value_count;
	uint64_t iterations; /* for a grammar that needs them later */
	bool dropped;	     /* it turned out to be no benchmark */
};

/* All zeros, but for the first two members, is empty. Strings are numbered in `names`. */
struct results {
	struct parse_job *job;
	const struct bench_options *options;
	const char *harness;
	bool is_table; /* the input is CSV or Markdown, which a spreadsheet may have saved */
	bool settings_carry_on; /* as in Go, so that a key which is set only later tells nothing
				   apart */
	uint64_t line;		/* that is being read, or 0 */
	uint64_t skipped_lines;
	struct names names;
	struct names keys; /* key k has its value at k - 1 */
	struct result_settings current;
	struct optional_id current_id; /* in `settings`; absent after a change */
	SET(struct result_settings) settings;
	SET(struct result_metric) metrics;
	ARRAY(struct measurement) measurements;
	ARRAY(struct result_value) values;
	struct buffer scratch; /* for a grammar to put a name together in */
};

/* Fills *err with a message about the line that is being read, and is -1. */
#define results_error(r, err, ...) error_at(err, (r)->job->in->name, (r)->line, __VA_ARGS__)

/* Sets a key for the measurements that follow. An empty value removes it. */
MUST_CHECK int results_set(struct results *r, struct span key, struct span value,
			   struct error *err);
void results_clear_settings(struct results *r);

/* The number of a metric. The user's options take precedence over the direction. */
uint32_t results_metric(struct results *r, struct span name, struct span unit,
			enum direction direction);
/* The time per operation, which is the main metric wherever it occurs. */
uint32_t results_time(struct results *r, struct span unit);
uint32_t results_cpu_time(struct results *r, struct span unit);
uint32_t results_throughput(struct results *r, struct span unit);

/* Starts a measurement. Those with the same name and settings are repeats. */
void results_begin(struct results *r, struct span name);

/* These are about the last measurement. A value that is not finite is missing. */
void results_add(struct results *r, uint32_t metric, double value);
void results_fail(struct results *r, struct span cause);

/* States the error of the value that was last added. An error that is not finite is ignored. */
void results_state_error(struct results *r, double standard_error, uint64_t measurements);
/* The same from a standard deviation. If the count is 0, for unknown, it is taken as the error. */
void results_state_deviation(struct results *r, double deviation, uint64_t measurements);
void result_value_set_deviation(struct result_value *v, double deviation, uint64_t measurements);

/* Writes a profile for each measurement. */
MUST_CHECK int results_write(struct results *r, struct error *err);

void results_release(struct results *r);

#endif
