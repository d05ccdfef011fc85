/* The ways in which tools and compilers spell modules, sources and functions. `out` is replaced. */
#ifndef MATCH_SPELLING_H
#define MATCH_SPELLING_H

#include "base/array.h"
#include "base/demangle.h"

#define ANY_EXECUTABLE "binary" /* ONE View's name for it */

static inline bool is_alphanumeric(char c)
{
	return is_letter(c) || is_digit(c);
}

struct span module_file_name(struct span path);

/* "libc" for libc-2.27.so and for libc.so.6. */
struct span module_library_name(struct span path);

/* "[kernel]" for the kernel itself, and "xfs" for [xfs] and for xfs.ko.xz. */
struct span module_kernel_name(struct span path);

bool module_is_c_library(struct span path);
bool module_is_jit(struct span path);
bool module_is_executable(struct span path);

/* Replaces *out with a name less its hashes: "bench-" for bench-3f9a1c0d5e7b2a48. */
void name_drop_hashes(struct buffer *out, struct span name);

/* "lib/a.c" for /src/lib/a.c and a count of 2. The count is at least 1. */
struct span source_last_components(struct span path, unsigned count);

/* Whether a file is compiled by itself, as C, C++ and Fortran files are. */
bool source_is_translation_unit(struct span path);
bool source_is_script(struct span path);
bool source_is_header(struct span path);

/* The name less perf's "[.] " and suffixes such as ".cold", which mark pieces of one function. */
struct span symbol_without_clone_suffix(struct span name);

/* The name less the mark of a JIT compiler's tier: "JS:parse a.js:1:9" for "JS:*parse a.js:1:9". */
void symbol_drop_tier(struct buffer *out, struct span name);

/* Whether this is a name that a parser gives to stripped code in the module, as "zstd+0x1a2b0". */
bool symbol_is_offset(struct span name, struct span module_path);

/* The 16 digits that end a Rust name, mangled or not; else nothing. */
struct span symbol_rust_hash(struct span name);

/* The name demangled, less its symbol version and Rust hash. */
void symbol_demangle(struct buffer *out, struct span name);

/* The same, evenly spaced, less ABI tags and the standard library's inline namespaces. */
void symbol_spell_plainly(struct buffer *out, struct span name);

struct signature {
	struct span name;      /* without a return type */
	struct span arguments; /* with their parentheses and qualifiers; empty if there are none */
};

struct signature symbol_signature(struct span plain);

void symbol_drop_templates(struct buffer *out, struct span text);

/* "vector<int,allocator<int>>" for vector<int,std::allocator<int>> and any other allocator. */
void symbol_drop_allocators(struct buffer *out, struct span plain);

/* "malloc" for __GI___libc_malloc, and "memcmp" for __memcmp_avx2_movbe. */
struct span symbol_in_c_library(struct span name);

/*
 * Symbols that differ only in parts that vary between runs of the same code are variants, and
 * together they are a family. Where a name has parts of several kinds, the later kind counts.
 */
enum variant_kind {
	VARIANT_NONE,
	VARIANT_COUNTER,      /* main::{lambda(int)#2}, lambda$main$0 */
	VARIANT_HASH,	      /* sort::h0123456789abcdef */
	VARIANT_GENERATED,    /* LambdaForm$MH/0x00007f2031004400, $Proxy12 */
	VARIANT_LAMBDA_CLASS, /* Cart$$Lambda$41/0x00007f10a0c01200 */
	VARIANT_POSITION,     /* JS:parse /srv/app.js:12:9 */
};

struct variant_name {
	enum variant_kind kind;
	struct span path; /* of a VARIANT_POSITION; it points into the symbol */
	/* What orders a family's variants: a position, or else counters or an address. */
	uint32_t line, column;
};

/* Unless the kind is VARIANT_NONE, replaces *family with the symbol less the parts that vary. */
struct variant_name variant_parse(struct buffer *family, struct span symbol);

/*
 * The loosest forms, for looking a name up in another tool's table. They have no directory,
 * version, mangling, argument list, clone suffix, hash, address, counter or line. Overloads share
 * one.
 */
void module_key(struct buffer *out, struct span path);
void symbol_key(struct buffer *out, struct span name);

#endif
