#include "alloc/alloc.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* _exit leaves buffered output unwritten, so a stream never gets its end marker. */
_Noreturn void out_of_memory(void)
{
	fprintf(stderr, "%s: " OUT_OF_MEMORY "\n", program_invocation_short_name);
	_exit(2);
}

/* Replaces the public library's weak definition. */
void allocation_failed(void)
{
	out_of_memory();
}

void *xcalloc(size_t count, size_t size)
{
	void *memory = calloc(count ? count : 1, size ? size : 1);

	must(memory != NULL);
	return memory;
}

void *xmalloc(size_t size)
{
	void *memory = malloc(size ? size : 1);

	must(memory != NULL);
	return memory;
}
