/*
 * Usage: chase KIB STEPS
 * Follows a random cycle through a table of so many KiB, for so many thousand steps. Its time is
 * that of the cache which the table fits in.
 */
#include <stdint.h>
#include <stdlib.h>

enum {
	LINE_SIZE = 64,
};

struct line {
	uint32_t next;
	char padding[LINE_SIZE - sizeof(uint32_t)];
};

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;

	const uint32_t count = (uint32_t)strtoul(argv[1], NULL, 10) * (1024 / LINE_SIZE);
	const long steps = 1000 * strtol(argv[2], NULL, 10);
	volatile struct line *table = count ? calloc(count, sizeof *table) : NULL;
	uint64_t random = 1;
	uint32_t at = 0;

	if (!table)
		return 2;
	/* Each line joins the cycle after a random line that is already in it. */
	for (uint32_t i = 1; i < count; i++) {
		random = random * 6364136223846793005U + 1;

		const uint32_t before = (uint32_t)(random >> 33) % i;

		table[i].next = table[before].next;
		table[before].next = i;
	}
	for (long i = 0; i < steps; i++)
		at = table[at].next;
	free((void *)table);
	return 0;
}
