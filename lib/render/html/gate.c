/* The gate's verdict, and where on the page each finding leads. */
#include "render/html/data.h"

/* A finding about waiting comes with the table of the work, but the waits have their own. */
static const struct table *table_to_show(const struct report *report, const struct finding *f)
{
	const table_array *tables = &report->set.tables;

	for (const struct table *t = f->table;
	     f->is_wait && t < tables->items + tables->count && t->bench == f->table->bench; t++)
		if (table_is_waiting(t))
			return t;
	return f->table;
}

/* The fields of the address that show a finding's table, run and metric. */
static void emit_place(struct html_emitter *e, const struct finding *f)
{
	names_emit_title(e, table_to_show(e->page.view->report, f));
	emit_word(e, "run", table_run_name(f->table, f->run));
	emit_count(e, "measure", f->measure);
}

static void emit_part_names(struct html_emitter *e, const struct rise_parts *parts)
{
	for (size_t i = 0; i < parts->count; i++)
		for (size_t n = 0; n < parts->items[i].count; n++)
			emit_text(e, NULL, parts->items[i].names[n]);
}

void gate_emit_finding(struct html_emitter *e, const struct finding *f)
{
	emit_open(e, NULL, '{');
	emit_place(e, f);
	emit_boolean(e, "withCallees", f->kind != FINDING_ROW);
	if (has_id(f->row)) {
		names_emit_keys(e, "keys", &f->table->plan->keys);
		emit_open(e, "row", '[');
		names_emit_row(e, f->table, id_of(f->row), &f->table->plan->keys);
		emit_close(e, ']');
	}
	if (f->module.len)
		emit_text(e, "module", f->module);
	if (f->symbol.len)
		emit_text(e, "symbol", f->symbol);
	emit_open(e, "mentions", '[');
	emit_part_names(e, &f->explanation.callees);
	emit_part_names(e, &f->explanation.callers);
	emit_close(e, ']');
	emit_close(e, '}');
}

static bool is_of_same_run(const struct finding *a, const struct finding *b)
{
	return a->table->bench == b->table->bench &&
	       a->table->runs.items[a->run].name == b->table->runs.items[b->run].name;
}

/* The first finding that decides the outcome; or, if that is a total, its first cause. Or NULL. */
static const struct finding *main_finding(const struct gate *gate)
{
	const struct finding *findings = gate->findings.items, *deciding = NULL;

	for (size_t i = 0; i < gate->findings.count; i++) {
		if (!deciding && findings[i].outcome == gate->outcome)
			deciding = &findings[i];
		if (deciding && !findings[i].total && is_of_same_run(deciding, &findings[i]))
			return &findings[i];
	}
	return deciding;
}

void gate_emit(struct html_emitter *e, const struct gate *gate)
{
	const struct finding *focus = main_finding(gate);

	emit_open(e, "gate", '{');
	emit_word(e, "outcome", outcome_name(gate->outcome));
	emit_blocks(e, "blocks", findings_write);
	if (focus) {
		emit_open(e, "focus", '{');
		emit_place(e, focus);
		emit_close(e, '}');
	}
	emit_close(e, '}');
}
