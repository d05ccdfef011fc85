/* libdw reads only ELF files. This wraps bytes from elsewhere in a 64-bit file, in memory. */
#ifndef SYMBOLS_ELF_IMAGE_H
#define SYMBOLS_ELF_IMAGE_H

#include "base/buffer.h"

#include <gelf.h>

struct image_section {
	const char *name;
	uint64_t address;
	struct span bytes;
};

/* All zeros is empty. */
struct elf_image {
	struct buffer bytes;
	Elf *elf;
};

/* Copies the sections' bytes. `machine` is as in an ELF header. */
void elf_image_make(struct elf_image *image, unsigned machine, const struct image_section *sections,
		    size_t count);
void elf_image_release(struct elf_image *image);

#endif
