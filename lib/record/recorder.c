#include "record/recorder.h"

#include "alloc/alloc.h"
#include "record/clock.h"
#include "record/kernel.h"

#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	POLL_INTERVAL = 2, /* ms between two looks at the kernel's buffers and at blocked threads */
	ROUND_BITS = 48,   /* so that a round's number is exact in JSON */
};

/* One execution of a command. */
struct job {
	const char *text;
	struct runner *runner;
	struct decoder *decoder; /* NULL for a command that prepares */
	bool is_measured;
	bool is_running;
	struct command_result result;
};

struct job_list {
	struct job *items;
	size_t count;
};

static const int fatal_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

/* Holds back the signals that would end the program. Returns the mask as it was. */
static sigset_t hold_signals(void)
{
	struct sigaction action;
	sigset_t held, before;

	sigemptyset(&held);
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
		if (sigaction(fatal_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			sigaddset(&held, fatal_signals[i]);
	pthread_sigmask(SIG_BLOCK, &held, &before);
	return before;
}

static bool is_interrupted(void)
{
	sigset_t pending;

	sigpending(&pending);
	for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
		if (sigismember(&pending, fatal_signals[i]))
			return true;
	return false;
}

static void close_launchers(struct recorder *r, enum leftovers leftovers)
{
	for (size_t i = 0; i < r->runners.count; i++)
		launcher_close(&r->runners.items[i].launcher, leftovers);
	launcher_close(&r->preparer.launcher, leftovers);
}

static int check_result(struct recorder *r, const struct job *job, struct error *err)
{
	const int status = job->result.wait_status;

	if (status == 0)
		return 0;
	launcher_last_output(&job->runner->launcher, &r->last_output);
	if (WIFSIGNALED(status))
		return error_set(err, "'%s' was ended by signal %d (%s)", job->text,
				 WTERMSIG(status), strsignal(WTERMSIG(status)));
	return error_set(err, "'%s' failed with exit status %d", job->text, WEXITSTATUS(status));
}

static int collect(const struct job *job, struct error *err)
{
	launcher_trim_output(&job->runner->launcher);
	if (job->is_measured) {
		sampler_collect(&job->runner->sampler, &job->decoder->queue);
		return decoder_advance(job->decoder, err);
	}
	if (job->decoder)
		sampler_skip(&job->runner->sampler, &job->decoder->queue);
	return 0;
}

/* Waits for POLL_INTERVAL at most. Returns how many jobs still run, or -1. */
static int watch_once(struct recorder *r, struct job_list jobs, struct pollfd *sockets,
		      struct error *err)
{
	int running = 0;

	for (size_t i = 0; i < jobs.count; i++)
		sockets[i] = (struct pollfd){ jobs.items[i].runner->launcher.socket, POLLIN, 0 };
	poll(sockets, jobs.count, POLL_INTERVAL);
	if (is_interrupted())
		return error_set(err, "interrupted");
	for (size_t i = 0; i < jobs.count; i++) {
		struct job *job = &jobs.items[i];

		if (job->is_running && collect(job, err) < 0)
			return -1;
		if (sockets[i].revents) {
			job->is_running = false;
			if (launcher_wait(&job->runner->launcher, &job->result, err) < 0 ||
			    check_result(r, job, err) < 0)
				return -1;
		}
		running += job->is_running;
	}
	return running;
}

/* What earlier commands left in the background was sampled in the meantime. That is dropped. */
static int start_job(struct job *job, struct error *err)
{
	if (job->decoder)
		sampler_skip(&job->runner->sampler, &job->decoder->queue);

	const pid_t shell = launcher_start(&job->runner->launcher, job->text, err);

	sampler_ignore_shell(&job->runner->sampler, shell);
	job->is_running = true;
	return shell < 0 ? -1 : 0;
}

/* Runs the jobs at the same time, until all have ended or one has failed. */
static int run_jobs(struct recorder *r, struct job_list jobs, struct error *err)
{
	struct pollfd *sockets = xcalloc(jobs.count, sizeof *sockets);
	const sigset_t usual = hold_signals();
	int status = 0;

	for (size_t i = 0; i < jobs.count && status == 0; i++)
		status = start_job(&jobs.items[i], err);
	if (status == 0)
		while ((status = watch_once(r, jobs, sockets, err)) > 0)
			continue;
	if (status < 0 || is_interrupted())
		close_launchers(r, LEFTOVERS_END);
	pthread_sigmask(SIG_SETMASK, &usual, NULL);
	free(sockets);
	return status;
}

static int prepare(struct recorder *r, const struct command *command, struct error *err)
{
	struct job job = { .text = command->prepare, .runner = &r->preparer };

	return job.text ? run_jobs(r, (struct job_list){ &job, 1 }, err) : 0;
}

static double seconds_since(uint64_t start)
{
	return (double)(clock_now() - start) / NS_PER_SECOND;
}

/* A short execution has too few samples to judge by, so only a command's last profile has notes. */
static void settle_notes(struct recorder *r, struct profile *profile)
{
	if (r->refusal.text[0])
		profile_add_note(profile, "only totals were recorded: %s", r->refusal.text);
	if (!r->is_finished)
		profile->notes.count = 0;
	for (size_t i = 0; i < profile->notes.count; i++)
		names_add(&r->notes, span_of(profile->notes.items[i]));
	r->lost_samples += profile->lost_samples;
}

static int end_profile(struct recorder *r, size_t index, struct error *err)
{
	struct track *track = &r->tracks.items[index];
	struct profile *profile = &track->decoder.profile;
	const uint64_t *totals = r->rounds.commands.items[index].last;
	const uint64_t start = clock_now();

	r->is_finished = rounds_is_last(&r->rounds, seconds_since(r->round_start));
	if (decoder_finish(&track->decoder, err) < 0)
		return -1;
	if (r->rounds.count == 0)
		r->rounds.start_up += seconds_since(start);
	for (enum total total = r->rounds.main_total; total < TOTAL_COUNT; total++)
		profile->execution.totals[total] = amount_count(totals[total]);
	profile->execution.round = r->first_round + r->rounds.count;
	settle_notes(r, profile);
	if (writer_end_profile(track->decoder.out, err) < 0)
		return -1;
	return track->held.is_open ? held_move(&track->held, r->out, err) : 0;
}

/* Runs the commands at some consecutive positions of the round, all at the same time. */
static int run_positions(struct recorder *r, size_t first, struct job_list jobs, bool is_measured,
			 struct error *err)
{
	for (size_t i = 0; i < jobs.count; i++) {
		struct track *track = &r->tracks.items[rounds_command_at(&r->rounds, first + i)];
		const struct command *command = track->command;

		jobs.items[i] = (struct job){ .text = command->text,
					      .runner = track->runner,
					      .decoder = &track->decoder,
					      .is_measured = is_measured };
		if (prepare(r, command, err) < 0 ||
		    (is_measured &&
		     decoder_begin(&track->decoder, r->options->bench, command->run, err) < 0))
			return -1;
	}
	if (run_jobs(r, jobs, err) < 0)
		return -1;
	for (size_t i = 0; i < jobs.count; i++)
		memcpy(r->rounds.commands.items[rounds_command_at(&r->rounds, first + i)].last,
		       jobs.items[i].result.totals, sizeof jobs.items[i].result.totals);
	return 0;
}

static int run_by_turns(struct recorder *r, bool is_measured, struct error *err)
{
	struct job job;

	for (size_t position = 0; position < r->tracks.count; position++) {
		if (run_positions(r, position, (struct job_list){ &job, 1 }, is_measured, err) < 0)
			return -1;
		if (is_measured && end_profile(r, rounds_command_at(&r->rounds, position), err) < 0)
			return -1;
	}
	return 0;
}

static int run_together(struct recorder *r, bool is_measured, struct error *err)
{
	const struct job_list jobs = { xcalloc(r->tracks.count, sizeof(struct job)),
				       r->tracks.count };
	int status = run_positions(r, 0, jobs, is_measured, err);

	for (size_t i = 0; i < jobs.count && is_measured && status == 0; i++)
		status = end_profile(r, i, err);
	free(jobs.items);
	return status;
}

static int run_all(struct recorder *r, bool is_measured, struct error *err)
{
	return (r->options->together ? run_together : run_by_turns)(r, is_measured, err);
}

int recorder_warm_up(struct recorder *r, struct error *err)
{
	return run_all(r, false, err);
}

int recorder_run_round(struct recorder *r, struct error *err)
{
	r->round_start = clock_now();
	if (run_all(r, true, err) < 0)
		return -1;
	rounds_add(&r->rounds, seconds_since(r->round_start));
	/* If the next program has failed, this ends the recording. */
	return output_flush(&r->out->blocks.out, err);
}

/* All launchers come first, while this process is still small. */
static int open_launchers(struct recorder *r, int cpu, struct error *err)
{
	ARRAY_EXTEND(r->runners, r->options->together ? r->options->commands.count : 1);
	for (size_t i = 0; i < r->runners.count; i++)
		if (launcher_open(&r->runners.items[i].launcher, cpu, err) < 0)
			return -1;
	return launcher_open(&r->preparer.launcher, ANY_CPU, err);
}

/* Sampling costs time, so all commands are sampled in the same way, or none is. */
static enum opening open_samplers(struct recorder *r, struct sampling_target target)
{
	enum opening result = OPENED;

	r->refusal.text[0] = '\0';
	for (size_t i = 0; i < r->runners.count && result == OPENED; i++) {
		target.launcher = r->runners.items[i].launcher.pid;
		result = sampler_open(&r->runners.items[i].sampler, &target, &r->refusal);
	}
	for (size_t i = 0; i < r->runners.count && result != OPENED; i++)
		sampler_close(&r->runners.items[i].sampler);
	return result;
}

/* Takes the largest rings that the limit on locked memory allows. Returns the period, or 0. */
static uint64_t start_sampling(struct recorder *r, int cpu)
{
	struct sampling_target target = { .cpu = cpu,
					  .period = sampler_period(r->options->frequency),
					  .ring_size = sampler_largest_ring_size() };
	enum opening result;

	if (target.period == 0)
		return 0;
	while ((result = open_samplers(r, target)) == RING_REFUSED &&
	       target.ring_size > MIN_RING_SIZE)
		target.ring_size /= 2;
	return result == OPENED ? target.period : 0;
}

static int open_tracks(struct recorder *r, struct error *err)
{
	const struct record_options *options = r->options;

	ARRAY_EXTEND(r->tracks, options->commands.count);
	for (size_t i = 0; i < r->tracks.count; i++) {
		struct track *track = &r->tracks.items[i];
		const bool is_held = options->together && i > 0;

		track->command = &options->commands.items[i];
		track->runner = &r->runners.items[options->together ? i : 0];
		if (is_held && held_open(&track->held, err) < 0)
			return -1;
		decoder_open(&track->decoder, is_held ? &track->held.writer : r->out,
			     &track->runner->sampler, options->lines);
	}
	return 0;
}

static void describe_kernel(struct recorder *r)
{
	const struct sampler *sampler = &r->runners.items[0].sampler;
	struct buffer maps = { 0 };

	if (sampler_is_open(sampler) && sampler->settings.in_kernel)
		kernel_add_maps(&maps);
	for (size_t i = 0; i < r->tracks.count; i++)
		buffer_add(&r->tracks.items[i].decoder.queue, buffer_span(&maps));
	buffer_release(&maps);
}

/* Rounds of different recordings must not pass for pairs when their streams are joined. */
static uint64_t choose_first_round(void)
{
	return 1 + ((clock_now() + (uint64_t)getpid()) * HASH_MULTIPLIER >> (64 - ROUND_BITS));
}

int recorder_open(struct recorder *r, const struct record_options *options, struct writer *out,
		  struct error *err)
{
	/* The scheduler has just chosen this CPU for a new process, so it is likely to be idle. */
	const int cpu = options->together ? sched_getcpu() : ANY_CPU;
	struct stopping_rule rule = options->stopping;

	*r = (struct recorder){ .options = options, .out = out };
	r->first_round = choose_first_round();
	if (open_launchers(r, cpu, err) < 0)
		return -1;
	rule.period = (double)start_sampling(r, cpu);
	rounds_init(&r->rounds, &rule, options->commands.count,
		    options->together ? TOTAL_CPU_TIME : TOTAL_ELAPSED);
	if (open_tracks(r, err) < 0)
		return -1;
	describe_kernel(r);
	return 0;
}

void recorder_close(struct recorder *r, enum leftovers leftovers)
{
	close_launchers(r, leftovers);
	for (size_t i = 0; i < r->tracks.count; i++) {
		decoder_close(&r->tracks.items[i].decoder);
		held_close(&r->tracks.items[i].held);
	}
	for (size_t i = 0; i < r->runners.count; i++)
		sampler_close(&r->runners.items[i].sampler);
	ARRAY_RELEASE(r->tracks);
	ARRAY_RELEASE(r->runners);
	rounds_release(&r->rounds);
	names_release(&r->notes);
	buffer_release(&r->last_output);
}
