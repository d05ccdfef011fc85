/* The functions and source files in the stacks of one table. */
#ifndef ANNOTATE_CODE_INDEX_H
#define ANNOTATE_CODE_INDEX_H

#include "annotate/run_set.h"
#include "annotate/source_file.h"
#include "base/optional_id.h"

/* A source such as "a.c:12", taken apart. Both are 0 if there is no line. */
struct file_line {
	uint32_t file; /* in code_index.files */
	uint32_t line;
};

/* A module and a symbol, whether its code was inlined or called. */
struct code_function {
	bool has_lines;
	bool is_called; /* in some stack it is not inlined */
};

/* The runs in which one function has another inlined, and those in which it calls the other. */
struct call_forms {
	run_set inlined, called;
};

struct code_index {
	const struct table *t;
	size_t measure;
	struct names files;
	MAP(uint32_t, struct file_line) sources;	     /* by name in the aggregate */
	MAP(struct id_pair, struct code_function) functions; /* by module and symbol */
	MAP(struct id_pair, struct call_forms) calls; /* by the caller's and callee's symbols */
	run_set runs_with_lines;
	pair_set sampled_files; /* each a file and a run */
	/*
	 * For each file: it is the program's own, which means that it is on this machine and is no
	 * library's. If no file is here, the files of the functions that the gate takes as own
	 * count.
	 */
	ARRAY(bool) own_files;
};

void code_index_build(struct code_index *index, const struct table *t, size_t measure,
		      const struct source_files *files);
void code_index_release(struct code_index *index);

struct file_line code_index_line(const struct code_index *index, uint32_t source);

/* Absent for a location without a symbol, or one that is not in the table's stacks. */
struct optional_id code_index_function(const struct code_index *index, struct location location);

static inline bool code_index_is_own(const struct code_index *index, uint32_t source)
{
	return index->own_files.items[code_index_line(index, source).file];
}

/*
 * Whether a path's last frame is listed under its call: it is inlined, or it is a call that only
 * another run has inlined, so that the runs have to be compared line by line all the same.
 */
bool code_index_nests(const struct code_index *index, uint32_t path);

/* Only then does the run say where its copy of the file is, and which text it built. */
bool code_index_has_samples(const struct code_index *index, uint32_t file, size_t run);

#endif
