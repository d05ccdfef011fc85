#include "record/rounds.h"

#include "alloc/alloc.h"

#include <math.h>

enum {
	MIN_COMPARED_ROUNDS = 4, /* worth passing the budget for, since two can judge little */
	MIN_SAMPLES = 2000,	 /* of each command, before precision may end a recording */
	/* The placing of libraries alone moves the peak by that many bytes. */
	MEMORY_MARGIN = 512 << 10,
};

static const double reported_alpha = 0.05;
/*
 * Whoever stops as soon as an interval is narrow tends to stop when the spread is small by chance,
 * and then trusts the result too much. So it is the 99% interval that must be narrow.
 */
static const double stopping_alpha = 0.01;
/* How many standard errors of sampling a change must stand out by, for its function to be named. */
static const double standard_errors_to_name = 6;

void rounds_init(struct rounds *rounds, const struct stopping_rule *rule, size_t commands,
		 enum total main_total)
{
	*rounds = (struct rounds){ .rule = *rule, .main_total = main_total };
	ARRAY_EXTEND(rounds->commands, commands);
}

void rounds_release(struct rounds *rounds)
{
	ARRAY_RELEASE(rounds->commands);
}

/*
 * Every second round mirrors the round before, which cancels a steady drift. Each such pair of
 * rounds starts one command later, so that all commands get all places: AB BA BA AB.
 */
size_t rounds_command_at(const struct rounds *rounds, size_t position)
{
	const size_t count = rounds->commands.count;
	const size_t mirrored = rounds->count % 2 ? count - 1 - position : position;

	return (mirrored + rounds->count / 2) % count;
}

static double log_of(uint64_t total)
{
	return log(total ? (double)total : 1);
}

void rounds_add(struct rounds *rounds, double seconds)
{
	const uint64_t *first = rounds->commands.items[0].last;

	for (size_t i = 0; i < rounds->commands.count; i++) {
		struct command_totals *command = &rounds->commands.items[i];

		for (enum total total = 0; total < TOTAL_COUNT; total++) {
			command->sums[total] += (double)command->last[total];
			moments_add(&command->logs[total],
				    log_of(command->last[total]) - (i ? log_of(first[total]) : 0));
		}
	}
	rounds->count++;
	rounds->seconds += seconds;
}

static double margin_of(const struct moments *logs, double alpha)
{
	return student_critical(alpha, logs->n - 1) * moments_deviation(logs) /
	       sqrt((double)logs->n);
}

/* The CPU time of a command that mostly waits need only be known relative to its elapsed time. */
static bool is_precise(const struct rounds *rounds, const struct command_totals *command,
		       enum total total)
{
	const double margin = margin_of(&command->logs[total], stopping_alpha);
	const double error = margin * command->sums[total]; /* in the sum of all rounds */

	if (margin <= rounds->rule.precision)
		return true;
	if (total == TOTAL_PEAK_MEMORY)
		return error <= (double)rounds->count * MEMORY_MARGIN;
	return error <= rounds->rule.precision * command->sums[rounds->main_total];
}

/*
 * The totals can be known long before the samples show which function has changed. Between two
 * runs of n samples, the standard error of a change in a function's share is at most sqrt(0.5 / n).
 */
static bool has_enough_samples(const struct rounds *rounds, size_t index)
{
	const struct command_totals *command = &rounds->commands.items[index];
	const struct moments *logs = &command->logs[rounds->main_total];
	const double change = fabs(logs->mean);
	const bool has_changed = index > 0 && change > rounds->rule.precision &&
				 change > margin_of(logs, reported_alpha);
	const double needed = has_changed ? 0.5 * pow(standard_errors_to_name / change, 2) : 0;

	return command->sums[rounds->main_total] >= fmax(needed, MIN_SAMPLES) * rounds->rule.period;
}

static bool is_settled(const struct rounds *rounds)
{
	for (size_t i = rounds->commands.count > 1; i < rounds->commands.count; i++) {
		for (enum total total = rounds->main_total; total < TOTAL_COUNT; total++)
			if (!is_precise(rounds, &rounds->commands.items[i], total))
				return false;
		if (!has_enough_samples(rounds, i))
			return false;
	}
	return true;
}

/*
 * A comparison ends after an even number of rounds, so that each round has its mirror image.
 * What the last round measures has no part in the decision, so it cannot be picked for its luck.
 */
bool rounds_is_last(const struct rounds *rounds, double seconds)
{
	const uint64_t step = rounds->commands.count > 1 ? 2 : 1, number = rounds->count + 1;
	const double round_time =
		rounds->count ? (rounds->seconds - rounds->start_up) / (double)rounds->count
			      : seconds;

	if (rounds->rule.repeats)
		return number >= rounds->rule.repeats;
	if (number % step ||
	    (step > 1 && number < MIN_COMPARED_ROUNDS && round_time <= rounds->rule.budget))
		return false;
	return rounds->start_up + (double)(number + step) * round_time > rounds->rule.budget ||
	       (rounds->count >= MIN_PRECISE_ROUNDS && is_settled(rounds));
}

struct ratio_estimate rounds_estimate(const struct rounds *rounds, size_t command)
{
	const struct moments *logs = &rounds->commands.items[command].logs[rounds->main_total];
	const double ratio = exp(logs->mean);

	return (struct ratio_estimate){ ratio, ratio * margin_of(logs, reported_alpha) };
}
