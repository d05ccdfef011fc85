#include "readers/perf/crew.h"

#include <pthread.h>

enum {
	/* Committing is serial, and each thread's cache would be too small to hit with any more. */
	MAX_THREADS = 6,
	MEMORY_BUDGET = 18 << 20, /* for the caches and batches of all threads */
	QUEUE_SIZE = 4,
	STACK_SIZE = 256 << 10,
};

/*
 * A batch refers to its worker's cache, so each worker commits its own, when their turn comes.
 * Meanwhile it goes on to further chunks.
 */
struct worker {
	struct crew *crew;
	pthread_t thread;
	struct perf_cache cache;
	struct buffer space;
	struct batch queue[QUEUE_SIZE];
	size_t oldest, queued;
};

struct crew {
	struct chunker *chunker;
	struct committer *committer;
	struct error *err;
	struct worker *workers;
	size_t size, started;
	/* The lock guards the rest. */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	uint64_t claimed, turn; /* sequence numbers of chunks */
	bool input_busy, input_done, failed;
};

enum task {
	TASK_WAIT,
	TASK_COMMIT,
	TASK_READ,
	TASK_STOP,
};

static void announce_and_unlock(struct crew *crew)
{
	pthread_mutex_unlock(&crew->lock);
	pthread_cond_broadcast(&crew->changed);
}

static enum task choose_task(const struct worker *w, bool may_read)
{
	const struct crew *crew = w->crew;

	if (crew->failed)
		return TASK_STOP;
	if (w->queued && w->queue[w->oldest].sequence == crew->turn)
		return TASK_COMMIT;
	if (!may_read || crew->input_done)
		return w->queued ? TASK_WAIT : TASK_STOP;
	return crew->input_busy || w->queued == QUEUE_SIZE ? TASK_WAIT : TASK_READ;
}

/* With TASK_READ comes the sole right to the input. */
static enum task next_task(struct worker *w, bool may_read)
{
	enum task task;

	pthread_mutex_lock(&w->crew->lock);
	while ((task = choose_task(w, may_read)) == TASK_WAIT)
		pthread_cond_wait(&w->crew->changed, &w->crew->lock);
	if (task == TASK_READ)
		w->crew->input_busy = true;
	pthread_mutex_unlock(&w->crew->lock);
	return task;
}

static void yield_input(struct crew *crew, bool done)
{
	pthread_mutex_lock(&crew->lock);
	crew->input_busy = false;
	crew->input_done = done;
	announce_and_unlock(crew);
}

static void commit_oldest(struct worker *w)
{
	struct crew *crew = w->crew;
	const struct batch *batch = &w->queue[w->oldest];
	const int status = commit_batch(crew->committer, batch, &w->cache, crew->err);

	w->oldest = (w->oldest + 1) % QUEUE_SIZE;
	w->queued--;
	pthread_mutex_lock(&crew->lock);
	crew->failed = status < 0;
	crew->turn += batch->ends_chunk;
	announce_and_unlock(crew);
}

static struct batch *enqueue(struct worker *w, uint64_t sequence)
{
	struct batch *batch = &w->queue[(w->oldest + w->queued++) % QUEUE_SIZE];

	batch_clear(batch);
	batch->sequence = sequence;
	return batch;
}

/* What is left of the worker's budget for its cache and one more batch. */
static size_t budget_left(const struct worker *w)
{
	const size_t budget = MEMORY_BUDGET / w->crew->size;
	size_t held = 0;

	for (size_t i = 0; i < QUEUE_SIZE; i++)
		held += batch_bytes(&w->queue[i]);
	return held < budget ? budget - held : 0;
}

static void worker_forget(struct worker *w)
{
	for (size_t i = 0; i < QUEUE_SIZE; i++)
		batch_release(&w->queue[i]);
	perf_cache_release(&w->cache);
}

/* Commits all that is queued and frees the worker's memory. False if the crew has failed. */
static bool start_afresh(struct worker *w)
{
	while (next_task(w, false) == TASK_COMMIT)
		commit_oldest(w);
	if (w->queued)
		return false;
	worker_forget(w);
	return true;
}

static void parse_chunk(struct worker *w, struct batch *batch, struct chunk *chunk)
{
	const uint64_t sequence = batch->sequence;

	for (;;) {
		const size_t budget = budget_left(w);

		batch_parse(batch, &w->cache, w->crew->chunker->layout, chunk, budget);

		const bool done = batch->ends_chunk;

		if (done && perf_cache_bytes(&w->cache) + batch_bytes(batch) <= budget)
			return;
		if (!start_afresh(w) || done)
			return;
		batch = enqueue(w, sequence);
	}
}

static void *work(void *worker);

/* If a thread cannot be had, the others do its share. */
static void start_threads(struct crew *crew)
{
	pthread_attr_t attributes;

	if (pthread_attr_init(&attributes) != 0)
		return;
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	for (struct worker *w = crew->workers + 1; w < crew->workers + crew->size; w++) {
		if (pthread_create(&w->thread, &attributes, work, w) != 0)
			break;
		crew->started++;
	}
	pthread_attr_destroy(&attributes);
}

static void read_chunk(struct worker *w)
{
	struct crew *crew = w->crew;
	struct batch *batch = enqueue(w, crew->claimed++);
	struct chunk chunk;

	batch->failed = chunker_claim(crew->chunker, &w->space, &chunk, &batch->err) < 0;

	const bool done = batch->failed || chunk.last;

	if (!chunk.shared)
		yield_input(crew, done);
	if (batch->sequence == 0 && !done)
		start_threads(crew);
	if (!batch->failed)
		batch->failed = chunk_load(crew->chunker, &w->space, &chunk, &batch->err) < 0;
	if (!batch->failed)
		parse_chunk(w, batch, &chunk);
	if (chunk.shared)
		yield_input(crew, done);
}

static void *work(void *worker)
{
	enum task task;

	while ((task = next_task(worker, true)) != TASK_STOP)
		(task == TASK_COMMIT ? commit_oldest : read_chunk)(worker);
	return NULL;
}

int crew_run(struct chunker *chunker, struct committer *committer, size_t threads,
	     struct error *err)
{
	struct crew crew = { .chunker = chunker,
			     .committer = committer,
			     .err = err,
			     .size = threads < MAX_THREADS ? threads : MAX_THREADS,
			     .lock = PTHREAD_MUTEX_INITIALIZER,
			     .changed = PTHREAD_COND_INITIALIZER };

	crew.workers = calloc(crew.size, sizeof *crew.workers);
	if (!crew.workers)
		return error_memory(err);
	for (size_t i = 0; i < crew.size; i++)
		crew.workers[i].crew = &crew;
	work(crew.workers);
	for (size_t i = 1; i <= crew.started; i++)
		pthread_join(crew.workers[i].thread, NULL);
	for (size_t i = 0; i < crew.size; i++) {
		worker_forget(&crew.workers[i]);
		buffer_release(&crew.workers[i].space);
	}
	free(crew.workers);
	return crew.failed ? -1 : 0;
}
