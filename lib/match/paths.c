/* Matches modules and source files: by their names, and then by the functions in them. */
#include "match/overlap.h"

#define MOST_PATH_COMPONENTS 6

/* The leader of a function's module or script. Compiled code has no sure file, due to inlining. */
static uint32_t path_of(const struct matcher *m, const struct paths *paths, const struct use *u)
{
	if (paths == &m->modules)
		return u->site->location.module ? module_of(m, u->site) : NO_ITEM;
	if (u->site->variant.file == NO_ITEM && u->profile->kind == PROFILE_STACKS)
		return file_of(m, u->site);
	return groups_leader(&paths->groups, u->site->variant.file);
}

/* An OpenMP body goes by its file, since each compiler has its own names for them. */
static uint32_t function_name(struct matcher *m, const struct site *site)
{
	if (site->variant.kind == VARIANT_POSITION)
		return site->variant.family;
	if (site->outlined && site->file != NO_ITEM)
		return names_add(m->names, span_basename(file_path(m, site->file)));
	symbol_key(&m->text, name_of(m, site->stem));
	return keep_text(m);
}

/*
 * Any executable may be another; a library only one whose name differs in digits. A bare name such
 * as "librarian" may be either.
 */
static uint32_t module_class(struct matcher *m, uint32_t module)
{
	const struct span path = name_of(m, path_name(&m->modules, module));
	const struct span name = module_file_name(path);

	m->text.len = 0;
	for (size_t i = 0; i < name.len; i++)
		if (is_letter(name.ptr[i]))
			buffer_add_byte(&m->text, name.ptr[i]);
	return module_is_executable(path) || (span_starts(path, "lib") && !span_contains(path, "."))
		       ? 0
		       : keep_text(m);
}

/* One function in common is no sign that a file was renamed: many have a "run" or a "main". */
static bool may_be_one_file(const struct matcher *m, struct overlap_pair pair)
{
	return pair.shared > 1 || span_equal(span_basename(file_path(m, pair.first)),
					     span_basename(file_path(m, pair.second)));
}

/*
 * Adds up the share of each path that some profile lacks. True if several profiles have functions
 * in such paths, without which none can be paired.
 */
static bool weigh_leftovers(const struct matcher *m, const struct paths *paths, float *weights)
{
	uint32_t inputs = 0, last_input = NO_ITEM;

	for (struct use u = { 0 }; next_use(m, &u);) {
		const uint32_t path = path_of(m, paths, &u);
		const struct occurrence *o = u.occurrence;

		if (path == NO_ITEM || groups_is_complete(&paths->groups, path))
			continue;

		const float owners = (float)paths->groups.items.items[path].owners.count;

		weights[path] += o->inclusive >= m->hot_share ? o->inclusive : o->self / owners;
		if (u.site->stem && u.input != last_input) {
			inputs++;
			last_input = u.input;
		}
	}
	return inputs > 1;
}

/* Pairs the paths that some profile lacks, if they are too hot for that to be chance. */
static void match_by_functions(struct matcher *m, struct paths *paths)
{
	const bool modules = paths == &m->modules;
	struct overlap o = { m, .may_pair = modules ? NULL : may_be_one_file };
	float *weights = xcalloc(paths->groups.items.count + 1, sizeof *weights);
	const bool promising = weigh_leftovers(m, paths, weights);

	for (struct use u = { 0 }; promising && next_use(m, &u);) {
		const uint32_t path = path_of(m, paths, &u);

		if (!u.site->stem || path == NO_ITEM || weights[path] < m->hot_share)
			continue;

		const uint32_t class = modules ? module_class(m, path) : 0;

		overlap_add(&o, path, (struct id_pair){ class, function_name(m, u.site) },
			    modules ? u.occurrence->self : u.occurrence->inclusive);
	}
	free(weights);
	overlap_find_pairs(&o);
	overlap_finish(&o, &paths->groups, RULE_SHARED_FUNCTIONS);
}

static bool has_module(const struct matcher *m, struct span path)
{
	const uint32_t name = names_find(m->names, path);

	return name && SET_FIND(m->modules.names, &name) != SET_NOT_FOUND;
}

static struct span module_form(struct matcher *m, struct span path, enum rule rule)
{
	const struct aliases *aliases = &m->options->aliases;

	switch (rule) {
	case RULE_ALIAS:
		return aliases_find(
			aliases, aliases_find(aliases, path).len ? path : module_file_name(path));
	case RULE_JIT_MAP:
		return module_is_jit(path) ? SPAN("JIT") : SPAN("");
	case RULE_FILE_NAME:
		return module_file_name(path);
	case RULE_LIBRARY_NAME:
		return module_library_name(path);
	case RULE_KERNEL:
		return module_kernel_name(path);
	case RULE_HASH:
		module_key(&m->text, path);
		return buffer_span(&m->text);
	default:
		return module_is_executable(path) && has_module(m, SPAN(ANY_EXECUTABLE))
			       ? SPAN(ANY_EXECUTABLE)
			       : SPAN("");
	}
}

static void merge_modules(struct matcher *m, enum rule rule)
{
	const bool always = rule == RULE_ALIAS || rule == RULE_JIT_MAP;

	m->keys.count = 0;
	for (uint32_t i = 0; i < SET_COUNT(m->modules.names); i++) {
		const struct span form =
			module_form(m, name_of(m, path_name(&m->modules, i)), rule);

		ARRAY_PUSH(m->keys, (struct item_key){ i, .text = names_add(m->names, form) });
	}
	groups_merge(&m->modules.groups, &m->keys, rule,
		     always ? MERGE_ALWAYS : MERGE_IF_UNAMBIGUOUS);
}

void match_modules(struct matcher *m)
{
	static const enum rule rules[] = { RULE_ALIAS,	      RULE_JIT_MAP, RULE_FILE_NAME,
					   RULE_LIBRARY_NAME, RULE_KERNEL,  RULE_HASH,
					   RULE_EXECUTABLE };

	for (size_t i = 0; i < (m->options->exact ? 1 : COUNT_OF(rules)); i++)
		merge_modules(m, rules[i]);
	if (!m->options->exact && !groups_are_settled(&m->modules.groups))
		match_by_functions(m, &m->modules);
}

/* The last components or, for 0, the name less its hashes. A package is known by its directory. */
static struct span file_form(struct matcher *m, struct span path, unsigned components)
{
	const struct span name = span_basename(path);
	const bool package = span_is(name, "__init__.py") || span_starts(name, "index.") ||
			     span_is(name, "mod.rs") || span_is(name, "lib.rs");

	if (components)
		return source_last_components(path, components == 1 && package ? 2 : components);
	name_drop_hashes(&m->text, package ? SPAN("") : name);
	return buffer_span(&m->text);
}

static uint32_t directory_of(struct matcher *m, uint32_t file)
{
	const struct span path = file_path(m, file);

	return names_add(m->names, span_head(path, path.len - span_basename(path).len));
}

/* The last directory of a path, as in "lib/". */
static uint32_t folder_of(struct matcher *m, uint32_t file)
{
	const struct span end = source_last_components(file_path(m, file), 2);

	return names_add(m->names, span_head(end, end.len - span_basename(end).len));
}

/* What shows that two files of one name differ. */
struct directories {
	struct id_map unmoved; /* those with a file that every profile has, as ext4/ and xfs/ */
	struct item_groups
		folders;	 /* the files, by their last directory; renamed ones are merged */
	struct id_map with_code; /* the files that have a directory and a function */
};

/* A folder was renamed if a file of one name has the same function under both names. */
static void group_by_folder(struct matcher *m, struct directories *d)
{
	m->keys.count = 0;
	for (uint32_t i = 0; i < SET_COUNT(m->files.names); i++) {
		groups_see(&d->folders, i, 0);
		ARRAY_PUSH(m->keys, (struct item_key){ i, .text = folder_of(m, i) });
	}
	for (const struct site *site = m->sites.items; site < m->sites.items + m->sites.count;
	     site++) {
		const uint32_t file =
			site->variant.file != NO_ITEM ? site->variant.file : site->file;

		if (file == NO_ITEM || !site->stem || !folder_of(m, file) ||
		    groups_is_complete(&m->files.groups, file))
			continue;
		name_drop_hashes(&m->text, span_basename(file_path(m, file)));

		struct item_key key = { file, .text = keep_text(m) };

		key.file = function_name(m, site);
		id_map_add(&d->with_code, file, 0, 0);
		ARRAY_PUSH(m->keys, key);
	}
	groups_merge(&d->folders, &m->keys, RULE_SHARED_FUNCTIONS, MERGE_ALWAYS);
}

static void merge_files(struct matcher *m, unsigned components, const struct directories *d)
{
	m->keys.count = 0;
	for (uint32_t i = 0; i < SET_COUNT(m->files.names); i++) {
		const uint32_t directory = directory_of(m, i);
		const struct span form = file_form(m, file_path(m, i), components);
		struct item_key key = { i, .text = names_add(m->names, form) };

		if (id_map_get(&d->unmoved, directory, 0, 0))
			key.details[0] = directory;
		if (id_map_get(&d->with_code, i, 0, 0))
			key.details[1] = groups_leader(&d->folders, i) + 1;
		ARRAY_PUSH(m->keys, key);
	}
	groups_merge(&m->files.groups, &m->keys, components ? RULE_FILE_NAME : RULE_HASH,
		     MERGE_IF_UNAMBIGUOUS);
}

/* Files match by ever shorter ends of their paths. The name alone also needs one folder. */
void match_files(struct matcher *m)
{
	const struct item_groups *g = &m->files.groups;
	struct directories d = { 0 };

	for (uint32_t i = 0; i < g->items.count; i++)
		if (groups_is_complete(g, i))
			id_map_add(&d.unmoved, directory_of(m, i), 0, 0);
	for (unsigned n = MOST_PATH_COMPONENTS + 1; n-- > 0 && !groups_are_settled(g);) {
		if (n == 1)
			group_by_folder(m, &d);
		merge_files(m, n, &d);
	}
	groups_release(&d.folders);
	ID_MAPS_RELEASE(&d.unmoved, &d.with_code);
	if (!groups_are_settled(g))
		match_by_functions(m, &m->files);
}
