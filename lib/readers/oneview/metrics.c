#include "readers/oneview/metrics.h"

#include "base/number.h"

#include <strings.h>

static const struct {
	const char *name, *unit;
	enum combine combine;
	enum direction direction;
	const char *headings;
} metrics[OV_METRIC_COUNT] = {
	{ "time", "s", COMBINE_SUM, HIGHER_IS_WORSE, "Time|Time w.r.t. Wall Time|time_s" },
	{ "coverage", "%", COMBINE_SUM, HIGHER_IS_WORSE, "Coverage|Cov|time_p" },
	{ "max-time", "s", COMBINE_MAX, HIGHER_IS_WORSE, "Time Over Threads|time_s_max" },
	{ "threads", "", COMBINE_MAX, NEITHER_IS_WORSE, "Nb Threads|nb_threads" },
	{ "gflops", "", COMBINE_NONE, LOWER_IS_WORSE, "GFLOP/s|GFLOPS" },
	{ "coverage-deviation", "%", COMBINE_NONE, HIGHER_IS_WORSE,
	  "Deviation (coverage)|Deviation (cov)|cov_deviation" },
	{ "time-deviation", "s", COMBINE_NONE, HIGHER_IS_WORSE,
	  "Deviation (time)|Deviation (walltime)|Deviation (tps)|time_deviation" },
	{ "vectorization", "%", COMBINE_NONE, LOWER_IS_WORSE, "Vectorization Ratio|Vect. Ratio" },
	{ "vector-length-use", "%", COMBINE_NONE, LOWER_IS_WORSE,
	  "Vector Length Use|Vectorization Efficiency" },
	{ "speedup-if-no-scalar-integer", "", COMBINE_NONE, HIGHER_IS_WORSE,
	  "Speedup If No Scalar Integer" },
	{ "speedup-if-fp-vectorized", "", COMBINE_NONE, HIGHER_IS_WORSE,
	  "Speedup If FP Vectorized|Speedup If FP Arith Vectorized" },
	{ "speedup-if-fully-vectorized", "", COMBINE_NONE, HIGHER_IS_WORSE,
	  "Speedup If Fully Vectorized" },
	{ "speedup-if-fp-only", "", COMBINE_NONE, HIGHER_IS_WORSE, "Speedup If FP Only" },
	{ "speedup-if-balanced", "", COMBINE_NONE, HIGHER_IS_WORSE,
	  "Speedup If Perfect Load Balancing" },
	{ "paths", "", COMBINE_NONE, HIGHER_IS_WORSE, "Number of paths" },
	{ "cqa-cycles", "", COMBINE_NONE, HIGHER_IS_WORSE, "CQA cycles" },
};

struct metric oneview_metric(enum ov_metric m)
{
	return (struct metric){ metrics[m].name, metrics[m].unit, metrics[m].combine,
				metrics[m].direction, .real = true };
}

static bool skip_span(struct span *text, struct span prefix)
{
	if (text->len < prefix.len || strncasecmp(text->ptr, prefix.ptr, prefix.len) != 0)
		return false;
	*text = span_from(*text, prefix.len);
	return true;
}

bool oneview_skip(struct span *text, const char *prefix)
{
	return skip_span(text, span_of(prefix));
}

/* Removes the longest of the prefixes, which have bars between them. */
static struct span without_prefix(struct span text, const char *prefixes)
{
	struct span shortest = text;

	for (struct span list = span_of(prefixes); list.len;) {
		struct span rest = text;

		if (skip_span(&rest, span_split(&list, '|')) && rest.len < shortest.len)
			shortest = rest;
	}
	return shortest;
}

enum ov_metric oneview_find_metric(struct span heading, bool loops, struct span *run)
{
	const struct span unit = span_from(heading, span_find_last(heading, "("));
	enum ov_metric found = OV_NONE;

	if (span_starts(unit, "(%") || span_is_nocase(unit, "(s)"))
		heading.len -= unit.len;
	oneview_skip(&heading, "Max ");
	heading = without_prefix(heading, loops ? "Exclusive |Exc. |Exc |exc_"
						: "Inclusive |Inc. |Inc |inc_");
	*run = heading;
	for (enum ov_metric m = 0; m < (loops ? OV_METRIC_COUNT : OV_VECTORIZATION); m++) {
		const struct span rest = without_prefix(heading, metrics[m].headings);

		if (rest.len < run->len) {
			*run = rest;
			found = m;
		}
	}
	*run = span_trim(*run);
	return found;
}

bool oneview_parse_number(struct span text, double *value)
{
	const size_t comma = span_find(text, ",");
	char copy[64];

	if (comma == SPAN_NOT_FOUND)
		return number_parse_real(text, value);
	/* The comma of 1,234 could be either mark. */
	if (text.len > sizeof copy || (text.len - comma == 4 && comma <= 3 && text.ptr[0] != '0'))
		return false;
	memcpy(copy, text.ptr, text.len);
	copy[comma] = '.';
	return number_parse_real((struct span){ copy, text.len }, value);
}

/* The analysis gives a range where it has no one value, and may divide by zero. */
static bool is_missing(enum ov_metric metric, struct span text)
{
	return !text.len || span_is_nocase(text, "NA") || span_is_nocase(text, "N/A") ||
	       (metric >= OV_VECTORIZATION &&
		(span_contains(text, " - ") || span_ends(text, "nan") || span_ends(text, "inf")));
}

int oneview_parse_value(enum ov_metric metric, struct span text, double *value, struct error *err)
{
	struct span number = text;

	*value = NAN;
	span_chop(&number, metrics[metric].unit);
	if (is_missing(metric, text) ||
	    (oneview_parse_number(span_trim(number), value) && *value >= 0))
		return 0;
	return error_set(err, "expected the %s as NA or like 1234.5, found '%s'",
			 metrics[metric].name, error_excerpt(text).text);
}
