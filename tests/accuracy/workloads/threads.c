/* Three threads, each busy in a different library. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

static void *waves(void *result)
{
	double sum = 0;

	for (int i = 1; i < 2000000; i++)
		sum += atan(i) * cos(i);
	*(double *)result = (double)sum;
	return NULL;
}

static void *checksums(void *result)
{
	static const unsigned char block[200] = { 1, 2, 3 };
	unsigned long sum = 1;

	for (int i = 0; i < 1500000; i++)
		sum = adler32(sum, block, i % sizeof(block));
	*(double *)result = (double)sum;
	return NULL;
}

static void *numbers(void *result)
{
	double sum = 0;
	char text[32];

	for (int i = 0; i < 500000; i++) {
		snprintf(text, sizeof(text), "%d.5", i);
		sum += strtod(text, NULL);
	}
	*(double *)result = (double)sum;
	return NULL;
}

int main(void)
{
	enum {
		JOBS = 3
	};
	void *(*const jobs[JOBS])(void *) = { waves, checksums, numbers };
	pthread_t threads[JOBS];
	double results[JOBS];

	for (int i = 0; i < JOBS; i++)
		if (pthread_create(&threads[i], NULL, jobs[i], &results[i]))
			return EXIT_FAILURE;
	for (int i = 0; i < JOBS; i++) {
		pthread_join(threads[i], NULL);
		printf("%g\n", results[i]);
	}
	return EXIT_SUCCESS;
}
