/* Why code has no name, no sure name, or no source line. Each cause has its own note. */
#ifndef SYMBOLS_GAP_H
#define SYMBOLS_GAP_H

enum gap {
	GAP_NONE,
	/* No usable file was found. Where several were tried, the later cause is reported. */
	GAP_MISSING,
	GAP_FORBIDDEN,
	GAP_CHANGED, /* another file is in its place */
	GAP_DAMAGED,
	GAP_DELETED,  /* before it was recorded */
	GAP_REPLACED, /* during the recording */
	GAP_KERNEL,
	GAP_JIT_MISSING,
	GAP_JIT_FORBIDDEN,
	GAP_JIT_OLDER,
	GAP_JIT_NEWER,
	/* The file was found, but has no sure name for the address. */
	GAP_STRIPPED,
	GAP_STRIPPED_GO, /* the name is that in Go's own table */
	GAP_VDSO,
	GAP_UNLISTED,
	GAP_JIT_UNLISTED,
	GAP_JIT_REUSED,	 /* a map lists several functions there, and the last was taken */
	GAP_JIT_UNTIMED, /* a jitdump lists several, and its clock is not the recording's */
	GAP_UNMAPPED,
	/* Source lines, or inlined functions, are missing. */
	GAP_NO_DWARF,
	GAP_ZSTD,
	GAP_DWZ,
	GAP_DWO,
	GAP_DWP,
	GAP_COUNT,
	LAST_FILE_GAP = GAP_JIT_NEWER,
	LAST_NAME_GAP = GAP_UNMAPPED,
};

/* A note reads "WHAT MODULES: WHY". For GAP_STRIPPED, the remedy is still to be added to it. */
struct gap_text {
	const char *what, *why;
};

/* For any gap but GAP_NONE. */
struct gap_text gap_describe(enum gap gap);

#endif
