#include "base/number.h"
#include "render/html/data.h"

#include <float.h>

struct group {
	size_t row;	    /* any of the function's */
	struct buffer text; /* the JSON of its parts */
};

/* Each part is listed once, and then goes by its position in that list. */
struct grouping {
	const struct table *t;
	size_t measures;
	struct key_list function_keys, part_keys;
	MAP(struct id_pair, struct group) groups; /* by module and symbol */
	MAP(struct row_key, size_t) parts;	  /* with a row of each */
};

/* To four digits, which are enough for a chart. */
static void add_rounded(struct buffer *out, double x)
{
	const int exponent = (int)fmax(floor(log10(fabs(x))) - 3, DBL_MIN_10_EXP);

	buffer_printf(out, "%lde%d", lround(x / pow(10, exponent)), exponent);
}

/* A thread lives in one repeat, and so is not averaged with zeros for the others. */
static void add_value(const struct grouping *g, struct buffer *out,
		      const struct tally_stats *reading)
{
	const key_set transient = KEY_BIT(KEY_THREAD) | KEY_BIT(KEY_PROCESS);
	double value = reading->moments.mean;

	if (g->t->plan->keys.set & transient && reading->present)
		value = value * (double)reading->moments.n / (double)reading->present;
	buffer_add_byte(out, ',');
	if (g->part_keys.set & KEY_BIT(KEY_TIME) && g->function_keys.count && isnormal(value))
		add_rounded(out, value);
	else
		amount_format(out, amount_real(value), "null");
}

/* For each run that has the row: the part's number, the run's, and a value for each measure. */
static void add_part(const struct grouping *g, struct buffer *out, size_t row, uint32_t part)
{
	for (size_t run = 0; run < g->t->runs.count; run = table_next_run(g->t, row, run)) {
		const struct tally_stats first = table_read(g->t, row, run, 0, false);
		const struct tally_stats last =
			g->measures > 1 ? table_read(g->t, row, run, 1, false) : first;

		if (!first.present && !last.present)
			continue;
		buffer_add_byte(out, ',');
		number_add_count(out, part);
		buffer_add_byte(out, ',');
		number_add_count(out, run);
		add_value(g, out, &first);
		if (g->measures > 1)
			add_value(g, out, &last);
	}
}

static bool add_row(struct grouping *g, size_t row)
{
	struct row_key key = *table_row_key(g->t, row);
	const struct id_pair function = { key.names[KEY_MODULE], key.names[KEY_SYMBOL] };
	struct group *group = MAP_TRY_ADD(g->groups, &function);

	key.names[KEY_MODULE] = key.names[KEY_SYMBOL] = 0;

	size_t *part_row = MAP_TRY_ADD(g->parts, &key);

	if (!group || !part_row)
		return false;
	group->row = *part_row = row;
	add_part(g, &group->text, row, g->parts.last);
	return true;
}

static void emit_part_name(struct emitter *e, const struct grouping *g, size_t row)
{
	const struct row_key *key = table_row_key(g->t, row);
	const struct location caller = { .module = key->caller_module,
					 .symbol = key->names[KEY_CALLER] };

	if (g->part_keys.set & KEY_BIT(KEY_CALLER))
		labels_emit_function(e, &g->t->set->keys, caller);
	else
		labels_emit_row(e, g->t, row, &g->part_keys);
}

/* Frees the group's text. */
static void emit_group(struct emitter *e, const struct grouping *g, struct group *group)
{
	emit_open(e, NULL, '[');
	labels_emit_row(e, g->t, group->row, &g->function_keys);
	buffer_add(&e->json, buffer_span(&group->text));
	emit_close(e, ']');
	e->failed |= group->text.failed;
	buffer_release(&group->text);
}

void groups_emit(struct emitter *e, const struct table *t, size_t measures)
{
	struct grouping g = { t, .measures = measures };
	const struct key_list *keys = &t->plan->keys;

	for (const enum key *key = keys->columns; key < keys->columns + keys->count; key++)
		key_list_add(*key == KEY_MODULE || *key == KEY_SYMBOL ? &g.function_keys
								      : &g.part_keys,
			     *key);
	for (size_t row = 0; row < t->rows.count && !e->failed; row++)
		e->failed = !add_row(&g, row);
	emit_count(e, "width", measures);
	emit_open(e, "groups", '[');
	for (size_t i = 0; i < g.groups.values.count; i++)
		emit_group(e, &g, &g.groups.values.items[i]);
	emit_close(e, ']');
	labels_emit_keys(e, "keys", &g.part_keys);
	emit_open(e, "parts", '[');
	for (size_t i = 0; i < g.parts.values.count; i++)
		emit_part_name(e, &g, g.parts.values.items[i]);
	emit_close(e, ']');
	MAP_RELEASE(g.groups);
	MAP_RELEASE(g.parts);
}
