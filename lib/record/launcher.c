#include "record/launcher.h"

#include "record/children.h"
#include "record/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <paths.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	KEPT_OUTPUT = 4096, /* bytes */
	SHOWN_LINES = 20,
	BYTES_PER_KIB = 1024,
};

#define LAUNCHER_DIED "the process that starts the commands has died"

/* The launcher answers a request with a struct start, and later a struct command_result. */
struct request {
	const char *command; /* valid on both sides, since the launcher is a fork; NULL to exit */
};

struct start {
	int error; /* an errno value, or 0 */
	pid_t shell;
};

/* The launcher's own side. */
struct service {
	int socket;
	int child_signals;
	posix_spawnattr_t spawning;
};

static uint64_t nanoseconds(struct timeval time)
{
	return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_usec * NS_PER_MICROSECOND;
}

/* Adds up the children that have ended, orphans included. True if the shell is one of them. */
static bool reap(pid_t shell, struct command_result *result)
{
	uint64_t *totals = result->totals;
	bool has_ended = false;
	struct rusage usage;
	int status;

	for (pid_t pid; (pid = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
		const uint64_t peak = (uint64_t)usage.ru_maxrss * BYTES_PER_KIB;

		totals[TOTAL_CPU_TIME] += nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime);
		if (peak > totals[TOTAL_PEAK_MEMORY])
			totals[TOTAL_PEAK_MEMORY] = peak;
		if (pid == shell) {
			result->wait_status = status;
			has_ended = true;
		}
	}
	return has_ended;
}

/* Waits for a child to end. False if the recorder hangs up first. */
static bool await_child(const struct service *service)
{
	struct pollfd watched[] = { { service->socket, POLLIN, 0 },
				    { service->child_signals, POLLIN, 0 } };
	struct signalfd_siginfo info;

	while (poll(watched, COUNT_OF(watched), -1) < 0)
		continue;
	return !watched[0].revents && read(service->child_signals, &info, sizeof info) > 0;
}

/* False if the recorder has hung up. */
static bool execute(const struct service *service, const char *command)
{
	const char *const argv[] = { "sh", "-c", "--", command, NULL };
	struct command_result result = { 0 };
	struct start start = { 0 };

	reap(0, &(struct command_result){ 0 });

	const uint64_t start_time = clock_now();

	start.error = posix_spawn(&start.shell, _PATH_BSHELL, NULL, &service->spawning,
				  (char *const *)argv, environ);
	if (send(service->socket, &start, sizeof start, MSG_NOSIGNAL) < 0 || start.error)
		return false;
	while (!reap(start.shell, &result))
		if (!await_child(service))
			return false;
	result.totals[TOTAL_ELAPSED] = clock_now() - start_time;
	return send(service->socket, &result, sizeof result, MSG_NOSIGNAL) == sizeof result;
}

/* No signal may end the launcher before it has cleaned up. Commands get signals as usual. */
static bool take_over_signals(struct service *service)
{
	sigset_t set, usual;

	sigfillset(&set);
	sigprocmask(SIG_SETMASK, &set, &usual);
	signal(SIGCHLD, SIG_DFL);
	signal(SIGXFSZ, SIG_DFL);
	posix_spawnattr_init(&service->spawning);
	posix_spawnattr_setsigmask(&service->spawning, &usual);
	posix_spawnattr_setflags(&service->spawning, POSIX_SPAWN_SETSIGMASK);
	sigemptyset(&set);
	sigaddset(&set, SIGCHLD);
	service->child_signals = signalfd(-1, &set, SFD_CLOEXEC);
	return service->child_signals >= 0;
}

static bool redirect(int output)
{
	const int null = open(_PATH_DEVNULL, O_RDONLY | O_CLOEXEC);

	return null >= 0 && dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0 &&
	       dup2(null, STDIN_FILENO) >= 0;
}

static _Noreturn void serve(int socket, int output)
{
	struct service service = { .socket = socket };
	struct request request = { "" };

	if (!take_over_signals(&service) || !redirect(output))
		_exit(EXIT_FAILURE);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	while (recv(socket, &request, sizeof request, 0) == sizeof request && request.command &&
	       execute(&service, request.command))
		continue;
	if (request.command)
		children_end_all();
	_exit(EXIT_SUCCESS);
}

static int pin(pid_t pid, int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET((size_t)cpu, &set);
	return sched_setaffinity(pid, sizeof set, &set);
}

static int fail(const char *action, struct error *err)
{
	return error_set(err, "cannot %s: %s", action, strerror(errno));
}

int launcher_open(struct launcher *launcher, int cpu, struct error *err)
{
	const int output = memfd_create("output", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	int sockets[2];

	if (output < 0 || fcntl(output, F_SETFL, O_APPEND) < 0 ||
	    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) < 0)
		return fail("prepare for the commands", err);

	const pid_t pid = fork();

	if (pid < 0)
		return fail("start a process", err);
	close(sockets[pid ? 1 : 0]);
	if (pid == 0)
		serve(sockets[1], output);
	*launcher = (struct launcher){ pid, sockets[0], output };
	return cpu != ANY_CPU && pin(pid, cpu) < 0 ? fail("keep the commands on one CPU", err) : 0;
}

static bool send_request(const struct launcher *launcher, const char *command)
{
	const struct request request = { command };

	return send(launcher->socket, &request, sizeof request, MSG_NOSIGNAL) == sizeof request;
}

pid_t launcher_start(struct launcher *launcher, const char *command, struct error *err)
{
	struct start start;

	if (ftruncate(launcher->output, 0) < 0 || !send_request(launcher, command))
		return fail("start a command", err);
	if (recv(launcher->socket, &start, sizeof start, 0) != sizeof start)
		return error_set(err, LAUNCHER_DIED);
	errno = start.error;
	return start.error ? fail("start " _PATH_BSHELL, err) : start.shell;
}

int launcher_wait(struct launcher *launcher, struct command_result *result, struct error *err)
{
	if (recv(launcher->socket, result, sizeof *result, 0) != sizeof *result)
		return error_set(err, LAUNCHER_DIED);
	return 0;
}

static off_t start_of_kept_output(const struct launcher *launcher)
{
	struct stat st;

	if (fstat(launcher->output, &st) < 0 || st.st_size < KEPT_OUTPUT)
		return 0;
	return st.st_size - KEPT_OUTPUT;
}

/* Freeing pages locks the file against the command's writes, so a little output is left alone. */
void launcher_trim_output(const struct launcher *launcher)
{
	enum {
		BLOCK_SIZE = 512,
		TOLERATED_OUTPUT = 4 << 20
	};
	struct stat st;

	if (fstat(launcher->output, &st) == 0 && st.st_blocks > TOLERATED_OUTPUT / BLOCK_SIZE)
		fallocate(launcher->output, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
			  start_of_kept_output(launcher));
}

void launcher_last_output(const struct launcher *launcher, struct buffer *lines)
{
	char bytes[KEPT_OUTPUT];
	const ssize_t size =
		pread(launcher->output, bytes, sizeof bytes, start_of_kept_output(launcher));
	struct span text = { bytes, size > 0 ? (size_t)size : 0 };
	size_t start, count = 0;

	span_take_last(&text, is_space);
	for (start = text.len; start > 0; start--)
		if (bytes[start - 1] == '\n' && ++count == SHOWN_LINES)
			break;
	buffer_add(lines, span_from(text, start));
}

/* Launchers that were opened later hold the socket too, so closing it would not hang up. */
void launcher_close(struct launcher *launcher, enum leftovers leftovers)
{
	if (!launcher->pid)
		return;
	if (leftovers == LEFTOVERS_STAY)
		send_request(launcher, NULL);
	shutdown(launcher->socket, SHUT_RDWR);
	waitpid(launcher->pid, NULL, 0);
	/* Nobody is left to trim what a process in the background writes. */
	fcntl(launcher->output, F_ADD_SEALS, F_SEAL_GROW);
	close(launcher->socket);
	close(launcher->output);
	launcher->pid = 0;
}
