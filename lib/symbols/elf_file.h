/* Opening ELF files, and what libelf leaves to its caller. */
#ifndef SYMBOLS_ELF_FILE_H
#define SYMBOLS_ELF_FILE_H

#include "symbols/files.h"
#include "symbols/gap.h"

#include <gelf.h>

enum {
	BUILD_ID_SIZE = 20, /* perf records no more */
};

/* In hexadecimal; empty if there is none. */
struct elf_build_id {
	char hex[2 * BUILD_ID_SIZE + 1];
};

struct elf_build_id build_id_from_bytes(struct span bytes);

/* Old versions of perf pad a short id with zeros, which are ignored. */
bool build_id_equal(const struct elf_build_id *a, const struct elf_build_id *b);

/* An ELF file whose descriptor is still open. All zeros is no file. */
struct elf_file {
	Elf *elf;
	int fd;
	struct file_status status;
};

/* A kernel module may be compressed, to at most 256 MiB. Nothing else is unpacked. */
enum elf_packing {
	ELF_PLAIN,
	ELF_MAY_BE_COMPRESSED,
};

/* On success, this is GAP_NONE. A file that is cut short is GAP_DAMAGED. */
enum gap elf_file_open(struct elf_file *file, const char *path, enum elf_packing packing);
void elf_file_close(struct elf_file *file);

/*
 * Closes only the descriptor, since a recording may use more files than a process may hold open.
 * The caller ends the result, which is NULL for no file, with elf_end.
 */
Elf *elf_file_detach(struct elf_file *file);

/* Opens a copy of an image, which may be compressed with xz. The result may be no file. */
void elf_file_from_bytes(struct elf_file *file, struct span bytes);

/* Another handle, which sees only the segments of a 64-bit file; or NULL. End it first. */
Elf *elf_file_without_sections(Elf *elf);

struct elf_build_id elf_file_build_id(Elf *elf);

struct section {
	GElf_Shdr header;
	Elf_Scn *handle; /* NULL if there is no such section */
};

struct section elf_file_section(Elf *elf, const char *name);
struct section elf_file_section_at(Elf *elf, size_t index);

/* Empty if the file does not hold them, as a separate debug file does not hold code. */
struct span section_bytes(const struct section *section);

#endif
