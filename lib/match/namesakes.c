/*
 * Tells apart the functions of one name in several files. A sample's source may also be that of
 * code inlined from elsewhere, so a file counts only if it is sure to be a function's own.
 */
#include "match/matcher.h"

#define MOST_LABEL_COMPONENTS 4

/* A name here is a module and a stem. */
struct separation {
	struct matcher *m;
	struct id_map definitions; /* names and their files */
	struct id_map file_counts; /* of each name */
	struct id_map firsts;	   /* of the current profile: each symbol's first occurrence */
	struct id_map placed;	   /* names, and the runs that have them in one of their files */
	struct id_map endings;	   /* how many files have each ending of a path */
};

/* A number for the file of a site's function. A file without a source goes by its qualifier. */
static uint32_t home_of(const struct matcher *m, const struct site *site)
{
	return site->own_file == NO_ITEM ? ~site->qualifier
					 : groups_leader(&m->files.groups, site->own_file);
}

static void define(struct separation *s, const struct site *site)
{
	if (id_map_add(&s->definitions, module_of(s->m, site), site->stem, home_of(s->m, site)))
		id_map_add(&s->file_counts, module_of(s->m, site), site->stem, 0);
}

/* Two rows of one table are two functions, and so are samples whose functions start apart. */
static void compare_with_first(struct separation *s, const struct use *u)
{
	const uint32_t own = u->visited - 1;
	const uint32_t earliest =
		id_map_index_or(&s->firsts, u->site->module, u->site->location.symbol, 0, own);
	const struct occurrence *first = u->occurrence - (own - earliest);
	const struct site *site = &s->m->sites.items[first->site];

	if (file_of(s->m, site) != file_of(s->m, u->site) &&
	    (u->profile->kind != PROFILE_SAMPLES || first->entry != u->occurrence->entry)) {
		define(s, site);
		define(s, u->site);
	}
}

static void find_definition(struct separation *s, const struct use *u)
{
	const struct site *site = u->site;
	const enum profile_kind kind = u->profile->kind;

	if (!site->stem || site->variant.kind || site->outlined ||
	    location_is_folded(&site->location))
		return;
	if (site->qualifier)
		define(s, site);
	if (site->qualifier || site->file == NO_ITEM)
		return;

	const struct span path = file_path(s->m, file_of(s->m, site));
	const bool may_be_own = kind == PROFILE_SAMPLES
					? u->occurrence->entry && source_is_translation_unit(path)
					: !source_is_header(path) || span_starts(path, "<");

	if (site->location.flags & FRAME_INLINED || (may_be_own && kind == PROFILE_STACKS))
		define(s, site);
	else if (may_be_own)
		compare_with_first(s, u);
}

/* Whether several files define a site's name, and its own is one of them. */
static bool is_namesake(const struct separation *s, const struct site *site)
{
	return id_map_get(&s->file_counts, module_of(s->m, site), site->stem, 0) > 1 &&
	       id_map_get(&s->definitions, module_of(s->m, site), site->stem, home_of(s->m, site));
}

/* A run without sources has one row for the name, which only the sum of the others can match. */
static void drop_inseparable(struct separation *s)
{
	for (struct use u = { 0 }; next_use(s->m, &u);)
		if (is_namesake(s, u.site))
			id_map_add(&s->placed, module_of(s->m, u.site), u.site->stem, u.run);
	for (struct use u = { 0 }; next_use(s->m, &u);)
		if (!id_map_get(&s->placed, module_of(s->m, u.site), u.site->stem, u.run))
			*id_map_at(&s->file_counts, module_of(s->m, u.site), u.site->stem, 0) = 0;
}

static uint32_t ending_of(struct matcher *m, uint32_t file, unsigned components)
{
	return names_add(m->names, source_last_components(file_path(m, file), components));
}

/* A label is the shortest ending that no other file has. */
static void label_sites(struct separation *s)
{
	struct matcher *m = s->m;

	for (uint32_t file = 0; file < SET_COUNT(m->files.names); file++)
		if (groups_leader(&m->files.groups, file) == file)
			for (unsigned n = 1; n <= MOST_LABEL_COMPONENTS; n++)
				id_map_add(&s->endings, ending_of(m, file, n), n, 0);
	for (struct site *site = m->sites.items; site < m->sites.items + m->sites.count; site++) {
		if (!is_namesake(s, site))
			continue;
		site->rule = RULE_OWN_FILE;
		site->label = site->own_file == NO_ITEM ? site->qualifier
							: path_name(&m->files, home_of(m, site));
		for (unsigned n = MOST_LABEL_COMPONENTS; n > 0 && site->own_file != NO_ITEM; n--) {
			const uint32_t ending = ending_of(m, home_of(m, site), n);

			if (ending && id_map_get(&s->endings, ending, n, 0) == 1)
				site->label = ending;
		}
	}
}

/* "step (a.c)" without a source is in the same file as "step (a.c)" with the source /src/a.c. */
static void share_own_files(struct matcher *m)
{
	struct site *const end = m->sites.items + m->sites.count;
	MAP(struct id_triple, uint32_t) files = { 0 };

	for (const struct site *site = m->sites.items; site < end; site++)
		if (site->qualifier && site->own_file != NO_ITEM)
			*MAP_ADD(files, (&(struct id_triple){ module_of(m, site), site->stem,
							      site->qualifier })) = site->own_file;
	for (struct site *site = m->sites.items; site < end; site++) {
		const struct id_triple key = { module_of(m, site), site->stem, site->qualifier };

		if (site->own_file == NO_ITEM && MAP_FIND(files, &key))
			site->own_file = *MAP_FIND(files, &key);
	}
	MAP_RELEASE(files);
}

/* Beside a static "step (a.c)", a plain "step" in the same run is the global function. */
static void count_global_functions(struct separation *s)
{
	struct id_map qualified = { 0 };

	for (struct use u = { 0 }; next_use(s->m, &u);)
		if (u.site->qualifier)
			id_map_add(&qualified, module_of(s->m, u.site), u.site->stem, u.run);
	for (struct use u = { 0 }; next_use(s->m, &u);)
		if (!u.site->qualifier && !u.site->location.host &&
		    id_map_get(&qualified, module_of(s->m, u.site), u.site->stem, u.run))
			id_map_add(&s->file_counts, module_of(s->m, u.site), u.site->stem, 0);
	ID_MAPS_RELEASE(&qualified);
}

void separate_namesakes(struct matcher *m)
{
	struct separation s = { .m = m };

	if (m->has_qualifiers) {
		share_own_files(m);
		count_global_functions(&s);
	}
	for (struct use u = { 0 };
	     (m->has_qualifiers || SET_COUNT(m->files.names)) && next_use(m, &u);) {
		if (u.visited == 1)
			ID_MAPS_RELEASE(&s.firsts);
		find_definition(&s, &u);
	}
	if (m->has_qualifiers ||
	    SET_COUNT(s.definitions.entries.keys) > SET_COUNT(s.file_counts.entries.keys)) {
		drop_inseparable(&s);
		label_sites(&s);
	}
	ID_MAPS_RELEASE(&s.definitions, &s.file_counts, &s.firsts, &s.placed, &s.endings);
}
