/* Tells a program's own code from the code that runs on its behalf. */
#ifndef VERDICT_GATE_OWNERSHIP_H
#define VERDICT_GATE_OWNERSHIP_H

#include "stream/location.h"

/* A stack's cost is charged to the deepest frame of the highest rank that the stack has. */
enum ownership {
	CODE_SYSTEM,  /* the kernel, the C library, allocators, stubs, and frames with no name */
	CODE_LIBRARY, /* installed libraries and programs, and languages' runtimes and libraries */
	CODE_OWN,
};

enum ownership ownership_of(const struct names *names, struct location location);

/* Whether a source file belongs to the system, a toolchain or an installed package. */
bool source_is_library(struct span path);

/* Whether a function only dispatches an interpreted call, and so says nothing as a callee. */
bool symbol_is_interpreter(struct span symbol);

/* What it says of a thread that it blocked in some function. */
enum wait_kind {
	WAIT_OTHER,    /* perhaps a sleep, a lock, or input and output */
	WAIT_FOR_WORK, /* on a condition, a barrier or a poll, as idle threads do */
	WAIT_FOR_END,  /* for a thread or a child to end, which is never a cause */
};

enum wait_kind wait_kind_of(struct span symbol);

#endif
