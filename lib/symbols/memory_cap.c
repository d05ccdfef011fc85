#include "symbols/memory_cap.h"

#include "alloc/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
	HANDLER_STACK_SIZE = 64 << 10,
	STACK_GROWTH = 1 << 20, /* more than any one frame takes */
};

static bool has_limit(void)
{
	struct rlimit space, data;

	return getrlimit(RLIMIT_AS, &space) == 0 && getrlimit(RLIMIT_DATA, &data) == 0 &&
	       (space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY);
}

static bool overcommit_is_off(void)
{
	const int fd = open("/proc/sys/vm/overcommit_memory", O_RDONLY | O_CLOEXEC);
	char mode = 0;

	if (fd < 0)
		return false;

	const bool is_off = read(fd, &mode, 1) == 1 && mode == '2';

	close(fd);
	return is_off;
}

/* Without a cap, ENOMEM only means that malloc has fallen back from brk to mmap. */
void exit_if_memory_ran_out(void)
{
	if (errno != ENOMEM)
		return;
	if (has_limit() || overcommit_is_off())
		out_of_memory();
	errno = 0;
}

/* A stack that cannot grow sets no errno. If this returns, the signal takes its usual course. */
static void handle_crash(int number)
{
	if (errno == ENOMEM || mmap(NULL, STACK_GROWTH, PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
		out_of_memory();
	raise(number);
}

void catch_crashes_for_memory(void)
{
	static char handler_stack[HANDLER_STACK_SIZE];
	const struct sigaction action = { .sa_handler = handle_crash,
					  .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND) };

	if (!has_limit())
		return;
	sigaltstack(&(stack_t){ .ss_sp = handler_stack, .ss_size = sizeof handler_stack }, NULL);
	sigaction(SIGSEGV, &action, NULL);
	sigaction(SIGABRT, &action, NULL);
}
