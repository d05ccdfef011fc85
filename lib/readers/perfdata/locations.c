#include "readers/perfdata/locations.h"

#include "base/demangle.h"

#include <inttypes.h>

static uint32_t add_text(struct locations *l)
{
	return dict_add_string(l->dict, buffer_span(&l->text));
}

static uint32_t function_name(struct locations *l, uint32_t dso, const struct function *function)
{
	const struct location_key key = { function->start, dso, 0 };
	const bool is_kept = function->kind == FUNCTION_NAMED || function->kind == FUNCTION_STUB;
	uint32_t *kept = is_kept ? MAP_TRY_ADD(l->functions, &key) : NULL;

	if (kept && *kept)
		return *kept;
	dso_function_name(l->machine->dsos.items[dso], function, &l->text);
	return kept ? *kept = add_text(l) : add_text(l);
}

static uint32_t source_name(struct locations *l, const struct source_line *line)
{
	if (!line->file)
		return 0;
	source_line_path(line, &l->text);
	if (line->line)
		buffer_printf(&l->text, ":%" PRIu32, line->line);
	return add_text(l);
}

/* A call that never returns may end its function, so that the return address lies beyond it. */
static struct function find_function(struct locations *l, struct dso *dso, struct location_key key)
{
	const struct function at = dso_function(dso, l->search, key.offset);

	if (!key.is_return || (at.kind != FUNCTION_UNKNOWN && at.start != key.offset) ||
	    dso->kind != DSO_FILE)
		return at;

	const struct function before = dso_function(dso, l->search, key.offset - 1);

	return before.kind == FUNCTION_NAMED ? before : at;
}

static void add_inlined_frames(struct locations *l, struct frame frame, struct location *location)
{
	frame.host = frame.symbol;
	frame.flags |= FRAME_INLINED;
	for (size_t i = l->lines.count - 1; i-- > 0; location->inlined_count++) {
		demangle(&l->text, span_of(l->lines.items[i].inlined), DEMANGLE_NAME_ONLY);
		frame.symbol = add_text(l);
		frame.source = source_name(l, &l->lines.items[i]);

		const uint32_t id = dict_add_frame(l->dict, &frame);

		l->failed |= !ARRAY_TRY_PUSH(l->inlined, id);
	}
}

/* Demangling drops the mark, as it does in perf. */
static bool is_outlined(const struct function *function)
{
	struct span host;

	return function->kind == FUNCTION_NAMED &&
	       symbol_is_outlined(symtab_raw_name(function->symtab, function->range->item), &host);
}

/* Compilers renumber OpenMP bodies, so one is known by the line at which it starts. */
static void add_source(struct locations *l, struct location_key key,
		       const struct function *function, struct frame *frame,
		       struct location *location)
{
	struct dso *dso = l->machine->dsos.items[key.dso];

	if (l->search->wants_lines)
		dso_source_lines(dso, key.offset - (key.is_return && frame->offset), &l->lines);
	else if (is_outlined(function))
		dso_source_lines(dso, key.offset - frame->offset, &l->lines);
	else
		return;
	if (l->lines.count == 0 || dso_failed(dso))
		return;
	frame->source = source_name(l, &ARRAY_LAST(l->lines));
	if (l->search->wants_lines && frame->symbol)
		add_inlined_frames(l, *frame, location);
}

static void describe_in_dso(struct locations *l, struct location_key key, struct frame *frame,
			    struct location *location)
{
	struct dso *dso = l->machine->dsos.items[key.dso];

	dso_load(dso, l->search);

	const struct function function = find_function(l, dso, key);

	frame->module = dict_add_string(l->dict, span_of(dso->file.path));
	frame->flags = dso_is_kernel(dso) ? FRAME_KERNEL : 0;
	if (function.kind != FUNCTION_UNKNOWN) {
		frame->symbol = function_name(l, key.dso, &function);
		frame->offset = (uint32_t)(key.offset - function.start);
		frame->flags |=
			FRAME_HAS_OFFSET | (function.kind == FUNCTION_STUB ? FRAME_STUB : 0);
	}
	add_source(l, key, &function, frame, location);
	l->failed |= dso_failed(dso) || l->text.failed;
}

static struct location describe(struct locations *l, struct location_key key)
{
	struct location location = { .first_inlined = (uint32_t)l->inlined.count, .rule = NO_RULE };
	struct frame frame = { .address = key.offset,
			       .flags = key.offset >> 63 ? FRAME_KERNEL : 0 };

	if (key.dso != NO_DSO)
		describe_in_dso(l, key, &frame, &location);
	location.frame = dict_add_frame(l->dict, &frame);
	return location;
}

uint32_t locations_resolve(struct locations *l, const struct maps *maps, uint64_t address,
			   bool is_return)
{
	const struct map *map = maps_find(maps, address);
	const struct location_key key = { map ? address - map->bias : address,
					  map ? map->dso : NO_DSO, is_return };
	const uint32_t index = SET_ADD(l->keys, &key);

	if (index == l->list.count) {
		const struct location location = describe(l, key);

		l->failed |= !ARRAY_TRY_PUSH(l->list, location);
	}
	l->failed |= SET_FAILED(l->keys);
	return index;
}

/* Code without unwind tables, such as a JIT compiler's, mostly keeps a frame pointer. */
static uint32_t find_rule(struct locations *l, struct location_key key)
{
	const uint32_t rule = key.dso == NO_DSO ? NO_RULE
						: dso_unwind_rule(l->machine->dsos.items[key.dso],
								  key.offset, &l->rules);

	return rule == NO_RULE ? cfi_rule_by_frame_pointer(&l->rules) : rule;
}

const struct unwind_rule *locations_rule(struct locations *l, uint32_t location)
{
	if (l->failed)
		return NULL;

	uint32_t *rule = &l->list.items[location].rule;

	if (*rule == NO_RULE) {
		*rule = find_rule(l, l->keys.items[location]);
		l->failed |= rule_table_failed(&l->rules);
	}
	return l->failed ? NULL : &l->rules.rules.items[*rule];
}

void locations_forget(struct locations *l)
{
	SET_RELEASE(l->keys);
	ARRAY_RELEASE(l->list);
	ARRAY_RELEASE(l->inlined);
	MAP_RELEASE(l->functions);
	memset(l->recent, 0, sizeof l->recent);
}

void locations_release(struct locations *l)
{
	locations_forget(l);
	rule_table_release(&l->rules);
	buffer_release(&l->text);
	ARRAY_RELEASE(l->lines);
}
