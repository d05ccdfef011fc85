/* A report's figures and names, as people read them. */
#ifndef RENDER_FIGURE_H
#define RENDER_FIGURE_H

#include "render/page.h"

/* Returned by value, so that a call can be an argument of printf. */
struct figure_text {
	char text[64];
};

/* How a value is spelled. The HTML page gets these, for the sums that it makes itself. */
struct notation {
	struct unit unit; /* its name is empty for a plain number */
	double two_decimals_below, one_decimal_below;
	bool bare_whole; /* a whole value has no decimals */
};

/* For a value of this metric. Times and sizes get the unit that a person would use. */
struct notation figure_notation(const struct metric_source *source, double value);

/* With thousands marks; "NA" if it is missing. The source may be NULL. */
struct figure_text figure_value(struct amount value, const struct metric_source *source);
struct figure_text figure_mean(double mean, const struct metric_source *source);
/* A difference, with its sign: "+45 ms". It is empty for NAN. */
struct figure_text figure_rise(double rise, const struct metric_source *source);
struct figure_text figure_count(uint64_t count);
/* Rounded, since a mean of repeats or an estimate need not be whole. */
struct figure_text figure_samples(double samples);
/* Fractions, as percentages. They are empty for NAN. */
struct figure_text figure_percent(double fraction);
/* "+17.8%", "13×" or "new". */
struct figure_text figure_change(double fraction);
/* The same with two digits, for a sentence: "+18%". */
struct figure_text figure_round_change(double fraction);
/* Of a change: "13 to 22%", "11 to 16×", "at most +12%"; empty if there is no interval. */
struct figure_text figure_interval(struct interval interval);
/* "+17.8% (13 to 22%)". */
struct figure_text figure_judged_change(const struct judgement *j);
/* "worse", or "unsure (need 7)". */
struct figure_text figure_verdict(const struct judgement *j);
/* The largest part over the mean; empty if there is none. */
struct figure_text figure_imbalance(const struct spread *spread);

/* A bar for each value, from 0 to the largest. */
void figure_sparkline(struct buffer *out, const double *values, size_t count);
/* "rank-2", or "rank-2 1234" for a thread of a rank. */
void figure_slowest(struct buffer *out, const struct table *t, const struct spread *spread);
/* A metric's label, with its unit in parentheses unless that stands beside its values. */
void figure_metric(struct buffer *out, const struct table *t, size_t run, size_t measure);
/* How many bytes at the start of the runs' names are left out of titles. */
size_t figure_shared_prefix(const struct table *t);

/* Adds a name to a sentence, cut short if it is long. */
void figure_name(struct page *page, struct span name);
/* "98% of the rise moved here from f", for a row that has partners. */
void figure_move(struct page *page, const struct table *t, const struct judgement *j);
void figure_named_move(struct page *page, const struct judgement *j, struct span partner,
		       struct span module);

#endif
