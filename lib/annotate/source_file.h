/* Finds each run's source files, and decides whether they hold the text that was built. */
#ifndef ANNOTATE_SOURCE_FILE_H
#define ANNOTATE_SOURCE_FILE_H

#include "table/table.h"

typedef ARRAY(struct span) span_array;

enum source_status {
	/* The text may be shown: */
	SOURCE_VERIFIED,     /* it has the recorded checksum, or is no newer than the binary */
	SOURCE_UNCHECKED,    /* there is no checksum, and no time to compare with */
	SOURCE_NEWER_CHOSEN, /* newer than the binary, but in a tree that the user named */
	/* The text is withheld: */
	SOURCE_NEWER,
	SOURCE_DIFFERENT, /* by its checksum, or since it lacks a line that was sampled */
	SOURCE_MISSING,
};

/* One run's copy of a source file. */
struct source_file {
	struct source_version version; /* as the run's profiles state it */
	const char *path;	       /* where it was found; else the recorded path */
	enum source_status status;
	bool dated_by_profile; /* `version.built` is the profile's time, not the binary's */
	struct buffer text;
	span_array lines; /* without their ends; none if the text is withheld */
};

/* A file as the frames of one run of a table name it. */
struct source_request {
	const struct table *t;
	size_t run;
	const char *file;
	const char *module; /* that holds its code, or "" */
};

/* A file stays where it is while more are added. */
struct source_slot {
	struct source_file *file;
};

struct source_key {
	uint32_t bench, run; /* names in the aggregate */
	uint32_t file;	     /* in source_files.names */
};

/* The files that have been sought so far, for the tables of one aggregate. All zeros is empty. */
struct source_files {
	ARRAY(const char *) trees; /* each "RUN=DIR", or "DIR" for all runs; borrowed */
	struct names names;
	MAP(struct source_key, struct source_slot) files;
};

/* Fails if a tree is no directory, or names a run that no profile has. */
MUST_CHECK int source_files_check_trees(const struct source_files *files,
					const profile_array *profiles, struct error *err);

/* Whether any file stands where this one is sought. It is not read. */
bool source_files_exist(const struct source_files *files, const struct source_request *request);

/* Never NULL. The result lasts until source_files_release. */
struct source_file *source_files_get(struct source_files *files,
				     const struct source_request *request);

void source_files_release(struct source_files *files);

static inline bool source_is_shown(const struct source_file *file)
{
	return file->status < SOURCE_NEWER;
}

/* Withholds a file that ends before a line that was sampled. */
void source_expect_line(struct source_file *file, uint32_t line);

/* Whether two runs built the same text, as far as their profiles can tell. */
bool source_same_version(const struct source_file *a, const struct source_file *b);

#endif
