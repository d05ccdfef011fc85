#include "symbols/identity.h"

#include "base/number.h"
#include "symbols/package.h"

#include <inttypes.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <zlib.h>

enum {
	START_TIME_FIELD = 20, /* of /proc/PID/stat, counted from the end of the name */
};

/*
 * "cp -p" and "mv" keep an old time of modification, but not of status. The latter also changes
 * whenever perf links a file into its cache or out of it, so it says nothing of a linked file, or
 * of the system's files, which everybody's recordings link and no package manager overwrites.
 */
static int64_t written_at(const struct file_status *status, const char *path)
{
	return status->has_links || path_is_packaged(path) ||
			       status->modified > status->status_changed
		       ? status->modified
		       : status->status_changed;
}

/* Overlay file systems change an inode's high bits. */
static bool has_inode(const struct file_status *status, const struct file_identity *wanted)
{
	return (uint32_t)status->inode == (uint32_t)wanted->inode;
}

static bool has_other_generation(int fd, const struct file_identity *wanted)
{
	long generation = 0;

	return wanted->generation && ioctl(fd, FS_IOC_GETVERSION, &generation) == 0 &&
	       (uint32_t)generation != wanted->generation;
}

static bool is_unchanged(struct origin *origin, const struct file_identity *wanted,
			 const struct elf_file *file)
{
	if (wanted->inode ? !has_inode(&file->status, wanted) : !origin_is_this_machine(origin))
		return false;
	if (wanted->is_injected)
		return !origin->finished || file->status.modified <= origin->finished;
	return !has_other_generation(file->fd, wanted) &&
	       !origin_is_after(origin, written_at(&file->status, wanted->path), wanted->mapped_at);
}

static bool has_checksum(Elf *elf, uint32_t checksum)
{
	size_t size;
	const char *bytes = elf_rawfile(elf, &size);

	return bytes && crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

bool identity_matches(struct origin *origin, const struct file_identity *wanted,
		      const struct elf_file *file, enum provenance provenance)
{
	const struct elf_build_id own = elf_file_build_id(file->elf);
	const bool has_id = build_id_equal(&own, &wanted->build_id);

	if (wanted->id_source == ID_OF_SUCCESSOR && provenance == GIVEN_BY_USER)
		return !has_id;
	if (wanted->id_source != ID_OF_SUCCESSOR && wanted->build_id.hex[0])
		return has_id;
	if (wanted->has_checksum)
		return has_checksum(file->elf, wanted->checksum);
	return provenance == GIVEN_BY_USER || is_unchanged(origin, wanted, file);
}

int64_t identity_version(struct origin *origin, const struct file_identity *file)
{
	struct file_status status;

	if (file->is_injected || !file_status_of(&status, file->path))
		return 0;

	const int64_t written = written_at(&status, file->path);
	const bool has_own_id = file->id_source == ID_OF_FILE && file->build_id.hex[0];

	return !has_own_id && origin_is_after(origin, written, file->mapped_at) ? 0 : written;
}

bool identity_was_replaced(struct origin *origin, const struct file_identity *wanted)
{
	struct file_status status;

	if (wanted->is_injected || !origin->last_sample || !file_status_of(&status, wanted->path))
		return false;

	const int64_t written = written_at(&status, wanted->path);

	return !origin_is_after_end(origin, written) &&
	       origin_is_after(origin, written, wanted->mapped_at);
}

bool identity_is_in_place(const struct file_identity *wanted)
{
	struct file_status status;
	const int fd = file_open_regular(wanted->path, &status);

	if (fd < 0)
		return false;

	const bool is_same = has_inode(&status, wanted) && !has_other_generation(fd, wanted);

	close(fd);
	return is_same;
}

/* The wall time at which the process that now has this number started, or 0 if there is none. */
static int64_t start_of_process(uint32_t pid)
{
	struct buffer text = { 0 };
	struct path path;
	uint64_t ticks;

	file_read(&text, path_format(&path, "/proc/%" PRIu32 "/stat", pid));

	struct span rest = span_from(buffer_span(&text), span_find_last(buffer_span(&text), ")"));

	for (int field = 0; field < START_TIME_FIELD; field++)
		span_take_word(&rest);

	const bool exists = number_parse_count(span_take_word(&rest), &ticks);

	buffer_release(&text);
	return exists ? nanoseconds_by(CLOCK_REALTIME) - nanoseconds_by(CLOCK_BOOTTIME) +
				(int64_t)ticks * (1000000000 / sysconf(_SC_CLK_TCK))
		      : 0;
}

/* A recording that was made in a pid namespace has numbers that mean other processes here. */
static bool runs_executable(const struct process_identity *process)
{
	struct path link, target;
	const ssize_t size = readlink(path_format(&link, "/proc/%" PRIu32 "/exe", process->pid),
				      target.text, sizeof target.text);
	struct span path = { target.text, size > 0 ? (size_t)size : 0 };

	span_chop(&path, " (deleted)");
	return path.len && process->executable &&
	       span_equal(span_basename(path), span_basename(span_of(process->executable)));
}

bool identity_process_lives(struct origin *origin, const struct process_identity *process)
{
	const int64_t start = origin_is_this_machine(origin) && runs_executable(process)
				      ? start_of_process(process->pid)
				      : 0;

	return start && !origin_is_after(origin, start, process->seen_at);
}

/*
 * A log may grow after the recording only if its process went on running. That is so of a process
 * that still runs, and is taken to be so of a process that perf attached to and did not see end.
 */
enum gap identity_judge_log(struct origin *origin, const struct process_identity *process,
			    const struct file_status *log)
{
	if (origin_is_before(origin, log->modified, process->started))
		return GAP_JIT_OLDER;
	if (process->exited)
		return origin_is_after(origin, log->modified, process->exited) ? GAP_JIT_NEWER
									       : GAP_NONE;
	if (!origin->finished || log->modified <= origin->finished ||
	    identity_process_lives(origin, process))
		return GAP_NONE;
	return !process->started && origin_is_this_machine(origin) && log->created &&
			       log->created <= origin->finished
		       ? GAP_NONE
		       : GAP_JIT_NEWER;
}
