/* Spends 20 ms of CPU time in NAME. Given a path, it creates that file and spins for 20 seconds. */
#include <stdio.h>
#include <time.h>

static volatile unsigned long sink;

__attribute__((noinline)) void NAME(void)
{
	for (int i = 0; i < 200000; i++)
		sink += i;
}

int main(int argc, char **argv)
{
	const clock_t end = clock() + (argc > 1 ? 20 * CLOCKS_PER_SEC : CLOCKS_PER_SEC / 50);

	if (argc > 1)
		fclose(fopen(argv[1], "w"));
	while (clock() < end)
		NAME();
	return 0;
}
