#include "readers/scaler/scaler.h"

#include "base/lines.h"
#include "base/number.h"
#include "readers/builder.h"

#include <dirent.h>
#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#define THREAD_PREFIX "threadTiming_"
#define THREAD_SUFFIX ".bin"
#define OUTSIDE_EVERY_FILE UINT64_MAX /* as a callee */
#define OTHER_LAYOUT "it is damaged, or is from Scaler 0.2.1 or earlier"

enum {
	HEADER_WORDS = 3,
	TIMING_WORDS = 5,
	MAGIC = 167,
	COLUMN_CALLS = 0,
	COLUMN_CYCLES,
};

/* An entry of a file's PLT. The binary files have an element for each, in order. */
struct plt_entry {
	uint32_t symbol, caller; /* names */
	uint64_t callee;	 /* a file's id, which means nothing if the entry was never used */
};

struct scaler_reader {
	struct builder builder;
	const char *directory;
	id_array files; /* their names, by id */
	ARRAY(struct plt_entry) entries;
	uint32_t thread;
	struct buffer path;
};

typedef int file_reader(struct scaler_reader *r, struct input *in, struct error *err);

/* Opening a FIFO would wait for a writer for ever. A missing file is left to input_open. */
static int check_regular(const char *path, struct error *err)
{
	struct stat file;

	if (stat(path, &file) == 0 && !S_ISREG(file.st_mode))
		return error_at(err, path, 0, "is not a regular file");
	return 0;
}

static int read_file(struct scaler_reader *r, const char *name, file_reader *read,
		     struct error *err)
{
	struct input in;

	r->path.len = 0;
	buffer_printf(&r->path, "%s/%s", r->directory, name);
	if (check_regular(buffer_string(&r->path), err) < 0 ||
	    input_open(&in, buffer_string(&r->path), err) < 0)
		return -1;

	const int status = read(r, &in, err);

	input_close(&in);
	return status;
}

/* Scaler quotes nothing, so a path may hold commas. */
static bool read_file_name(struct scaler_reader *r, struct span line)
{
	uint64_t id;

	if (!number_parse_count(span_split(&line, ','), &id) || id != r->files.count)
		return false;
	ARRAY_PUSH(r->files, builder_name(&r->builder, line));
	return true;
}

static bool read_symbol(struct scaler_reader *r, struct span line)
{
	const uint32_t symbol = builder_name(&r->builder, span_split(&line, ','));
	uint64_t caller, position;

	if (!number_parse_count(span_split(&line, ','), &caller) || caller >= r->files.count ||
	    !number_parse_count(line, &position))
		return false;
	ARRAY_PUSH(r->entries, (struct plt_entry){ symbol, r->files.items[caller], 0 });
	return true;
}

static int read_rows(struct scaler_reader *r, struct input *in, const char *header,
		     bool (*read)(struct scaler_reader *, struct span), struct error *err)
{
	struct lines lines;
	struct span line;
	int status = 0;
	bool headed = false;

	lines_init(&lines, in);
	while (status >= 0 && (status = lines_next(&lines, &line, err)) == LINE_READ) {
		line = span_trim(line);
		if (line.len && !lines.ended) /* Scaler ends every line */
			status = lines_error(&lines, err, "the file is cut short in '%s'",
					     error_excerpt(line).text);
		else if (line.len && !(headed ? read(r, line) : span_is(line, header)))
			status = lines_error(&lines, err, "expected %s, found '%s'", header,
					     error_excerpt(line).text);
		headed |= line.len > 0;
	}
	lines_release(&lines);
	return status;
}

static int read_file_names(struct scaler_reader *r, struct input *in, struct error *err)
{
	return read_rows(r, in, "fileId,pathName", read_file_name, err);
}

/* The binary files consist of little-endian 64-bit words. */
static int read_words(struct input *in, uint64_t *words, size_t count, struct error *err)
{
	const ssize_t n = input_read(in, (char *)words, count * sizeof *words, err);

	if (n < 0)
		return -1;
	if ((size_t)n < count * sizeof *words)
		return error_at(err, in->name, 0, "the file is cut short");
	for (size_t i = 0; i < count; i++)
		words[i] = le64toh(words[i]);
	return 0;
}

/* Two words, then the magic byte and padding. */
static int read_header(struct input *in, uint64_t words[HEADER_WORDS], struct error *err)
{
	if (read_words(in, words, HEADER_WORDS, err) < 0)
		return -1;
	if ((uint8_t)words[2] != MAGIC)
		return error_at(err, in->name, 0, "a header lacks its magic byte: " OTHER_LAYOUT);
	return 0;
}

/* An array's header has the size of an element, and their number. */
static int begin_array(const struct scaler_reader *r, struct input *in, size_t element_size,
		       struct error *err)
{
	uint64_t header[HEADER_WORDS];

	if (read_header(in, header, err) < 0)
		return -1;
	if (header[0] != element_size)
		return error_at(err, in->name, 0,
				"expected elements of %zu bytes, found %" PRIu64
				": it is damaged, or is from another version of Scaler",
				element_size, header[0]);
	if (header[1] != r->entries.count)
		return error_at(err, in->name, 0,
				"it has %" PRIu64 " elements, but symbolInfo.txt has %zu rows",
				header[1], r->entries.count);
	return 0;
}

static int end_array(struct input *in, struct error *err)
{
	char byte;
	const ssize_t n = input_read(in, &byte, 1, err);

	return n > 0 ? error_at(err, in->name, 0, "there are bytes after the last element")
		     : (int)n;
}

static int read_callees(struct scaler_reader *r, struct input *in, struct error *err)
{
	if (begin_array(r, in, sizeof(uint64_t), err) < 0)
		return -1;
	for (size_t i = 0; i < r->entries.count; i++)
		if (read_words(in, &r->entries.items[i].callee, 1, err) < 0)
			return -1;
	return end_array(in, err);
}

/*
 * Version 0.2.1 has elements of the same size, but with the count in second place. Later ones have
 * 0 there, or the cycles before they were divided among the running threads.
 */
static int add_timing(struct scaler_reader *r, const struct plt_entry *entry,
		      const uint64_t *timing, struct error *err)
{
	struct builder *b = &r->builder;
	const uint64_t cycles = timing[0], unscaled = timing[1], calls = timing[2];
	const char *name = names_get(&b->names, entry->symbol).ptr;
	struct frame callee = { .symbol = entry->symbol };
	struct builder_key key = { .context.thread = r->thread };

	if ((unscaled && unscaled < cycles) || calls > INT64_MAX)
		return error_set(err, "the figures of '%s' are impossible: " OTHER_LAYOUT, name);
	if (!calls && !cycles)
		return 0;
	if (entry->callee < r->files.count)
		callee.module = r->files.items[entry->callee];
	else if (entry->callee != OUTSIDE_EVERY_FILE)
		return error_set(err,
				 "'%s' is in file %" PRIu64 ", which fileName.txt does not list",
				 name, entry->callee);
	key.leaf = builder_frame(b, &callee);
	key.caller = builder_frame(b, &(struct frame){ .module = entry->caller });
	if (builder_add(b, builder_row(b, &key), COLUMN_CALLS, amount_count(calls), err) < 0)
		return -1;
	return builder_add(b, builder_row(b, &key), COLUMN_CYCLES, amount_count(cycles), err);
}

/* The first header gives the thread's creator and lifetime. */
static int read_thread(struct scaler_reader *r, struct input *in, struct error *err)
{
	uint64_t words[TIMING_WORDS];

	if (read_header(in, words, err) < 0 || begin_array(r, in, sizeof words, err) < 0)
		return -1;
	for (size_t i = 0; i < r->entries.count; i++) {
		if (read_words(in, words, TIMING_WORDS, err) < 0)
			return -1;
		if (add_timing(r, &r->entries.items[i], words, err) < 0)
			return error_at(err, in->name, 0, "%s", err->text);
	}
	return end_array(in, err);
}

/* The id in the name of a thread's file; empty for any other file. */
static struct span thread_id(const struct dirent *entry)
{
	struct span name = span_of(entry->d_name);

	return span_skip(&name, THREAD_PREFIX) && span_chop(&name, THREAD_SUFFIX) ? name : SPAN("");
}

static int is_thread_file(const struct dirent *entry)
{
	return thread_id(entry).len > 0;
}

static int read_threads(struct scaler_reader *r, struct error *err)
{
	struct dirent **list;
	const int count = scandir(r->directory, &list, is_thread_file, alphasort);
	int status = 0;

	if (count < 0)
		return error_at(err, r->directory, 0, "cannot list: %s", strerror(errno));
	if (count == 0)
		status = error_at(err, r->directory, 0,
				  "there is no " THREAD_PREFIX "ID" THREAD_SUFFIX
				  "; Scaler writes one as each thread ends");
	for (int i = 0; i < count; i++) {
		r->thread = builder_name(&r->builder, thread_id(list[i]));
		if (status == 0)
			status = read_file(r, list[i]->d_name, read_thread, err);
		free(list[i]);
	}
	free((void *)list);
	return status;
}

/* A call's cycles include those of the calls that it makes, so they add up as the calls do. */
static int read_folder(struct scaler_reader *r, struct input *symbols, struct error *err)
{
	static const struct metric metrics[] = {
		[COLUMN_CALLS] = { METRIC_CALLS, "", .combine = COMBINE_CALLS },
		[COLUMN_CYCLES] = { "cycles", "", .combine = COMBINE_CALLS },
	};

	r->builder.profile.complete = false; /* only calls through a PLT are seen */
	for (size_t i = 0; i < COUNT_OF(metrics); i++)
		if (profile_add_metric(&r->builder.profile, &metrics[i], err) < 0)
			return -1;
	if (read_file(r, "fileName.txt", read_file_names, err) < 0 ||
	    read_rows(r, symbols, "funcName,fileId,symIdInFile", read_symbol, err) < 0 ||
	    read_file(r, "realFileId.bin", read_callees, err) < 0 || read_threads(r, err) < 0)
		return -1;
	return builder_write(&r->builder, err);
}

int scaler_parse(struct parse_job *job, struct error *err)
{
	struct scaler_reader r = { .directory = job->directory };

	if (!job->directory)
		return error_at(err, job->in->name, 0, "expected the folder that Scaler wrote");
	builder_begin(&r.builder, job, "scaler", SPAN(""), SPAN(""));
	r.builder.profile.path = profile_keep(&r.builder.profile, span_of(job->directory));

	const int status = read_folder(&r, job->in, err);

	builder_release(&r.builder);
	ARRAY_RELEASE(r.files);
	ARRAY_RELEASE(r.entries);
	buffer_release(&r.path);
	return status;
}

int scaler_locate(const char *operand, struct buffer *path, struct error *err)
{
	struct stat file;

	buffer_add_string(path, operand);
	if (strcmp(operand, "-") == 0 || stat(operand, &file) < 0 || !S_ISDIR(file.st_mode))
		return 0;
	buffer_add_string(path,
			  span_ends(span_of(operand), "/") ? "symbolInfo.txt" : "/symbolInfo.txt");
	if (stat(buffer_string(path), &file) < 0 && errno == ENOENT)
		return error_at(
			err, operand, 0,
			"this directory has no symbolInfo.txt, so it is not one that Scaler wrote");
	return check_regular(buffer_string(path), err);
}

int scaler_parse_directory(struct parse_job *job, const char *directory, struct error *err)
{
	struct buffer path = { 0 };
	struct input in;
	struct parse_job own = *job;
	int status = scaler_locate(directory, &path, err);
	const char *first = buffer_string(&path);

	own.in = &in;
	own.directory = directory;
	if (status == 0)
		status = input_open(&in, first, err);
	if (status == 0) {
		status = scaler_parse(&own, err);
		input_close(&in);
	}
	buffer_release(&path);
	return status;
}
