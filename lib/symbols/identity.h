/*
 * Is this the file that was recorded? Binaries, debug files and the logs of JIT compilers are all
 * judged here, and are used only if the answer is yes.
 */
#ifndef SYMBOLS_IDENTITY_H
#define SYMBOLS_IDENTITY_H

#include "symbols/elf_file.h"
#include "symbols/gap.h"
#include "symbols/origin.h"

enum id_source {
	ID_OF_FILE, /* it was read from the very file that is wanted */
	/* perf read it as the recording ended, from whatever file then had the path. */
	ID_OF_PATH,
	ID_OF_SUCCESSOR, /* the same, and that is known to have been another file */
};

/* What is known of a wanted ELF file. All but the path may be unknown: empty, or 0. */
struct file_identity {
	const char *path;
	struct elf_build_id build_id;
	enum id_source id_source;
	bool has_checksum; /* of a debug file, from .gnu_debuglink */
	uint32_t checksum;
	uint64_t device, inode;
	uint32_t generation; /* tells apart files that have had one inode number */
	uint64_t mapped_at;  /* by the recording's clock */
	bool is_deleted;     /* it had been unlinked when it was recorded */
	bool is_injected;    /* "perf inject --jit" wrote it afterwards, and made up its map */
	/* A process that mapped it, and where. While that lives, /proc leads to the file. */
	uint32_t pid;
	uint64_t start, end;
};

/* Whether the user has named the place of a file, as with --symfs. That counts as evidence. */
enum provenance {
	FOUND_BY_SEARCH,
	GIVEN_BY_USER,
};

bool identity_matches(struct origin *origin, const struct file_identity *wanted,
		      const struct elf_file *file, enum provenance provenance);

/*
 * Tells apart the contents that a path has had, even under one inode, as "cp" keeps that. It is the
 * time at which the file now there was written, or 0 if that was after it was mapped.
 */
int64_t identity_version(struct origin *origin, const struct file_identity *file);

/* Whether the file that has the path now took the wanted file's place during the recording. */
bool identity_was_replaced(struct origin *origin, const struct file_identity *wanted);

/* Whether the file that has the path now has the wanted inode. */
bool identity_is_in_place(const struct file_identity *wanted);

/* A recorded process. Times are by the recording's clock, and 0 outside the recording. */
struct process_identity {
	uint32_t pid;
	uint64_t started, exited;
	const char *executable; /* its path, or NULL */
	uint64_t seen_at;	/* any time at which it ran */
};

/* Whether it is still running here, rather than another process with its number. */
bool identity_process_lives(struct origin *origin, const struct process_identity *process);

/* GAP_NONE if the process may have written this JIT map or jitdump; else why it has not. */
enum gap identity_judge_log(struct origin *origin, const struct process_identity *process,
			    const struct file_status *log);

#endif
