#include "annotate/source_file.h"

#include "alloc/alloc.h"
#include "base/lines.h"
#include "symbols/checksum.h"
#include "symbols/files.h"
#include "verdict/gate/ownership.h"

#include <sys/stat.h>

static bool is_directory(const char *path)
{
	struct stat st;

	return stat(path, &st) == 0 && S_ISDIR(st.st_mode);
}

/* A run's name may hold '=' itself, so the argument is not split at the first. */
static const char *directory_for_run(const char *tree, const char *run)
{
	struct span rest = span_of(tree);

	return span_skip(&rest, run) && span_skip(&rest, "=") && is_directory(rest.ptr) ? rest.ptr
											: NULL;
}

static int check_tree(const char *tree, const profile_array *profiles, struct error *err)
{
	const char *equals = strrchr(tree, '=');

	if (is_directory(tree))
		return 0;
	for (size_t i = 0; i < profiles->count; i++)
		if (directory_for_run(tree, profiles->items[i].run))
			return 0;
	if (equals && is_directory(equals + 1))
		return error_set(err, "--source: there is no run '%.*s'", (int)(equals - tree),
				 tree);
	return error_set(err, "--source: '%s' is not a directory", equals ? equals + 1 : tree);
}

int source_files_check_trees(const struct source_files *files, const profile_array *profiles,
			     struct error *err)
{
	for (size_t i = 0; i < files->trees.count; i++)
		if (check_tree(files->trees.items[i], profiles, err) < 0)
			return -1;
	return 0;
}

static const struct source_version *find_version(const struct profile *profile, const char *path)
{
	for (size_t i = 0; i < profile->source_versions.count; i++)
		if (strcmp(profile->source_versions.items[i].path, path) == 0)
			return &profile->source_versions.items[i];
	return NULL;
}

/* A repeat mentions only the files in which it has samples, so all of a run's are asked. */
static struct source_version recorded_version(const struct source_request *request)
{
	const struct table_run *run = &request->t->runs.items[request->run];
	struct source_version version = { .path = request->file };

	for (size_t member = run->first; member < run->end; member++) {
		for (size_t n = 0; n < table_profile_count(request->t, member); n++) {
			const struct profile *profile = table_profile(request->t, member, n);
			const char *path = profile_recorded_path(profile, request->file);
			const struct source_version *stated = find_version(profile, path);

			if (stated)
				return *stated;
			if (path != request->file)
				version.path = path;
		}
	}
	return version;
}

/* Without a stated version, the code is no younger than its binary, nor than its profile's file. */
static void date_by_files(struct source_file *file, const struct source_request *request)
{
	const struct table *t = request->t;
	const struct profile *profile = table_profile(t, t->runs.items[request->run].first, 0);
	const uint64_t binary = modification_time(profile_recorded_path(profile, request->module));
	const uint64_t recorded = modification_time(profile->path);

	file->dated_by_profile = recorded && (!binary || recorded < binary);
	file->version.built = file->dated_by_profile ? recorded : binary;
}

/* A place at which a file exists. */
struct candidate_path {
	uint32_t path; /* in the list's names */
	bool in_tree;
};

struct candidate_paths {
	struct names names;
	ARRAY(struct candidate_path) list;
};

static void add_if_present(struct candidate_paths *found, uint32_t path, bool in_tree)
{
	if (modification_time(names_get(&found->names, path).ptr))
		ARRAY_PUSH(found->list, (struct candidate_path){ path, in_tree });
}

/* /build/src/a.c may be DIR/build/src/a.c, DIR/src/a.c or DIR/a.c. */
static void search_tree(struct candidate_paths *found, const char *directory, struct span path)
{
	struct span root = span_of(directory);

	span_take_last_any(&root, "/");
	for (span_take_any(&path, "/"); path.len; span_split(&path, '/'))
		add_if_present(
			found,
			names_format(&found->names, "%.*s/%s", (int)root.len, root.ptr, path.ptr),
			true);
}

/* The likeliest place comes first. A tree's string.h is not /usr/include/string.h. */
static void find_candidates(struct candidate_paths *found, const struct source_files *files,
			    const struct source_request *request, struct span path)
{
	const char *run = table_run_name(request->t, request->run);
	const bool is_library = source_is_library(path);

	if (is_library)
		add_if_present(found, names_add(&found->names, path), false);
	for (size_t i = 0; i < files->trees.count; i++)
		if (directory_for_run(files->trees.items[i], run))
			search_tree(found, directory_for_run(files->trees.items[i], run), path);
	for (size_t i = 0; i < files->trees.count; i++)
		if (is_directory(files->trees.items[i]))
			search_tree(found, files->trees.items[i], path);
	if (!is_library)
		add_if_present(found, names_add(&found->names, path), false);
}

static void release_candidates(struct candidate_paths *found)
{
	names_release(&found->names);
	ARRAY_RELEASE(found->list);
}

bool source_files_exist(const struct source_files *files, const struct source_request *request)
{
	struct candidate_paths found = { 0 };

	find_candidates(&found, files, request, span_of(recorded_version(request).path));

	const bool exists = found.list.count > 0;

	release_candidates(&found);
	return exists;
}

static bool same_checksum(struct checksum a, struct checksum b)
{
	return a.known && b.known && memcmp(a.md5, b.md5, sizeof a.md5) == 0;
}

bool source_same_version(const struct source_file *a, const struct source_file *b)
{
	if (a->version.checksum.known || b->version.checksum.known)
		return same_checksum(a->version.checksum, b->version.checksum);
	return a->version.built == b->version.built &&
	       strcmp(a->version.path, b->version.path) == 0;
}

static enum source_status read_and_judge(struct source_file *file, bool in_tree)
{
	const struct source_version *version = &file->version;

	if (!file_read(&file->text, file->path))
		return SOURCE_MISSING;
	if (version->checksum.known)
		return same_checksum(version->checksum, checksum_of(buffer_span(&file->text)))
			       ? SOURCE_VERIFIED
			       : SOURCE_DIFFERENT;
	if (!version->built)
		return SOURCE_UNCHECKED;
	if (modification_time(file->path) <= version->built)
		return SOURCE_VERIFIED;
	return in_tree ? SOURCE_NEWER_CHOSEN : SOURCE_NEWER;
}

/* Only a checksum can pick among several places. If none has it, the first is reported. */
static void read_best(struct source_files *files, struct source_file *file,
		      const struct candidate_paths *found)
{
	for (size_t i = 0; i < found->list.count; i++) {
		const struct candidate_path candidate = found->list.items[i];
		const char *first = file->path;
		const uint32_t path =
			names_add(&files->names, names_get(&found->names, candidate.path));

		file->path = names_get(&files->names, path).ptr;
		file->status = read_and_judge(file, candidate.in_tree);
		if (file->status < SOURCE_DIFFERENT)
			return;
		file->path = i ? first : file->path;
	}
}

static void split_lines(struct source_file *file)
{
	struct span rest = buffer_span(&file->text);

	span_skip(&rest, BYTE_ORDER_MARK);
	for (const char end = lines_end_in_cr(rest) ? '\r' : '\n'; rest.len;) {
		struct span line = span_split(&rest, end);

		span_take_last(&line, is_space);
		ARRAY_PUSH(file->lines, line);
	}
}

static struct source_file *load(struct source_files *files, const struct source_request *request)
{
	struct source_file *file = xcalloc(1, sizeof *file);
	struct candidate_paths found = { 0 };

	file->version = recorded_version(request);
	file->path = file->version.path;
	file->status = SOURCE_MISSING;
	if (!file->version.checksum.known && !file->version.built)
		date_by_files(file, request);
	find_candidates(&found, files, request, span_of(file->version.path));
	read_best(files, file, &found);
	release_candidates(&found);
	if (source_is_shown(file))
		split_lines(file);
	return file;
}

struct source_file *source_files_get(struct source_files *files,
				     const struct source_request *request)
{
	const struct source_key key = { request->t->bench,
					request->t->runs.items[request->run].name,
					names_add(&files->names, span_of(request->file)) };
	struct source_slot *slot = MAP_ADD(files->files, &key);
	struct source_request kept = *request;

	kept.file = names_get(&files->names, key.file).ptr;
	if (!slot->file)
		slot->file = load(files, &kept);
	return slot->file;
}

void source_expect_line(struct source_file *file, uint32_t line)
{
	if (source_is_shown(file) && line > file->lines.count && !file->version.checksum.known) {
		file->status = SOURCE_DIFFERENT;
		file->lines.count = 0;
	}
}

void source_files_release(struct source_files *files)
{
	for (size_t i = 0; i < files->files.values.count; i++) {
		struct source_file *file = files->files.values.items[i].file;

		buffer_release(&file->text);
		ARRAY_RELEASE(file->lines);
		free(file);
	}
	MAP_RELEASE(files->files);
	names_release(&files->names);
	ARRAY_RELEASE(files->trees);
}
