/* Steps from a function's registers to its caller's, by rules that cfi.h reads from binaries. */
#ifndef SYMBOLS_DWARF_UNWIND_H
#define SYMBOLS_DWARF_UNWIND_H

#include "base/error.h"

#include <elfutils/libdw.h>

/* Registers go by their DWARF numbers. */
enum {
	X86_FP = 6,
	X86_SP = 7,
	X86_PC = 16,
	ARM_FP = 29,
	ARM_LR = 30,
	ARM_SP = 31,
	ARM_PC = 32,
	REGISTER_CFA =
		33, /* the stack pointer before the call, which other values are found from */
	REGISTER_COUNT,
};

struct architecture {
	unsigned machine; /* as in an ELF header */
	uint8_t fp, sp, pc;
	uint64_t preserved; /* the registers that a call leaves as they were */
};

extern const struct architecture architecture_x86_64, architecture_aarch64;

/* How to get one register of the caller. */
struct register_rule {
	uint8_t target;
	uint8_t base;	    /* a register, to which `offset` is added */
	bool is_expression; /* then `offset` is the number of an expression, and there is no base */
	bool in_memory;	    /* the result is the address of the value */
	int32_t offset;
};

enum rule_kind {
	RULE_CALL,
	RULE_SIGNAL,	/* the "caller" was interrupted, so its address is not a return address */
	RULE_OUTERMOST, /* there is no caller */
	RULE_GUESS,	/* it assumes a frame pointer */
};

struct unwind_rule {
	uint8_t kind;
	uint8_t return_register;
	uint16_t count;
	/* If all its registers were simply pushed, they lie in so many bytes below the CFA; else 0.
	 */
	uint32_t pushed_size;
	struct register_rule cfa;
	struct register_rule registers[REGISTER_COUNT - 1];
};

struct expression {
	const Dwarf_Op *ops;
	size_t count;
};

/* A thread's registers, and a copy of the top of its stack. */
struct unwinder {
	const struct architecture *arch;
	uint64_t registers[REGISTER_COUNT];
	uint64_t address_mask; /* removes the signature from a return address */
	uint64_t stack_address;
	struct span stack;
	bool sp_is_unsure;
	bool overran; /* the last step wanted more of the stack than was copied */
};

/* Replaces the registers with the caller's. False if there is none, or it cannot be found. */
bool unwind_step(struct unwinder *u, const struct unwind_rule *rule,
		 const struct expression *expressions);

/* Whether the return address is still in its register, as in a leaf function on AArch64. */
bool unwind_rule_keeps_return_address(const struct unwind_rule *rule);

#endif
