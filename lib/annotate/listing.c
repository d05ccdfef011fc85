#include "annotate/listing.h"

#include "annotate/function_lines.h"
#include "annotate/source_notes.h"

/* Of the time that the baseline works. Less waiting gets no listings. */
#define LEAST_WAITING 0.01

/* A function, or one place where it is inlined, while its files are being listed. */
struct function_block {
	struct span symbol;
	uint32_t depth;
	run_set unknown; /* as in its row_nodes */
	struct function_lines lines;
};

struct listing_builder {
	const struct listing_options *options;
	struct source_files *files;
	struct names *texts;
	size_t runs;
	struct code_index index;
	struct line_tree tree;
	alignment_cache alignments;
	struct design designs[MAX_LISTED_RUNS]; /* of each run against the baseline */
	pair_set listed_once; /* modules and symbols that are not opened where they are inlined */
	struct listing *listing;
	uint32_t module;		    /* the listing's */
	ARRAY(struct cost_error) errors;    /* of the difference in each of the listing's cells */
	double least_cost[MAX_LISTED_RUNS]; /* options->least_part of the listed function */
};

static struct span name_of(const struct listing_builder *b, uint32_t name)
{
	return names_get(&table_aggregate(b->index.t)->names, name);
}

static struct run_cost cost_of(const struct listing_builder *b, struct optional_id node, size_t run)
{
	return item_costs_get(&b->tree.costs, node, run);
}

static struct listing_cell make_cell(const struct listing_builder *b, const struct row_nodes *row,
				     size_t run, struct cost_error *difference_error)
{
	const struct column *column = table_column(b->index.t, run, b->index.measure);
	const struct optional_id nodes[SIDES] = { row->nodes[0], row->nodes[run] };
	struct listing_cell cell = { 0, NAN, NAN, NAN, NAN, NAN, NAN, false };

	if (row->unknown & RUN_BIT(run))
		return cell;

	const struct run_cost cost = cost_of(b, nodes[CANDIDATE], run);

	cell.own = cost.own;
	cell.callees = cost.total.mean - cost.own;
	cell.share = cost.total.mean / column->total;
	cell.noise = cost_error_margin(run_cost_error(&cost), 1);
	if (run == 0 || row->unknown & RUN_BIT(0) || !column->comparable)
		return cell;
	*difference_error =
		item_costs_difference_error(&b->tree.costs, nodes, run, &b->designs[run]);
	cell.difference = cost.total.mean - cost_of(b, nodes[BASELINE], 0).total.mean;
	cell.difference_noise = cost_error_margin(*difference_error, 1);
	return cell;
}

/* Without nodes the row has no figures. Returns its cells. */
static struct listing_cell *add_row(struct listing_builder *b, struct listing_row row,
				    const struct row_nodes *nodes)
{
	static const struct row_nodes none = { .unknown = ~(run_set)0 };
	struct listing *listing = b->listing;

	row.text = row.text.ptr ? row.text : SPAN("");
	row.file = row.file.ptr ? row.file : SPAN("");
	ARRAY_PUSH(listing->rows, row);
	nodes = nodes ? nodes : &none;
	for (size_t run = 0; run < b->runs; run++) {
		struct cost_error error = { 0 };

		ARRAY_PUSH(listing->cells, make_cell(b, nodes, run, &error));
		ARRAY_PUSH(b->errors, error);
	}
	return &listing->cells.items[listing->cells.count - b->runs];
}

static void add_note(struct listing_builder *b, uint32_t note)
{
	for (size_t i = 0; i < b->listing->notes.count; i++)
		if (b->listing->notes.items[i] == note)
			return;
	if (note)
		ARRAY_PUSH(b->listing->notes, note);
}

static void open_source(struct listing_builder *b, struct run_source *source, uint32_t file,
			size_t run)
{
	const struct table *t = b->index.t;
	const struct source_request request = { t, run, names_get(&b->index.files, file).ptr,
						b->listing->module.ptr };

	if (!code_index_has_samples(&b->index, file, run))
		return;

	struct source_file *found = source_files_get(b->files, &request);

	if (source->sampled.count)
		source_expect_line(found, ARRAY_LAST(source->sampled));
	if (source->sampled.count || source_is_shown(found))
		add_note(b, source_note(b->texts, found, table_run_name(t, run)));
	source->file = found;
}

static size_t least_indentation(const struct alignment *a)
{
	size_t least = SIZE_MAX;

	for (size_t row = 0; row < a->rows.count; row++) {
		const struct span text = a->rows.items[row].text;

		if (text.len && indentation_of(text) < least)
			least = indentation_of(text);
	}
	return least;
}

static void list_inlined(struct listing_builder *b, const struct row_nodes *line, uint32_t depth);

static struct listing_row line_row(const struct aligned_row *line, uint32_t depth, size_t margin)
{
	return (struct listing_row){
		.kind = LISTING_LINE,
		.depth = depth,
		.text = span_trim(line->text),
		.indentation = line->text.len ? (uint32_t)(indentation_of(line->text) - margin) : 0,
		.change = line->change,
		.has_text = line->has_text,
	};
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_INLINE_DEPTH deep */
static void list_lines(struct listing_builder *b, const struct function_block *block,
		       const struct file_lines *file)
{
	/* The lines around an inlined closure are its caller's, which stand above and below. */
	const size_t context =
		block->depth && symbol_is_closure(block->symbol) ? 0 : b->options->context;
	struct alignment a =
		alignment_make(file->sources, b->runs, block->symbol, context, &b->alignments);
	const size_t margin = least_indentation(&a);

	for (size_t i = 0; i < a.rows.count; i++) {
		struct row_nodes nodes = file_lines_nodes(file, &a, i);

		nodes.unknown |= block->unknown;
		if (a.rows.items[i].follows_gap)
			add_row(b, (struct listing_row){ LISTING_GAP, .depth = block->depth },
				NULL);

		struct listing_cell *cells =
			add_row(b, line_row(&a.rows.items[i], block->depth, margin), &nodes);

		for (size_t run = 0; run < b->runs; run++)
			cells[run].line = alignment_line(&a, i, run);
		list_inlined(b, &nodes, block->depth + 1);
	}
	alignment_release(&a);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void list_file(struct listing_builder *b, const struct function_block *block,
		      size_t position)
{
	struct file_lines file = { 0 };

	if (!file_lines_take(&file, &block->lines, position))
		return;
	if (position)
		add_row(b, (struct listing_row){ LISTING_FILE, .depth = block->depth }, NULL);
	/* That row, or the function's, names the last run's copy, which a reader would open. */
	for (size_t run = 0; run < b->runs; run++) {
		open_source(b, &file.sources[run], file.files[run], run);
		if (file.sources[run].sampled.count)
			ARRAY_LAST(b->listing->rows).file = span_of(file.sources[run].file->path);
	}
	list_lines(b, block, &file);
	file_lines_release(&file);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void list_function(struct listing_builder *b, const struct row_nodes *function,
			  uint32_t symbol, uint32_t depth)
{
	struct function_block block = { name_of(b, symbol), depth, .unknown = function->unknown };
	const struct row_nodes no_line = row_nodes_children(&b->tree, function, 0);
	const struct row_nodes library = row_nodes_children(&b->tree, function, LIBRARY_LINE);
	const struct id_pair name = { b->module, symbol };
	const bool is_apart = depth && SET_FIND(b->listed_once, &name) != SET_NOT_FOUND;

	add_row(b,
		(struct listing_row){ LISTING_FUNCTION, depth, block.symbol,
				      .is_listed_apart = is_apart },
		function);
	if (is_apart)
		return;
	function_lines_gather(&block.lines, &b->tree, function);
	for (size_t i = 0; i < block.lines.files.count; i++)
		list_file(b, &block, i);
	function_lines_release(&block.lines);
	if (row_nodes_any(&no_line)) {
		add_row(b, (struct listing_row){ LISTING_NO_LINE, .depth = depth }, &no_line);
		list_inlined(b, &no_line, depth + 1);
	}
	list_inlined(b, &library, depth + 1);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void list_inlined(struct listing_builder *b, const struct row_nodes *line, uint32_t depth)
{
	id_array symbols = row_nodes_inlined(&b->tree, line, b->least_cost);

	for (size_t i = 0; i < symbols.count; i++) {
		const struct row_nodes function =
			row_nodes_children(&b->tree, line, symbols.items[i]);

		list_function(b, &function, symbols.items[i], depth);
	}
	ARRAY_RELEASE(symbols);
}

/* Among a hundred lines, several would pass their own noise by chance. */
static void mark_clear_changes(struct listing_builder *b)
{
	struct listing_cell *cells = b->listing->cells.items;
	size_t comparisons = 0;

	for (size_t i = 0; i < b->listing->cells.count; i++)
		comparisons += cells[i].difference_noise > 0;
	for (size_t i = 0; i < b->listing->cells.count; i++) {
		const double size = fabs(cells[i].difference);

		cells[i].is_clear =
			size > cells[i].difference_noise &&
			size >= fmax(b->least_cost[0], b->least_cost[i % b->runs]) &&
			size > cost_error_margin(b->errors.items[i], comparisons ? comparisons : 1);
	}
}

static struct listing make_listing(struct listing_builder *b, uint32_t function, uint32_t root)
{
	const struct table *t = b->index.t;
	const struct id_pair name = b->index.functions.keys.items[function];
	struct listing listing = { t, b->index.measure, .module = name_of(b, name.first) };
	struct row_nodes nodes = { .unknown = ~b->index.runs_with_lines };

	b->listing = &listing;
	b->module = name.first;
	for (size_t run = 0; run < b->runs; run++) {
		nodes.nodes[run] = some_id(root);
		b->least_cost[run] =
			b->options->least_part * fabs(cost_of(b, some_id(root), run).total.mean);
		if (nodes.unknown & RUN_BIT(run))
			add_note(b, names_format(b->texts, "Run '%s' has no source lines.",
						 table_run_name(t, run)));
	}
	list_function(b, &nodes, name.second, 0);
	mark_clear_changes(b);
	ARRAY_RELEASE(b->errors);
	b->listing = NULL;
	return listing;
}

/* A table needs source lines, and a measure that stacks add up to. */
static bool can_be_listed(const struct table *t, size_t measure)
{
	bool any = false;

	for (size_t run = 0; run < t->runs.count; run++) {
		const struct metric_source *source = table_column(t, run, measure)->source;

		if (!run_has_lines(t, run, measure))
			continue;
		if (source->metric.combine != COMBINE_SUM ||
		    (source->derivation != STORED && source->derivation != DERIVED_INCLUSIVE))
			return false;
		any = true;
	}
	return any;
}

static void add_group(struct listing_builder *b, struct listings *listings)
{
	const struct listing_options *options = b->options;
	struct function_choice choice =
		choose_functions(&b->index, options->basis, options->wanted, options->most);
	const id_array *functions = &choice.functions;
	const size_t first = listings->list.count;

	line_tree_build(&b->tree, &b->index, functions);
	for (size_t i = 0; i < functions->count && options->lists_once; i++)
		SET_ADD(b->listed_once, &b->index.functions.keys.items[functions->items[i]]);
	for (size_t i = 0; i < functions->count; i++)
		ARRAY_PUSH(listings->list,
			   make_listing(b, functions->items[i], b->tree.roots.items[i]));
	ARRAY_PUSH(listings->groups,
		   (struct listing_group){ b->index.t, b->index.measure, choice.basis, first,
					   listings->list.count, choice.left_out });
	ARRAY_RELEASE(choice.functions);
}

static void builder_release(struct listing_builder *b)
{
	for (size_t run = 1; run < b->runs; run++)
		design_release(&b->designs[run]);
	SET_RELEASE(b->listed_once);
	alignment_cache_release(&b->alignments);
	line_tree_release(&b->tree);
	code_index_release(&b->index);
}

/* Adds a group for a table, unless it cannot be listed. */
static int add_table(struct listings *listings, const struct table *t, size_t measure,
		     const struct listing_options *options, struct source_files *files,
		     struct error *err)
{
	struct listing_builder b = { options, files, &listings->texts, .runs = t->runs.count };

	if (!can_be_listed(t, measure))
		return 0;
	if (b.runs > MAX_LISTED_RUNS)
		return error_set(err,
				 "a listing has room for %d runs, not %zu; choose some with "
				 "filter-runs --run",
				 MAX_LISTED_RUNS, b.runs);
	code_index_build(&b.index, t, measure, files);
	for (size_t run = 1; run < b.runs; run++)
		design_of_column(&b.designs[run], t, run, measure);
	add_group(&b, listings);
	builder_release(&b);
	return 0;
}

/* Most programs wait for a few microseconds. The table of the work comes before that of waiting. */
static bool is_slight_waiting(const table_array *tables, size_t position, size_t measure)
{
	const struct table *t = &tables->items[position];

	if (position == 0 || !table_is_waiting(t) || t[-1].bench != t->bench)
		return false;

	const struct column *work = table_column(t - 1, 0, measure);

	if (!work->source || work->source->unit.dimension != DIMENSION_TIME)
		return false;
	for (size_t run = 0; run < t->runs.count; run++)
		if (table_column(t, run, measure)->total >=
		    LEAST_WAITING * work->total * work->source->unit.factor)
			return false;
	return true;
}

int listings_add_all(struct listings *listings, const table_array *tables,
		     const struct listing_options *options, struct source_files *files,
		     struct error *err)
{
	for (size_t i = 0; i < tables->count; i++)
		for (size_t measure = 0; measure < table_measures(&tables->items[i]); measure++)
			if (!is_slight_waiting(tables, i, measure) &&
			    add_table(listings, &tables->items[i], measure, options, files, err) <
				    0)
				return -1;
	return 0;
}

void listings_release(struct listings *listings)
{
	for (size_t i = 0; i < listings->list.count; i++) {
		ARRAY_RELEASE(listings->list.items[i].rows);
		ARRAY_RELEASE(listings->list.items[i].cells);
		ARRAY_RELEASE(listings->list.items[i].notes);
	}
	ARRAY_RELEASE(listings->list);
	ARRAY_RELEASE(listings->groups);
	names_release(&listings->texts);
}
