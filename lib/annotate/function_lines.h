/* Reads a line tree across the runs: one function's sampled lines, sorted into its files. */
#ifndef ANNOTATE_FUNCTION_LINES_H
#define ANNOTATE_FUNCTION_LINES_H

#include "annotate/alignment.h"
#include "annotate/line_tree.h"

/* What a row stands for in each run. A line that has shifted is a different node in each. */
struct row_nodes {
	struct optional_id nodes[MAX_LISTED_RUNS];
	run_set unknown; /* the runs in which nothing can be said to correspond to the row */
};

/* The children of a row's nodes that have this label. */
struct row_nodes row_nodes_children(const struct line_tree *tree, const struct row_nodes *row,
				    uint32_t label);

bool row_nodes_any(const struct row_nodes *row);

/* The symbols inlined at a line that reach `least[run]` in some run, the costliest first. */
id_array row_nodes_inlined(const struct line_tree *tree, const struct row_nodes *line,
			   const double *least);

struct sampled_line {
	struct file_line place;
	uint32_t node;
};

typedef ARRAY(struct sampled_line) sampled_line_array;

struct function_lines {
	size_t runs;
	sampled_line_array lines[MAX_LISTED_RUNS]; /* by rising number */
	id_array files;				   /* of any run, the costliest first */
};

void function_lines_gather(struct function_lines *out, const struct line_tree *tree,
			   const struct row_nodes *function);
void function_lines_release(struct function_lines *lines);

/* A function's lines in one of its files. All zeros is empty. */
struct file_lines {
	uint32_t files[MAX_LISTED_RUNS];	    /* what each run calls the file, or 0 */
	struct run_source sources[MAX_LISTED_RUNS]; /* their `file` is for the caller to set */
	id_array nodes[MAX_LISTED_RUNS];	    /* for each sampled line */
};

/*
 * Takes the lines of the file at a position in function->files. Position 0 is each run's own main
 * file, so that a function that has moved to another file is still aligned. False if no line is
 * left.
 */
bool file_lines_take(struct file_lines *out, const struct function_lines *function,
		     size_t position);
void file_lines_release(struct file_lines *lines);

/* The nodes of a row of the alignment that was made from file->sources. */
struct row_nodes file_lines_nodes(const struct file_lines *file, const struct alignment *alignment,
				  size_t row);

#endif
