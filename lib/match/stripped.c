/*
 * A stripped function is named by its address, as in "zstd+0x1a2b0", which another build uses for
 * other code. Such names are kept only if every profile has one build and names its code that way.
 * Otherwise they become unknown, so that the module is compared as a whole.
 */
#include "match/matcher.h"

/* What the profiles have of one module. */
struct stripped_module {
	bool has_offsets, is_mixed;
	struct optional_id build; /* the first profile's build id, as a name */
	uint32_t run;		  /* of that profile */
};

/* An earlier join may have renamed the module, but a symbol and a build id keep its first path. */
static struct span sent_module(const struct matcher *m, const struct use *u)
{
	return name_of(m, m->locations->items[u->occurrence->sent].module);
}

static bool is_offset(const struct matcher *m, const struct use *u)
{
	const uint32_t sent = m->locations->items[u->occurrence->sent].symbol;

	return u->site->stem && symbol_is_offset(name_of(m, sent), sent_module(m, u));
}

static uint32_t build_of(struct matcher *m, const struct use *u)
{
	for (size_t i = 0; i < u->profile->build_ids.count; i++)
		if (span_is(sent_module(m, u), u->profile->build_ids.items[i].module))
			return names_add(m->names, span_of(u->profile->build_ids.items[i].id));
	return 0;
}

/* Without build ids, only the repeats of one run are taken to have one build. */
static void compare_build(struct matcher *m, struct stripped_module *module, const struct use *u)
{
	const uint32_t build = build_of(m, u);

	if (has_id(module->build)) {
		module->is_mixed |=
			!is_id(module->build, build) || (!build && u->run != module->run);
	} else {
		module->build = some_id(build);
		module->run = u->run;
	}
}

/* `with_offsets` has the runs and modules that name code by offset. perf's text does not. */
static void find_mixed(struct matcher *m, struct stripped_module *modules,
		       const struct id_map *with_offsets)
{
	struct id_map seen = { 0 };

	for (struct use u = { 0 }; next_use(m, &u);) {
		const uint32_t module = module_of(m, u.site);

		if (!modules[module].has_offsets)
			continue;
		if (id_map_add(&seen, u.input, module, 0))
			compare_build(m, &modules[module], &u);
		modules[module].is_mixed |= !u.site->stem &&
					    !(u.site->location.flags & FRAME_STUB) &&
					    !id_map_get(with_offsets, u.run, module, 0);
	}
	ID_MAPS_RELEASE(&seen);
}

static void fold(struct matcher *m, struct stripped_module *modules)
{
	struct profile *last = m->inputs[m->input_count - 1].profile;
	ARRAY(float) shares = { 0 };

	ARRAY_EXTEND(shares, SET_COUNT(m->modules.names));
	for (struct use u = { 0 }; next_use(m, &u);) {
		if (modules[module_of(m, u.site)].is_mixed && is_offset(m, &u)) {
			shares.items[module_of(m, u.site)] += u.occurrence->self;
			u.site->spelling = u.site->stem = 0;
			u.site->rule = RULE_STRIPPED;
		}
	}
	for (uint32_t i = 0; i < shares.count; i++)
		if (shares.items[i] >= HOT_SHARE)
			profile_add_note(
				last,
				"the stripped functions of %s are added up as " UNKNOWN_NAME
				", since their offsets compare only within one build",
				module_file_name(name_of(m, path_name(&m->modules, i))).ptr);
	ARRAY_RELEASE(shares);
}

void fold_stripped_code(struct matcher *m)
{
	struct stripped_module *modules = xcalloc(SET_COUNT(m->modules.names), sizeof *modules);
	struct id_map with_offsets = { 0 };

	for (struct use u = { 0 }; next_use(m, &u);) {
		if (is_offset(m, &u)) {
			modules[module_of(m, u.site)].has_offsets = true;
			id_map_add(&with_offsets, u.run, module_of(m, u.site), 0);
		}
	}
	if (SET_COUNT(with_offsets.entries.keys)) {
		find_mixed(m, modules, &with_offsets);
		fold(m, modules);
	}
	ID_MAPS_RELEASE(&with_offsets);
	free(modules);
}
