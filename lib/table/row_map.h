/* The rows that the aggregate's contexts and paths fall into, by a plan's keys. */
#ifndef TABLE_ROW_MAP_H
#define TABLE_ROW_MAP_H

#include "table/plan.h"

/* For each of the plan's keys, a name in the aggregate; for KEY_STACK, one of rows.stacks. */
struct row_key {
	uint32_t names[ROW_KEY_COUNT];
	uint32_t caller_module; /* with KEY_CALLER, if the frame keys have KEY_MODULE */
	uint32_t interval;	/* the number of its KEY_TIME, from 0 */
};

/* Time in the OpenMP and MPI runtimes is mostly waiting, not work. */
enum runtime {
	NO_RUNTIME,
	RUNTIME_OPENMP,
	RUNTIME_MPI,
	RUNTIME_OF_CALLER, /* the C library and the kernel act on their caller's behalf */
};

/* The row that a location or path last fell into. */
struct recent_row {
	uint32_t context_row_plus_one, row;
};

/* Set the first two fields and zero the rest. Failures show in row_map_failed. */
struct row_map {
	struct aggregate *agg; /* only its names are added to */
	const struct plan *plan;
	SET(struct row_key) keys;
	struct tree stacks;		 /* of the numbers of `frames` */
	location_set frames;		 /* with only the plan's frame keys */
	ARRAY(struct recent_row) recent; /* see row_map_path */
	id_array path_stacks;		 /* for each of the aggregate's paths */
	ARRAY(enum runtime) runtimes;	 /* for each of its locations */
	id_array location_frames;	 /* likewise, its number in `frames` plus one, or 0 */
	id_array pending;
	struct buffer scratch;
};

/* The row that has only the keys of a context, and of a rank. */
uint32_t row_map_context(struct row_map *rows, const struct context_key *context, uint32_t rank);

/* The runtime that a path ends in. */
enum runtime row_map_runtime(struct row_map *rows, uint32_t path);
bool row_map_is_runtime(const struct row_map *rows, uint32_t row);

/* The workings of row_map_path. */
uint32_t row_map_find(struct row_map *rows, uint32_t context_row, uint32_t path, size_t slot);

/* The row of a path within that of a context. Mostly its last location alone decides that. */
static inline uint32_t row_map_path(struct row_map *rows, uint32_t context_row, uint32_t path)
{
	size_t slot = path;

	if (path && !(rows->plan->keys.set & PATH_KEYS)) {
		slot = rows->plan->groups_runtimes ? row_map_runtime(rows, path) : NO_RUNTIME;
		slot = slot ? slot
			    : RUNTIME_OF_CALLER + (size_t)tree_get(&rows->agg->paths, path).frame;
	}
	if (slot < rows->recent.count &&
	    rows->recent.items[slot].context_row_plus_one == context_row + 1)
		return rows->recent.items[slot].row;
	return row_map_find(rows, context_row, path, slot);
}

/* The row that stands for the same code, whoever called it. */
uint32_t row_map_code(struct row_map *rows, uint32_t row);

/* Frees what only finding rows needs. */
void row_map_close(struct row_map *rows);
void row_map_release(struct row_map *rows);

static inline bool row_map_failed(const struct row_map *rows)
{
	return rows->scratch.failed || SET_FAILED(rows->keys) || rows->stacks.failed ||
	       SET_FAILED(rows->frames) || rows->agg->names.failed;
}

/* The last frame of a stack. That of the empty stack is all unknown. */
static inline struct location row_map_leaf(const struct row_map *rows, uint32_t stack)
{
	return stack ? rows->frames.items[tree_get(&rows->stacks, stack).frame]
		     : (struct location){ 0 };
}

static inline uint32_t row_map_parent(const struct row_map *rows, uint32_t stack)
{
	return stack ? tree_get(&rows->stacks, stack).parent : 0;
}

/* A name as it is shown. */
static inline struct span row_map_name(const struct row_map *rows, uint32_t name)
{
	return name ? names_get(&rows->agg->names, name) : SPAN(UNKNOWN_NAME);
}

/* A row's name for a key, as it is shown. For KEY_STACK, it is that of the last function. */
struct span row_map_key_name(const struct row_map *rows, uint32_t row, enum key key);

/* What a row is called in a sentence: its line, function or module, or else its last name. */
struct span row_map_short_name(const struct row_map *rows, uint32_t row);

/* Adds a stack's functions from the root, with the separator between them. */
void row_map_spell_stack(const struct row_map *rows, uint32_t stack, const char *separator,
			 struct buffer *out);

/* Adds nanoseconds as seconds, with no needless digit. */
void row_map_spell_time(struct buffer *out, uint64_t nanoseconds);

#endif
