/* Name compression: "(7) main" makes "(7)" stand for main from then on. All zeros is empty. */
#ifndef READERS_CALLGRIND_GLOSSARY_H
#define READERS_CALLGRIND_GLOSSARY_H

#include "base/names.h"
#include "base/set.h"

/* For one kind of name: objects, files or functions. */
struct glossary {
	SET(uint64_t) large; /* numbers that are too large to be positions in `names` */
	id_array names;	     /* plus one; 0 for a number that stands for nothing yet */
	bool has_contexts;   /* a name may go on with its depth and callers: fib'2'main */
};

/* Reads what follows "fn=" or the like. *name is a number in `names`, and 0 for "???". */
MUST_CHECK int callgrind_glossary_read(struct glossary *g, struct span text, struct names *names,
				       uint32_t *name, struct error *err);

void callgrind_glossary_release(struct glossary *g);

#endif
