/* When record-runs stops, on made-up timings. */
#include "record/rounds.h"
#include "../tools/random.h"
#include "unit.h"

/* Two commands. The first takes `seconds`, and `noise` is the deviation of their ratio's logarithm.
 */
struct scenario {
	struct stopping_rule rule;
	double seconds, ratio, noise, start_up;
};

static void set_totals(struct command_totals *command, double seconds)
{
	command->last[TOTAL_ELAPSED] = command->last[TOTAL_CPU_TIME] = (uint64_t)(seconds * 1e9);
	command->last[TOTAL_PEAK_MEMORY] = 1 << 20;
}

static struct rounds simulate(const struct scenario *s, struct random *random)
{
	struct rounds rounds;

	rounds_init(&rounds, &s->rule, 2, TOTAL_ELAPSED);
	rounds.start_up = s->start_up;
	for (bool is_last = false; !is_last;) {
		const double second = s->seconds * s->ratio * exp(s->noise * random_normal(random));
		const double seconds = s->seconds + second + (rounds.count ? 0 : s->start_up);

		set_totals(&rounds.commands.items[0], s->seconds);
		set_totals(&rounds.commands.items[1], second);
		is_last = rounds_is_last(&rounds, seconds);
		rounds_add(&rounds, seconds);
	}
	return rounds;
}

static uint64_t count_rounds(struct scenario scenario)
{
	struct rounds rounds = simulate(&scenario, &(struct random){ 1 });

	rounds_release(&rounds);
	return rounds.count;
}

/* At the end, the 95% interval should lie above a true ratio of 1 in 2.5% of recordings. */
TEST(stopping_early_adds_few_false_alarms)
{
	enum {
		RECORDINGS = 1500
	};
	static const double noises[] = { 0.004, 0.008, 0.016 };
	struct random random = { 1 };
	size_t alarms = 0;

	for (size_t i = 0; i < RECORDINGS; i++) {
		const struct scenario scenario = { .rule = { .budget = 30, .precision = 0.01 },
						   .seconds = 0.1,
						   .ratio = 1,
						   .noise = noises[i % COUNT_OF(noises)] };
		struct rounds rounds = simulate(&scenario, &random);
		const struct ratio_estimate estimate = rounds_estimate(&rounds, 1);

		alarms += estimate.ratio - estimate.margin > 1;
		assert_true(rounds.count >= 6 && rounds.count < 60 && rounds.count % 2 == 0);
		rounds_release(&rounds);
	}
	assert_in_range(alarms, RECORDINGS * 15 / 1000, RECORDINGS * 35 / 1000);
}

TEST(a_small_change_is_sampled_until_its_function_can_be_named)
{
	struct scenario scenario = { .rule = { .budget = 60, .precision = 0.01, .period = 1e6 },
				     .seconds = 0.1,
				     .ratio = 1.03,
				     .noise = 1e-5 };

	assert_in_range(count_rounds(scenario), 200, 204); /* 20,000 samples, at 103 a round */
	scenario.ratio = 1;
	assert_in_range(count_rounds(scenario), 20, 22);
}

TEST(the_budget_is_used_even_if_loading_symbols_takes_long)
{
	const struct scenario scenario = { .rule = { .budget = 30.5 },
					   .seconds = 0.5,
					   .ratio = 1,
					   .noise = 1e-5,
					   .start_up = 10 };

	assert_int_equal(count_rounds(scenario), 20);
}

TEST(a_comparison_gets_four_rounds_unless_one_round_passes_the_budget)
{
	struct scenario scenario = {
		.rule = { .budget = 6 }, .seconds = 2, .ratio = 1, .noise = 1e-5
	};

	assert_int_equal(count_rounds(scenario), 4);
	scenario.seconds = 4;
	assert_int_equal(count_rounds(scenario), 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(stopping_early_adds_few_false_alarms),
		cmocka_unit_test(a_small_change_is_sampled_until_its_function_can_be_named),
		cmocka_unit_test(the_budget_is_used_even_if_loading_symbols_takes_long),
		cmocka_unit_test(a_comparison_gets_four_rounds_unless_one_round_passes_the_budget),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
