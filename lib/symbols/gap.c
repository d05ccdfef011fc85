#include "symbols/gap.h"

#define NO_SYMBOLS "no symbols for"
#define NO_LINES "no source lines for"
#define NO_INLINED "no inlined functions for"
#define GIVE_COPY "unpack the output of 'perf archive' in ~/.debug, or give --symfs"
#define GIVE_LOG "give --symfs a folder that holds the recorded process's own"

static const struct gap_text texts[GAP_COUNT] = {
	[GAP_MISSING] = { NO_SYMBOLS, "not on this machine; " GIVE_COPY },
	[GAP_FORBIDDEN] = { NO_SYMBOLS, "no permission to read it; run as a user who may" },
	[GAP_CHANGED] = { NO_SYMBOLS,
			  "this machine's copy is not known to be the recorded build; " GIVE_COPY },
	[GAP_DAMAGED] = { NO_SYMBOLS, "this machine's copy is cut short or not ELF; " GIVE_COPY },
	[GAP_DELETED] = { NO_SYMBOLS, "it had been deleted or replaced while it ran; read the "
				      "recording while the process lives, or give --symfs a folder "
				      "that holds the same build" },
	[GAP_REPLACED] = { NO_SYMBOLS,
			   "it was replaced during the recording, and perf kept only the "
			   "last build; record with --buildid-mmap and keep each build, "
			   "or give --symfs a folder that holds the earlier one" },
	[GAP_KERNEL] = { NO_SYMBOLS,
			 "the recorded kernel's are not readable here; put its kallsyms "
			 "or vmlinux in the folder of --symfs" },
	[GAP_JIT_MISSING] = { NO_SYMBOLS,
			      "generated code needs that file or a jitdump, as 'node --perf-prof' "
			      "or 'java -XX:+DumpPerfMapAtExit' writes. In a container or pid "
			      "namespace the file has the inner pid: read the recording while the "
			      "process lives, or copy the file, under the name above, to the "
			      "folder "
			      "of --symfs" },
	[GAP_JIT_FORBIDDEN] = { NO_SYMBOLS,
				"no permission to read the process's map or jitdump; run "
				"as a user who may" },
	[GAP_JIT_OLDER] = { NO_SYMBOLS, "the map or jitdump here is older than the process, so an "
					"earlier one with that pid wrote it; " GIVE_LOG },
	[GAP_JIT_NEWER] = { NO_SYMBOLS,
			    "the map or jitdump here is newer than the recording, so a "
			    "later process with that pid may have written it; " GIVE_LOG },
	[GAP_STRIPPED] = { "functions are named by their offsets in", "stripped; " },
	[GAP_STRIPPED_GO] = { "functions are named from Go's own table in",
			      "stripped; for exact symbols and source lines, build without "
			      "-ldflags='-s -w'" },
	[GAP_VDSO] = { "functions are named by their offsets in",
		       "the kernel strips its inner functions; record stacks to see their "
		       "callers" },
	[GAP_UNLISTED] = { "no symbols for some code in",
			   "its symbols do not cover the sampled addresses; assembly code needs "
			   ".type and .size" },
	[GAP_JIT_UNLISTED] = { "no symbols for some code in",
			       "no entry matches the sampled addresses. The file may be "
			       "unfinished, "
			       "or newer than the recording and another process's; " GIVE_LOG },
	[GAP_JIT_REUSED] = { "some names may be those of later code in",
			     "a map has no times, and its addresses were reused; record with "
			     "'perf record -k 1' and a jitdump, as 'node --perf-prof' writes" },
	[GAP_JIT_UNTIMED] = { "no symbols for some code in",
			      "its addresses were reused, and the jitdump's times are not by the "
			      "recording's clock; record with 'perf record -k 1'" },
	[GAP_UNMAPPED] = { NO_SYMBOLS,
			   "the recording does not say what was mapped there. It may be a guest's "
			   "or a hidden kernel's code (see kernel.kptr_restrict), or perf lost the "
			   "map (record with a larger -m)" },
	[GAP_NO_DWARF] = { NO_LINES, "build with -g, or install the debug package" },
	[GAP_ZSTD] = { NO_LINES,
		       "this libelf cannot read sections that are compressed with zstd; "
		       "run 'objcopy --compress-debug-sections=zlib' on the file with the "
		       "DWARF, or use elfutils 0.189 or later" },
	[GAP_DWZ] = { NO_LINES, "the dwz file that .gnu_debugaltlink names is missing, or is "
				"another build's; restore this build's" },
	[GAP_DWO] = { NO_INLINED, "this build's .dwo files are neither where they were made nor "
				  "beside the binary; put them there" },
	[GAP_DWP] = { NO_INLINED, "this libdw cannot read the .dwp file; keep the .dwo files, or "
				  "use elfutils 0.191 or later" },
};

struct gap_text gap_describe(enum gap gap)
{
	return texts[gap];
}
