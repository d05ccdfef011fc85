#include "match/naming.h"

#include "base/buffer.h"
#include "match/symbol.h"

static uint32_t module_path(const struct roster *roster, uint32_t item)
{
	return roster->modules.items[groups_leader(&roster->module_groups, item)].path;
}

static struct symbol_facts *group_facts(const struct roster *roster, uint32_t item)
{
	return &roster->facts.items[groups_leader(&roster->symbol_groups, item)];
}

static bool is_in_plain_run(const struct roster *roster, uint32_t leader)
{
	const struct groups *g = &roster->symbol_groups;

	for (uint32_t s = g->items.items[leader].first_sighting; s != NO_SIGHTING;
	     s = g->sightings.items[s].next)
		if (!roster->run_inlines.items[g->sightings.items[s].owner])
			return true;
	return false;
}

/* Leaders come before their groups' other items. */
static void gather_facts(struct roster *roster, uint32_t item)
{
	const struct symbol_item *own = &roster->symbols.items[item];
	struct symbol_facts *facts = &roster->facts.items[item], *group = group_facts(roster, item);

	if (facts == group) {
		group->plain = is_in_plain_run(roster, item);
		group->shown_symbol = group->spelling;
	}
	group->called |= facts->called;
	if (!group->shown_module)
		group->shown_module = module_path(roster, own->module);
	if (!group->source)
		group->source = own->source;
}

/* "main (stream.c:354)"; with `whole`, the body's own name stands in place of its host's. */
static uint32_t outlined_name(struct roster *roster, const struct symbol_facts *group, bool whole,
			      struct buffer *text)
{
	const struct span name = roster_name(roster, group->spelling);
	struct span host = name;

	if (whole || !symbol_is_outlined(name, &host) || host.len == 0)
		host = name;
	text->len = 0;
	buffer_add(text, host);
	buffer_printf(text, " (%s)", roster_name(roster, group->source).ptr);
	return names_add(&roster->names, buffer_span(text));
}

/* Two bodies from one line are different functions, and must not come to share a name. */
static bool name_outlined(struct roster *roster)
{
	struct buffer text = { 0 };
	struct {
		pair_set names;
		id_array first; /* the group that took each, plus one */
	} taken = { 0 };
	bool fine = true;

	for (uint32_t item = 0; item < roster->facts.count && fine; item++) {
		struct symbol_facts *group = &roster->facts.items[item];

		if (!group->source)
			continue;
		group->shown_symbol = outlined_name(roster, group, false, &text);

		const uint32_t module =
			groups_leader(&roster->module_groups, roster->symbols.items[item].module);
		const size_t id = pair_set_add(&taken.names, module, group->shown_symbol);

		fine = !SET_FAILED(taken.names) && ARRAY_EXTEND(taken.first, id + 1);
		if (fine && taken.first.items[id]) {
			struct symbol_facts *rival =
				&roster->facts.items[taken.first.items[id] - 1];

			rival->shown_symbol = outlined_name(roster, rival, true, &text);
			group->shown_symbol = outlined_name(roster, group, true, &text);
		} else if (fine) {
			taken.first.items[id] = item + 1;
		}
	}
	fine = fine && !text.failed && !roster->names.failed;
	buffer_release(&text);
	SET_RELEASE(taken.names);
	ARRAY_RELEASE(taken.first);
	return fine;
}

bool naming_prepare(struct roster *roster)
{
	for (uint32_t item = 0; item < roster->facts.count; item++)
		gather_facts(roster, item);
	return name_outlined(roster);
}

static struct new_name symbol_name(const struct roster *roster, const struct roster_source *source,
				   uint32_t item, uint32_t string)
{
	if (item == NO_ITEM)
		return (struct new_name){ source->names.items[string], RULE_EXACT };

	const struct symbol_facts *group = group_facts(roster, item);
	const enum rule rule = groups_rule(&roster->symbol_groups, item);

	return (struct new_name){ group->shown_symbol, rule > RULE_EXACT ? rule
						       : group->source	 ? RULE_SOURCE
									 : RULE_CLONE };
}

/*
 * A run that records no inlining has the host. If it has the inlined function too, that is either
 * its out-of-line copy, which the sampled run shows as well, or a row for the inlined code.
 */
static bool should_fold(const struct roster *roster, struct frame_items items)
{
	if (!roster->loose || items.symbol == NO_ITEM || items.host == NO_ITEM)
		return false;

	const struct symbol_facts *inlined = group_facts(roster, items.symbol);

	return group_facts(roster, items.host)->plain && (!inlined->plain || inlined->called);
}

struct frame_names naming_of(const struct roster *roster, const struct roster_source *source,
			     const struct frame *frame, struct frame_items items)
{
	struct frame_names names = {
		{ module_path(roster, items.module),
		  groups_rule(&roster->module_groups, items.module) },
		symbol_name(roster, source, items.symbol, frame->symbol),
		symbol_name(roster, source, items.host, frame->host),
	};

	if (!frame->module && items.symbol != NO_ITEM &&
	    source->profile->keys & KEY_BIT(KEY_MODULE))
		names.module.name = group_facts(roster, items.symbol)->shown_module;
	if (should_fold(roster, items))
		names.symbol = (struct new_name){ names.host.name, RULE_INLINED };
	return names;
}
