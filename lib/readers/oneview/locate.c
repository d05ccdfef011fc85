/* Chooses the file to read in the directory of a report. */
#include "readers/oneview/oneview.h"

#include "alloc/alloc.h"

#include <glob.h>
#include <sys/stat.h>

enum {
	MAX_LEVELS = 3,
};

/* Finds the files of this name that lie nearest the top of the directory. The caller frees them. */
static void find(const char *directory, const char *name, glob_t *found)
{
	struct buffer pattern = { 0 };
	struct span rest = span_of(directory);
	int status = GLOB_NOMATCH;

	for (span_chop(&rest, "/"); rest.len; rest = span_from(rest, 1)) {
		if (strchr("*?[\\", rest.ptr[0]))
			buffer_add_byte(&pattern, '\\');
		buffer_add_byte(&pattern, rest.ptr[0]);
	}
	for (int level = 0; level <= MAX_LEVELS && status == GLOB_NOMATCH; level++) {
		const size_t above = pattern.len;

		buffer_printf(&pattern, "/%s", name);
		status = glob(buffer_string(&pattern), 0, NULL, found);
		pattern.len = above;
		buffer_add_string(&pattern, "/*");
	}
	buffer_release(&pattern);
	must(status != GLOB_NOSPACE);
}

/* The kinds of file that can serve. */
enum file_kind {
	COMPARISON,
	PAGE,
	TABLE,
	PLAIN_TABLE,
	FILE_KINDS,
};

static const char *const function_files[FILE_KINDS] = { "functions.html", "fcts_and_loops.html",
							"lprof_functions.csv", NULL };

static const char *const loop_files[FILE_KINDS] = { "loops.html", "loops_index.html",
						    "expert_loops.csv", "lprof_loops.csv" };

/*
 * A comparison holds its runs' pages. A run's table has the small entries that its page omits, but
 * a scalability report has a table for each run and one page for them all.
 */
static enum file_kind choose(const glob_t *found)
{
	const size_t pages = found[PAGE].gl_pathc, tables = found[TABLE].gl_pathc;

	if (found[COMPARISON].gl_pathc)
		return COMPARISON;
	if (pages)
		return pages == 1 && tables == 1 ? TABLE : PAGE;
	return tables ? TABLE : PLAIN_TABLE;
}

static int add_only_path(const glob_t *best, const char *const *files, struct buffer *path,
			 struct error *err)
{
	if (best->gl_pathc == 0)
		return error_set(err, "found no %s, %s or %s in this directory", files[COMPARISON],
				 files[PAGE], files[TABLE]);
	if (best->gl_pathc > 1)
		return error_set(
			err,
			"this directory holds several reports, such as '%s' and '%s'; name "
			"each one that you want",
			best->gl_pathv[0], best->gl_pathv[1]);
	buffer_add_string(path, best->gl_pathv[0]);
	return 0;
}

int oneview_locate(const char *operand, bool loops, struct buffer *path, struct error *err)
{
	const char *const *files = loops ? loop_files : function_files;
	glob_t found[FILE_KINDS] = { { 0 } };
	struct stat file;

	if (strcmp(operand, "-") == 0 || stat(operand, &file) < 0 || !S_ISDIR(file.st_mode)) {
		buffer_add_string(path, operand);
		return 0;
	}
	for (size_t i = 0; i < FILE_KINDS && files[i]; i++)
		find(operand, files[i], &found[i]);

	const int status = add_only_path(&found[choose(found)], files, path, err);

	if (status < 0)
		error_locate(err, operand, 0);
	for (size_t i = 0; i < FILE_KINDS; i++)
		globfree(&found[i]);
	return status;
}
