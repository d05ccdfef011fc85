#include "annotate/code_index.h"
#include "table/repeats.h"

#include "alloc/alloc.h"
#include "annotate/costs.h"
#include "verdict/gate/ownership.h"

static struct file_line add_source(struct code_index *index, uint32_t source)
{
	struct file_line *place = MAP_ADD(index->sources, &source);
	struct span file = names_get(&table_aggregate(index->t)->names, source);

	if (!place->line && (place->line = location_chop_line(&file)))
		place->file = names_add(&index->files, file);
	return *place;
}

static void add_location(struct code_index *index, struct location location, uint32_t run)
{
	const struct file_line place = add_source(index, location.source);
	const struct id_pair name = { location.module, location.symbol };

	if (place.file)
		pair_set_add(&index->sampled_files, place.file, run);
	if (!location.symbol || location_is_folded(&location))
		return;

	struct code_function *function = MAP_ADD(index->functions, &name);

	function->has_lines |= place.file != 0;
	function->is_called |= !(location.flags & FRAME_INLINED);
}

static struct id_pair call_of(const struct aggregate *agg, uint32_t path)
{
	return (struct id_pair){ aggregate_leaf(agg, aggregate_parent(agg, path)).symbol,
				 aggregate_leaf(agg, path).symbol };
}

static void add_call(struct code_index *index, uint32_t path, uint32_t run)
{
	const struct aggregate *agg = table_aggregate(index->t);
	const struct id_pair call = call_of(agg, path);
	struct call_forms *forms = MAP_ADD(index->calls, &call);

	if (aggregate_leaf(agg, path).flags & FRAME_INLINED)
		forms->inlined |= RUN_BIT(run);
	else
		forms->called |= RUN_BIT(run);
}

/* `visited` has the last run that passed through each path. */
static void add_run(struct code_index *index, uint32_t run, struct optional_id *visited)
{
	const struct table *t = index->t;
	const struct aggregate *agg = table_aggregate(t);
	path_cost_array paths = { 0 };

	for (size_t member = t->runs.items[run].first; member < t->runs.items[run].end; member++) {
		table_path_costs(t, member, index->measure, &paths);
		for (size_t i = 0; i < paths.count; i++)
			for (uint32_t path = paths.items[i].path;
			     path && !is_id(visited[path], run);
			     path = aggregate_parent(agg, path)) {
				visited[path] = some_id(run);
				add_location(index, aggregate_leaf(agg, path), run);
				add_call(index, path, run);
			}
	}
	ARRAY_RELEASE(paths);
}

static bool find_own_files_here(struct code_index *index, const struct source_files *files)
{
	bool any = false;

	for (uint32_t i = 0; i < SET_COUNT(index->sampled_files); i++) {
		const struct id_pair use = index->sampled_files.items[i];
		const struct span path = names_get(&index->files, use.first);
		const struct source_request request = { index->t, use.second, path.ptr, "" };
		bool *own = &index->own_files.items[use.first];

		*own = *own || (!source_is_library(path) && source_files_exist(files, &request));
		any |= *own;
	}
	return any;
}

static void find_own_files(struct code_index *index, const struct source_files *files)
{
	const struct aggregate *agg = table_aggregate(index->t);

	ARRAY_EXTEND(index->own_files, names_limit(&index->files));
	if (find_own_files_here(index, files))
		return;
	for (uint32_t i = 0; i < SET_COUNT(agg->locations); i++) {
		const uint32_t file = code_index_line(index, agg->locations.items[i].source).file;

		if (file && !index->own_files.items[file])
			index->own_files.items[file] =
				ownership_of(&agg->names, agg->locations.items[i]) == CODE_OWN;
	}
}

void code_index_build(struct code_index *index, const struct table *t, size_t measure,
		      const struct source_files *files)
{
	struct optional_id *visited =
		xcalloc(tree_limit(&table_aggregate(t)->paths), sizeof *visited);

	*index = (struct code_index){ .t = t, .measure = measure };
	for (uint32_t run = 0; run < t->runs.count; run++)
		if (run_has_lines(t, run, measure)) {
			index->runs_with_lines |= RUN_BIT(run);
			add_run(index, run, visited);
		}
	free(visited);
	find_own_files(index, files);
}

void code_index_release(struct code_index *index)
{
	names_release(&index->files);
	MAP_RELEASE(index->sources);
	MAP_RELEASE(index->functions);
	MAP_RELEASE(index->calls);
	SET_RELEASE(index->sampled_files);
	ARRAY_RELEASE(index->own_files);
}

struct file_line code_index_line(const struct code_index *index, uint32_t source)
{
	const struct file_line *place = MAP_FIND(index->sources, &source);

	return place ? *place : (struct file_line){ 0 };
}

struct optional_id code_index_function(const struct code_index *index, struct location location)
{
	const struct id_pair name = { location.module, location.symbol };
	const uint32_t id = SET_FIND(index->functions.keys, &name);

	return id == SET_NOT_FOUND || location_is_folded(&location) ? NO_ID : some_id(id);
}

bool code_index_nests(const struct code_index *index, uint32_t path)
{
	const struct aggregate *agg = table_aggregate(index->t);
	const struct id_pair call = call_of(agg, path);

	if (aggregate_leaf(agg, path).flags & FRAME_INLINED)
		return true;

	const struct call_forms *forms = MAP_FIND(index->calls, &call);

	return forms && forms->inlined && forms->called & ~forms->inlined &&
	       call.first != call.second;
}

bool code_index_has_samples(const struct code_index *index, uint32_t file, size_t run)
{
	const struct id_pair use = { file, (uint32_t)run };

	return SET_FIND(index->sampled_files, &use) != SET_NOT_FOUND;
}
