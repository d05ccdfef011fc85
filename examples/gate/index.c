/* Looks keys up in a hash table. Fewer buckets slow lookup down, and nothing else. */
#include <stdint.h>
#include <stdio.h>

#ifndef BUCKETS
#define BUCKETS 1024
#endif

enum {
	KEYS = 2048
};

/* Chains of keys, each ended by 0. */
struct table {
	uint32_t first[BUCKETS];
	uint32_t next[KEYS];
};

__attribute__((noinline)) static uint32_t hash(uint32_t key)
{
	for (int i = 0; i < 12; i++)
		key = (key ^ key >> 15) * 2654435761U;
	return key;
}

__attribute__((noinline)) static int lookup(const struct table *table, uint32_t bucket,
					    uint32_t key)
{
	uint32_t at = table->first[bucket];

	while (at && at != key)
		at = table->next[at];
	return at != 0;
}

int main(void)
{
	static struct table table;
	int found = 0;

	for (uint32_t key = 1; key < KEYS; key++) {
		uint32_t bucket = hash(key) % BUCKETS;

		table.next[key] = table.first[bucket];
		table.first[bucket] = key;
	}
	for (uint32_t i = 0; i < 2000000; i++) {
		uint32_t key = hash(i) % (2 * KEYS);

		found += lookup(&table, hash(key) % BUCKETS, key);
	}
	printf("%d\n", found);
	return 0;
}
