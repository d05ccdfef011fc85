#include "cli/recording.h"

#include "cli/progress.h"
#include "record/clock.h"

#include <inttypes.h>

enum {
	SHOWN_NAME_SIZE = 24,
	PROGRESS_INTERVAL = 100 * NS_PER_MILLISECOND,
};

static void describe_estimates(struct buffer *line, const struct recorder *recorder)
{
	const struct rounds *rounds = &recorder->rounds;
	const struct command *commands = recorder->options->commands.items;
	const struct ratio_estimate first = rounds_estimate(rounds, 0);

	buffer_printf(line, "; %s: ", rounds->main_total == TOTAL_ELAPSED ? "elapsed" : "CPU time");
	if (rounds->commands.count == 1)
		buffer_printf(line, "%.1f ms +/- %.1f", first.ratio / NS_PER_MILLISECOND,
			      first.margin / NS_PER_MILLISECOND);
	for (size_t i = 1; i < rounds->commands.count; i++) {
		const struct ratio_estimate estimate = rounds_estimate(rounds, i);

		buffer_printf(line, "%sx%.3f +/- %.3f (%.*s)", i > 1 ? ", " : "", estimate.ratio,
			      estimate.margin, SHOWN_NAME_SIZE, commands[i].run);
	}
}

static void show_progress(const struct recorder *recorder)
{
	const struct rounds *rounds = &recorder->rounds;
	struct buffer line = { 0 };

	buffer_printf(&line, "round %" PRIu64, rounds->count + 1);
	if (rounds->rule.repeats)
		buffer_printf(&line, " of %" PRIu64, rounds->rule.repeats);
	else
		buffer_printf(&line, ", %.1f s of %g", rounds->seconds, rounds->rule.budget);
	if (rounds->count >= 2)
		describe_estimates(&line, recorder);
	progress_show(buffer_span(&line));
	buffer_release(&line);
}

static int run_rounds(struct recorder *recorder, uint64_t warmups, struct error *err)
{
	uint64_t progress_due = 0;

	if (warmups)
		progress_show(SPAN("warming up"));
	for (uint64_t i = 0; i < warmups; i++)
		if (recorder_warm_up(recorder, err) < 0)
			return -1;
	while (!recorder->is_finished) {
		if (clock_now() >= progress_due) {
			show_progress(recorder);
			progress_due = clock_now() + PROGRESS_INTERVAL;
		}
		if (recorder_run_round(recorder, err) < 0)
			return -1;
	}
	return 0;
}

static void report_gaps(const struct invocation *inv, const struct recorder *recorder)
{
	const struct rounds *rounds = &recorder->rounds;

	for (uint32_t note = 1; note < names_limit(&recorder->notes); note++)
		program_say(inv, "%s", names_get(&recorder->notes, note).ptr);
	if (recorder->lost_samples)
		program_say(inv,
			    "the kernel had no room for %" PRIu64 " of its records; lower "
			    "--frequency, or raise 'ulimit -l'",
			    recorder->lost_samples);
	if (!rounds->rule.repeats && rounds->commands.count > 1 &&
	    rounds->count < MIN_PRECISE_ROUNDS)
		program_say(inv,
			    "only %" PRIu64 " rounds fit in %g s, which shows large changes only; "
			    "give more --time",
			    rounds->count, rounds->rule.budget);
}

static void show_last_output(const struct invocation *inv, struct span output)
{
	while (output.len) {
		struct span line = span_split(&output, '\n');

		span_chop(&line, "\r");
		program_say(inv, "| %.*s", (int)line.len, line.ptr);
	}
}

enum exit_status recording_main(struct invocation *inv, const struct record_options *options,
				uint64_t warmups)
{
	struct recorder recorder = { 0 };
	struct writer out;
	int status = -1;

	program_catch_bus_error(inv->program->name, "a recorded program");
	if (program_open_stream(inv, &out) == 0 &&
	    recorder_open(&recorder, options, &out, &inv->err) == 0) {
		status = run_rounds(&recorder, warmups, &inv->err);
		progress_show(SPAN(""));
	}
	if (status == 0) {
		report_gaps(inv, &recorder);
		status = writer_finish(&out, &inv->err);
	}
	/* The next program complains as soon as the stream is closed, so this comes first. */
	if (status < 0) {
		program_say(inv, "%s", inv->err.text);
		show_last_output(inv, buffer_span(&recorder.last_output));
	}

	const enum exit_status end = status < 0 ? EXIT_ERROR : program_end(inv, status);

	recorder_close(&recorder, end == EXIT_FINE ? LEFTOVERS_STAY : LEFTOVERS_END);
	writer_release(&out);
	return end;
}
