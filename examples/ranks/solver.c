/* One rank of a job. Every rank gets as many rows, but later rows have more pairs. */
#include <stdio.h>
#include <stdlib.h>

enum {
	ROWS = 24000,
	STEPS = 4000
};

__attribute__((noinline)) static double pair_forces(long row)
{
	double force = 0;

	for (long other = 0; other < row; other++)
		force += 1 / (double)((row - other) * (row - other));
	return force;
}

__attribute__((noinline)) static double integrate(double force)
{
	double speed = 0;

	for (int step = 0; step < STEPS; step++)
		speed = 0.999 * speed + force;
	return speed;
}

int main(int argc, char **argv)
{
	long rank = argc == 3 ? strtol(argv[1], NULL, 10) : -1;
	long ranks = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
	double sum = 0;

	if (rank < 0 || rank >= ranks || ranks > ROWS) {
		(void)fputs("usage: solver RANK RANKS\n", stderr);
		return 2;
	}
	for (long row = ROWS * rank / ranks; row < ROWS * (rank + 1) / ranks; row++)
		sum += integrate(pair_forces(row));
	printf("%g\n", sum);
	return 0;
}
