/* Keys are what a table's rows are told apart by. keys.c has the one table that describes them. */
#ifndef TABLE_KEYS_H
#define TABLE_KEYS_H

#include "table/row_keys.h"

/* The keys that need a path's callers, and not just its leaf. */
#define PATH_KEYS (KEY_BIT(KEY_CALLER) | KEY_BIT(KEY_STACK))
/* These choose the table, and not a row in it. */
#define TABLE_KEYS (KEY_BIT(KEY_BENCH) | KEY_BIT(KEY_EVENT))

/* Which part of an entry decides a key. */
enum key_scope {
	KEY_OF_TABLE,
	KEY_OF_CONTEXT, /* or of the profile */
	KEY_OF_PATH,
};

/* What a key is read from. Only the fields of the key's scope are set. */
struct key_input {
	struct row_keys *keys; /* to which new names and stacks may be added */
	/* For KEY_OF_CONTEXT. */
	const struct context_key *context;
	uint32_t rank;
	/* For KEY_OF_PATH. */
	uint32_t path;
	struct location leaf;
};

struct key_type {
	enum key_scope scope;
	void (*read)(const struct key_input *in, struct row_key *row);
	/* For a name of the stream's contexts, in place of `read`: its offset in struct context. */
	size_t context_field;
	/* NULL for a key of the stream, which a profile lists among its keys. */
	bool (*is_recorded)(const struct profile *profile, const struct profile_contents *contents);
	/* Any tool may leave it unknown, which is no fault while another key tells rows apart. */
	bool optional;
	const char *how_to_record;
};

extern const struct key_type key_types[ROW_KEY_COUNT];

/* Sets one key of a row. */
void key_read(enum key key, const struct key_input *in, struct row_key *row);

/* The keys for which some profile has values. */
key_set keys_recorded(const struct aggregate *agg);

/* A context whose fields are not 0 for these keys; see struct detail. */
struct context keys_context_mask(key_set keys);

/* For --help. */
#define KEY_NAMES                                                                                  \
	"bench, event, module, symbol, source, caller, stack, thread, comm, process, cpu, "        \
	"window, rank, time"

struct key_list {
	key_set set;
	enum key columns[ROW_KEY_COUNT]; /* the keys that tell a table's rows apart, in order */
	size_t count;
};

void key_list_add(struct key_list *list, enum key key);

/* Adds each key of a list such as "module,symbol". The name "total" adds none. */
MUST_CHECK int key_list_parse(struct key_list *list, const char *names, struct error *err);

#endif
