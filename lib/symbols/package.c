#include "symbols/package.h"

#include "symbols/files.h"

#include <dirent.h>

#define DPKG_LISTS "/var/lib/dpkg/info"

enum {
	LIKELY_PREFIX = 3,
};

/* A package may list /lib/x or /bin/x for what a symbolic link has put under /usr. */
static bool lists_file(struct span list, const char *path)
{
	struct span short_form = span_of(path);
	struct path line;

	span_skip(&short_form, "/usr");
	path_format(&line, "%s\n", short_form.ptr);
	for (size_t at; (at = span_find(list, line.text)) != SPAN_NOT_FOUND;
	     list = span_from(list, at + short_form.len)) {
		const struct span before = span_head(list, at);

		if (span_ends(before, "\n") || span_ends(before, "\n/usr"))
			return true;
	}
	return false;
}

/* Most packages are named like their files, and reading all the lists takes 10 ms or more. */
static bool is_likely(struct span package, const char *path)
{
	struct span file = span_basename(span_of(path));

	span_skip(&file, "lib");
	span_skip(&package, "lib");
	file = span_head(span_split(&file, '.'), LIKELY_PREFIX);
	return span_equal(span_head(package, file.len), file);
}

static void search_lists(DIR *lists, const char *path, bool likely, struct buffer *name)
{
	struct buffer text = { 0 };
	struct path list;

	rewinddir(lists);
	for (const struct dirent *entry; name->len == 0 && (entry = readdir(lists));) {
		struct span package = span_of(entry->d_name);

		if (span_chop(&package, ".list") && is_likely(package, path) == likely &&
		    file_read(&text, path_format(&list, DPKG_LISTS "/%s", entry->d_name)) &&
		    lists_file(buffer_span(&text), path))
			buffer_add(name, span_split(&package, ':'));
	}
	buffer_release(&text);
}

static bool is_installed(struct span path)
{
	return (span_starts(path, "/usr/") && !span_starts(path, "/usr/local/")) ||
	       span_starts(path, "/lib") || span_starts(path, "/bin/") ||
	       span_starts(path, "/sbin/");
}

/* The C library keeps the older form of name, and all parts of Python 3.11 have python3.11-dbg. */
static void name_debug_package(struct buffer *name)
{
	struct span rest = buffer_span(name);

	span_skip(&rest, "lib");
	if (span_starts(rest, "python3.")) {
		const struct span python = span_split(&rest, '-');

		memmove(name->bytes, python.ptr, python.len);
		name->len = python.len;
		buffer_add_string(name, "-dbg");
	} else {
		buffer_add_string(name, span_is(rest, "c6") ? "-dbg" : "-dbgsym");
	}
}

void debug_package_of(const char *path, struct buffer *name)
{
	DIR *lists = is_installed(span_of(path)) ? opendir(DPKG_LISTS) : NULL;

	name->len = 0;
	if (!lists)
		return;
	search_lists(lists, path, true, name);
	search_lists(lists, path, false, name);
	closedir(lists);
	if (name->len)
		name_debug_package(name);
}
