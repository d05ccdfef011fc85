/* A gate's findings and their explanations, as lists of JSON. */
#include "render/flat/lists.h"
#include "stream/event.h"

static void add_function_keys(struct flat *f, const struct finding *finding)
{
	const struct table *t = finding->table;
	const struct span unknown = SPAN(UNKNOWN_NAME);

	if (f->report->names_bench)
		field_text(f->w, key_name(KEY_BENCH), table_name(t, t->bench));
	if (f->report->names_event)
		field_text(f->w, key_name(KEY_EVENT),
			   finding->is_wait ? SPAN(EVENT_OFF_CPU) : report_event(t));
	if (plan_has(t->plan, KEY_MODULE))
		field_text(f->w, key_name(KEY_MODULE),
			   finding->own_module.len ? finding->own_module
			   : finding->module.len   ? finding->module
						   : unknown);
	field_text(f->w, key_name(KEY_SYMBOL), finding->symbol.len ? finding->symbol : unknown);
	if (finding->comm.len)
		field_text(f->w, key_name(KEY_COMM), finding->comm);
	field_word(f->w, "run", table_run_name(t, finding->run));
}

static void add_subject(struct flat *f, const struct finding *finding)
{
	const bool is_row = finding->kind == FINDING_ROW;

	if (is_row || finding->kind == FINDING_TOTAL)
		flat_add_keys(f,
			      (struct flat_position){ finding->table,
						      is_row ? id_of(finding->row) : TOTAL_ROW,
						      finding->run, finding->measure },
			      true);
	else
		add_function_keys(f, finding);
	field_word(f->w, "metric", finding->is_wait ? METRIC_PERIOD : finding->source->metric.name);
}

static void write_finding(struct flat *f, size_t i)
{
	static const char *const kinds[] = { [FINDING_TOTAL] = "total",
					     [FINDING_ROW] = "row",
					     [FINDING_FUNCTION] = "function",
					     [FINDING_SUBTREE] = "subtree",
					     [FINDING_NO_CALLER] = "no-caller" };
	const struct finding *finding = &f->view->gate->findings.items[i];
	const struct judgement *j = &finding->judgement;

	add_subject(f, finding);
	field_real(f->w, "value", finding->means[CANDIDATE]);
	field_boolean(f->w, "total", finding->kind == FINDING_TOTAL);
	field_real(f->w, "change", finding_change(finding));
	field_word(
		f->w, "verdict",
		verdict_name(finding->concern == CONCERN_UNLISTED ? VERDICT_UNSURE : j->verdict));
	flat_add_move(f, j, finding->partner);
	field_count(f->w, "group", i + 1);
	field_word(f->w, "kind", kinds[finding->kind]);
	field_word(f->w, "unit", finding->source->metric.unit);
	field_real(f->w, "baseline_value", finding->means[BASELINE]);
	field_real(f->w, "net_low", j->interval.low);
	field_real(f->w, "net_high", j->interval.high);
	field_word(f->w, "outcome", outcome_name(finding->outcome));
	field_end_record(f->w);
}

enum part_kind {
	PART_CALLERS,
	PART_LINE,
	PART_CALLEE,
};

/* The number is that of the run's own build, so the path is too, whatever join-runs made of it. */
static void spell_line(struct flat *f, const struct finding *finding, struct span source)
{
	const struct table *t = finding->table;
	const size_t colon = span_find_last(source, ":");
	struct buffer file = { 0 };

	buffer_add(&file, span_head(source, colon));
	buffer_add_string(&f->text, profile_recorded_path(
					    table_profile(t, t->runs.items[finding->run].first, 0),
					    buffer_string(&file)));
	buffer_add(&f->text, span_from(source, colon));
	buffer_release(&file);
}

static void write_parts(struct flat *f, size_t number, const struct rise_parts *parts,
			enum part_kind kind)
{
	for (const struct rise_part *part = parts->items; part < parts->items + parts->count;
	     part++) {
		add_subject(f, &f->view->gate->findings.items[number]);
		for (size_t i = part->count; i-- > 0;)
			buffer_printf(&f->text, "%s%s", part->names[i].ptr, i ? ";" : "");
		flat_add_spelled(f, "callers", kind == PART_CALLERS);
		if (kind == PART_LINE)
			spell_line(f, &f->view->gate->findings.items[number], part->names[0]);
		flat_add_spelled(f, "line", kind == PART_LINE);
		if (part->quote.len)
			field_text(f->w, "text", part->quote);
		field_word(f->w, "callee", kind == PART_CALLEE ? part->names[0].ptr : NULL);
		field_real(f->w, "share", part->share);
		field_real(f->w, "rise", part->rise);
		field_count(f->w, "group", number + 1);
		field_end_record(f->w);
	}
}

static void write_causes(struct flat *f, size_t i)
{
	const struct explanation *why = &f->view->gate->findings.items[i].explanation;

	write_parts(f, i, &why->callers, PART_CALLERS);
	write_parts(f, i, &why->lines, PART_LINE);
	write_parts(f, i, &why->callees, PART_CALLEE);
}

void flat_write_gate(struct flat *f)
{
	const struct gate *gate = f->view->gate;

	flat_write_list(f, "findings", gate->findings.count, write_finding);
	flat_write_list(f, "causes", gate->findings.count, write_causes);
	buffer_printf(&f->w->out->buffer, ",\n \"outcome\": \"%s\",\n \"passed\": %s",
		      outcome_name(gate->outcome), gate->outcome == GATE_PASSED ? "true" : "false");
}
