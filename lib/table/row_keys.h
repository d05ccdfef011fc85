/* The keys of all rows of a table set, with the names and stacks that they refer to. */
#ifndef TABLE_ROW_KEYS_H
#define TABLE_ROW_KEYS_H

#include "aggregate/aggregate.h"
#include "base/optional_id.h"

/* For each of the plan's keys, a name; for KEY_STACK, a stack. The other keys are 0. */
struct row_key {
	uint32_t names[ROW_KEY_COUNT];
	uint32_t caller_module; /* with KEY_CALLER, if frames are told apart by module */
	uint32_t interval;	/* with KEY_TIME, its number, from 0 */
};

/* Set the first two fields and zero the rest. */
struct row_keys {
	const struct aggregate *agg;
	key_set frame_keys; /* what tells frames apart, besides their symbols */
	bool addresses;	    /* so do their addresses */
	SET(struct row_key) all;
	/* Names that the aggregate lacks, such as those of runs. Their numbers follow its own. */
	struct names own_names;
	struct tree stacks; /* of positions in `frames` */
	location_set frames;
	/* Caches for row_keys_add_stack. */
	id_array path_stacks;		   /* for each of the aggregate's paths, or 0 */
	optional_id_array location_frames; /* for each of the aggregate's locations */
	id_array pending;
};

uint32_t row_keys_add_name(struct row_keys *keys, struct span name);

/* The number of a name, or 0 if there is none. */
uint32_t row_keys_find_name(const struct row_keys *keys, struct span name);

/* The stack for one of the aggregate's paths. Folded frames are left out. */
uint32_t row_keys_add_stack(struct row_keys *keys, uint32_t path);

/* Frees what only adding needs. More may still be added. */
void row_keys_drop_caches(struct row_keys *keys);
void row_keys_release(struct row_keys *keys);

/* The text of a name, followed by a NUL. Name 0 is empty. */
static inline struct span row_keys_text(const struct row_keys *keys, uint32_t name)
{
	const uint32_t last = names_limit(&keys->agg->names) - 1;

	return name <= last ? names_get(&keys->agg->names, name)
			    : names_get(&keys->own_names, name - last);
}

/* One more than the highest number of a name. */
static inline uint32_t row_keys_name_limit(const struct row_keys *keys)
{
	return names_limit(&keys->agg->names) - 1 + names_limit(&keys->own_names);
}

/* A name as it is shown: name 0 is "[unknown]". */
static inline struct span row_keys_name(const struct row_keys *keys, uint32_t name)
{
	return name ? row_keys_text(keys, name) : SPAN(UNKNOWN_NAME);
}

/* The last frame of a stack. That of the empty stack is all unknown. */
static inline struct location row_keys_leaf(const struct row_keys *keys, uint32_t stack)
{
	return stack ? keys->frames.items[tree_get(&keys->stacks, stack).frame]
		     : (struct location){ 0 };
}

static inline uint32_t row_keys_parent(const struct row_keys *keys, uint32_t stack)
{
	return stack ? tree_get(&keys->stacks, stack).parent : 0;
}

/* What row key number `id` shows for one key. For KEY_STACK, it is the last function. */
struct span row_keys_key_name(const struct row_keys *keys, uint32_t id, enum key key);

/* Adds a stack's functions from the root, with the separator between them. */
void row_keys_spell_stack(const struct row_keys *keys, uint32_t stack, const char *separator,
			  struct buffer *out);

/* Adds nanoseconds as seconds, with no needless digit. */
void row_keys_spell_time(struct buffer *out, uint64_t nanoseconds);

#endif
