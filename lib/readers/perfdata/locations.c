#include "readers/perfdata/locations.h"

#include "base/demangle.h"

#include <inttypes.h>

static uint32_t add_text(struct locations *l)
{
	return dict_add_string(l->dict, buffer_span(&l->text));
}

static uint32_t add_tally(struct locations *l, uint32_t dso, enum gap gap)
{
	(void)MAP_ADD(l->tallies, (&(struct tally_key){ dso, gap }));
	return l->tallies.last;
}

static uint32_t function_name(struct locations *l, uint32_t dso,
			      const struct found_function *function)
{
	const struct location_key key = { .offset = function->start, .dso = dso };

	if (function->kind == FUNCTION_LISTED)
		return dict_add_string(l->dict, function->name);

	uint32_t *kept = MAP_ADD(l->functions, &key);

	if (!*kept) {
		dso_function_name(machine_dso(l->machine, dso), function, &l->text);
		*kept = add_text(l);
	}
	return *kept;
}

static uint32_t source_name(struct locations *l, const struct dso *dso,
			    const struct source_line *line)
{
	if (!line->file)
		return 0;
	source_line_path(line, &l->text);
	if (l->search->wants_lines)
		source_versions_add(&l->versions, buffer_span(&l->text), line,
				    dso->binary->written);
	if (line->line)
		buffer_printf(&l->text, ":%" PRIu32, line->line);
	return add_text(l);
}

/* A call that never returns may end its function, so that the return address lies beyond it. */
static struct found_function find_function(struct locations *l, struct dso *dso,
					   struct location_key key)
{
	const struct found_function at = dso_function(dso, l->search, key.offset, l->time);

	if (!key.is_return || (at.kind != FUNCTION_UNKNOWN && at.start != key.offset) ||
	    dso->kind != DSO_FILE)
		return at;

	const struct found_function before = dso_function(dso, l->search, key.offset - 1, l->time);

	return before.kind == FUNCTION_UNKNOWN || before.kind == FUNCTION_STUB ? at : before;
}

static void add_inlined_frames(struct locations *l, const struct dso *dso, struct frame frame,
			       struct resolved_location *location)
{
	frame.host = frame.symbol;
	frame.flags |= FRAME_INLINED;
	for (size_t i = l->lines.count - 1; i-- > 0; location->inlined_count++) {
		demangle(&l->text, span_of(l->lines.items[i].inlined), DEMANGLE_NAME_ONLY);
		frame.symbol = add_text(l);
		frame.source = source_name(l, dso, &l->lines.items[i]);
		ARRAY_PUSH(l->inlined, dict_add_frame(l->dict, &frame));
	}
}

/* Demangling drops the mark, as it does in perf. */
static bool is_outlined(const struct found_function *function)
{
	struct span host;

	return function->kind == FUNCTION_NAMED &&
	       symbol_is_outlined(symtab_raw_name(function->symtab, function->range->item), &host);
}

/* Returns why there is no line. A stub has none to miss. */
static enum gap add_lines(struct locations *l, struct dso *dso, uint64_t offset,
			  struct frame *frame, struct resolved_location *location)
{
	const enum gap gap = dso_source_lines(dso, offset, &l->lines);

	if (l->lines.count)
		frame->source = source_name(l, dso, &ARRAY_LAST(l->lines));
	if (l->lines.count && frame->symbol && l->search->wants_lines)
		add_inlined_frames(l, dso, *frame, location);
	return frame->flags & FRAME_STUB ? GAP_NONE : gap;
}

/* Compilers renumber OpenMP bodies, so a body is known by the line at which it starts. */
static void describe_in_dso(struct locations *l, struct location_key key, struct frame *frame,
			    struct resolved_location *location)
{
	struct dso *dso = machine_dso(l->machine, key.dso);
	const struct found_function function = find_function(l, dso, key);
	enum gap line_gap = GAP_NONE;

	frame->module = dict_add_string(l->dict, span_of(dso->file.path));
	frame->flags = dso_is_kernel(dso) ? FRAME_KERNEL : 0;
	if (function.kind != FUNCTION_UNKNOWN) {
		frame->symbol = function_name(l, key.dso, &function);
		frame->offset = (uint32_t)(key.offset - function.start);
		frame->flags |=
			FRAME_HAS_OFFSET | (function.kind == FUNCTION_STUB ? FRAME_STUB : 0);
	}
	if (l->search->wants_lines)
		line_gap = add_lines(l, dso, key.offset - (key.is_return && frame->offset), frame,
				     location);
	else if (is_outlined(&function))
		add_lines(l, dso, function.start, frame, location);
	location->name_tally = add_tally(l, key.dso, function.gap);
	if (line_gap && !l->search->lines_are_optional)
		location->line_tally = add_tally(l, key.dso, line_gap);
}

static struct resolved_location describe(struct locations *l, struct location_key key)
{
	struct resolved_location location = { .first_inlined = (uint32_t)l->inlined.count,
					      .rule = NO_RULE };
	struct frame frame = { .address = key.offset,
			       .flags = key.offset >> 63 ? FRAME_KERNEL : 0 };

	/* The first tally takes what is not to be counted. */
	if (l->tallies.values.count == 0)
		add_tally(l, NO_DSO, GAP_NONE);
	if (key.dso == NO_DSO)
		location.name_tally = add_tally(l, NO_DSO, GAP_UNMAPPED);
	else
		describe_in_dso(l, key, &frame, &location);
	location.frame = dict_add_frame(l->dict, &frame);
	return location;
}

uint32_t locations_resolve(struct locations *l, const struct maps *maps, uint64_t address,
			   bool is_return, struct recent_address *recent)
{
	const struct map *map = maps_find(maps, address);
	struct dso *dso = map ? machine_dso(l->machine, map->item) : NULL;
	struct location_key key = { map ? address - map->bias : address, map ? map->item : NO_DSO,
				    is_return, 0 };

	if (dso && !dso->sought)
		dso_table_load(&l->machine->dsos, l->machine->header, dso, l->search, l->time);

	const bool may_change = dso && dso->jit && jit_code_changes(dso->jit, l->search);

	if (may_change)
		key.function = dso_function(dso, l->search, address, l->time).number & INT32_MAX;

	const uint32_t number = SET_ADD(l->keys, &key);

	if (number == l->list.count)
		ARRAY_PUSH(l->list, describe(l, key));
	if (!may_change)
		*recent =
			(struct recent_address){ address, recent_version(maps, is_return), number };
	return number;
}

bool locations_share_function(const struct locations *l, uint32_t a, uint32_t b)
{
	const struct frame *first = dict_frame(l->dict, l->list.items[a].frame);
	const struct frame *second = dict_frame(l->dict, l->list.items[b].frame);

	return first->module == second->module && first->symbol == second->symbol;
}

/* Code without unwind tables, such as a JIT compiler's, mostly keeps a frame pointer. */
static uint32_t find_rule(struct locations *l, struct location_key key)
{
	struct dso *dso = key.dso == NO_DSO ? NULL : machine_dso(l->machine, key.dso);
	const uint32_t function =
		dso && dso->jit ? dso_function(dso, l->search, key.offset, l->time).number : 0;
	const uint32_t rule = dso ? dso_unwind_rule(dso, key.offset, function, &l->rules) : NO_RULE;

	return rule == NO_RULE ? cfi_rule_by_frame_pointer(&l->rules) : rule;
}

const struct unwind_rule *locations_rule(struct locations *l, uint32_t location)
{
	uint32_t *rule = &l->list.items[location].rule;

	if (*rule == NO_RULE)
		*rule = find_rule(l, l->keys.items[location]);
	return &l->rules.rules.items[*rule];
}

void locations_forget(struct locations *l)
{
	if (l->list.count)
		memset(l->recent, 0, sizeof l->recent);
	SET_RELEASE(l->keys);
	ARRAY_RELEASE(l->list);
	ARRAY_RELEASE(l->inlined);
	MAP_RELEASE(l->functions);
}

void locations_release(struct locations *l)
{
	locations_forget(l);
	MAP_RELEASE(l->tallies);
	source_versions_release(&l->versions);
	rule_table_release(&l->rules);
	buffer_release(&l->text);
	ARRAY_RELEASE(l->lines);
}
