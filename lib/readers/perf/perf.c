/* Worker threads claim chunks of text, parse them side by side, and emit the results in order. */
#include "readers/perf/perf.h"

#include "base/lines.h"
#include "readers/perf/emit.h"
#include "readers/perf/samples.h"

#include <pthread.h>

enum {
	MAX_THREADS = 6, /* emitting is serial, and could not keep up with more */
	SPARE_JOBS = 3,
	/*
	 * A file's jobs hold no text, so there can be more. While the next program in the pipeline
	 * has taken one thread's CPU, the others then need not wait. On two CPUs that saves a
	 * tenth.
	 */
	FILE_JOBS = 24,
	/* The line cache is emptied at its budget, but the text in flight may still add to it. */
	CACHE_BUDGET = 16 << 20,
	MAX_TEXT_IN_FLIGHT = 1 << 20,
	STACK_SIZE = 256 << 10,
};

/* A chunk on its way. Claiming and emitting go one at a time, and all three steps in order. */
struct chunk_job {
	struct chunk chunk;
	struct buffer space;
	struct batch batch;
	bool parsed;
};

struct worker {
	struct pool *pool;
	pthread_t thread;
	struct buffer space; /* for chunks that it loads itself, which then stay in its core */
	struct fast_path fast_path;
};

struct pool {
	struct line_cache cache;
	struct chunker *chunker;
	struct batch_emitter *emitter;
	struct error *err;
	struct worker *workers;
	size_t size, threads_started;
	struct chunk_job jobs[FILE_JOBS]; /* a ring */
	size_t job_count, max_unparsed;
	/* The lock guards the rest. */
	pthread_mutex_t lock;
	pthread_cond_t changed;
	uint64_t claimed, started, emitted; /* counts of jobs */
	size_t unparsed; /* started jobs with text that may yet add to the cache */
	bool claiming, emitting, all_claimed, failed;
	bool text_borrowed; /* by the latest chunk */
};

enum task {
	TASK_WAIT,
	TASK_CLAIM,
	TASK_PARSE,
	TASK_EMIT,
	TASK_STOP,
};

static struct chunk_job *job_at(struct pool *pool, uint64_t number)
{
	return &pool->jobs[number % pool->job_count];
}

static bool needs_cache_reset(const struct pool *pool, const struct chunk *chunk)
{
	const size_t extra = chunk->borrowed ? LINE_CACHE_EXPANSION * chunk->text.len : 0;

	return !pool->cache.table.entries || pool->cache.used + extra > CACHE_BUDGET;
}

static bool may_claim(struct pool *pool)
{
	const uint64_t held = pool->claimed - pool->emitted;

	return !pool->claiming && !pool->all_claimed && held < pool->job_count &&
	       !(held && pool->text_borrowed);
}

/* The cache can be emptied only when no batch refers to it. */
static bool may_parse(struct pool *pool)
{
	return pool->started < pool->claimed && pool->unparsed < pool->max_unparsed &&
	       (pool->started == pool->emitted ||
		!needs_cache_reset(pool, &job_at(pool, pool->started)->chunk));
}

static bool may_emit(struct pool *pool)
{
	return !pool->emitting && pool->emitted < pool->started &&
	       job_at(pool, pool->emitted)->parsed;
}

/*
 * A pipe or a decompressor is the slowest step, so the thread that reads it goes on reading, and
 * does not wait for another to wake. With a plain file, each thread parses the chunk that it
 * claimed.
 */
static enum task choose_task(struct pool *pool)
{
	if (pool->failed || (pool->all_claimed && pool->emitted == pool->claimed))
		return TASK_STOP;
	if (!input_is_seekable(pool->chunker->in))
		return may_claim(pool)	 ? TASK_CLAIM
		       : may_emit(pool)	 ? TASK_EMIT
		       : may_parse(pool) ? TASK_PARSE
					 : TASK_WAIT;
	return may_parse(pool)	 ? TASK_PARSE
	       : may_emit(pool)	 ? TASK_EMIT
	       : may_claim(pool) ? TASK_CLAIM
				 : TASK_WAIT;
}

/* Each task starts and ends under the lock, and is done without it. */
static void unlock_for_task(struct pool *pool)
{
	const bool more = choose_task(pool) != TASK_WAIT;

	pthread_mutex_unlock(&pool->lock);
	if (more)
		pthread_cond_signal(&pool->changed);
}

static void *work(void *worker);

/* If a thread cannot be started, the others do its share. */
static void start_threads(struct pool *pool)
{
	pthread_attr_t attributes;

	if (pthread_attr_init(&attributes) != 0)
		return;
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	for (struct worker *w = pool->workers + 1; w < pool->workers + pool->size; w++) {
		if (pthread_create(&w->thread, &attributes, work, w) != 0)
			break;
		pool->threads_started++;
	}
	pthread_attr_destroy(&attributes);
}

static void claim(struct pool *pool)
{
	struct chunk_job *job = job_at(pool, pool->claimed);
	struct batch *batch = &job->batch;

	pool->claiming = true;
	unlock_for_task(pool);
	batch_clear(batch);
	batch->failed = chunker_claim(pool->chunker, &job->space, &job->chunk, &batch->err) < 0;

	const bool last = batch->failed || job->chunk.last;

	if (job->chunk.offset == 0 && !last)
		start_threads(pool);
	pthread_mutex_lock(&pool->lock);
	job->parsed = false;
	pool->claiming = false;
	pool->all_claimed = last;
	pool->text_borrowed = job->chunk.borrowed;
	pool->claimed++;
}

static void fill_batch(struct worker *w, struct chunk_job *job)
{
	const struct chunker *chunker = w->pool->chunker;
	struct span text;

	job->batch.failed = job->batch.failed ||
			    chunk_load(chunker, &w->space, &job->chunk, &text, &job->batch.err) < 0;
	if (job->batch.failed)
		return;
	samples_parse(&job->batch, &w->fast_path, chunker->layout, &text, job->chunk.overlong);
	chunk_keep_tail(&job->chunk, text.len);
}

/* The memory is reused, since new pages are slow to get, unless a long sample needs the room. */
static void reset_cache(struct pool *pool, const struct chunk *chunk)
{
	const struct input *in = pool->chunker->in;
	const uint64_t size = input_is_seekable(in) ? in->size
			      : chunk->last	    ? chunk->offset + chunk->text.len
						    : UINT64_MAX;

	if (chunk->borrowed)
		line_cache_close(&pool->cache);
	line_cache_open(&pool->cache, size);
}

static void parse(struct worker *w)
{
	struct pool *pool = w->pool;
	struct chunk_job *job = job_at(pool, pool->started);

	if (pool->started++ == pool->emitted && needs_cache_reset(pool, &job->chunk))
		reset_cache(pool, &job->chunk);
	pool->unparsed++;
	unlock_for_task(pool);
	fill_batch(w, job);
	pthread_mutex_lock(&pool->lock);
	pool->unparsed -= job->batch.ends_chunk;
	job->parsed = true;
}

/* A chunk of very short samples may need several batches. */
static void emit(struct worker *w)
{
	struct pool *pool = w->pool;
	struct chunk_job *job = job_at(pool, pool->emitted);
	const bool unparsed = !job->batch.ends_chunk;
	int status;

	pool->emitting = true;
	unlock_for_task(pool);
	while ((status = emit_batch(pool->emitter, &job->batch, &pool->cache.table, pool->err)) ==
		       0 &&
	       !job->batch.ends_chunk) {
		batch_clear(&job->batch);
		fill_batch(w, job);
	}
	if (job->batch.frames.capacity * sizeof *job->batch.frames.items > BATCH_SIZE)
		ARRAY_RELEASE(job->batch.frames); /* or every job might come to keep that much */
	pthread_mutex_lock(&pool->lock);
	pool->unparsed -= unparsed;
	pool->failed = status < 0;
	pool->emitting = false;
	pool->emitted++;
}

static void *work(void *worker)
{
	struct pool *pool = ((struct worker *)worker)->pool;
	enum task task;

	pthread_mutex_lock(&pool->lock);
	while ((task = choose_task(pool)) != TASK_STOP) {
		if (task == TASK_WAIT)
			pthread_cond_wait(&pool->changed, &pool->lock);
		else if (task == TASK_CLAIM)
			claim(pool);
		else
			(task == TASK_PARSE ? parse : emit)(worker);
	}
	pthread_mutex_unlock(&pool->lock);
	pthread_cond_broadcast(&pool->changed);
	return NULL;
}

static void pool_release(struct pool *pool)
{
	for (size_t i = 0; i < pool->size; i++) {
		header_cache_release(&pool->workers[i].fast_path.headers);
		buffer_release(&pool->workers[i].space);
	}
	for (size_t i = 0; i < pool->job_count; i++) {
		batch_release(&pool->jobs[i].batch);
		buffer_release(&pool->jobs[i].space);
	}
	line_cache_close(&pool->cache);
	free(pool->workers);
}

static int pool_run(struct chunker *chunker, struct batch_emitter *emitter,
		    const struct perf_options *options, struct error *err)
{
	const size_t threads = options->threads ? options->threads : 1;
	struct pool pool = { .chunker = chunker,
			     .emitter = emitter,
			     .err = err,
			     .size = threads < MAX_THREADS ? threads : MAX_THREADS,
			     .lock = PTHREAD_MUTEX_INITIALIZER,
			     .changed = PTHREAD_COND_INITIALIZER };

	pool.max_unparsed = pool.size == 1 ? 1 : pool.size + SPARE_JOBS;
	pool.job_count =
		pool.size > 1 && input_is_seekable(chunker->in) ? FILE_JOBS : pool.max_unparsed;
	if (chunker->size > MAX_TEXT_IN_FLIGHT / pool.max_unparsed)
		chunker->size = MAX_TEXT_IN_FLIGHT / pool.max_unparsed;
	pool.workers = xcalloc(pool.size, sizeof *pool.workers);
	for (size_t i = 0; i < pool.size; i++) {
		pool.workers[i].pool = &pool;
		pool.workers[i].fast_path.lines.cache = &pool.cache;
		pool.workers[i].fast_path.headers.disabled = options->line_by_line;
	}
	work(pool.workers);
	for (size_t i = 1; i <= pool.threads_started; i++)
		pthread_join(pool.workers[i].thread, NULL);
	pool_release(&pool);
	return pool.failed ? -1 : 0;
}

int perf_parse(struct parse_job *job, const struct perf_options *options, struct error *err)
{
	struct span head = input_head(job->in);

	if (lines_end_in_cr(head))
		return error_at(err, job->in->name, 0,
				"its lines end in CR alone; change them to LF");
	span_skip(&head, BYTE_ORDER_MARK);

	const struct layout layout = layout_detect(head);
	struct chunker chunker = { .in = job->in,
				   .layout = &layout,
				   .size = options->chunk_size ? options->chunk_size : CHUNK_SIZE };
	struct batch_emitter emitter;
	const bool ok = emit_begin(&emitter, job, err) == 0 &&
			pool_run(&chunker, &emitter, options, err) == 0 &&
			emit_end(&emitter, err) == 0;

	chunker_release(&chunker);
	emit_release(&emitter);
	return ok ? 0 : -1;
}
