/* The PLT stubs of an ELF file, through which it calls functions of other files. */
#ifndef SYMBOLS_STUBS_H
#define SYMBOLS_STUBS_H

#include "symbols/symtab.h"

enum {
	STUB_SECTIONS = 4,
	STUB_RELOCATION_SECTIONS = 2,
};

struct stubs {
	Elf *elf; /* borrowed */
	unsigned machine;
	struct section sections[STUB_SECTIONS];
	/* The slots of the GOT that each section of relocations fills; loaded when first needed. */
	struct stub_slots {
		bool loaded;
		Elf_Data *relocations;
		struct ranges ranges;
	} slots[STUB_RELOCATION_SECTIONS];
};

/* Where a stub leads: to a dynamic symbol, or to what an ifunc resolver returns. 0 is unknown. */
struct stub_target {
	uint32_t symbol;
	uint64_t resolver;
};

void stubs_open(struct stubs *stubs, Elf *elf);
void stubs_release(struct stubs *stubs);

/* Whether the address is in a stub, and if so where that starts. */
bool stubs_find(const struct stubs *stubs, uint64_t address, uint64_t *start);

/* Decodes the stub that starts here. Only those of x86-64 and AArch64 are understood. */
struct stub_target stubs_target(struct stubs *stubs, uint64_t start);

#endif
