/* The places where a recording's files may be. identity.h decides whether each is the right one. */
#ifndef SYMBOLS_SEARCH_H
#define SYMBOLS_SEARCH_H

#include "symbols/binary.h"
#include "symbols/identity.h"
#include "symbols/kallsyms.h"

struct search {
	const char *symfs; /* a directory to look in first, or NULL */
	bool wants_lines;
	bool lines_are_optional; /* the user did not ask for them, and is not told where they lack
				  */
	struct origin *origin;
};

/* These set *binary and are GAP_NONE, or else say why the file cannot be had. */
enum gap search_binary(const struct search *search, const struct file_identity *file,
		       enum elf_packing packing, struct binary **binary);
enum gap search_vdso(const struct search *search, const struct file_identity *file,
		     struct binary **binary);
enum gap search_vmlinux(const struct search *search, const struct file_identity *file,
			struct binary **binary);

/* The list may be from another boot, and so have other addresses. */
bool search_kallsyms(const struct search *search, const struct elf_build_id *id,
		     struct kallsyms *kallsyms);

/* Sets *path to the JIT map or jitdump that the process wrote as `name`, if that is GAP_NONE. */
enum gap search_jit_log(const struct search *search, const struct process_identity *process,
			const char *name, struct path *path);

#endif
