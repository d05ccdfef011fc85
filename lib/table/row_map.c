#include "table/row_map.h"

#include <inttypes.h>

enum {
	NANOSECONDS = 1000000000,
};

/* Each list has the starts of names. Symbols matter where a runtime is linked statically. */
static const struct {
	const char *name, *modules, *symbols;
} runtimes[] = {
	[RUNTIME_OPENMP] = { "[OpenMP runtime]",
			     "libgomp libomp. libomp5 libiomp libnvomp libcraymp",
			     "gomp_ GOMP_ __kmp" },
	[RUNTIME_MPI] = { "[MPI runtime]",
			  "libmpi. libmpi_ libmpich libmpifort libmpicxx libopen-pal libopen-rte "
			  "libpmix libpmi. "
			  "libmca_ mca_ libucp. libucs. libuct libfabric libpsm",
			  "MPI_ PMPI_ MPID MPIR_ ompi_ opal_" },
};

#define SYSTEM_MODULES "libc. libc- libpthread librt libevent ld- [vdso] [kernel"

static bool starts_with_any(struct span name, const char *list)
{
	for (struct span rest = span_of(list); rest.len;) {
		const struct span start = span_take_word(&rest);

		if (span_equal(span_head(name, start.len), start))
			return true;
	}
	return false;
}

static enum runtime runtime_of(const struct names *names, struct location at)
{
	const struct span module = span_basename(names_get(names, at.module));

	for (enum runtime i = RUNTIME_OPENMP; i <= RUNTIME_MPI; i++)
		if (starts_with_any(module, runtimes[i].modules) ||
		    starts_with_any(names_get(names, at.symbol), runtimes[i].symbols))
			return i;
	return at.flags & FRAME_KERNEL || starts_with_any(module, SYSTEM_MODULES)
		       ? RUNTIME_OF_CALLER
		       : NO_RUNTIME;
}

enum runtime row_map_runtime(struct row_map *rows, uint32_t path)
{
	const struct aggregate *agg = rows->agg;

	while (rows->runtimes.count < SET_COUNT(agg->locations) && !rows->scratch.failed) {
		const enum runtime next =
			runtime_of(&agg->names, agg->locations.items[rows->runtimes.count]);

		rows->scratch.failed = !ARRAY_TRY_PUSH(rows->runtimes, next);
	}
	for (; path && !rows->scratch.failed; path = aggregate_parent(agg, path))
		if (rows->runtimes.items[tree_get(&agg->paths, path).frame] != RUNTIME_OF_CALLER)
			return rows->runtimes.items[tree_get(&agg->paths, path).frame];
	return NO_RUNTIME;
}

bool row_map_is_runtime(const struct row_map *rows, uint32_t row)
{
	const uint32_t *names = rows->keys.items[row].names;
	const struct span name =
		row_map_name(rows, names[names[KEY_MODULE] ? KEY_MODULE : KEY_SYMBOL]);

	return span_is(name, runtimes[RUNTIME_OPENMP].name) ||
	       span_is(name, runtimes[RUNTIME_MPI].name);
}

static uint32_t if_key(const struct row_map *rows, enum key key, uint32_t name)
{
	return plan_has(rows->plan, key) ? name : 0;
}

void row_map_spell_time(struct buffer *out, uint64_t nanoseconds)
{
	buffer_printf(out, "%" PRIu64 ".%09" PRIu64, nanoseconds / NANOSECONDS,
		      nanoseconds % NANOSECONDS);
	while (!out->failed && out->bytes[out->len - 1] == '0')
		out->len--;
	out->len -= !out->failed && out->bytes[out->len - 1] == '.';
}

uint32_t row_map_context(struct row_map *rows, const struct context_key *context, uint32_t rank)
{
	struct row_key key = { .names = {
				       [KEY_THREAD] = if_key(rows, KEY_THREAD, context->thread),
				       [KEY_COMM] = if_key(rows, KEY_COMM, context->comm),
				       [KEY_WINDOW] = if_key(rows, KEY_WINDOW, context->window),
				       [KEY_PROCESS] = if_key(rows, KEY_PROCESS, context->process),
				       [KEY_CPU] = if_key(rows, KEY_CPU, context->cpu),
				       [KEY_RANK] = if_key(rows, KEY_RANK, rank),
			       } };

	if (plan_has(rows->plan, KEY_TIME) && context->time) {
		const uint64_t step = aggregate_step(rows->agg);

		key.interval = (uint32_t)((context->time - 1) / step);
		rows->scratch.len = 0;
		row_map_spell_time(&rows->scratch, key.interval * step);
		key.names[KEY_TIME] = names_add(&rows->agg->names, buffer_span(&rows->scratch));
	}
	return SET_ADD(rows->keys, &key);
}

/* The path less any frames at its end that only repeat their host. */
static uint32_t unfolded(const struct aggregate *agg, uint32_t path)
{
	while (aggregate_parent(agg, path) && aggregate_is_folded(agg, path))
		path = aggregate_parent(agg, path);
	return path;
}

static uint32_t add_frame(struct row_map *rows, struct location leaf)
{
	const key_set keys = rows->plan->frame_keys;
	const struct location frame = {
		.module = keys & KEY_BIT(KEY_MODULE) ? leaf.module : 0,
		.symbol = leaf.symbol,
		.source = keys & KEY_BIT(KEY_SOURCE) ? leaf.source : 0,
		.flags = keys & KEY_BIT(KEY_SOURCE) ? leaf.flags & FRAME_INLINED : 0,
	};

	return SET_ADD(rows->frames, &frame);
}

static uint32_t extend_stack(struct row_map *rows, uint32_t stack, uint32_t path)
{
	uint32_t *frame = &rows->location_frames.items[tree_get(&rows->agg->paths, path).frame];

	if (stack && aggregate_is_folded(rows->agg, path))
		return stack;
	if (!*frame)
		*frame = add_frame(rows, aggregate_leaf(rows->agg, path)) + 1;
	return tree_add(&rows->stacks, stack, *frame - 1);
}

static uint32_t stack_of(struct row_map *rows, uint32_t path)
{
	if (!ARRAY_TRY_EXTEND(rows->path_stacks, tree_limit(&rows->agg->paths)) ||
	    !ARRAY_TRY_EXTEND(rows->location_frames, SET_COUNT(rows->agg->locations))) {
		rows->scratch.failed = true;
		return 0;
	}

	uint32_t *known = rows->path_stacks.items, stack;

	for (; path && !known[path]; path = aggregate_parent(rows->agg, path))
		rows->scratch.failed |= !ARRAY_TRY_PUSH(rows->pending, path);
	for (stack = known[path]; rows->pending.count; rows->pending.count--) {
		path = ARRAY_LAST(rows->pending);
		stack = known[path] = extend_stack(rows, stack, path);
	}
	return stack;
}

static uint32_t find_row(struct row_map *rows, uint32_t context_row, uint32_t path)
{
	struct aggregate *agg = rows->agg;
	const enum runtime runtime =
		rows->plan->groups_runtimes ? row_map_runtime(rows, path) : NO_RUNTIME;
	struct location leaf = aggregate_leaf(agg, path);
	struct row_key key = rows->keys.items[context_row];

	if (runtime)
		leaf.module = leaf.symbol = leaf.source =
			names_add(&agg->names, span_of(runtimes[runtime].name));
	key.names[KEY_MODULE] = if_key(rows, KEY_MODULE, leaf.module);
	key.names[KEY_SYMBOL] = if_key(rows, KEY_SYMBOL, leaf.symbol);
	key.names[KEY_SOURCE] = if_key(rows, KEY_SOURCE, leaf.source);
	if (plan_has(rows->plan, KEY_CALLER)) {
		const struct location caller =
			aggregate_leaf(agg, aggregate_parent(agg, unfolded(agg, path)));

		key.names[KEY_CALLER] = caller.symbol;
		key.caller_module =
			rows->plan->frame_keys & KEY_BIT(KEY_MODULE) ? caller.module : 0;
	}
	if (plan_has(rows->plan, KEY_STACK))
		key.names[KEY_STACK] = stack_of(rows, path);
	return SET_ADD(rows->keys, &key);
}

uint32_t row_map_find(struct row_map *rows, uint32_t context_row, uint32_t path, size_t slot)
{
	rows->scratch.failed |= !ARRAY_TRY_EXTEND(rows->recent, slot + 1);
	if (row_map_failed(rows))
		return 0;
	rows->recent.items[slot] =
		(struct recent_row){ context_row + 1, find_row(rows, context_row, path) };
	return rows->recent.items[slot].row;
}

uint32_t row_map_code(struct row_map *rows, uint32_t row)
{
	if (!(rows->plan->keys.set & PATH_KEYS) || row_map_failed(rows))
		return row;

	struct row_key key = rows->keys.items[row];

	if (key.names[KEY_STACK])
		key.names[KEY_SYMBOL] = row_map_leaf(rows, key.names[KEY_STACK]).symbol;
	key.names[KEY_CALLER] = key.names[KEY_STACK] = key.caller_module = 0;
	return SET_ADD(rows->keys, &key);
}

void row_map_close(struct row_map *rows)
{
	ARRAY_RELEASE(rows->recent);
	ARRAY_RELEASE(rows->path_stacks);
	ARRAY_RELEASE(rows->runtimes);
	ARRAY_RELEASE(rows->location_frames);
	ARRAY_RELEASE(rows->pending);
}

void row_map_release(struct row_map *rows)
{
	row_map_close(rows);
	SET_RELEASE(rows->keys);
	tree_release(&rows->stacks);
	SET_RELEASE(rows->frames);
	buffer_release(&rows->scratch);
}

/* A thread may really have an empty comm. */
struct span row_map_key_name(const struct row_map *rows, uint32_t row, enum key key)
{
	const uint32_t name = rows->keys.items[row].names[key];

	if (key == KEY_COMM)
		return names_get(&rows->agg->names, name);
	return row_map_name(rows, key == KEY_STACK ? row_map_leaf(rows, name).symbol : name);
}

struct span row_map_short_name(const struct row_map *rows, uint32_t row)
{
	const struct key_list *keys = &rows->plan->keys;
	const uint32_t *names = rows->keys.items[row].names;

	if (names[KEY_SOURCE] || names[KEY_SYMBOL])
		return row_map_key_name(rows, row, names[KEY_SOURCE] ? KEY_SOURCE : KEY_SYMBOL);
	if (names[KEY_MODULE])
		return span_basename(row_map_key_name(rows, row, KEY_MODULE));
	return keys->count ? row_map_key_name(rows, row, keys->columns[keys->count - 1]) : SPAN("");
}

void row_map_spell_stack(const struct row_map *rows, uint32_t stack, const char *separator,
			 struct buffer *out)
{
	id_array frames = { 0 };

	out->failed |= !tree_frames(&rows->stacks, stack, &frames);
	buffer_add_string(out, stack ? "" : UNKNOWN_NAME);
	for (size_t i = frames.count; i-- > 0;) {
		buffer_add(out, row_map_name(rows, rows->frames.items[frames.items[i]].symbol));
		buffer_add_string(out, i ? separator : "");
	}
	ARRAY_RELEASE(frames);
}
