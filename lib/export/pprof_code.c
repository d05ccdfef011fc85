#include "export/pprof_code.h"

#include "alloc/alloc.h"
#include "proto/pprof.h"

/* The chain of the empty stack, which is one unknown frame. */
#define NO_CHAIN 0

static void find_builds(struct pprof_code *code)
{
	const struct table *t = code->view->t;
	struct optional_id shared = NO_ID;

	for (uint32_t run = 0; run < t->runs.count; run++) {
		const bool is_own = run_has_own_files(t, run);

		if (!is_own && !has_id(shared))
			shared = some_id(run);
		ARRAY_PUSH(code->builds, is_own ? run : id_of(shared));
	}
}

/* A stack's parent always comes before it. */
static void find_ends(struct pprof_code *code)
{
	const struct row_keys *rows = code->view->rows;

	ARRAY_EXTEND(code->ends, tree_limit(&rows->stacks));
	for (uint32_t stack = 1; stack < code->ends.count; stack++) {
		const struct node node = tree_get(&rows->stacks, stack);
		const struct location frame = rows->frames.items[node.frame];
		struct stack_end end = code->ends.items[node.parent];

		if (!(frame.flags & FRAME_INLINED) || !node.parent ||
		    end.length == PPROF_MAX_LINES ||
		    frame.module != row_keys_leaf(rows, node.parent).module)
			end = (struct stack_end){ .caller = node.parent };
		end.chain = tree_add(&code->chains, end.chain, node.frame);
		end.length++;
		code->ends.items[stack] = end;
	}
}

static bool is_program(const struct export_view *view, uint32_t module)
{
	const struct span name = span_basename(names_get(&view->names, module));

	return name.len && !span_starts(name, "[") && !span_contains(name, ".so");
}

/* The executable with the most weight in the last run, which is pprof's default; or 0. */
static uint32_t find_program(const struct export_view *view)
{
	const struct row_keys *rows = view->rows;
	uint32_t *programs = xcalloc(tree_limit(&rows->stacks), sizeof *programs);
	double *weights = xcalloc(names_limit(&view->names), sizeof *weights);
	uint32_t best = 0;

	for (uint32_t stack = 1; stack < tree_limit(&rows->stacks); stack++) {
		const uint32_t outer = programs[row_keys_parent(rows, stack)];
		const uint32_t module = row_keys_leaf(rows, stack).module;

		programs[stack] = outer || !is_program(view, module) ? outer : module;
	}
	for (size_t row = 0; row < view->t->rows.count; row++) {
		const uint32_t program = programs[export_stack(view, row)];

		weights[program] +=
			fmax(0, amount_as_real(export_weight(view, row, view->t->runs.count - 1)));
		if (program && (!best || weights[program] > weights[best]))
			best = program;
	}
	free(programs);
	free(weights);
	return best;
}

/* pprof takes the first mapping for the program's, and names the profile after it. */
void pprof_code_init(struct pprof_code *code, struct export_view *view)
{
	const struct location program = { .module = find_program(view) };

	*code = (struct pprof_code){ view, .mappings.view = view };
	find_builds(code);
	find_ends(code);
	if (program.module)
		pprof_mappings_find(&code->mappings, ARRAY_LAST(code->builds), program);
}

void pprof_code_release(struct pprof_code *code)
{
	ARRAY_RELEASE(code->builds);
	tree_release(&code->chains);
	ARRAY_RELEASE(code->ends);
	SET_RELEASE(code->locations);
	SET_RELEASE(code->functions);
	MAP_RELEASE(code->files);
	pprof_mappings_release(&code->mappings);
	buffer_release(&code->line);
}

static struct location innermost_frame(const struct pprof_code *code, uint32_t chain)
{
	return chain == NO_CHAIN
		       ? (struct location){ 0 }
		       : code->view->rows->frames.items[tree_get(&code->chains, chain).frame];
}

/* Stacks that were already added up, as pprof's own are, have their callers' addresses adjusted. */
void pprof_code_put_stack(struct pprof_code *code, uint32_t stack, uint32_t build,
			  struct buffer *out)
{
	const struct table *t = code->view->t;
	const bool is_raw =
		table_profile(t, t->runs.items[build].first, 0)->kind == PROFILE_SAMPLES;
	bool is_leaf = true;

	do {
		const struct stack_end end = code->ends.items[stack];
		const struct exported_location location = {
			end.chain, build,
			!is_leaf && is_raw && innermost_frame(code, end.chain).address
		};

		wire_put_varint(out, SET_ADD(code->locations, &location) + 1);
		stack = end.caller;
		is_leaf = false;
	} while (stack);
}

static uint32_t own_file(struct pprof_code *code, uint32_t build, struct span file)
{
	struct names *names = &code->view->names;
	const struct id_pair key = { build, names_add(names, file) };
	uint32_t *path = MAP_ADD(code->files, &key);

	if (!*path)
		*path = names_add(names,
				  span_of(run_recorded_path(code->view->t, build,
							    names_get(names, key.second).ptr)));
	return *path;
}

static void put_line(struct pprof_code *code, struct location frame, uint32_t build,
		     struct buffer *out)
{
	struct names *names = &code->view->names;
	struct span file = names_get(names, frame.source);
	const uint32_t line = location_chop_line(&file);
	const uint32_t symbol = frame.symbol ? frame.symbol : names_add(names, SPAN(UNKNOWN_NAME));
	const uint32_t function =
		pair_set_add(&code->functions, symbol, file.len ? own_file(code, build, file) : 0);

	protobuf_put_number(&code->line, PPROF_LINE_FUNCTION_ID, function + 1);
	protobuf_put_number(&code->line, PPROF_LINE_LINE, line);
	protobuf_put_bytes(out, PPROF_LOCATION_LINE, &code->line);
}

/* For a location with no lines, pprof shows the module. */
bool pprof_code_location(struct pprof_code *code, uint32_t number, struct buffer *out)
{
	if (number == SET_COUNT(code->locations))
		return false;

	const struct exported_location location = code->locations.items[number];
	const struct location frame = innermost_frame(code, location.chain);
	uint32_t chain = location.chain;

	protobuf_put_number(out, PPROF_ID, number + 1);
	if (frame.module) {
		const struct mapped_address at =
			pprof_mappings_find(&code->mappings, location.build, frame);

		protobuf_put_number(out, PPROF_LOCATION_MAPPING_ID, at.mapping + 1);
		if (at.address)
			protobuf_put_number(out, PPROF_LOCATION_ADDRESS,
					    at.address - location.is_return);
		if (!frame.symbol && tree_get(&code->chains, chain).parent == NO_CHAIN)
			return true;
	}
	do
		put_line(code, innermost_frame(code, chain), location.build, out);
	while (chain != NO_CHAIN && (chain = tree_get(&code->chains, chain).parent) != NO_CHAIN);
	return true;
}

/* With no system name, pprof leaves a name as it is. */
bool pprof_code_function(const struct pprof_code *code, uint32_t number, struct buffer *out)
{
	if (number == SET_COUNT(code->functions))
		return false;
	protobuf_put_number(out, PPROF_ID, number + 1);
	protobuf_put_number(out, PPROF_FUNCTION_NAME, code->functions.items[number].first);
	protobuf_put_number(out, PPROF_FUNCTION_FILENAME, code->functions.items[number].second);
	return true;
}

/*
 * A mapping that spans all addresses tells pprof that they need no adjustment. With the true range,
 * the stand-alone pprof -disasm finds nothing as soon as the profile has samples outside it.
 */
static void put_range(const struct mapped_code *mapped, struct mapping_place place,
		      struct buffer *out)
{
	const bool spans_all = place.is_as_linked;

	protobuf_put_number(out, PPROF_MAPPING_MEMORY_START, spans_all ? 0 : place.start);
	protobuf_put_number(out, PPROF_MAPPING_MEMORY_LIMIT,
			    spans_all ? UINT64_MAX : place.start + mapped->size);
	protobuf_put_number(out, PPROF_MAPPING_FILE_OFFSET, spans_all ? 0 : mapped->file_offset);
}

/* Saying that a mapping has functions keeps pprof from replacing them with the binary's. */
bool pprof_code_mapping(const struct pprof_code *code, uint32_t number, struct buffer *out)
{
	if (number == code->mappings.places.values.count)
		return false;

	const struct mapped_code *mapped = &code->mappings.places.keys.items[number];

	protobuf_put_number(out, PPROF_ID, number + 1);
	if (mapped->size) {
		put_range(mapped, code->mappings.places.values.items[number], out);
		protobuf_put_number(out, PPROF_MAPPING_BUILD_ID, mapped->build_id);
	}
	protobuf_put_number(out, PPROF_MAPPING_FILENAME, mapped->path);
	protobuf_put_number(out, PPROF_MAPPING_HAS_FUNCTIONS, true);
	return true;
}
