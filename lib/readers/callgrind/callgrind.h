/*
 * The format of callgrind and cachegrind, as a complete profile for each process. Callgrind may
 * spread a process over files, one for each dump and thread, so it can wait in a list for the rest.
 */
#ifndef READERS_CALLGRIND_CALLGRIND_H
#define READERS_CALLGRIND_CALLGRIND_H

#include "base/optional_id.h"
#include "readers/builder.h"

/* The line at which calls arrive in a function. */
struct entry_line {
	uint64_t line;
	bool varies;
};

struct process {
	struct builder builder;		  /* a frame is a function, and its source a file */
	uint32_t events;		  /* the "events:" line, as a name; 0 until it is read */
	size_t event_count;		  /* the metric after these is `calls` */
	ARRAY(struct entry_line) entries; /* for each frame number */
	pair_set files;			  /* the part and thread of each of its files */
	bool by_cachegrind;
};

struct process_key {
	uint32_t directory, pid, command;
};

/* All zeros is empty. */
struct process_list {
	ARRAY(struct process) waiting;
	struct names names;
	MAP(struct process_key, struct optional_id) latest; /* a position in `waiting` */
	struct names bases; /* the paths of dumps, less their part and thread */
	struct names empty; /* the paths of empty files */
};

/* Adds a file to its process, and writes that at once if no other file can belong to it. */
MUST_CHECK int callgrind_parse(struct process_list *list, struct parse_job *job, struct error *err);

/* Writes the waiting processes, after the last file. */
MUST_CHECK int callgrind_finish(struct process_list *list, struct parse_job *job,
				struct error *err);

void callgrind_release(struct process_list *list);

/* The rest is for the reader's own files. */

/* What a header says of the file's origin. Names are numbers in the list's `names`, or 0. */
struct callgrind_header {
	uint32_t pid, command, part, thread;
	bool at_exit; /* the dump was made when the program ended */
};

enum creator {
	CREATOR_UNNAMED,
	CREATOR_OTHER,
	CREATOR_XDEBUG,
	CREATOR_CALLGRIND,  /* ends each part with "totals:" */
	CREATOR_CACHEGRIND, /* ends the file with "summary:" */
};

/* Each kind of name is numbered by itself: "fn=(7) main" makes "fn=(7)" stand for main. */
enum name_kind {
	NAME_OF_OBJECT,
	NAME_OF_FILE,
	NAME_OF_FUNCTION,
	NAME_KIND_COUNT,
};

/* How one file writes its names. */
struct callgrind_naming {
	enum creator creator;
	const char *system_unit; /* of the times in system calls */
	MAP(uint64_t, uint32_t) compressed[NAME_KIND_COUNT];
};

MUST_CHECK int callgrind_add_event(const struct callgrind_naming *naming, struct profile *profile,
				   struct span event, struct error *err);

/* Reads what follows "fn=" or the like. *name is a number in `names`, and 0 if it is unknown. */
MUST_CHECK int callgrind_read_name(struct callgrind_naming *naming, enum name_kind kind,
				   struct span text, struct names *names, uint32_t *name,
				   struct error *err);

/* The process that the job's file belongs to. The pointer lasts until the next call. */
struct process *callgrind_find_process(struct process_list *list, struct parse_job *job,
				       const struct callgrind_header *header);

/* Writes the file's process now, unless it or an earlier one may have more files. */
MUST_CHECK int callgrind_end_file(struct process_list *list, struct parse_job *job,
				  struct error *err);

/* Adds calls that arrived at `line` of the key's leaf; 0 is unknown. */
MUST_CHECK int callgrind_add_calls(struct process *p, const struct builder_key *key, uint64_t count,
				   uint64_t line, struct error *err);

#endif
