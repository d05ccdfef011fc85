/* The flag by which annotate-runs, check-runs and summarize are told where the source is. */
#ifndef CLI_SOURCE_FLAG_H
#define CLI_SOURCE_FLAG_H

#include "alloc/alloc.h"
#include "annotate/source_file.h"

/* Its entry in a table of flags. */
#define SOURCE_FLAG(id)                                                                            \
	{                                                                                          \
		id, "source", "[RUN=]DIR",                                                         \
			"where a run's source tree is, if not where it was built"                  \
	}

/* Once the profiles are read and labelled, source_files_check_trees judges the value. */
static inline void source_flag_take(struct source_files *files, const char *value)
{
	ARRAY_PUSH(files->trees, value);
}

#endif
