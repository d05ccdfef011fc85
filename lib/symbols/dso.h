/*
 * Something that holds code: what perf calls a DSO. Its symbols are sought when first needed.
 * An offset counts from the start of a file. In anything but a file or the vdso, it is an address.
 */
#ifndef SYMBOLS_DSO_H
#define SYMBOLS_DSO_H

#include "symbols/jit/code.h"

enum dso_kind {
	DSO_NAMELESS, /* memory for which there are no symbols to seek */
	DSO_FILE,
	DSO_VDSO,
	DSO_JIT,
	DSO_KERNEL,
	DSO_KERNEL_MODULE,
	DSO_KERNEL_FUNCTION, /* made at run time, like a BPF program; its path is its name */
};

struct dso {
	enum dso_kind kind;
	struct file_identity file;
	/* Where a part of the kernel was loaded. For the kernel itself, where `anchor` was. */
	uint64_t base;
	const char *anchor;
	struct dso *kernel; /* of a kernel module, or NULL */

	bool sought;
	enum gap gap; /* why its symbols were not found */
	struct binary *binary;
	struct kallsyms kallsyms;
	struct jit_code *jit;		       /* of a DSO_JIT, which owns it */
	uint64_t binary_shift, kallsyms_shift; /* from their addresses to the running kernel's */
	bool has_sought_package;
	struct buffer package;
};

/* Seeks the symbols, unless that has been done. The functions below need this first. */
void dso_load(struct dso *dso, const struct search *search);
void dso_release(struct dso *dso);

static inline bool dso_is_kernel(const struct dso *dso)
{
	return dso->kind >= DSO_KERNEL;
}

/* The function's start is an offset too. Only generated code depends on the time. */
struct found_function dso_function(struct dso *dso, const struct search *search, uint64_t offset,
				   uint64_t time);

/*
 * Replaces *name with the function's, as perf spells it; it is empty if there is none.
 * A stripped function is named by its module and its address in that file: "zstd+0x1a2b0".
 */
void dso_function_name(struct dso *dso, const struct found_function *function, struct buffer *name);

/* As binary_unwind_rule. `number` is that of the function at the offset. */
uint32_t dso_unwind_rule(struct dso *dso, uint64_t offset, uint32_t number,
			 struct rule_table *rules);

/* As source_lines_find. Only a DSO_FILE that was found is said to lack lines. */
enum gap dso_source_lines(struct dso *dso, uint64_t offset, source_line_array *found);

/* As debug_package_of. */
struct span dso_debug_package(struct dso *dso);

#endif
