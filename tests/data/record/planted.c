/*
 * Usage: planted SCALE [CHANGE]
 * Computes for about SCALE milliseconds. A change plants one regression:
 *	slower	checksum does 30% more work, which is 3% of the whole
 *	sleep	back_off sleeps for half as long as the program computes
 *	doze	back_off sleeps for a tenth of a second
 *	naps	take_naps sleeps as long in all, 100 microseconds at a time
 *	threads	no regression, but the work is done on two threads
 *	lock	the same, and update_shard takes a lock that lets one thread work at a time
 *	write	no regression, but save_journal writes to a file in the current folder
 *	fsync	the same, with fsync after each write
 *	memory	fill_cache touches 64 MiB
 */
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define FUNCTION __attribute__((noinline)) static

enum {
	STEPS_PER_PERCENT = 8000, /* of a millisecond */
	CACHE_SIZE = 64 << 20,
	PAGE = 4096,
};

struct work {
	long scale;
	bool is_slower, takes_lock;
	pthread_mutex_t lock;
};

static volatile uint64_t sink;

/* Each caller passes another factor, so that the compiler cannot merge them. */
__attribute__((always_inline)) static inline void spin(long percents, uint64_t factor)
{
	uint64_t x = 1;

	for (long i = 0; i < percents * STEPS_PER_PERCENT; i++) {
		x = x * factor + 1;
		__asm__ volatile("" : "+r"(x));
	}
	sink = x;
}

FUNCTION void tokenize(const struct work *work)
{
	spin(50 * work->scale, 6364136223846793005U);
}

FUNCTION void render(const struct work *work)
{
	spin(40 * work->scale, 2862933555777941757U);
}

FUNCTION void checksum(const struct work *work)
{
	spin((work->is_slower ? 13 : 10) * work->scale, 3935559000370003845U);
}

FUNCTION void *update_shard(void *argument)
{
	struct work *work = argument;

	if (work->takes_lock)
		pthread_mutex_lock(&work->lock);
	tokenize(work);
	render(work);
	checksum(work);
	if (work->takes_lock)
		pthread_mutex_unlock(&work->lock);
	return NULL;
}

FUNCTION void run_threads(struct work *work)
{
	pthread_t threads[2];

	for (int i = 0; i < 2; i++)
		if (pthread_create(&threads[i], NULL, update_shard, work) != 0)
			exit(1);
	for (int i = 0; i < 2; i++)
		pthread_join(threads[i], NULL);
}

FUNCTION void back_off(long microseconds)
{
	sink = (uint64_t)usleep((useconds_t)microseconds);
}

FUNCTION void take_naps(long microseconds)
{
	for (long i = 0; i < microseconds / 100; i++)
		sink = (uint64_t)usleep(100);
}

FUNCTION void save_journal(long entries, bool syncs)
{
	char name[] = "journal-XXXXXX";
	const int fd = mkstemp(name);

	if (fd < 0 || unlink(name) < 0)
		exit(1);
	for (long i = 0; i < entries; i++)
		if (write(fd, name, sizeof name) < 0 || (syncs && fsync(fd) < 0))
			exit(1);
	close(fd);
}

FUNCTION void fill_cache(void)
{
	volatile char *cache = malloc(CACHE_SIZE);

	for (size_t i = 0; cache && i < CACHE_SIZE; i += PAGE)
		cache[i] = 1;
	free((void *)cache);
}

int main(int argc, char **argv)
{
	const char *change = argc > 2 ? argv[2] : "";
	struct work work = { argc > 1 ? strtol(argv[1], NULL, 10) : 0, !strcmp(change, "slower"),
			     !strcmp(change, "lock"), PTHREAD_MUTEX_INITIALIZER };

	if (work.takes_lock || !strcmp(change, "threads"))
		run_threads(&work);
	else
		update_shard(&work);
	if (!strcmp(change, "sleep"))
		back_off(500 * work.scale);
	if (!strcmp(change, "doze"))
		back_off(100000);
	if (!strcmp(change, "naps"))
		take_naps(500 * work.scale);
	if (!strcmp(change, "write") || !strcmp(change, "fsync"))
		save_journal(work.scale, !strcmp(change, "fsync"));
	if (!strcmp(change, "memory"))
		fill_cache();
	return 0;
}
