#include "stream/renames.h"

#include "stream/describe.h"
#include "stream/wire.h"

/* How many names an entry has on each side. */
enum entry_size {
	MODULE_ENTRY = 1,
	LOCATION_ENTRY = 4,
};

#define WHOLE_MODULE(name) ((struct location){ .module = (name), .flags = 1 })

void renames_announce(struct block_writer *w)
{
	block_write(w, BLOCK_NAMES_FOLLOW, SPAN(""));
}

static void put_name(struct buffer *out, struct rename_names *names, uint32_t name)
{
	if (!ARRAY_TRY_EXTEND(names->numbers, (size_t)name + 1)) {
		out->failed = true;
	} else if (!name || names->numbers.items[name]) {
		wire_put_varint(out, names->numbers.items[name]);
	} else {
		wire_put_varint(out, names->numbers.items[name] = ++names->sent);
		wire_put_string(out, names_get(names->names, name));
	}
}

static void put_location(struct buffer *out, struct rename_names *names, struct location location,
			 enum entry_size size)
{
	const uint32_t fields[] = { location.module, location.symbol, location.source,
				    location.host };

	for (size_t i = 0; i < size; i++)
		put_name(out, names, fields[i]);
}

static void put_entry(struct buffer *out, struct rename_names *names, const struct rename *rename,
		      enum entry_size size)
{
	wire_put_varint(out, size);
	put_location(out, names, rename->from, size);
	put_location(out, names, rename->to, size);
}

/* The new path of each module, which its first location decides. */
typedef MAP(uint32_t, uint32_t) module_map;

/* One entry renames a whole module, and a location has its own only if it needs more. */
static void put_rename(struct buffer *out, struct rename_names *names, const struct rename *rename,
		       module_map *modules)
{
	const struct location *from = &rename->from, *to = &rename->to;
	const size_t known = modules->values.count;
	uint32_t *module = MAP_TRY_ADD(*modules, &from->module);

	if (out->failed || !module) {
		out->failed = true;
		return;
	}
	if (modules->values.count > known && (*module = to->module) != from->module)
		put_entry(out, names, rename, MODULE_ENTRY);
	if (*module != to->module || from->symbol != to->symbol || from->source != to->source ||
	    from->host != to->host)
		put_entry(out, names, rename, LOCATION_ENTRY);
}

int renames_write(struct block_writer *w, const struct profile *profile, struct rename_names *names,
		  const struct rename *list, size_t count, struct error *err)
{
	module_map modules = { 0 };
	struct buffer payload = { .failed = profile->arena.failed };

	describe_encode_labels(&payload, profile);

	int status = block_send(w, BLOCK_LABELS, &payload, err);

	for (size_t i = 0; i < count && status == 0; i++) {
		put_rename(&payload, names, &list[i], &modules);
		if (payload.len >= BLOCK_TARGET || i + 1 == count)
			status = block_send(w, BLOCK_RENAMES, &payload, err);
	}
	MAP_RELEASE(modules);
	buffer_release(&payload);
	return status;
}

static uint32_t get_name(struct cursor *c, struct renames *renames)
{
	const uint32_t number = wire_get_below(c, renames->numbered.count + 2);

	if (number > renames->numbered.count &&
	    !ARRAY_TRY_PUSH(renames->numbered, names_add(&renames->names, wire_get_string(c)))) {
		renames->names.failed = true;
		return 0;
	}
	return number ? renames->numbered.items[number - 1] : 0;
}

static struct location get_location(struct cursor *c, struct renames *renames, uint64_t size)
{
	const uint32_t module = get_name(c, renames);
	struct location location = { .module = module };

	if (size == MODULE_ENTRY)
		return WHOLE_MODULE(module);
	location.symbol = get_name(c, renames);
	location.source = get_name(c, renames);
	location.host = get_name(c, renames);
	return size == LOCATION_ENTRY ? location : WHOLE_MODULE(wire_fail(c));
}

static int take_renames(struct renames *renames, const struct block_reader *r, struct error *err)
{
	struct cursor c = wire_cursor(buffer_span(&r->payload));
	struct late_profile *profile = &renames->profiles.items[renames->labelled - 1];

	while (wire_more(&c)) {
		const uint64_t size = wire_get_varint(&c);
		const struct location old = get_location(&c, renames, size);
		struct location *new = MAP_TRY_ADD(profile->locations, &old);

		if (!new)
			return error_memory(err);
		*new = get_location(&c, renames, size);
	}
	if (renames->names.failed)
		return error_memory(err);
	return c.bad ? block_damaged(r, "a malformed rename", err) : 0;
}

static int take_labels(struct renames *renames, const struct block_reader *r, struct error *err)
{
	const struct span payload = buffer_span(&r->payload);
	struct profile trial;

	profile_init(&trial);

	const bool sound = describe_decode_labels(payload, &trial);

	profile_release(&trial);
	if (!sound || !renames->announced || renames->labelled == renames->profiles.count)
		return block_damaged(r, "a malformed or stray block of labels", err);
	renames->profiles.items[renames->labelled++].labels =
		names_get(&renames->names, names_add(&renames->names, payload));
	return renames->names.failed ? error_memory(err) : 0;
}

int renames_take_block(struct renames *renames, const struct block_reader *r, enum block_type type,
		       struct error *err)
{
	switch (type) {
	case BLOCK_NAMES_FOLLOW:
		renames->announced = true;
		renames->numbered.count = 0;
		renames->labelled = renames->profiles.count;
		return 0;
	case BLOCK_PROFILE:
		return ARRAY_TRY_EXTEND(renames->profiles, renames->profiles.count + 1)
			       ? 0
			       : error_memory(err);
	case BLOCK_LABELS:
		return take_labels(renames, r, err);
	case BLOCK_RENAMES:
		return take_renames(renames, r, err);
	case BLOCK_END:
		if (renames->announced && renames->labelled < renames->profiles.count)
			return block_damaged(r, "the names that were announced are missing", err);
		renames->announced = false;
		return 0;
	default:
		return 0;
	}
}

void renames_release(struct renames *renames)
{
	for (size_t i = 0; i < renames->profiles.count; i++)
		MAP_RELEASE(renames->profiles.items[i].locations);
	ARRAY_RELEASE(renames->profiles);
	names_release(&renames->names);
	ARRAY_RELEASE(renames->numbered);
	*renames = (struct renames){ 0 };
}

void renames_label_early(const struct renames *renames, size_t number, struct profile *profile)
{
	if (number < renames->profiles.count && renames->profiles.items[number].labels.len)
		describe_decode_labels(renames->profiles.items[number].labels, profile);
}

/* The old and new paths of a profile's modules and source files. */
struct path_changes {
	struct names paths;
	MAP(uint32_t, uint32_t) new_paths; /* by old path */
};

static void add_change(struct path_changes *changes, struct span old, struct span new)
{
	if (old.len == 0 || span_equal(old, new))
		return;

	const uint32_t key = names_add(&changes->paths, old);
	uint32_t *target = MAP_TRY_ADD(changes->new_paths, &key);

	if (target)
		*target = names_add(&changes->paths, new);
	changes->paths.failed |= !target;
}

static struct span file_of(const struct renames *renames, const struct location *location)
{
	struct span source = names_get(&renames->names, location->source);

	location_chop_line(&source);
	return source;
}

static void find_changes(struct path_changes *changes, const struct renames *renames,
			 const struct late_profile *late)
{
	for (size_t i = 0; i < late->locations.values.count; i++) {
		const struct location *old = &late->locations.keys.items[i];
		const struct location *new = &late->locations.values.items[i];

		if (old->module != new->module)
			add_change(changes, names_get(&renames->names, old->module),
				   names_get(&renames->names, new->module));
		if (old->source != new->source)
			add_change(changes, file_of(renames, old), file_of(renames, new));
	}
}

/* A file that an earlier join has renamed keeps its recorded path. Empties the changes. */
static void apply_changes(struct path_changes *changes, struct profile *profile)
{
	for (size_t i = 0; i < profile->renamed_files.count; i++) {
		struct renamed_file *file = &profile->renamed_files.items[i];
		const uint32_t old = names_find(&changes->paths, span_of(file->name));
		uint32_t *new = MAP_FIND(changes->new_paths, &old);

		if (new &&*new) {
			file->name = profile_keep(profile, names_get(&changes->paths, *new));
			*new = 0;
		}
	}
	for (size_t i = 0; i < changes->new_paths.values.count; i++) {
		const uint32_t old = changes->new_paths.keys.items[i];
		const uint32_t new = changes->new_paths.values.items[i];

		if (!new)
			continue;

		const struct renamed_file file = {
			profile_keep(profile, names_get(&changes->paths, new)),
			profile_keep(profile, names_get(&changes->paths, old))
		};

		profile->arena.failed |= !ARRAY_TRY_PUSH(profile->renamed_files, file);
	}
}

void renames_label(const struct renames *renames, size_t number, struct profile *profile)
{
	struct path_changes changes = { 0 };

	renames_label_early(renames, number, profile);
	if (!renames_touch(renames, number))
		return;
	find_changes(&changes, renames, &renames->profiles.items[number]);
	if (changes.paths.failed)
		profile->arena.failed = true;
	else
		apply_changes(&changes, profile);
	names_release(&changes.paths);
	MAP_RELEASE(changes.new_paths);
}

/* The number in `renames` of a caller's name. A name that no rename has matches no key. */
static uint32_t own_name(const struct renames *renames, const struct names *names, uint32_t name)
{
	const uint32_t own = name ? names_find(&renames->names, names_get(names, name)) : 0;

	return name && !own ? UINT32_MAX : own;
}

static struct location renames_key(const struct renames *renames, const struct names *names,
				   struct location location)
{
	return (struct location){ own_name(renames, names, location.module),
				  own_name(renames, names, location.symbol),
				  own_name(renames, names, location.source),
				  own_name(renames, names, location.host), .flags = 0 };
}

const struct location *renames_find(const struct renames *renames, size_t number,
				    struct location key)
{
	const struct late_profile *profile = &renames->profiles.items[number];
	const struct location *own = MAP_FIND(profile->locations, &key);

	return own ? own : MAP_FIND(profile->locations, &WHOLE_MODULE(key.module));
}

struct location renames_apply(const struct renames *renames, size_t number, struct names *names,
			      struct location location)
{
	const struct location *to =
		renames_touch(renames, number)
			? renames_find(renames, number, renames_key(renames, names, location))
			: NULL;

	if (!to)
		return location;

	uint32_t *const fields[] = FRAME_NAMES(location);
	const uint32_t targets[] = { to->module, to->symbol, to->source, to->host };

	for (size_t i = 0; i < (to->flags ? MODULE_ENTRY : LOCATION_ENTRY); i++)
		*fields[i] = names_add(names, names_get(&renames->names, targets[i]));
	return location;
}
