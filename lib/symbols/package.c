#include "symbols/package.h"

#include "base/array.h"
#include "symbols/files.h"

#define DPKG_LISTS "/var/lib/dpkg/info"

enum {
	SEARCHED_LEVELS = 3, /* the file, and two folders above it */
};

/* The search for the package that holds one file. */
struct package_search {
	const char *path;
	struct buffer *name; /* empty until it is found */
	struct buffer list;
};

bool path_is_packaged(const char *path)
{
	const struct span name = span_of(path);

	return (span_starts(name, "/usr/") && !span_starts(name, "/usr/local/")) ||
	       span_starts(name, "/lib") || span_starts(name, "/bin/") ||
	       span_starts(name, "/sbin/");
}

bool dpkg_is_present(void)
{
	struct file_status status;

	return file_status_of(&status, DPKG_LISTS);
}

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

/* The list of a package that can be installed for several architectures has one in its name. */
static void try_package(struct package_search *s, const char *package)
{
	static const char *const architectures[] = { "", ":amd64", ":arm64" };
	struct path list;

	for (size_t i = 0; i < COUNT_OF(architectures) && s->name->len == 0; i++)
		if (file_read(&s->list, path_format(&list, DPKG_LISTS "/%s%s.list", package,
						    architectures[i])) &&
		    lists_file(buffer_span(&s->list), s->path))
			buffer_add_string(s->name, package);
}

/* By Debian's policy libjq.so.1 is in libjq1, libgcc_s.so.1 in libgcc-s1, libx2.so.3 in libx2-3. */
static void try_library(struct package_search *s, struct span file)
{
	const struct span stem = span_head(file, span_find(file, ".so."));
	struct span rest = span_from(file, stem.len + strlen(".so."));
	const struct span version = span_split(&rest, '.');
	struct path name, renamed;

	path_format(&name, "%.*s%s%.*s", (int)stem.len, stem.ptr,
		    stem.len && is_digit(span_end(stem)[-1]) ? "-" : "", (int)version.len,
		    version.ptr);
	for (char *c = name.text; *c; c++)
		*c = (char)(*c == '_' ? '-' : is_letter(*c) ? *c | ' ' : *c);
	try_package(s, name.text);
	try_package(s, path_format(&renamed, "%st64", name.text));
}

/* A program's package has its name or its folder's, as have /usr/lib/python3.11 and .../gcc/12. */
static void try_program(struct package_search *s, struct span name)
{
	static const char *const forms[][2] = { { "", "" },	     { "", "-minimal" },
						{ "", "-base" },     { "", "-utils" },
						{ "cpp-", "" },	     { "g++-", "" },
						{ "lib", "-stdlib" } };
	struct path package;

	for (size_t i = 0; i < COUNT_OF(forms) && s->name->len == 0; i++)
		try_package(s, path_format(&package, "%s%.*s%s", forms[i][0], (int)name.len,
					   name.ptr, forms[i][1]));
}

static void try_usual_packages(struct package_search *s)
{
	static const char *const collections[] = { "coreutils",
						   "libc6",
						   "findutils",
						   "util-linux",
						   "binutils-x86-64-linux-gnu",
						   "binutils-aarch64-linux-gnu" };
	struct span rest = span_of(s->path);

	if (span_contains(span_basename(rest), ".so."))
		try_library(s, span_basename(rest));
	for (int level = 0; level < SEARCHED_LEVELS; level++) {
		try_program(s, span_basename(rest));
		rest.len -= span_basename(rest).len;
		span_chop(&rest, "/");
	}
	for (size_t i = 0; i < COUNT_OF(collections); i++)
		try_package(s, collections[i]);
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
	struct package_search s = { path, name, { 0 } };

	name->len = 0;
	if (path_is_packaged(path))
		try_usual_packages(&s);
	buffer_release(&s.list);
	if (name->len)
		name_debug_package(name);
}
