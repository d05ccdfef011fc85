#include "export/pprof_mappings.h"

#include "alloc/alloc.h"

/* Moved mappings go here, 4 GiB apart. No larger range is used. */
#define MOVED_BASE UINT64_C(0x100000000000)
#define MOVED_STEP (UINT64_C(1) << 32)

/* Walks the profiles of a run. Set the first two fields and zero the rest. */
struct run_profiles {
	const struct table *t;
	size_t run, repeat, rank;
};

static const struct profile *next_profile(struct run_profiles *walk)
{
	const struct table_run *run = &walk->t->runs.items[walk->run];

	for (; run->first + walk->repeat < run->end; walk->repeat++, walk->rank = 0)
		if (walk->rank < table_profile_count(walk->t, run->first + walk->repeat))
			return table_profile(walk->t, run->first + walk->repeat, walk->rank++);
	return NULL;
}

bool run_has_own_files(const struct table *t, size_t run)
{
	struct run_profiles walk = { .t = t, .run = run };

	for (const struct profile *p; (p = next_profile(&walk));)
		if (p->code_ranges.count ||
		    (p->renamed_files.count && p->keys & KEY_BIT(KEY_SOURCE)))
			return true;
	return false;
}

const char *run_recorded_path(const struct table *t, size_t run, const char *name)
{
	struct run_profiles walk = { .t = t, .run = run };
	const char *path = name;

	for (const struct profile *p; path == name && (p = next_profile(&walk));)
		path = profile_recorded_path(p, name);
	return path;
}

static bool is_free(const struct pprof_mappings *m, uint64_t start, uint64_t size)
{
	for (size_t i = 0; i < m->places.values.count; i++)
		if (m->places.values.items[i].start < start + size &&
		    start < m->places.values.items[i].start + m->places.keys.items[i].size)
			return false;
	return start > 0 && start + size > start;
}

static uint32_t add_mapping(struct pprof_mappings *m, struct mapped_code code,
			    struct mapping_place place)
{
	const uint32_t known = SET_FIND(m->places.keys, &code);

	if (known != SET_NOT_FOUND)
		return known;
	while (code.size && !is_free(m, place.start, code.size))
		place = (struct mapping_place){ .start = MOVED_BASE + m->moved++ * MOVED_STEP +
							 place.start % MOVED_STEP };
	*MAP_ADD(m->places, &code) = place;
	return m->places.last;
}

static const char *build_id_of(const struct profile *profile, const char *module)
{
	for (size_t i = 0; i < profile->build_ids.count; i++)
		if (strcmp(profile->build_ids.items[i].module, module) == 0)
			return profile->build_ids.items[i].id;
	return "";
}

static void add_range(struct pprof_mappings *m, mapped_range_array *ranges,
		      const struct profile *profile, const struct code_range *range)
{
	struct names *names = &m->view->names;
	const struct mapped_code code = { names_add(names, span_of(range->module)),
					  names_add(names,
						    span_of(build_id_of(profile, range->module))),
					  range->file_offset, range->size };
	/* A reader that gives frames their offsets in the file has had the file, and its tables. */
	const struct mapping_place place = { range->virtual_address,
					     range->frame_address == range->file_offset };
	const struct mapped_range added = { (uint32_t)range->frame_address,
					    add_mapping(m, code, place) };

	for (size_t i = 0; i < ranges->count; i++)
		if (memcmp(&ranges->items[i], &added, sizeof added) == 0)
			return;
	ARRAY_PUSH(*ranges, added);
}

/* There is at least one. */
static mapped_range_array find_ranges(struct pprof_mappings *m, size_t run, uint32_t module)
{
	struct run_profiles walk = { .t = m->view->t, .run = run };
	mapped_range_array ranges = { 0 };

	for (const struct profile *p; (p = next_profile(&walk));) {
		const char *path = profile_recorded_path(p, names_get(&m->view->names, module).ptr);

		for (size_t i = 0; i < p->code_ranges.count; i++) {
			const struct code_range *range = &p->code_ranges.items[i];

			if (range->size > 0 && range->size < MOVED_STEP &&
			    strcmp(range->module, path) == 0)
				add_range(m, &ranges, p, range);
		}
	}
	if (ranges.count == 0) {
		const struct mapped_code name_only = { .path = module };

		ARRAY_PUSH(ranges,
			   (struct mapped_range){
				   0, add_mapping(m, name_only, (struct mapping_place){ 0 }) });
	}
	return ranges;
}

/* Repeats may have had the module at different addresses. One that fits several is left unknown. */
struct mapped_address pprof_mappings_find(struct pprof_mappings *m, size_t run,
					  struct location frame)
{
	const struct id_pair key = { (uint32_t)run, frame.module };
	mapped_range_array *ranges = MAP_ADD(m->ranges, &key);

	if (ranges->count == 0)
		*ranges = find_ranges(m, run, frame.module);

	struct mapped_address found = { ranges->items[0].mapping, 0 };
	size_t fits = 0;

	for (size_t i = 0; i < ranges->count && frame.address; i++) {
		const struct mapped_range range = ranges->items[i];
		const uint32_t offset = frame.address - range.frame_address;

		if (offset < m->places.keys.items[range.mapping].size)
			found = (struct mapped_address){
				range.mapping,
				fits++ ? 0 : m->places.values.items[range.mapping].start + offset
			};
	}
	return found;
}

void pprof_mappings_release(struct pprof_mappings *m)
{
	for (size_t i = 0; i < m->ranges.values.count; i++)
		ARRAY_RELEASE(m->ranges.values.items[i]);
	MAP_RELEASE(m->ranges);
	MAP_RELEASE(m->places);
}
