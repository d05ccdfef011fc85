#include "symbols/origin.h"

#include "base/bytes.h"
#include "symbols/files.h"

#include <linux/perf_event.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#define MILLISECOND 1e6
#define FILE_TIME_ERROR (10 * MILLISECOND)     /* files are stamped with the last timer tick */
#define DRIFT 2e-4			       /* of perf's clock from the date, which NTP steers */
#define BOOT_ERROR (10000 * MILLISECOND)       /* between the starts of perf's clock and uptime */
#define FINISHING_TIME UINT64_C(100000000)     /* from the last sample until perf reads build ids */
#define EARLIEST_REAL_TIME UINT64_C(100000000) /* no program runs so soon after boot */

enum {
	COMM_SIZE = 16,
};

int64_t nanoseconds_by(clockid_t id)
{
	struct timespec now = { 0 };

	clock_gettime(id, &now);
	return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void origin_set_file(struct origin *origin, int fd)
{
	struct file_status status;

	if (file_status_of_descriptor(&status, fd) && status.is_regular) {
		origin->created = status.created;
		origin->finished = status.modified;
	}
}

bool origin_is_this_machine(const struct origin *origin)
{
	struct utsname own;

	return uname(&own) == 0 && strcmp(own.nodename, origin->host) == 0 &&
	       strcmp(own.release, origin->release) == 0;
}

bool origin_file_is_original(const struct origin *origin)
{
	return origin->created && origin->last_sample > origin->first_sample &&
	       (double)origin->finished - (double)origin->created >=
		       (double)(origin->last_sample - origin->first_sample);
}

/* Renaming this thread, to the name that it has, writes a record that ends in the time. */
static struct clock_reference read_ring(int fd)
{
	const size_t page = (size_t)sysconf(_SC_PAGESIZE);
	const struct perf_event_mmap_page *ring =
		mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	struct clock_reference now = { 0 };
	char name[COMM_SIZE];

	if (ring == MAP_FAILED)
		return now;
	if (prctl(PR_GET_NAME, name) == 0 && prctl(PR_SET_NAME, name) == 0 && ring->data_head)
		now = (struct clock_reference){ nanoseconds_by(CLOCK_REALTIME),
						load_u64((const char *)ring + page +
							 ring->data_head - sizeof now.time) };
	munmap((void *)ring, 2 * page);
	return now;
}

/* Only an event can read perf's own clock, and the kernel takes 10 ms or more to open the first. */
static struct clock_reference read_perf_clock(void)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.size = sizeof attr,
					.config = PERF_COUNT_SW_DUMMY,
					.sample_type = PERF_SAMPLE_TIME,
					.exclude_kernel = 1,
					.comm = 1,
					.sample_id_all = 1 };
	const int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	struct clock_reference now = { 0 };

	if (fd >= 0) {
		now = read_ring(fd);
		close(fd);
	}
	return now;
}

/* The wall time of a record lies between these. */
struct wall_bounds {
	double earliest, latest;
};

static struct wall_bounds bounds_from(struct clock_reference reference, uint64_t time, double error)
{
	const double distance = (double)time - (double)reference.time;
	const double wall = (double)reference.wall + distance;

	error += FILE_TIME_ERROR + DRIFT * fabs(distance);
	return (struct wall_bounds){ wall - error, wall + error };
}

static struct clock_reference read_clock(clockid_t id)
{
	return (struct clock_reference){ nanoseconds_by(CLOCK_REALTIME),
					 (uint64_t)nanoseconds_by(id) };
}

/* Uptime is near enough to perf's clock to settle that an old file is older than the recording. */
static struct wall_bounds measure_bounds(struct origin *origin, int64_t wall, uint64_t time)
{
	if (origin->has_clock_id)
		return bounds_from(read_clock(origin->clock_id), time, 0);

	const struct clock_reference uptime = read_clock(CLOCK_MONOTONIC);
	const struct wall_bounds rough =
		bounds_from(uptime, time, BOOT_ERROR + DRIFT * (double)uptime.time);

	if (!origin->is_measured && (double)wall >= rough.earliest) {
		origin->measured = read_perf_clock();
		origin->is_measured = true;
	}
	return origin->measured.wall ? bounds_from(origin->measured, time, 0) : rough;
}

/*
 * A reboot or a suspend since the recording makes a measured time too late, never too early.
 * So only the earliest bound needs allowance for them.
 */
static struct wall_bounds bounds_of(struct origin *origin, int64_t wall, uint64_t time)
{
	if (time && origin->stated.wall)
		return bounds_from(origin->stated, time, 0);
	if (time < EARLIEST_REAL_TIME || !origin_is_this_machine(origin))
		return (struct wall_bounds){ -INFINITY, INFINITY };

	struct wall_bounds bounds = measure_bounds(origin, wall, time);

	bounds.earliest -=
		(double)(nanoseconds_by(CLOCK_BOOTTIME) - nanoseconds_by(CLOCK_MONOTONIC));
	if (bounds.earliest >
	    (double)(origin->finished ? origin->finished : nanoseconds_by(CLOCK_REALTIME)))
		bounds.earliest = -INFINITY;
	return bounds;
}

bool origin_is_after(struct origin *origin, int64_t wall, uint64_t time)
{
	if (origin->finished && wall > origin->finished)
		return true;
	if (origin_file_is_original(origin) && wall <= origin->created)
		return false;
	return (double)wall > bounds_of(origin, wall, time).latest;
}

bool origin_is_before(struct origin *origin, int64_t wall, uint64_t time)
{
	if (time && origin_file_is_original(origin))
		return wall < origin->created;
	return (double)wall < bounds_of(origin, wall, time).earliest;
}

bool origin_is_after_end(struct origin *origin, int64_t wall)
{
	if (origin_file_is_original(origin) || !origin->last_sample)
		return origin->finished && wall > origin->finished;
	return origin_is_after(origin, wall, origin->last_sample + FINISHING_TIME);
}
