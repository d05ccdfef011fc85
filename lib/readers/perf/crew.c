#include "readers/perf/crew.h"

#include "readers/perf/samples.h"

#include <pthread.h>
#include <sched.h>

enum {
	MAX_THREADS = 6, /* committing is serial, and could not keep up with more */
	SPARE_JOBS = 3,
	/* The line cache starts afresh at its budget, but the text in hand may still add to it. */
	CACHE_BUDGET = 16 << 20,
	TEXT_IN_HAND = 1 << 20,
	STACK_SIZE = 256 << 10,
};

/* A chunk on its way. Claiming and committing go one at a time, and all three steps in order. */
struct job {
	struct chunk chunk;
	struct buffer space;
	struct batch batch;
	bool parsed;
};

struct worker {
	struct crew *crew;
	pthread_t thread;
	struct buffer space; /* for chunks that it loads itself, which then stay in its core */
	struct skimmer skimmer;
};

struct crew {
	struct line_cache cache;
	struct chunker *chunker;
	struct committer *committer;
	struct error *err;
	struct worker *workers;
	size_t size, threads_started;
	struct job jobs[MAX_THREADS + SPARE_JOBS]; /* a ring */
	size_t job_count;
	/* The lock guards the rest. */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	uint64_t claimed, started, committed; /* counts of jobs */
	bool claiming, committing, all_claimed, failed;
	bool text_lent; /* the latest chunk is shared */
};

enum task {
	TASK_WAIT,
	TASK_CLAIM,
	TASK_PARSE,
	TASK_COMMIT,
	TASK_STOP,
};

static struct job *job_at(struct crew *crew, uint64_t number)
{
	return &crew->jobs[number % crew->job_count];
}

static bool needs_fresh_cache(const struct crew *crew, const struct chunk *chunk)
{
	const size_t beyond_usual = chunk->shared ? LINE_CACHE_SWELL * chunk->text.len : 0;

	return !crew->cache.table.entries || crew->cache.used + beyond_usual > CACHE_BUDGET;
}

static bool may_claim(struct crew *crew)
{
	const uint64_t held = crew->claimed - crew->committed;

	return !crew->claiming && !crew->all_claimed && held < crew->job_count &&
	       !(held && crew->text_lent);
}

/* The cache can start afresh only when no batch refers to it. */
static bool may_parse(struct crew *crew)
{
	return crew->started < crew->claimed &&
	       (crew->started == crew->committed ||
		!needs_fresh_cache(crew, &job_at(crew, crew->started)->chunk));
}

static bool may_commit(struct crew *crew)
{
	return !crew->committing && crew->committed < crew->started &&
	       job_at(crew, crew->committed)->parsed;
}

/*
 * A pipe or a decompressor is the slowest step, so the thread that is at it carries on, and does
 * not wait for another to wake. Of a plain file, each thread parses the chunk that it claimed.
 */
static enum task choose_task(struct crew *crew)
{
	if (crew->failed || (crew->all_claimed && crew->committed == crew->claimed))
		return TASK_STOP;
	if (!input_is_seekable(crew->chunker->in))
		return may_claim(crew)	  ? TASK_CLAIM
		       : may_commit(crew) ? TASK_COMMIT
		       : may_parse(crew)  ? TASK_PARSE
					  : TASK_WAIT;
	return may_parse(crew)	  ? TASK_PARSE
	       : may_commit(crew) ? TASK_COMMIT
	       : may_claim(crew)  ? TASK_CLAIM
				  : TASK_WAIT;
}

/* Each task starts and ends under the lock, and is done without it. */
static void unlock_for_task(struct crew *crew)
{
	const bool more = choose_task(crew) != TASK_WAIT;

	pthread_mutex_unlock(&crew->lock);
	if (more)
		pthread_cond_signal(&crew->changed);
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
		crew->threads_started++;
	}
	pthread_attr_destroy(&attributes);
}

static void claim(struct crew *crew)
{
	struct job *job = job_at(crew, crew->claimed);
	struct batch *batch = &job->batch;

	crew->claiming = true;
	unlock_for_task(crew);
	batch_clear(batch);
	batch->failed = chunker_claim(crew->chunker, &job->space, &job->chunk, &batch->err) < 0;

	const bool last = batch->failed || job->chunk.last;

	if (job->chunk.offset == 0 && !last)
		start_threads(crew);
	pthread_mutex_lock(&crew->lock);
	job->parsed = false;
	crew->claiming = false;
	crew->all_claimed = last;
	crew->text_lent = job->chunk.shared;
	crew->claimed++;
}

static void fill_batch(struct worker *w, struct job *job)
{
	const struct chunker *chunker = w->crew->chunker;
	struct span text;

	job->batch.failed = job->batch.failed ||
			    chunk_load(chunker, &w->space, &job->chunk, &text, &job->batch.err) < 0;
	if (job->batch.failed)
		return;
	samples_parse(&job->batch, &w->skimmer, chunker->layout, &text, job->chunk.overlong);
	chunk_leave(&job->chunk, text.len);
}

/* Fresh pages are slow to get, but a long sample needs the room for its own text. */
static int refresh_cache(struct crew *crew, const struct chunk *chunk)
{
	const struct input *in = crew->chunker->in;
	const uint64_t size = input_is_seekable(in) ? in->size
			      : chunk->last	    ? chunk->offset + chunk->text.len
						    : UINT64_MAX;

	if (chunk->shared)
		line_cache_close(&crew->cache);
	return line_cache_open(&crew->cache, size) ? 0 : error_memory(crew->err);
}

static void parse(struct worker *w)
{
	struct crew *crew = w->crew;
	struct job *job = job_at(crew, crew->started);

	if (crew->started++ == crew->committed && needs_fresh_cache(crew, &job->chunk))
		crew->failed = refresh_cache(crew, &job->chunk) < 0;
	if (crew->failed)
		return;
	unlock_for_task(crew);
	fill_batch(w, job);
	pthread_mutex_lock(&crew->lock);
	job->parsed = true;
}

/* A chunk of very short samples may need several batches. */
static void commit(struct worker *w)
{
	struct crew *crew = w->crew;
	struct job *job = job_at(crew, crew->committed);
	int status;

	crew->committing = true;
	unlock_for_task(crew);
	while ((status = commit_batch(crew->committer, &job->batch, &crew->cache.table,
				      crew->err)) == 0 &&
	       !job->batch.ends_chunk) {
		batch_clear(&job->batch);
		fill_batch(w, job);
	}
	pthread_mutex_lock(&crew->lock);
	crew->failed = status < 0;
	crew->committing = false;
	crew->committed++;
}

static void *work(void *worker)
{
	struct crew *crew = ((struct worker *)worker)->crew;
	enum task task;

	pthread_mutex_lock(&crew->lock);
	while ((task = choose_task(crew)) != TASK_STOP) {
		if (task == TASK_WAIT)
			pthread_cond_wait(&crew->changed, &crew->lock);
		else if (task == TASK_CLAIM)
			claim(crew);
		else
			(task == TASK_PARSE ? parse : commit)(worker);
	}
	pthread_mutex_unlock(&crew->lock);
	pthread_cond_broadcast(&crew->changed);
	return NULL;
}

static void crew_release(struct crew *crew)
{
	for (size_t i = 0; i < crew->size; i++) {
		skim_release(&crew->workers[i].skimmer);
		buffer_release(&crew->workers[i].space);
	}
	for (size_t i = 0; i < crew->job_count; i++) {
		batch_release(&crew->jobs[i].batch);
		buffer_release(&crew->jobs[i].space);
	}
	line_cache_close(&crew->cache);
	free(crew->workers);
}

static size_t usable_cpus(void)
{
	cpu_set_t cpus;

	/* It fails only where there are more than the set can hold. */
	const int count =
		sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : CPU_SETSIZE;

	return count > 1 ? (size_t)count : 1;
}

int crew_run(struct chunker *chunker, struct committer *committer,
	     const struct perf_options *options, struct error *err)
{
	const size_t threads = options->threads ? options->threads : usable_cpus();
	struct crew crew = { .chunker = chunker,
			     .committer = committer,
			     .err = err,
			     .size = threads < MAX_THREADS ? threads : MAX_THREADS,
			     .lock = PTHREAD_MUTEX_INITIALIZER,
			     .changed = PTHREAD_COND_INITIALIZER };

	crew.job_count = crew.size == 1 ? 1 : crew.size + SPARE_JOBS;
	if (chunker->size > TEXT_IN_HAND / crew.job_count)
		chunker->size = TEXT_IN_HAND / crew.job_count;
	crew.workers = calloc(crew.size, sizeof *crew.workers);
	if (!crew.workers)
		return error_memory(err);
	for (size_t i = 0; i < crew.size; i++) {
		crew.workers[i].crew = &crew;
		crew.workers[i].skimmer.lines.cache = &crew.cache;
		crew.workers[i].skimmer.headers.disabled = options->line_by_line;
	}
	work(crew.workers);
	for (size_t i = 1; i <= crew.threads_started; i++)
		pthread_join(crew.workers[i].thread, NULL);
	crew_release(&crew);
	return crew.failed ? -1 : 0;
}
