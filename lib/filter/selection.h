/* What the user wants kept: regular expressions on names, and ranges of time. */
#ifndef FILTER_SELECTION_H
#define FILTER_SELECTION_H

#include "alloc/alloc.h"
#include "stream/keys.h"

#include <regex.h>

/*
 * What a pattern is tried on: an enum subject or an enum key. KEY_MODULE stands for the leaf's
 * module, and KEY_SYMBOL for the leaf's function and the functions that it is inlined into.
 */
enum subject {
	SUBJECT_RUN = KEY_COUNT,
	SUBJECT_STACK_MODULE,
	SUBJECT_STACK_SYMBOL,
	/* Frames that these two reject are charged to their callers. */
	SUBJECT_UNCHARGED_MODULE,
	SUBJECT_UNCHARGED_SYMBOL,
	SUBJECT_COUNT,
};

/* A name or a time is kept if it is wanted and not rejected. */
enum outcome {
	OUTCOME_WANTED = 1,   /* matches a plain pattern, or there is none */
	OUTCOME_REJECTED = 2, /* matches a negated pattern */
};

struct pattern {
	regex_t regex;
	bool negated;
	struct pattern *next;
};

/* Nanoseconds since a profile's first sample; `to` itself is outside. */
struct time_range {
	uint64_t from, to;
	bool negated;
};

/* All zeros keeps everything. */
struct selection {
	struct pattern *patterns[SUBJECT_COUNT]; /* lists, since a regex_t must not move */
	ARRAY(struct time_range) ranges;
	bool charge_kernel;
};

void selection_release(struct selection *s);

/* Adds a POSIX extended regular expression. The error says only what is wrong with it. */
MUST_CHECK int selection_add_pattern(struct selection *s, unsigned subject, bool negated,
				     const char *text, struct error *err);

/* Adds "FROM:TO", of which either side may be empty. The error is as above. */
MUST_CHECK int selection_add_range(struct selection *s, bool negated, const char *text,
				   struct error *err);

/* A set of outcomes. The empty name is tried as UNKNOWN_NAME. */
unsigned selection_try(const struct selection *s, unsigned subject, const char *name);

bool selection_keeps_time(const struct selection *s, uint64_t elapsed);

/*
 * Whether the selection may keep some records of an event and drop others. Choosing runs,
 * benchmarks, ranks or events does not, and neither does charging.
 */
bool selection_splits_profiles(const struct selection *s);

#endif
