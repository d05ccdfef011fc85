#include "readers/perfdata/gap_notes.h"

#include "symbols/package.h"

enum {
	LISTED_MODULES = 3,
	MAX_NAME_SIZE = 200,
};

/* A path with a gap. Several DSOs may have one path. */
struct gap_module {
	struct dso *dso; /* NULL for what was not mapped */
	double samples;
};

typedef ARRAY(struct gap_module) gap_module_array;

static const char *path_of(const struct gap_module *module)
{
	return module->dso ? module->dso->file.path : "addresses in no module";
}

/* Returns the samples of them all. The list has the most sampled first. */
static double list_modules(const struct locations *l, enum gap gap, gap_module_array *modules)
{
	struct names paths = { 0 };
	double total = 0;

	for (size_t i = 0; i < l->tallies.values.count; i++) {
		const struct tally_key key = l->tallies.keys.items[i];

		if (key.gap != gap)
			continue;

		const struct gap_module module = {
			key.dso == NO_DSO ? NULL : machine_dso(l->machine, key.dso), 0
		};
		const uint32_t path = names_add(&paths, span_of(path_of(&module)));

		ARRAY_EXTEND(*modules, (size_t)path + 1);
		modules->items[path].dso = module.dso;
		modules->items[path].samples += (double)l->tallies.values.items[i];
		total += (double)l->tallies.values.items[i];
	}
	names_release(&paths);
	if (modules->count)
		memmove(modules->items, modules->items + 1,
			--modules->count * sizeof *modules->items);
	ARRAY_SORT_FALLING(*modules, samples);
	return total;
}

static bool is_notable(const struct locations *l, double samples)
{
	return samples > 0 && samples * 100 >= (double)l->samples;
}

static void add_paths(struct buffer *text, const gap_module_array *modules)
{
	for (size_t i = 0; i < modules->count && i < LISTED_MODULES; i++)
		buffer_printf(text, "%s %.*s", i ? "," : "", MAX_NAME_SIZE,
			      path_of(&modules->items[i]));
	if (modules->count > LISTED_MODULES)
		buffer_printf(text, " and %zu more", modules->count - LISTED_MODULES);
}

/* Debuggers and package managers all know a debug file by its path under .build-id. */
static void add_debug_file(struct buffer *text, struct dso *dso)
{
	const char *id = dso->binary->build_id.hex;

	if (dso_debug_package(dso).len) {
		buffer_add_string(text, "the package ");
		buffer_add(text, dso_debug_package(dso));
	} else if (path_is_packaged(dso->file.path) && dpkg_is_present()) {
		buffer_printf(text, "the package that 'find-dbgsym-packages %.*s' names",
			      MAX_NAME_SIZE, dso->file.path);
	} else if (*id) {
		buffer_printf(text, "/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2);
	} else {
		buffer_add_string(text, "its debug file");
	}
}

static void add_stripped_remedy(struct buffer *text, const gap_module_array *modules)
{
	buffer_add_string(text, "for names, install ");
	for (size_t i = 0; i < modules->count && i < LISTED_MODULES; i++) {
		buffer_add_string(text, i ? " and " : "");
		add_debug_file(text, modules->items[i].dso);
	}
	if (!path_is_packaged(modules->items->dso->file.path))
		buffer_add_string(text, ", or give --symfs a folder that holds an unstripped copy");
}

/* A file that was not found is always worth a note, since stacks may pass through it. */
static void note_gap(struct profile *profile, const struct locations *l, enum gap gap,
		     bool is_main_cause)
{
	gap_module_array modules = { 0 };
	struct buffer text = { 0 };
	const double samples = list_modules(l, gap, &modules);

	while (gap > LAST_FILE_GAP && modules.count > 1 &&
	       !is_notable(l, ARRAY_LAST(modules).samples))
		modules.count--;
	if (modules.count && (gap <= LAST_FILE_GAP || is_main_cause || is_notable(l, samples))) {
		add_paths(&text, &modules);
		buffer_printf(&text, ": %s", gap_describe(gap).why);
		if (gap == GAP_STRIPPED)
			add_stripped_remedy(&text, &modules);
		profile_add_note(profile, "%s%s", gap_describe(gap).what, buffer_string(&text));
	}
	ARRAY_RELEASE(modules);
	buffer_release(&text);
}

/* The commonest reason for a missing name, if all reasons together affect 1% of the samples. */
static enum gap find_main_cause(const struct locations *l)
{
	uint64_t samples[GAP_COUNT] = { 0 }, total = 0;
	enum gap commonest = GAP_MISSING;

	for (size_t i = 0; i < l->tallies.values.count; i++)
		samples[l->tallies.keys.items[i].gap] += l->tallies.values.items[i];
	for (enum gap gap = GAP_MISSING; gap <= LAST_NAME_GAP; gap++) {
		total += samples[gap];
		commonest = samples[gap] > samples[commonest] ? gap : commonest;
	}
	return is_notable(l, (double)total) ? commonest : GAP_NONE;
}

void gap_notes_add(struct profile *profile, const struct locations *locations)
{
	const enum gap main_cause = find_main_cause(locations);

	for (enum gap gap = GAP_MISSING; gap < GAP_COUNT; gap++)
		note_gap(profile, locations, gap, gap == main_cause);
}
