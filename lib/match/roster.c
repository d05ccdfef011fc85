#include "match/roster.h"

#include "match/symbol.h"

static struct span stem_of(const struct roster *roster, struct span name)
{
	return roster->loose ? symbol_stem(name) : name;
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

static bool note_spelling(struct roster *roster, uint32_t id, struct span name, uint32_t run)
{
	const uint32_t stem = roster->symbols.items[id].stem;
	struct span host;

	if (id == roster->facts.count) {
		const struct symbol_facts facts = {
			.spelling = names_add(&roster->names, name),
			.first_run = run,
			.outlined = symbol_is_outlined(roster_name(roster, stem), &host),
		};

		return ARRAY_PUSH(roster->facts, facts);
	}

	struct symbol_facts *facts = &roster->facts.items[id];

	if (facts->first_run == run && !span_equal(roster_name(roster, facts->spelling), name))
		facts->spelling = stem;
	return true;
}

static bool add_symbol(struct roster *roster, const struct roster_source *source,
		       const struct frame *frame, uint32_t module)
{
	const struct span name = dict_string(source->dict, frame->symbol);
	const struct span stem = stem_of(roster, name);
	struct symbol_item item = { module, names_add(&roster->names, stem), 0 };

	item.source = names_add(&roster->names, outlined_source(roster, source, frame, stem));

	const uint32_t id = SET_ADD(roster->symbols, &item);

	if (SET_FAILED(roster->symbols) || !note_spelling(roster, id, name, source->run) ||
	    !groups_see(&roster->symbol_groups, id, source->run))
		return false;
	roster->run_inlines.items[source->run] |= frame->host != 0;
	roster->facts.items[id].called |=
		source->profile->kind == PROFILE_SAMPLES && !(frame->flags & FRAME_INLINED);
	return true;
}

bool roster_add(struct roster *roster, const struct roster_source *source,
		const struct frame *frame)
{
	const struct module_item item = {
		source->scope, names_add(&roster->names, dict_string(source->dict, frame->module))
	};
	const uint32_t module = SET_ADD(roster->modules, &item);

	return !SET_FAILED(roster->modules) &&
	       ARRAY_EXTEND(roster->run_inlines, (size_t)source->run + 1) &&
	       groups_see(&roster->module_groups, module, source->number) &&
	       (!frame->symbol || add_symbol(roster, source, frame, module)) &&
	       !roster->names.failed;
}

static uint32_t find_symbol(const struct roster *roster, const struct roster_source *source,
			    const struct frame *frame, uint32_t module, uint32_t name)
{
	if (!name)
		return NO_ITEM;

	const struct span stem = stem_of(roster, dict_string(source->dict, name));
	const struct span location = outlined_source(roster, source, frame, stem);
	const struct symbol_item item = { module, names_find(&roster->names, stem),
					  location.len ? names_find(&roster->names, location) : 0 };

	return SET_FIND(roster->symbols, &item);
}

struct frame_items roster_find(const struct roster *roster, const struct roster_source *source,
			       const struct frame *frame)
{
	const struct module_item item = {
		source->scope, names_find(&roster->names, dict_string(source->dict, frame->module))
	};
	const uint32_t module = SET_FIND(roster->modules, &item);

	return (struct frame_items){ module,
				     find_symbol(roster, source, frame, module, frame->symbol),
				     find_symbol(roster, source, frame, module, frame->host) };
}

void roster_release(struct roster *roster)
{
	names_release(&roster->names);
	SET_RELEASE(roster->modules);
	SET_RELEASE(roster->symbols);
	ARRAY_RELEASE(roster->facts);
	groups_release(&roster->module_groups);
	groups_release(&roster->symbol_groups);
	ARRAY_RELEASE(roster->run_inlines);
}
