#include "render/variation.h"

#include "base/escape.h"
#include "base/number.h"
#include "report/report.h"
#include "verdict/noise.h"

struct variation_writer {
	struct output *out;
	char separator;
	struct buffer field;
	struct report functions, modules;
};

static void end_field(struct variation_writer *s)
{
	buffer_add_byte(&s->out->buffer, s->separator);
	escape_field(&s->out->buffer, buffer_span(&s->field), s->separator);
	s->field.len = 0;
}

static void write_header(struct variation_writer *s, const struct plan *plan)
{
	buffer_printf(&s->out->buffer, "benchmark%csymbol", s->separator);
	for (size_t m = 0; m < plan->measures.count; m++) {
		variation_metric_name(&s->field, plan->measures.items[m].name);
		buffer_add_string(&s->field, VARIATION_SUFFIX);
		end_field(s);
	}
	buffer_add_byte(&s->out->buffer, '\n');
}

static void write_row(struct variation_writer *s, const struct table *t, size_t row,
		      struct span name)
{
	escape_field(&s->out->buffer, table_name(t, t->bench), s->separator);
	buffer_add(&s->field, name);
	end_field(s);
	for (size_t m = 0; m < table_measures(t); m++) {
		buffer_add_byte(&s->out->buffer, s->separator);
		amount_format(&s->out->buffer, amount_real(variation_of(t, row, m)), "");
	}
	output_write(s->out, SPAN("\n"));
}

static bool is_named(const struct table *t, size_t row, enum key key)
{
	return table_row_key(t, row)->names[key] != 0;
}

static void write_functions(struct variation_writer *s, const struct table *t)
{
	for (size_t row = 0; row < t->rows.count; row++) {
		if (!is_named(t, row, KEY_SYMBOL))
			continue;
		buffer_add_string(&s->field, VARIATION_FUNCTION_MARK);
		write_row(s, t, row, table_row_name(t, row, KEY_SYMBOL));
	}
}

/* A module goes by its file name, unless an earlier one has taken that. */
static void write_modules(struct variation_writer *s, const struct table *t)
{
	struct names taken = { 0 };

	for (size_t row = 0; row < t->rows.count; row++) {
		const struct span path = table_row_name(t, row, KEY_MODULE);
		const uint32_t fresh = names_limit(&taken);

		if (is_named(t, row, KEY_MODULE))
			write_row(s, t, row,
				  names_add(&taken, span_basename(path)) == fresh
					  ? span_basename(path)
					  : path);
	}
	names_release(&taken);
}

static int check_suitable(const struct report *report, struct error *err)
{
	bool repeats = false;

	for (size_t i = 0; i < report->set.tables.count; i++)
		repeats |= report->set.tables.items[i].repeats.count >
			   report->set.tables.items[i].runs.count;
	if (!repeats)
		return error_set(err,
				 "variation needs repeats; give several profiles one run name");
	if (report->names_event)
		return error_set(err,
				 "variation is of one event; choose it with filter-runs --event");
	return 0;
}

int render_variation(struct output *out, const struct aggregate *agg, const struct query *query,
		     char separator, struct error *err)
{
	struct query by_symbol = { .has_keys = true,
				   .metrics = query->metrics,
				   .baseline = query->baseline,
				   .defaults = METRICS_STORED };
	struct query by_module = by_symbol;
	struct variation_writer s = { .out = out, .separator = separator };
	int status = -1;

	key_list_add(&by_symbol.keys, KEY_SYMBOL);
	key_list_add(&by_module.keys, KEY_MODULE);
	if (report_build(&s.functions, agg, &by_symbol, NULL, err) == 0 &&
	    check_suitable(&s.functions, err) == 0 &&
	    report_build(&s.modules, agg, &by_module, NULL, err) == 0 &&
	    check_suitable(&s.modules, err) == 0) {
		write_header(&s, &s.functions.set.plan);
		for (size_t i = 0; i < s.functions.set.tables.count; i++) {
			write_functions(&s, &s.functions.set.tables.items[i]);
			write_modules(&s, &s.modules.set.tables.items[i]);
		}
		status = 0;
	}
	report_release(&s.functions);
	report_release(&s.modules);
	buffer_release(&s.field);
	return status;
}
