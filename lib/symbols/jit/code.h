/* The code that one process has generated, as its jitdump and its perf map describe it. */
#ifndef SYMBOLS_JIT_CODE_H
#define SYMBOLS_JIT_CODE_H

#include "symbols/jit/log.h"
#include "symbols/search.h"

/* Set `process` and the names; the rest starts as zeros. */
struct jit_code {
	struct process_identity process;
	const char
		*names[JIT_FORMATS]; /* of the logs; the jitdump's is NULL unless it was mapped */
	struct jit_log logs[JIT_FORMATS];
	enum gap gap;	       /* why no log is open */
	uint64_t refreshed_at; /* in a live recording, the logs are still growing */
	ARRAY(struct jit_rules) rules;
};

/* Opens each log that can be found and is not open yet. */
void jit_code_load(struct jit_code *code, const struct search *search);
void jit_code_release(struct jit_code *code);

/* Whether an address may belong to one function now and to another later. */
bool jit_code_changes(const struct jit_code *code, const struct search *search);

/* The function at an address and time. A jitdump counts before a map. Time may not go back. */
struct found_function jit_code_function(struct jit_code *code, const struct search *search,
					uint64_t address, uint64_t time);

/* As binary_unwind_rule, within the function that has this `number`. */
uint32_t jit_code_unwind_rule(struct jit_code *code, uint32_t number, uint64_t address,
			      struct rule_table *rules);

#endif
