/* The expected values are SciPy 1.10's: t.isf, norm.isf and binomtest's Wilson interval. */
#include "statistics/statistics.h"
#include "unit.h"

#include <math.h>

#define assert_close(actual, expected) assert_true(fabs((actual) / (expected)-1) < 1e-8)

TEST(student_bounds_agree_with_scipy)
{
	assert_close(student_critical(0.05, 1), 12.706204736432102);
	assert_close(student_critical(0.05, 2), 4.3026527299112765);
	assert_close(student_critical(0.05, 8), 2.306004135033371);
	assert_close(student_critical(0.00125, 4), 8.121636503575122);
	assert_close(student_critical(0.00125, 7), 5.202188839563045);
	assert_close(student_critical(1e-5, 18), 6.058484531487028);
	assert_close(student_critical(0.05, 199), 1.9719565442493954);
}

TEST(normal_bounds_agree_with_scipy)
{
	assert_close(normal_critical(0.05), 1.9599639845400545);
	assert_close(normal_critical(1e-5), 4.417173413469023);
}

TEST(wilson_interval_agrees_with_scipy)
{
	assert_close(wilson_interval(12, 80).low, 0.08794040506163547);
	assert_close(wilson_interval(12, 80).high, 0.24413228561323347);
	assert_true(wilson_interval(0, 0).low == 0 && wilson_interval(0, 0).high == 1);
}

TEST(deviation_survives_a_large_mean)
{
	struct moments m = { 0 };

	for (int i = -1; i <= 1; i++)
		moments_add(&m, 1e15 + i);
	assert_close(moments_deviation(&m), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(student_bounds_agree_with_scipy),
		cmocka_unit_test(normal_bounds_agree_with_scipy),
		cmocka_unit_test(wilson_interval_agrees_with_scipy),
		cmocka_unit_test(deviation_survives_a_large_mean),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
