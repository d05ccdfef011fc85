/* Follows an orbit and prints a point now and then: many short calls, and a few long ones. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;

	for (long step = 0; step < rounds * 100000; step++) {
		double mean = (double)(step % 6283) * 1e-3;
		double angle = mean;

		for (int i = 0; i < 3; i++)
			angle = mean + 0.3 * sin(angle);
		if (step % 8 == 0)
			printf("%.4f\n", angle);
	}
	return 0;
}
