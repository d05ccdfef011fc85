#include "symbols/maps.h"

#include "alloc/alloc.h"

enum {
	MAX_BLOCK_LENGTH = 256,
};

static size_t first_ending_after(const map_block *block, uint64_t address)
{
	size_t low = 0, high = block->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (block->items[middle].end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The first block that ends after the address, or else the last block. */
static size_t block_around(const struct maps *maps, uint64_t address)
{
	size_t low = 0, high = maps->blocks.count - 1;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (ARRAY_LAST(maps->blocks.items[middle]).end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void append(map_block *block, const struct map *items, size_t count)
{
	ARRAY_RESERVE(*block, block->count + count);
	for (size_t i = 0; i < count; i++)
		ARRAY_PUSH(*block, items[i]);
}

static void insert_in_block(struct maps *maps, map_block *block, struct map map)
{
	const size_t first = first_ending_after(block, map.start);
	size_t end = first, count = 0;
	struct map pieces[3];

	ARRAY_RESERVE(*block, block->count + 2);
	while (end < block->count && block->items[end].start < map.end)
		end++;
	if (first < end && block->items[first].start < map.start) {
		pieces[count] = block->items[first];
		pieces[count++].end = map.start;
	}
	pieces[count++] = map;
	if (first < end && block->items[end - 1].end > map.end) {
		pieces[count] = block->items[end - 1];
		pieces[count++].start = map.end;
	}
	memmove(block->items + first + count, block->items + end,
		(block->count - end) * sizeof map);
	memcpy(block->items + first, pieces, count * sizeof map);
	block->count += count - (end - first);
	maps->count += count - (end - first);
}

/* Removes whatever lies below an address from a block that ends above it. */
static void trim_block(struct maps *maps, map_block *block, uint64_t address)
{
	const size_t covered = first_ending_after(block, address);

	if (covered == block->count)
		return;
	block->count -= covered;
	maps->count -= covered;
	if (covered)
		memmove(block->items, block->items + covered, block->count * sizeof *block->items);
	if (block->items->start < address)
		block->items->start = address;
}

/* Removes whatever lies below an address from the blocks that start with number `first`. */
static void remove_below(struct maps *maps, size_t first, uint64_t address)
{
	map_block *blocks = maps->blocks.items;
	size_t end = first;

	for (; end < maps->blocks.count && ARRAY_LAST(blocks[end]).end <= address; end++) {
		maps->count -= blocks[end].count;
		ARRAY_RELEASE(blocks[end]);
	}
	if (end > first)
		memmove(blocks + first, blocks + end, (maps->blocks.count - end) * sizeof *blocks);
	maps->blocks.count -= end - first;
	if (first < maps->blocks.count)
		trim_block(maps, &blocks[first], address);
}

static void split_block(struct maps *maps, size_t number)
{
	ARRAY_RESERVE(maps->blocks, maps->blocks.count + 1);

	map_block *block = &maps->blocks.items[number];
	const size_t kept = block->count / 2;

	memmove(block + 1, block, (maps->blocks.count++ - number) * sizeof *block);
	block[1] = (map_block){ 0 };
	append(&block[1], block->items + kept, block->count - kept);
	block->count = kept;
}

void maps_insert(struct maps *maps, struct map map)
{
	if (map.start >= map.end)
		return;
	ARRAY_EXTEND(maps->blocks, 1);

	const size_t number = block_around(maps, map.start);

	remove_below(maps, number + 1, map.end);
	insert_in_block(maps, &maps->blocks.items[number], map);
	if (maps->blocks.items[number].count > MAX_BLOCK_LENGTH)
		split_block(maps, number);
}

void maps_copy(struct maps *to, const struct maps *from)
{
	ARRAY_EXTEND(to->blocks, from->blocks.count);
	for (size_t i = 0; i < from->blocks.count; i++)
		append(&to->blocks.items[i], from->blocks.items[i].items,
		       from->blocks.items[i].count);
	to->count = from->count;
}

void maps_release(struct maps *maps)
{
	for (size_t i = 0; i < maps->blocks.count; i++)
		ARRAY_RELEASE(maps->blocks.items[i]);
	ARRAY_RELEASE(maps->blocks);
	*maps = (struct maps){ 0 };
}

const struct map *maps_next(const struct maps *maps, uint64_t address)
{
	if (maps->count == 0)
		return NULL;

	const map_block *block = &maps->blocks.items[block_around(maps, address)];
	const size_t at = first_ending_after(block, address);

	return at < block->count ? &block->items[at] : NULL;
}
