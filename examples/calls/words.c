/* Sorts words: the C library calls back into the program, which calls the library again. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	WORDS = 10000,
	LENGTH = 16
};

static int compare(const void *a, const void *b)
{
	return strcmp(b, a);
}

int main(int argc, char **argv)
{
	long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
	static char words[WORDS][LENGTH];

	for (long round = 0; round < rounds; round++) {
		for (unsigned i = 0; i < WORDS; i++)
			if (snprintf(words[i], LENGTH, "%x", i * 2654435761U) < 0)
				return 1;
		qsort(words, WORDS, LENGTH, compare);
	}
	puts(words[0]);
	return 0;
}
