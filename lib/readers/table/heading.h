/* Headings reduced to one spelling, and what the usual ones mean. */
#ifndef READERS_TABLE_HEADING_H
#define READERS_TABLE_HEADING_H

#include "readers/spelling.h"
#include "stream/profile.h"

/* What a column of names says about its row. The first three choose the profile. */
enum role {
	ROLE_BENCH,
	ROLE_RUN,
	ROLE_REPEAT,
	ROLE_EVENT,
	ROLE_MODULE,
	ROLE_SYMBOL,
	ROLE_SOURCE,
	ROLE_THREAD,
	ROLE_COMM,
	ROLE_WINDOW,
	ROLE_PROCESS,
	ROLE_SIGNATURE, /* the symbol in full */
	ROLE_PART,	/* tells apart the parts of one cost: an address, a call site, a rank */
	ROLE_LINE,
	ROLE_NONE,
};

typedef uint32_t role_set;

#define ROLE_BIT(role) ((role_set)1 << (role))

/* How well a column serves as a table's main metric. What does not add up comes after all these. */
enum priority {
	PRIORITY_SELF_TIME,
	PRIORITY_TIME,
	PRIORITY_COST,
	PRIORITY_RESULT, /* a benchmark's mean or score, though it does not add up */
	PRIORITY_CALLS,
	PRIORITY_UNKNOWN,
	PRIORITY_PERCENT,
	PRIORITY_COUNT,
};

struct heading {
	char name[SPELLING_SIZE];
	char unit[16];
	/* The other fields follow from the name and the unit. */
	enum role role;
	size_t rank; /* of two headings with one role, that with the lower rank is chosen */
	enum priority priority;
	enum combine combine;
	enum direction direction;
	bool label;		   /* its numbers measure nothing: positions, ids, dates */
	bool measure;		   /* it is sure to hold numbers */
	bool count, time, percent; /* what kind of number it holds */
	bool calls, samples;	   /* it is a spelling of that metric */
	bool self, inclusive;	   /* it says that it leaves out callees, or includes them */
	bool variation;		   /* as summarize --variation writes */
};

/* "CPU Time (s)", "cpu_time_sec" and "CpuTime, s" are all cpu-time, in s. */
struct heading heading_parse(struct span cell);

/* Works out the other fields, after a change to the name or the unit. */
void heading_classify(struct heading *h);

/* Sets the unit, if the text is one, with or without brackets. */
bool heading_set_unit(struct heading *h, struct span unit);

/* Whether one of the name's words is in a list, as for word_in. */
bool heading_has(const struct heading *h, const char *list);

/* The role that --key calls by this name, or ROLE_NONE. */
enum role role_find(struct span name);
struct excerpt role_name(enum role role);

bool units_convert(struct span a, struct span b);

/* Whether it is so much per unit of time, such as ops/ms. */
bool is_rate_unit(struct span unit);

/* Whether a word, in any case, is in a list of lower-case words with spaces between them. */
bool word_in(const char *list, struct span word);

#endif
