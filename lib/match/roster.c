#include "match/roster.h"

#include "match/symbol.h"

bool roster_import(struct roster *roster, struct roster_source *source)
{
	names_import(&roster->names, &source->dict->strings, &source->names);
	return !roster->names.failed && ARRAY_EXTEND(source->modules, source->names.count) &&
	       ARRAY_EXTEND(roster->stems, names_limit(&roster->names));
}

void roster_source_forget(struct roster_source *source)
{
	ARRAY_RELEASE(source->names);
	ARRAY_RELEASE(source->modules);
}

/* A sampled line says where a function was running, not where it starts. */
static struct span outlined_source(const struct roster *roster, const struct roster_source *source,
				   const struct frame *frame, struct span stem)
{
	const struct span location = span_basename(dict_string(source->dict, frame->source));
	struct span file = location, host;

	if (roster->loose && source->profile->kind == PROFILE_FLAT &&
	    span_take_last(&file, is_digit).len && span_ends(file, ":") &&
	    symbol_is_outlined(stem, &host))
		return location;
	return SPAN("");
}

static bool note_spelling(struct roster *roster, uint32_t id, uint32_t name, uint32_t run)
{
	const uint32_t stem = roster->symbols.items[id].stem;
	struct span host;

	if (id == roster->facts.count) {
		const struct symbol_facts facts = {
			.spelling = name,
			.first_run = run,
			.outlined = symbol_is_outlined(roster_name(roster, stem), &host),
		};

		return ARRAY_PUSH(roster->facts, facts);
	}

	struct symbol_facts *facts = &roster->facts.items[id];

	if (facts->first_run == run && facts->spelling != name)
		facts->spelling = stem;
	return true;
}

static uint32_t module_item(struct roster *roster, struct roster_source *source,
			    const struct frame *frame)
{
	const struct module_item item = { source->scope, source->names.items[frame->module] };
	uint32_t *known = &source->modules.items[frame->module];

	if (!*known)
		*known = SET_ADD(roster->modules, &item) + 1;
	return *known - 1;
}

static uint32_t stem_of(struct roster *roster, uint32_t name)
{
	uint32_t *stem = &roster->stems.items[name];

	if (!*stem) {
		const struct span whole = roster_name(roster, name);
		const struct span part = roster->loose ? symbol_stem(whole) : whole;

		*stem = part.len == whole.len ? name : names_add(&roster->names, part);
	}
	return *stem;
}

static uint32_t symbol_item(struct roster *roster, const struct roster_source *source,
			    const struct frame *frame, uint32_t module, uint32_t string)
{
	if (!string)
		return NO_ITEM;

	struct symbol_item item = { module, stem_of(roster, source->names.items[string]), 0 };

	if (frame->source)
		item.source =
			names_add(&roster->names, outlined_source(roster, source, frame,
								  roster_name(roster, item.stem)));
	return SET_ADD_BY(roster->symbols, &item, stem, &roster->first_symbols);
}

bool roster_failed(const struct roster *roster)
{
	return roster->names.failed || SET_FAILED(roster->modules) || SET_FAILED(roster->symbols);
}

void roster_foresee(const struct roster *roster, const struct roster_source *source,
		    const struct frame *frames, size_t count)
{
	const struct groups *groups = &roster->symbol_groups;
	uint32_t ids[SET_GROUP];
	size_t known = 0;

	for (size_t i = 0; i < count; i++)
		ids[i] = roster->stems.items[source->names.items[frames[i].symbol]];
	for (size_t i = 0; i < count; i++) {
		const uint32_t id = SET_FORESEE_BY(roster->symbols, ids[i], &roster->first_symbols);

		if (id >= groups->items.count)
			continue;
		__builtin_prefetch(&roster->facts.items[id]);
		__builtin_prefetch(&groups->items.items[id]);
		ids[known++] = id;
	}
	for (size_t i = 0; i < known; i++)
		__builtin_prefetch(
			&groups->sightings.items[groups->items.items[ids[i]].last_sighting]);
}

bool roster_add(struct roster *roster, struct roster_source *source, const struct frame *frame)
{
	const uint32_t module = module_item(roster, source, frame);
	const uint32_t symbol = symbol_item(roster, source, frame, module, frame->symbol);

	if (roster_failed(roster) || !ARRAY_EXTEND(roster->run_inlines, (size_t)source->run + 1) ||
	    !groups_see(&roster->module_groups, module, source->number))
		return false;
	if (symbol == NO_ITEM)
		return true;
	if (!note_spelling(roster, symbol, source->names.items[frame->symbol], source->run) ||
	    !groups_see(&roster->symbol_groups, symbol, source->run))
		return false;
	roster->run_inlines.items[source->run] |= frame->host != 0;
	if (source->profile->kind == PROFILE_SAMPLES && !(frame->flags & FRAME_INLINED))
		roster->facts.items[symbol].called = true;
	return !roster_failed(roster);
}

/* A host that is nowhere a frame of its own has no facts, and keeps its name. */
bool roster_find(struct roster *roster, struct roster_source *source, const struct frame *frame,
		 struct frame_items *items)
{
	items->module = module_item(roster, source, frame);
	items->symbol = symbol_item(roster, source, frame, items->module, frame->symbol);
	items->host = symbol_item(roster, source, frame, items->module, frame->host);
	if (items->host >= roster->facts.count)
		items->host = NO_ITEM;
	return !roster_failed(roster) && items->module < roster->module_groups.items.count &&
	       (items->symbol == NO_ITEM || items->symbol < roster->facts.count);
}

void roster_release(struct roster *roster)
{
	names_release(&roster->names);
	ARRAY_RELEASE(roster->stems);
	SET_RELEASE(roster->modules);
	SET_RELEASE(roster->symbols);
	ARRAY_RELEASE(roster->first_symbols);
	ARRAY_RELEASE(roster->facts);
	groups_release(&roster->module_groups);
	groups_release(&roster->symbol_groups);
	ARRAY_RELEASE(roster->run_inlines);
}
