/*
 * For LD_PRELOAD, with glibc. FAULT says what goes wrong, and FAULT_AT at which call, from 1:
 *   allocation  it fails
 *   read        it fails with EIO
 *   write       it fails with ENOSPC, unless it is to standard error
 *   shrink      the file FAULT_FILE is cut to half its size before that read
 *   stutter     from there on, reads and writes are short and interrupted by turns
 * A byte goes to descriptor 9 when that call is reached, and a program that then hangs is killed.
 */
#undef _FORTIFY_SOURCE

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
	WITNESS_FD = 9,
	LONGEST_STUTTER = 97,
	HANG_SECONDS = 60,
};

/* Labels keep these apart from the C library's declarations. dlsym would itself allocate. */
void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *memory, size_t size) __asm__("__libc_realloc");
void *faulty_malloc(size_t size) __asm__("malloc");
void *faulty_calloc(size_t count, size_t size) __asm__("calloc");
void *faulty_realloc(void *memory, size_t size) __asm__("realloc");
ssize_t faulty_read(int fd, void *to, size_t size) __asm__("read");
ssize_t faulty_pread(int fd, void *to, size_t size, off_t offset) __asm__("pread64");
ssize_t faulty_write(int fd, const void *from, size_t size) __asm__("write");

static atomic_long calls;
static atomic_bool has_read, exiting;

/* Counts a call of this kind: 0 if it is the chosen one, more after it, and else less. */
static long count_call(const char *kind)
{
	const char *fault = getenv("FAULT"), *at = getenv("FAULT_AT");

	if (exiting || !fault || !at || strcmp(fault, kind) != 0)
		return -1;

	const long past = ++calls - strtol(at, NULL, 10);

	if (past == 0) {
		syscall(SYS_write, WITNESS_FD, "!", 1);
		alarm(HANG_SECONDS);
	}
	return past;
}

static bool fails(const char *kind, int cause)
{
	if (count_call(kind) != 0)
		return false;
	errno = cause;
	return true;
}

void *faulty_malloc(size_t size)
{
	return fails("allocation", ENOMEM) ? NULL : real_malloc(size);
}

void *faulty_calloc(size_t count, size_t size)
{
	return fails("allocation", ENOMEM) ? NULL : real_calloc(count, size);
}

void *faulty_realloc(void *memory, size_t size)
{
	return fails("allocation", ENOMEM) ? NULL : real_realloc(memory, size);
}

/* Interrupts a call, or else may shorten it. */
static bool stutters(size_t *size)
{
	const long past = count_call("stutter");
	const size_t most = (size_t)past % LONGEST_STUTTER + 1;

	if (past >= 0 && past % 2 == 0) {
		errno = EINTR;
		return true;
	}
	if (past >= 0 && *size > most)
		*size = most;
	return false;
}

static void note_exit(void)
{
	exiting = true;
}

static bool read_fails(size_t *size)
{
	const char *path = getenv("FAULT_FILE");
	struct stat st;

	/* gcov allocates as it writes its counts. A handler set from within main runs first. */
	if (!atomic_exchange(&has_read, true))
		atexit(note_exit);
	if (count_call("shrink") == 0 &&
	    (!path || stat(path, &st) < 0 || truncate(path, st.st_size / 2) < 0))
		abort();
	return fails("read", EIO) || stutters(size);
}

ssize_t faulty_read(int fd, void *to, size_t size)
{
	return read_fails(&size) ? -1 : readv(fd, &(struct iovec){ to, size }, 1);
}

ssize_t faulty_pread(int fd, void *to, size_t size, off_t offset)
{
	return read_fails(&size) ? -1 : preadv(fd, &(struct iovec){ to, size }, 1, offset);
}

ssize_t faulty_write(int fd, const void *from, size_t size)
{
	if (fd != STDERR_FILENO && (fails("write", ENOSPC) || stutters(&size)))
		return -1;
	return syscall(SYS_write, fd, from, size);
}
