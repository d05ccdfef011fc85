#include "analysis/dataset.h"

#include "analysis/calls.h"
#include "stream/runs.h"

/* The state of reading one profile. */
struct collector {
	struct ledger ledger;
	const struct profile *profile;
	ARRAY(struct supply) supplies; /* this profile's, for each measure */
	uint32_t view;
	int samples; /* the position of that metric, or -1 */
	bool needs_weights;
	struct stack_weights weights;
	struct stack_history history;
};

/* A value that rests on n samples of equal weight has a variance of its square over n. */
static inline struct tally tally_of(const struct collector *c, const struct record *rec,
				    uint32_t index)
{
	struct tally tally = { .value = rec->values[index] };

	if (c->samples >= 0 && c->profile->metrics.items[index].estimated) {
		const double n = amount_as_real(rec->values[c->samples]);
		const double value = amount_as_real(tally.value);

		if (n > 0) {
			tally.support = n;
			tally.variance = n == 1 ? value * value : value * value / n;
		}
	}
	return tally;
}

static bool enters_row(const struct ledger *ledger, uint32_t stack)
{
	const struct tree *stacks = &ledger->dict->stacks;
	const uint32_t parent = stack ? tree_get(stacks, stack).parent : 0;

	return !parent || ledger_territory(ledger, tree_get(stacks, stack).frame) !=
				  ledger_territory(ledger, tree_get(stacks, parent).frame);
}

static void take_weight(struct collector *c, const struct record *rec, uint32_t lane)
{
	struct ledger *ledger = &c->ledger;
	const struct tally main = tally_of(c, rec, 0);

	if (!tally_add(&ledger->repeat->events.items[ledger->lanes.items[lane].event].whole, &main,
		       COMBINE_SUM))
		ledger->overflowed = c->profile->metrics.items[0].name;
	weights_add(&c->weights, ledger, lane, rec->stack, &main);
}

static void take_record(struct collector *c, const struct record *rec)
{
	struct ledger *ledger = &c->ledger;
	const uint32_t lane = ledger->context_lanes.items[rec->context];
	const uint32_t place = ledger_leaf_place(ledger, rec->stack);

	/* A partial profile speaks for the rows that it lists, even those without a value. */
	if (!c->profile->complete)
		ledger_entry(ledger, lane, place);
	for (size_t m = 0; m < c->supplies.count; m++) {
		const struct supply *supply = &c->supplies.items[m];

		if (supply->derivation == DERIVED_STACK_CHANGES)
			stacks_charge_changes(&c->history, ledger, rec, m);
		if (supply->derivation != STORED ||
		    rec->values[supply->index].kind == AMOUNT_MISSING ||
		    (supply->metric.combine == COMBINE_CALLS && !enters_row(ledger, rec->stack)))
			continue;

		const struct tally tally = tally_of(c, rec, supply->index);

		ledger_charge(ledger, lane, place, m, &tally);
	}
	if (c->needs_weights)
		take_weight(c, rec, lane);
}

static void derive_from_weights(struct collector *c)
{
	struct repeat *repeat = c->ledger.repeat;

	for (size_t m = 0; m < c->supplies.count && ledger_learn(&c->ledger); m++) {
		if (c->supplies.items[m].derivation == DERIVED_INCLUSIVE)
			stacks_charge_inclusive(&c->weights, &c->ledger, m);
		if (c->supplies.items[m].derivation != DERIVED_CALLS)
			continue;

		const enum call_method method = calls_estimate(&c->weights, &c->ledger, m);

		if (method > repeat->call_method)
			repeat->call_method = method;
	}
}

static int find_supplies(struct collector *c, struct error *err)
{
	const struct plan *plan = c->ledger.data->plan;

	for (size_t m = 0; m < plan->measures.count; m++) {
		const struct supply supply = plan_supply(c->profile, plan->measures.items[m]);
		struct supply *shared = &c->ledger.repeat->supplies[m];

		if (!ARRAY_PUSH(c->supplies, supply))
			return error_memory(err);
		if (shared->derivation == NOT_MEASURED)
			*shared = supply;
		else if (supply.derivation != NOT_MEASURED &&
			 (supply.derivation != shared->derivation ||
			  strcmp(supply.metric.name, shared->metric.name) != 0 ||
			  strcmp(supply.metric.unit, shared->metric.unit) != 0))
			return error_set(err,
					 "the ranks of run '%s' measure '%s' in different ways",
					 c->profile->run, shared->metric.name);
		c->needs_weights |= supply.derivation == DERIVED_INCLUSIVE ||
				    supply.derivation == DERIVED_CALLS;
		c->ledger.needs_functions |= supply.derivation > DERIVED_INCLUSIVE ||
					     supply.metric.combine == COMBINE_CALLS;
	}
	return 0;
}

static int read_records(struct collector *c, struct reader *reader, struct error *err)
{
	const struct ledger *ledger = &c->ledger;
	const char *file = reader->blocks.in->name;
	enum read_status status;
	struct record rec;

	while ((status = reader_next(reader, &rec, err)) == READ_RECORD && ledger_learn(&c->ledger))
		if (dict_context(&reader->dict, rec.context)->view == c->view)
			take_record(c, &rec);
	if (status == READ_FAILED)
		return -1;
	derive_from_weights(c);
	if (ledger->too_many_events)
		return error_at(err, file, 0, "more events than the limit of %d", MAX_EVENTS);
	if (ledger->overflowed)
		return error_at(err, file, 0, "the sum of '%s' in run '%s' overflows",
				ledger->overflowed, c->profile->run);
	return ledger->failed || ledger->data->names.failed ? error_memory(err) : 0;
}

static int collect_profile(struct dataset *data, const struct catalog *cat, size_t index,
			   struct error *err)
{
	const struct profile *profile = &cat->entries.items[index].profile;
	struct collector c = { .profile = profile,
			       .view = profile_choose_view(profile, data->plan->keys),
			       .samples = profile_find_metric(profile, SPAN(METRIC_SAMPLES)) };
	struct catalog_visit visit;

	if (catalog_visit_open(&visit, cat, index, err) < 0)
		return -1;
	ledger_init(&c.ledger, data, &visit.reader.dict, profile->rank);
	c.ledger.repeat->complete &= profile->complete;

	const int status = find_supplies(&c, err) < 0 ? -1 : read_records(&c, &visit.reader, err);

	ledger_release(&c.ledger);
	ARRAY_RELEASE(c.supplies);
	weights_release(&c.weights);
	history_release(&c.history);
	return catalog_visit_close(&visit, status, err);
}

static int begin_repeat(struct dataset *data, const struct profile *profile, struct error *err)
{
	struct repeat repeat = { .complete = true };

	repeat.run = names_add(&data->names, span_of(profile->run));
	repeat.bench = names_add(&data->names, span_of(profile->bench));
	/* The last repeat's entries are never looked up again. */
	if (data->repeats.count)
		index_release(&ARRAY_LAST(data->repeats).entries.core.index);
	if (!ARRAY_PUSH(data->repeats, repeat))
		return error_memory(err);
	ARRAY_LAST(data->repeats).supplies =
		calloc(data->plan->measures.count, sizeof(struct supply));
	return ARRAY_LAST(data->repeats).supplies ? 0 : error_memory(err);
}

int dataset_collect(struct dataset *data, const struct plan *plan, const struct catalog *cat,
		    struct error *err)
{
	*data = (struct dataset){ .plan = plan };
	data->baseline = names_add(&data->names, span_of(runs_baseline(cat)));
	for (size_t i = 0; i < cat->entries.count; i++) {
		const struct profile *profile = &cat->entries.items[i].profile;

		if ((i == 0 || !profile->continues) && begin_repeat(data, profile, err) < 0)
			return -1;
		if (collect_profile(data, cat, i, err) < 0)
			return -1;
	}
	return 0;
}

void dataset_release(struct dataset *data)
{
	for (size_t i = 0; i < data->repeats.count; i++) {
		struct repeat *repeat = &data->repeats.items[i];

		free(repeat->supplies);
		ARRAY_RELEASE(repeat->events);
		SET_RELEASE(repeat->entries);
		ARRAY_RELEASE(repeat->tallies);
	}
	ARRAY_RELEASE(data->repeats);
	SET_RELEASE(data->rows);
	ARRAY_RELEASE(data->first_rows);
	ARRAY_RELEASE(data->first_entries);
	ARRAY_RELEASE(data->first_places);
	names_release(&data->names);
}
