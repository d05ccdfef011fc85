#include "table/row_keys.h"

#include "alloc/alloc.h"

#include <inttypes.h>

enum {
	NANOSECONDS = 1000000000,
};

static uint32_t after_aggregate(const struct row_keys *keys, uint32_t own_name)
{
	return own_name ? names_limit(&keys->agg->names) - 1 + own_name : 0;
}

uint32_t row_keys_add_name(struct row_keys *keys, struct span name)
{
	const uint32_t known = names_find(&keys->agg->names, name);

	return known ? known : after_aggregate(keys, names_add(&keys->own_names, name));
}

uint32_t row_keys_find_name(const struct row_keys *keys, struct span name)
{
	const uint32_t known = names_find(&keys->agg->names, name);

	return known ? known : after_aggregate(keys, names_find(&keys->own_names, name));
}

static uint32_t add_frame(struct row_keys *keys, struct location leaf)
{
	const bool by_source = keys->frame_keys & KEY_BIT(KEY_SOURCE);
	const struct location frame = {
		.module = keys->frame_keys & KEY_BIT(KEY_MODULE) ? leaf.module : 0,
		.symbol = leaf.symbol,
		.source = by_source ? leaf.source : 0,
		.flags = by_source ? leaf.flags & FRAME_INLINED : 0,
		.address = keys->addresses ? leaf.address : 0,
	};

	return SET_ADD(keys->frames, &frame);
}

/* A stack with the last location of a path added. */
static uint32_t extend_stack(struct row_keys *keys, uint32_t stack, uint32_t path)
{
	struct optional_id *frame =
		&keys->location_frames.items[tree_get(&keys->agg->paths, path).frame];

	if (stack && aggregate_is_folded(keys->agg, path))
		return stack;
	if (!has_id(*frame))
		*frame = some_id(add_frame(keys, aggregate_leaf(keys->agg, path)));
	return tree_add(&keys->stacks, stack, id_of(*frame));
}

uint32_t row_keys_add_stack(struct row_keys *keys, uint32_t path)
{
	ARRAY_EXTEND(keys->path_stacks, tree_limit(&keys->agg->paths));
	ARRAY_EXTEND(keys->location_frames, SET_COUNT(keys->agg->locations));

	uint32_t *known = keys->path_stacks.items, stack;

	for (; path && !known[path]; path = aggregate_parent(keys->agg, path))
		ARRAY_PUSH(keys->pending, path);
	for (stack = known[path]; keys->pending.count; keys->pending.count--) {
		path = ARRAY_LAST(keys->pending);
		stack = known[path] = extend_stack(keys, stack, path);
	}
	return stack;
}

void row_keys_drop_caches(struct row_keys *keys)
{
	ARRAY_RELEASE(keys->path_stacks);
	ARRAY_RELEASE(keys->location_frames);
	ARRAY_RELEASE(keys->pending);
}

void row_keys_release(struct row_keys *keys)
{
	row_keys_drop_caches(keys);
	SET_RELEASE(keys->all);
	names_release(&keys->own_names);
	tree_release(&keys->stacks);
	SET_RELEASE(keys->frames);
}

/* A thread may really have an empty comm. */
struct span row_keys_key_name(const struct row_keys *keys, uint32_t id, enum key key)
{
	const uint32_t name = keys->all.items[id].names[key];

	if (key == KEY_COMM)
		return row_keys_text(keys, name);
	return row_keys_name(keys, key == KEY_STACK ? row_keys_leaf(keys, name).symbol : name);
}

void row_keys_spell_stack(const struct row_keys *keys, uint32_t stack, const char *separator,
			  struct buffer *out)
{
	id_array frames = { 0 };

	must(tree_frames(&keys->stacks, stack, &frames));
	buffer_add_string(out, stack ? "" : UNKNOWN_NAME);
	for (size_t i = frames.count; i-- > 0;) {
		buffer_add(out, row_keys_name(keys, keys->frames.items[frames.items[i]].symbol));
		buffer_add_string(out, i ? separator : "");
	}
	ARRAY_RELEASE(frames);
}

void row_keys_spell_time(struct buffer *out, uint64_t nanoseconds)
{
	buffer_printf(out, "%" PRIu64 ".%09" PRIu64, nanoseconds / NANOSECONDS,
		      nanoseconds % NANOSECONDS);
	while (out->bytes[out->len - 1] == '0')
		out->len--;
	out->len -= out->bytes[out->len - 1] == '.';
}
