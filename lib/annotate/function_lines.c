#include "annotate/function_lines.h"

#include "alloc/alloc.h"

struct row_nodes row_nodes_children(const struct line_tree *tree, const struct row_nodes *row,
				    uint32_t label)
{
	struct row_nodes children = { .unknown = row->unknown };

	for (size_t run = 0; run < tree->index->t->runs.count; run++)
		for (struct optional_id child = line_tree_first(tree, row->nodes[run]);
		     has_id(child); child = line_tree_next(tree, child))
			if (line_tree_label(tree, id_of(child)) == label &&
			    line_tree_has(tree, child, run))
				children.nodes[run] = child;
	return children;
}

bool row_nodes_any(const struct row_nodes *row)
{
	for (size_t run = 0; run < MAX_LISTED_RUNS; run++)
		if (has_id(row->nodes[run]))
			return true;
	return false;
}

struct weighed_id {
	uint32_t id;
	double weight;
};

typedef MAP(uint32_t, double) weight_map;

static void add_weight(weight_map *weights, uint32_t id, double weight)
{
	double *sum = MAP_ADD(*weights, &id);

	*sum += weight;
}

/* Releases the map. */
static id_array heaviest_first(weight_map *weights)
{
	ARRAY(struct weighed_id) sorted = { 0 };
	id_array ids = { 0 };

	for (size_t i = 0; i < weights->values.count; i++)
		ARRAY_PUSH(sorted,
			   (struct weighed_id){ weights->keys.items[i], weights->values.items[i] });
	ARRAY_SORT_FALLING(sorted, weight);
	for (size_t i = 0; i < sorted.count; i++)
		ARRAY_PUSH(ids, sorted.items[i].id);
	ARRAY_RELEASE(sorted);
	MAP_RELEASE(*weights);
	return ids;
}

static double weight_of(const struct line_tree *tree, struct optional_id node, size_t run)
{
	return fabs(item_costs_get(&tree->costs, node, run).total.mean);
}

id_array row_nodes_inlined(const struct line_tree *tree, const struct row_nodes *line,
			   const double *least)
{
	weight_map symbols = { 0 };

	for (size_t run = 0; run < tree->index->t->runs.count; run++)
		for (struct optional_id child = line_tree_first(tree, line->nodes[run]);
		     has_id(child); child = line_tree_next(tree, child)) {
			const double weight = weight_of(tree, child, run);

			if (weight > 0 && weight >= least[run])
				add_weight(&symbols, line_tree_label(tree, id_of(child)), weight);
		}
	return heaviest_first(&symbols);
}

void function_lines_gather(struct function_lines *out, const struct line_tree *tree,
			   const struct row_nodes *function)
{
	weight_map files = { 0 };

	*out = (struct function_lines){ .runs = tree->index->t->runs.count };
	for (size_t run = 0; run < out->runs; run++) {
		for (struct optional_id node = line_tree_first(tree, function->nodes[run]);
		     has_id(node); node = line_tree_next(tree, node)) {
			const struct file_line place =
				code_index_line(tree->index, line_tree_label(tree, id_of(node)));

			if (!place.line || !line_tree_has(tree, node, run))
				continue;
			ARRAY_PUSH(out->lines[run], (struct sampled_line){ place, id_of(node) });
			add_weight(&files, place.file, weight_of(tree, node, run));
		}
		ARRAY_SORT_BY(out->lines[run], place.line);
	}
	out->files = heaviest_first(&files);
}

void function_lines_release(struct function_lines *lines)
{
	for (size_t run = 0; run < lines->runs; run++)
		ARRAY_RELEASE(lines->lines[run]);
	ARRAY_RELEASE(lines->files);
}

static uint32_t main_file_of(const struct function_lines *function, size_t run)
{
	const sampled_line_array *lines = &function->lines[run];

	for (size_t i = 0; i < function->files.count; i++)
		for (size_t n = 0; n < lines->count; n++)
			if (lines->items[n].place.file == function->files.items[i])
				return function->files.items[i];
	return function->files.items[0];
}

bool file_lines_take(struct file_lines *out, const struct function_lines *function, size_t position)
{
	bool any = false;

	for (size_t run = 0; run < function->runs; run++) {
		const uint32_t main_file = main_file_of(function, run);
		const uint32_t file = position ? function->files.items[position] : main_file;
		id_array *sampled = &out->sources[run].sampled;

		if (position && file == main_file)
			continue;
		out->files[run] = file;
		for (size_t i = 0; i < function->lines[run].count; i++) {
			const struct sampled_line line = function->lines[run].items[i];

			if (line.place.file != file ||
			    (sampled->count && ARRAY_LAST(*sampled) == line.place.line))
				continue;
			ARRAY_PUSH(*sampled, line.place.line);
			ARRAY_PUSH(out->nodes[run], line.node);
			any = true;
		}
	}
	return any;
}

void file_lines_release(struct file_lines *lines)
{
	for (size_t run = 0; run < MAX_LISTED_RUNS; run++) {
		ARRAY_RELEASE(lines->sources[run].sampled);
		ARRAY_RELEASE(lines->nodes[run]);
	}
}

static int compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* That a run lacks a row is known only where both have text. */
struct row_nodes file_lines_nodes(const struct file_lines *file, const struct alignment *alignment,
				  size_t row)
{
	const bool has_text = alignment->rows.items[row].has_text;
	struct row_nodes found = { 0 };

	for (size_t run = 0; run < alignment->runs; run++) {
		const struct run_source *source = &file->sources[run];
		const uint32_t line = alignment_line(alignment, row, run);
		const size_t at = ARRAY_LOWER_BOUND(source->sampled, &line, compare_numbers);

		if (at < source->sampled.count && source->sampled.items[at] == line)
			found.nodes[run] = some_id(file->nodes[run].items[at]);
		else if (!line && source->sampled.count &&
			 !(has_text && run_source_has_text(source)))
			found.unknown |= RUN_BIT(run);
	}
	return found;
}
