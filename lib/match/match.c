/* Takes each benchmark's locations apart, and runs the steps of matching on them. */
#include "match/matcher.h"
#include "stream/runs.h"

#include <math.h>

#define HOT_SAMPLES 8 /* chance puts so many in one of two runs under 1% of the time */

static uint32_t file_item(struct matcher *m, struct span path)
{
	const uint32_t name = names_add(m->names, path);

	return name ? SET_ADD(m->files.names, &name) : NO_ITEM;
}

static bool ends_path(struct span path, struct span ending)
{
	const struct span directory = span_head(path, path.len - ending.len);

	return ending.len && span_equal(span_from(path, directory.len), ending) &&
	       (directory.len == 0 || span_ends(directory, "/"));
}

/* As in "a.c", or "util.c#2" for the second file of that name. */
static bool names_compiled_file(struct span name)
{
	struct span file = name;

	if (span_take_last(&file, is_digit).len && span_chop(&file, "#"))
		name = file;
	return source_is_translation_unit(name) || span_ends(name, ".o");
}

/* A parser or an earlier join tells namesakes apart as "run (writer.py)". This leaves "run". */
static void chop_qualifier(struct matcher *m, struct site *site, struct span *symbol,
			   struct span path)
{
	const size_t at = span_ends(*symbol, ")") ? span_find_last(*symbol, " (") : SPAN_NOT_FOUND;

	if (at == 0 || at == SPAN_NOT_FOUND)
		return;

	const struct span file = span_between(symbol->ptr + at + 2, span_end(*symbol) - 1);

	if (!ends_path(path, file) && !names_compiled_file(file))
		return;
	site->qualifier = names_add(m->names, file);
	site->own_file = ends_path(path, file) ? site->file : NO_ITEM;
	m->has_qualifiers = true;
	symbol->len = at;
}

static void parse_site(struct matcher *m, struct site *site)
{
	struct span path = name_of(m, site->location.source), host;
	struct span symbol = name_of(m, site->location.symbol);

	site->line = location_chop_line(&path);
	site->own_file = site->file = file_item(m, path);
	chop_qualifier(m, site, &symbol, path);
	symbol_drop_tier(&m->text, symbol);
	site->spelling = keep_text(m);
	symbol = symbol_without_clone_suffix(name_of(m, site->spelling));
	site->stem = names_add(m->names, symbol);
	site->outlined = symbol_is_outlined(symbol, &host);
	site->rule = site->spelling == site->location.symbol ? RULE_CLONE : RULE_TIER;
	site->rule = site->qualifier || site->outlined ? RULE_OWN_FILE : site->rule;

	const struct variant_name variant = variant_parse(&m->text, symbol);

	if (site->outlined || variant.kind == VARIANT_NONE)
		return;
	site->variant = (struct variant){ variant.kind, variant.line, variant.column,
					  .family = keep_text(m) };
	site->variant.file = file_item(m, variant.path);
	m->has_variants = true;
}

static void add_site(struct matcher *m, struct location location)
{
	struct site site = { location, .file = NO_ITEM, .own_file = NO_ITEM,
			     .variant.file = NO_ITEM, .function = NO_ITEM };

	site.module = SET_ADD(m->modules.names, &location.module);
	site.spelling = site.stem = location.symbol;
	if (!m->options->exact)
		parse_site(m, &site);
	site.templated = span_contains(name_of(m, site.stem), "<");
	ARRAY_PUSH(m->sites, site);
}

/* `sites` has, for each location, the site that all its occurrences share. */
static void add_occurrence(struct matcher *m, struct optional_id *sites, uint32_t input,
			   struct occurrence *o)
{
	o->site = has_id(sites[o->location]) ? id_of(sites[o->location]) : (uint32_t)m->sites.count;
	if (o->site == m->sites.count)
		add_site(m, m->locations->items[o->location]);

	const struct site *site = &m->sites.items[o->site];
	struct run *run = &ARRAY_LAST(m->runs);

	if (!site->outlined && !site->variant.kind)
		sites[o->location] = some_id(o->site);
	run->inlines |= site->location.host != 0;
	run->templates |= site->templated;
	groups_see(&m->modules.groups, site->module, input);
	groups_see(&m->files.groups, site->file, input);
	groups_see(&m->files.groups, site->variant.file, input);
}

/* Numbers the runs from 0, and makes the sites. */
static void add_inputs(struct matcher *m, struct input_profile *inputs, struct optional_id *sites)
{
	for (uint32_t i = 0, run = 0; i < m->input_count; i++) {
		if (i == 0 || inputs[i].run != run)
			ARRAY_PUSH(m->runs, (struct run){ 0 });
		run = inputs[i].run;
		inputs[i].run = (uint32_t)m->runs.count - 1;
		ARRAY_LAST(m->runs).profiles++;
		ARRAY_LAST(m->runs).inlines |= inputs[i].profile->source_versions.count > 0;
		ARRAY_LAST(m->runs).samples += inputs[i].occurrences->samples;
		for (size_t o = 0; o < inputs[i].occurrences->all.count; o++)
			add_occurrence(m, sites, i, &inputs[i].occurrences->all.items[o]);
	}
	for (struct use u = { 0 }; next_use(m, &u);)
		sites[u.occurrence->location] = NO_ID;
	/* A run of very few samples sets no threshold, or nothing would count as hot. */
	m->hot_share = HOT_SHARE;
	for (size_t i = 0; i < m->runs.count; i++)
		if (m->runs.items[i].samples >= 3 * HOT_SAMPLES)
			m->hot_share =
				(float)fmax(m->hot_share, HOT_SAMPLES / m->runs.items[i].samples);
}

static void matcher_release(struct matcher *m)
{
	ARRAY_RELEASE(m->runs);
	ARRAY_RELEASE(m->sites);
	SET_RELEASE(m->modules.names);
	SET_RELEASE(m->files.names);
	groups_release(&m->modules.groups);
	groups_release(&m->files.groups);
	groups_release(&m->function_groups);
	ARRAY_RELEASE(m->functions);
	ARRAY_RELEASE(m->keys);
	buffer_release(&m->text);
}

static int compare_inputs(const void *left, const void *right)
{
	const struct input_profile *a = left, *b = right;

	if (a->bench != b->bench)
		return COMPARE(a->bench, b->bench);
	return a->run != b->run ? COMPARE(a->run, b->run) : COMPARE(a->profile, b->profile);
}

/* By benchmark and run. The baseline goes first, so that its spellings are the ones shown. */
static void sort_inputs(const struct symbol_table *table, struct input_profile *inputs)
{
	const profile_array *profiles = &table->profiles;
	const char *baseline = runs_baseline(profiles);
	struct names labels = { 0 };
	bool all_have_benches = true;

	for (size_t i = 0; i < profiles->count; i++)
		all_have_benches &= *profiles->items[i].bench != '\0';
	for (size_t i = 0; i < profiles->count; i++) {
		struct profile *p = &profiles->items[i];

		inputs[i] = (struct input_profile){ p, &table->occurrences.items[i], 0, 0 };
		inputs[i].bench = all_have_benches ? names_add(&labels, span_of(p->bench)) : 0;
		inputs[i].run =
			strcmp(p->run, baseline) == 0 ? 0 : names_add(&labels, span_of(p->run)) + 1;
	}
	qsort(inputs, profiles->count, sizeof *inputs, compare_inputs);
	names_release(&labels);
}

static void match_benchmark(struct matcher *m)
{
	match_modules(m);
	fold_stripped_code(m);
	match_files(m);
	match_variants(m);
	separate_namesakes(m);
	list_functions(m);
	match_outlined_bodies(m);
	match_spellings(m);
	choose_names(m);
	report_matches(m);
}

void match_profiles(struct symbol_table *table, const struct match_options *options)
{
	const size_t count = table->profiles.count;
	struct input_profile *inputs = xcalloc(count, sizeof *inputs);
	struct optional_id *sites = xcalloc(SET_COUNT(table->locations), sizeof *sites);

	sort_inputs(table, inputs);
	for (size_t start = 0, end = 0; start < count; start = end) {
		while (end < count && inputs[end].bench == inputs[start].bench)
			end++;

		struct matcher m = { &table->names, &table->locations, options, &inputs[start],
				     .input_count = (uint32_t)(end - start) };

		add_inputs(&m, &inputs[start], sites);
		match_benchmark(&m);
		matcher_release(&m);
	}
	free(inputs);
	free(sites);
}
