#include "readers/oneview/globals.h"

#include "readers/spelling.h"
#include "stream/unit.h"

#define MAIN_METRIC "application-time"

/* Only the help text gives a metric's unit and direction. */
static struct metric describe(struct span help)
{
	struct metric metric = { .unit = "", COMBINE_NONE, NEITHER_IS_WORSE };

	if (span_starts(help, "Percentage"))
		metric.unit = "%";
	else if (span_contains(help, " in seconds"))
		metric = (struct metric){ .unit = "s" };
	else if (span_contains(help, "(kJ)"))
		metric = (struct metric){ .unit = "kJ" };
	else if (span_contains(help, "(W)"))
		metric.unit = "W";
	if (span_contains(help, "Lower is better"))
		metric.direction = HIGHER_IS_WORSE;
	else if (span_contains(help, "Higher is better"))
		metric.direction = LOWER_IS_WORSE;
	return metric;
}

static bool is_number_byte(char c)
{
	return is_digit(c) || (c && strchr(".,e+-", c));
}

int oneview_add_global(struct ov_table *t, struct error *err)
{
	struct metric metric = describe(oneview_cell(t, 1));
	struct span rest = oneview_cell(t, 2);
	const struct span number = span_take(&rest, is_number_byte);
	const bool rate = span_chop(&rest, "/s");
	const struct unit unit = unit_find(span_trim(rest));
	char name[SPELLING_SIZE];
	double value;

	if (t->row.count < 3)
		return error_set(err, "the row of '%s' has no value",
				 error_excerpt(oneview_cell(t, 0)).text);
	if (span_is(oneview_cell(t, 0), "__name")) {
		oneview_add_run(t, oneview_cell(t, 2));
		return 0;
	}
	/* Other values are text, such as the compiler's flags or "Not Available". */
	if (!number.len || !is_digit(*number.ptr) ||
	    (rest.len && unit.dimension != DIMENSION_SIZE &&
	     !span_is(span_trim(rest), metric.unit)))
		return 0;
	if (!oneview_parse_number(number, &value))
		return error_set(err, "expected a value like 1234.5, found '%s'",
				 error_excerpt(number).text);
	if (unit.dimension == DIMENSION_SIZE) {
		metric.unit = rate ? "B/s" : "B";
		value *= unit.factor;
	}
	spelling_hyphenate(name, span_is_nocase(oneview_cell(t, 0), "GFlops") ? SPAN("gflops")
									      : oneview_cell(t, 0));
	metric.name = oneview_name(t, builder_name(&t->builder, span_of(name))).ptr;
	if (!*name || !isfinite(value))
		return error_set(err, "expected a metric's name and a finite value");

	const bool whole = !*metric.unit && value < 1e15 && value == floor(value);
	const struct amount amount = whole ? amount_count((uint64_t)value) : amount_real(value);

	ARRAY_PUSH(t->globals, (struct ov_global){ metric, amount });
	return 0;
}

/* The file's own order changes from one report to the next. */
static int compare_globals(const void *left, const void *right)
{
	const struct ov_global *a = left, *b = right;
	const int main_first = (strcmp(b->metric.name, MAIN_METRIC) == 0) -
			       (strcmp(a->metric.name, MAIN_METRIC) == 0);

	return main_first ? main_first : strcmp(a->metric.name, b->metric.name);
}

int oneview_write_globals(struct ov_table *t, struct parse_job *job, struct error *err)
{
	struct builder *b = &t->builder;

	ARRAY_SORT(t->globals, compare_globals);
	builder_begin(b, job, "oneview", oneview_name(t, t->runs.count ? t->runs.items[0].name : 0),
		      SPAN(""));
	for (size_t i = 0; i < t->globals.count; i++)
		if (profile_add_metric(&b->profile, &t->globals.items[i].metric, err) < 0 ||
		    builder_add(b, builder_row(b, &(struct builder_key){ 0 }), i,
				t->globals.items[i].value, err) < 0) {
			error_locate(err, job->in->name, 0);
			return -1;
		}
	return builder_write(b, err);
}
