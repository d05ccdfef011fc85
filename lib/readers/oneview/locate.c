#include "readers/oneview/oneview.h"

#include <glob.h>
#include <sys/stat.h>

enum {
	MAX_LEVELS = 3,
};

/* Finds the files of this name that lie nearest the top of the directory. Free them in any case. */
static bool find(const char *directory, const char *name, glob_t *found)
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

		const char *text = buffer_string(&pattern);

		status = pattern.failed ? GLOB_NOSPACE : glob(text, 0, NULL, found);
		pattern.len = above;
		buffer_add_string(&pattern, "/*");
	}
	buffer_release(&pattern);
	return status != GLOB_NOSPACE;
}

struct candidates {
	glob_t comparisons, pages, tables;
};

/*
 * A comparison holds its runs' pages. A run's table has the small functions that its page omits,
 * but a scalability report has a table for each run and one page for them all.
 */
static int choose(const struct candidates *c, const char *directory, struct buffer *path,
		  struct error *err)
{
	const glob_t *best = &c->pages;

	if (c->comparisons.gl_pathc)
		best = &c->comparisons;
	else if (c->pages.gl_pathc == 0 || (c->pages.gl_pathc == 1 && c->tables.gl_pathc == 1))
		best = &c->tables;
	if (best->gl_pathc == 0)
		return error_at(err, directory, 0,
				"found no functions.html, fcts_and_loops.html or "
				"lprof_functions.csv in this directory");
	if (best->gl_pathc > 1)
		return error_at(err, directory, 0,
				"this directory holds several reports, such as '%s' and '%s'; name "
				"each one that you want",
				best->gl_pathv[0], best->gl_pathv[1]);
	buffer_add_string(path, best->gl_pathv[0]);
	return 0;
}

int oneview_locate(const char *operand, struct buffer *path, struct error *err)
{
	struct candidates c = { 0 };
	struct stat file;

	if (strcmp(operand, "-") == 0 || stat(operand, &file) < 0 || !S_ISDIR(file.st_mode)) {
		buffer_add_string(path, operand);
		return 0;
	}

	const bool fine = find(operand, "functions.html", &c.comparisons) &&
			  find(operand, "fcts_and_loops.html", &c.pages) &&
			  find(operand, "lprof_functions.csv", &c.tables);
	const int status = fine ? choose(&c, operand, path, err) : error_memory(err);

	globfree(&c.comparisons);
	globfree(&c.pages);
	globfree(&c.tables);
	return status;
}
