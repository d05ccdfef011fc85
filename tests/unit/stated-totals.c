/* The totals and errors that perf stat's and pprof's readers state for the gate. */
#include "readers/pprof/pprof.h"
#include "readers/stat/stat.h"
#include "stream/reader.h"
#include "unit.h"

#include <sys/mman.h>
#include <unistd.h>

#define TITLE " Performance counter stats for "

/* The last profile of a parsed input, as the next program of a pipeline sees it. */
struct parsed {
	struct input stream;
	struct reader reader;
};

static void open_at_start(struct input *in, int fd)
{
	struct error err;

	assert_int_equal(lseek(fd, 0, SEEK_SET), 0);
	assert_int_equal(input_open_fd(in, fd, "test", &err), 0);
	in->owns_fd = true;
}

static const struct profile *
parse(struct parsed *p, int (*read)(struct parse_job *, struct error *), struct span bytes)
{
	const int from = memfd_create("input", 0), to = memfd_create("stream", 0);
	struct input in;
	struct writer out;
	struct record record;
	struct error err;

	assert_int_equal(write(from, bytes.ptr, bytes.len), bytes.len);
	open_at_start(&in, from);
	assert_int_equal(writer_open(&out, to, "stream", &err), 0);
	assert_int_equal(read(&(struct parse_job){ .in = &in, .out = &out }, &err), 0);
	assert_int_equal(writer_finish(&out, &err), 0);
	writer_release(&out);
	input_close(&in);
	open_at_start(&p->stream, to);
	reader_init(&p->reader, &p->stream);
	for (enum read_status status;
	     (status = reader_next(&p->reader, &record, &err)) != READ_PROFILE_END;)
		assert_true(status == READ_PROFILE || status == READ_RECORD);
	return &p->reader.profile;
}

static void release(struct parsed *p)
{
	reader_release(&p->reader);
	input_close(&p->stream);
}

/* 0 expects a total to be missing. */
static void assert_totals(int (*read)(struct parse_job *, struct error *), struct span bytes,
			  uint64_t elapsed, uint64_t cpu_time)
{
	struct parsed p;
	const struct amount *totals = parse(&p, read, bytes)->execution.totals;

	assert_int_equal(totals[TOTAL_ELAPSED].kind ? totals[TOTAL_ELAPSED].count : 0, elapsed);
	assert_int_equal(totals[TOTAL_CPU_TIME].kind ? totals[TOTAL_CPU_TIME].count : 0, cpu_time);
	release(&p);
}

TEST(perf_stat_states_elapsed_and_cpu_time)
{
	assert_totals(stat_parse,
		      SPAN(TITLE "'app':\n 1.25 msec task-clock:u\n 0.002 seconds time elapsed\n"),
		      2000000, 1250000);
	assert_totals(stat_parse,
		      SPAN(TITLE "'app':\n 7 cycles\n 2.5 seconds time elapsed\n 1.5 seconds "
				 "user\n 0.5 seconds sys\n"),
		      2500000000, 2000000000);
	assert_totals(stat_parse, SPAN("900,ns,duration_time,900,100.00,,\n"), 900, 0);
}

TEST(the_clock_of_whole_cpus_is_no_cpu_time)
{
	assert_totals(
		stat_parse,
		SPAN(TITLE "'system wide':\n 8.00 msec task-clock\n 0.002 seconds time elapsed\n"),
		2000000, 0);
}

TEST(a_counter_of_repeated_runs_has_the_error_of_one_run)
{
	struct parsed p;
	const struct profile *profile =
		parse(&p, stat_parse,
		      SPAN(TITLE "'app' (4 runs):\n 1000  cycles  ( +- 1.00% )\n 2.00 +- 0.10 "
				 "seconds time elapsed  ( +- 5.00% )\n"));
	const struct stated_error *errors = profile->benchmark.errors.items;

	assert_false(profile->benchmark.is_result);
	assert_int_equal(profile->benchmark.errors.count, 2);
	assert_string_equal(profile->metrics.items[errors[0].metric].name, "cycles");
	assert_true(fabs(errors[0].standard_error - 20) < 1e-9);
	assert_string_equal(profile->metrics.items[errors[1].metric].name, "time-elapsed");
	assert_true(fabs(errors[1].standard_error - 0.1) < 1e-9);
	assert_int_equal(errors[1].measurements, 4);
	release(&p);
}

/* One sample type with a name of this length, in nanoseconds, and a duration of 100. */
#define PPROF(length, name)                                                                        \
	SPAN("\x0a\x04\x08\x01\x10\x02\x32\x00\x32" length name "\x32\x02ns\x50\x64")

TEST(only_a_cpu_or_wall_profile_states_its_duration)
{
	assert_totals(pprof_parse, PPROF("\x03", "cpu"), 100, 0);
	assert_totals(pprof_parse, PPROF("\x04", "wall"), 100, 0);
	assert_totals(pprof_parse, PPROF("\x05", "delay"), 0, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(perf_stat_states_elapsed_and_cpu_time),
		cmocka_unit_test(the_clock_of_whole_cpus_is_no_cpu_time),
		cmocka_unit_test(a_counter_of_repeated_runs_has_the_error_of_one_run),
		cmocka_unit_test(only_a_cpu_or_wall_profile_states_its_duration),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
