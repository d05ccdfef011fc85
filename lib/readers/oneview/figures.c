#include "readers/oneview/figures.h"

#include "readers/spelling.h"

#include <math.h>

static const struct {
	struct metric metric;
	const char *headings[4]; /* longer before shorter */
	const char *field;
} figures[FIGURE_COUNT] = {
	{ { "coverage", "%", COMBINE_SUM, HIGHER_IS_WORSE, .real = true },
	  { "Coverage", "Inclusive Coverage" },
	  "time_p" },
	{ { "time", "s", COMBINE_SUM, HIGHER_IS_WORSE, .real = true },
	  { "Time w.r.t. Wall Time", "Time", "Inclusive Time w.r.t. Wall Time",
	    "Inc Time w.r.t. Wall Time" },
	  "time_s" },
	{ { "max-time", "s", COMBINE_MAX, HIGHER_IS_WORSE, .real = true },
	  { "Max Time Over Threads", "Max Inclusive Time Over Threads",
	    "Max Inc. Time over Threads" },
	  "time_s_max" },
	{ { "threads", "", COMBINE_MAX, NEITHER_IS_WORSE, .real = true },
	  { "Nb Threads" },
	  "nb_threads" },
	{ { "gflops", "", COMBINE_NONE, LOWER_IS_WORSE, .real = true },
	  { "GFLOP/s", "GFLOPS" },
	  NULL },
	{ { "coverage-deviation", "%", COMBINE_NONE, HIGHER_IS_WORSE, .real = true },
	  { "Deviation (coverage)", "Deviation (cov)" },
	  "cov_deviation" },
	{ { "time-deviation", "s", COMBINE_NONE, HIGHER_IS_WORSE, .real = true },
	  { "Deviation (time)", "Deviation (walltime)", "Deviation (tps)" },
	  "time_deviation" },
};

const struct metric *oneview_figure_metric(enum figure figure)
{
	return &figures[figure].metric;
}

static bool skip_nocase(struct span *s, const char *prefix)
{
	if (!prefix || !span_is_nocase(span_head(*s, strlen(prefix)), prefix))
		return false;
	*s = span_from(*s, strlen(prefix));
	return true;
}

enum figure oneview_figure_of_run_heading(struct span heading, struct span *rest)
{
	if (!span_chop(&heading, "(%)") && !span_chop(&heading, "(s)"))
		span_chop(&heading, "(S)");
	for (enum figure f = 0; f < FIGURE_COUNT; f++)
		for (size_t i = 0; i < COUNT_OF(figures[f].headings); i++)
			if (skip_nocase(&heading, figures[f].headings[i])) {
				*rest = span_trim(heading);
				return f;
			}
	*rest = SPAN("");
	return FIGURE_NONE;
}

enum figure oneview_figure_of_heading(struct span heading)
{
	struct span rest;
	const enum figure figure = oneview_figure_of_run_heading(heading, &rest);

	return rest.len ? FIGURE_NONE : figure;
}

enum figure oneview_figure_of_field(struct span field)
{
	skip_nocase(&field, "inc_");
	for (enum figure f = 0; f < FIGURE_COUNT; f++)
		if (figures[f].field && span_is_nocase(field, figures[f].field))
			return f;
	return FIGURE_NONE;
}

/* As a spreadsheet saves it in many languages. The comma of 1,234 could be either mark. */
static bool parse_decimal_comma(struct span text, double *value)
{
	const size_t comma = span_find(text, ",");
	char copy[64];

	if (comma == SPAN_NOT_FOUND || text.len > sizeof copy ||
	    (text.len - comma == 4 && comma <= 3 && text.ptr[0] != '0'))
		return false;
	memcpy(copy, text.ptr, text.len);
	copy[comma] = '.';
	return spelling_parse_real((struct span){ copy, text.len }, value);
}

bool oneview_figure_parse(enum figure figure, struct span text, double *value)
{
	if (text.len == 0 || (!is_digit(text.ptr[0]) &&
			      (span_is_nocase(text, "NA") || span_is_nocase(text, "N/A")))) {
		*value = NAN;
		return true;
	}
	if (!is_digit(text.ptr[text.len - 1]) && span_chop(&text, figures[figure].metric.unit))
		text = span_trim(text);
	return (spelling_parse_real(text, value) || parse_decimal_comma(text, value)) &&
	       *value >= 0;
}
