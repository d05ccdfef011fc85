#include "record/children.h"

#include "alloc/alloc.h"
#include "base/number.h"
#include "record/clock.h"

#include <dirent.h>
#include <signal.h>
#include <sys/wait.h>

enum {
	GRACE_PERIOD = NS_PER_SECOND,
	/* A process that has changed its user, as sudo does, cannot be signalled at all. */
	PATIENCE = 2 * NS_PER_SECOND,
	PAUSE = 2 * NS_PER_MILLISECOND,
};

static bool is_child(uint32_t pid)
{
	siginfo_t ignored;

	return waitid(P_PID, pid, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0;
}

typedef SET(uint32_t) pid_set;

/*
 * Signals the children that are not yet in the set. Their own children are adopted as they die, and
 * are found by a later call. The id of a child cannot pass to a stranger until the child is reaped.
 */
static void signal_children(int number, pid_set *signalled)
{
	DIR *processes = opendir("/proc");
	uint64_t id;

	if (!processes)
		return;
	for (const struct dirent *entry; (entry = readdir(processes));) {
		if (!number_parse_count(span_of(entry->d_name), &id) || !is_child((uint32_t)id))
			continue;

		const uint32_t pid = (uint32_t)id, known = SET_COUNT(*signalled);

		if (SET_ADD(*signalled, &pid) == known)
			kill((pid_t)pid, number);
	}
	closedir(processes);
}

static bool has_children(void)
{
	pid_t pid;

	while ((pid = waitpid(-1, NULL, WNOHANG)) > 0)
		continue;
	return pid == 0;
}

static void signal_until_gone(int number, uint64_t time_limit)
{
	const uint64_t deadline = clock_now() + time_limit;
	pid_set signalled = { 0 };

	while (has_children() && clock_now() < deadline) {
		signal_children(number, &signalled);
		nanosleep(&(struct timespec){ .tv_nsec = PAUSE }, NULL);
	}
	SET_RELEASE(signalled);
}

void children_end_all(void)
{
	signal_until_gone(SIGTERM, GRACE_PERIOD);
	signal_until_gone(SIGKILL, PATIENCE);
}
