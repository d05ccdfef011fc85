#include "verdict/gate/ownership.h"

/* The lists are for span_is_listed. */
static const char system_modules[] =
	"libc.* libc-* ld-* ld64.* libm.* libm-* libmvec* libpthread* libdl.* libdl-* librt.* "
	"librt-* libgcc_s* libstdc++* libc++* libjemalloc* libtcmalloc* libmimalloc* [vdso] "
	"[kernel* vmlinux*";

/* For programs that are linked statically, and for profiles without modules. */
static const char system_symbols[] =
	"malloc calloc realloc free cfree* posix_memalign aligned_alloc _int_* tcache_* sysmalloc "
	"malloc_consolidate unlink_chunk* memcpy memmove memset memcmp memchr bcmp strlen strcmp "
	"strncmp strchr strcpy strstr __mem* __str* __GI_* __libc_* _IO_* je_* _rjem_* mi_* "
	"tcmalloc::* __rust_* __rustc::* __rdl_*";

static const char library_modules[] =
	"python python2* python3* libpython* node nodejs libnode* libjvm* libjava* libruby* ruby "
	"libcoreclr* libgomp* libomp* libiomp* libmpi* libgfortran* libstd-*";

static const char library_symbols[] =
	"std::* __gnu_cxx::* core::* alloc::* hashbrown::* " /* C++ and Rust */
	"runtime.* runtime/* internal/* sync.* sync/* syscall.* os.* io.* bufio.* fmt.* strconv.* "
	"strings.* bytes.* sort.* slices.* maps.* math.* math/* reflect.* time.* regexp.* regexp/* "
	"encoding/* compress/* crypto/* hash/* unicode/* aeshashbody memeqbody cmpbody " /* Go */
	"java.* java/* Ljava/* jdk.* jdk/* Ljdk/* sun.* sun/* Lsun/* Interpreter call_stub "
	"StubRoutines* "						      /* Java */
	"testing.* benchmark::* criterion::* org.openjdk.jmh.* "	      /* harnesses */
	"RegExp:* RegExp.* Builtin:* Builtins_* BytecodeHandler:* Handler:*"; /* V8 */

static const char installed_modules[] =
	"/usr/lib/* /usr/lib64/* /lib/* /lib64/* /usr/bin/* /bin/* /usr/libexec/* /usr/sbin/*";

static const char installed_sources[] =
	"/usr/include/* /usr/lib/* /usr/lib64/* /usr/share/* /usr/local/go/* /usr/local/lib/* "
	"/usr/local/include/* /rustc/* node:*";

/* An interpreter's frames between two functions of the program. */
static const char interpreter_symbols[] =
	"_PyEval_* PyEval_* py_trampoline_* _PyFunction_Vectorcall PyObject_Vectorcall "
	"_PyObject_Vectorcall* Builtins_Interpreter* Interpreter call_stub";

static const char waits_for_end[] =
	"pthread_join* pthread_clockjoin* pthread_timedjoin* thrd_join wait wait3 wait4 waitid "
	"waitpid do_wait kernel_wait4 sigsuspend vfork wait_for_vfork_done std::thread::join* "
	"syscall.wait4 os.(*Process).Wait sync.(*WaitGroup).Wait";

static const char waits_for_work[] =
	"pthread_cond_* pthread_barrier_wait* sem_wait* sem_timedwait* new_sem_wait* epoll_* poll "
	"ppoll select pselect* pipe_read anon_pipe_read sigwait* sigtimedwait gomp_barrier* "
	"gomp_team_barrier* kmp_wait* std::condition_variable* std::thread::park* "
	"runtime.notesleep runtime.notetsleep* runtime.netpoll runtime.sysmon runtime.stopm";

static bool is_in_package_folder(struct span text)
{
	static const char *const folders[] = { "/include/c++/",	    "/lib/rustlib/",
					       "/.cargo/registry/", "/go/pkg/mod/",
					       "/lib/python3.",	    "/node_modules/" };

	for (size_t i = 0; i < COUNT_OF(folders); i++)
		if (span_contains(text, folders[i]))
			return true;
	return false;
}

bool source_is_library(struct span path)
{
	return span_is_listed(path, installed_sources) || is_in_package_folder(path);
}

bool symbol_is_interpreter(struct span symbol)
{
	return span_is_listed(symbol, interpreter_symbols);
}

/* Rust puts a trait's method after "<", Java's maps put the return type first, and a JIT's symbol
 * may name its file. */
static bool is_library_symbol(struct span symbol)
{
	struct span after_type = symbol;

	span_skip(&symbol, "<");
	span_take_word(&after_type);
	after_type = span_trim(after_type);
	return span_is_listed(symbol, library_symbols) || is_in_package_folder(symbol) ||
	       span_starts(after_type, "node:") ||
	       (span_is_listed(after_type, "java.* jdk.* sun.*") && span_ends(symbol, ")"));
}

/* Programs wrap the allocator in functions such as xmalloc, sqlite3Realloc and luaM_malloc_. */
static bool is_allocator(struct span symbol)
{
	static const char *const endings[] = { "malloc", "calloc", "realloc", "_alloc", "xfree" };

	symbol = span_split(&symbol, '.'); /* as in xmalloc.part.0 */
	span_take_last_any(&symbol, "_");
	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (symbol.len >= strlen(endings[i]) &&
		    span_is_nocase(span_from(symbol, symbol.len - strlen(endings[i])), endings[i]))
			return true;
	return false;
}

enum ownership ownership_of(const struct names *names, struct location location)
{
	const struct span path = names_get(names, location.module), module = span_basename(path);
	const struct span symbol = names_get(names, location.symbol);
	const struct span source = names_get(names, location.source);

	if (location.flags & (FRAME_KERNEL | FRAME_STUB) || (!path.len && !symbol.len) ||
	    span_ends(symbol, "@plt") || span_is_listed(module, system_modules) ||
	    span_is_listed(symbol, system_symbols) || span_starts(symbol, "operator new") ||
	    span_starts(symbol, "operator delete"))
		return CODE_SYSTEM;
	if (span_is_listed(module, library_modules) || span_is_listed(path, installed_modules) ||
	    is_library_symbol(symbol) || is_allocator(symbol) || source_is_library(source))
		return CODE_LIBRARY;
	return CODE_OWN;
}

/* glibc has several spellings of one function: "__GI___wait4", "wait4@@GLIBC_2.2.5". */
enum wait_kind wait_kind_of(struct span symbol)
{
	symbol = span_split(&symbol, '@');
	span_skip(&symbol, "__GI_");
	span_take_any(&symbol, "_");
	span_skip(&symbol, "libc_");
	return span_is_listed(symbol, waits_for_end)	? WAIT_FOR_END
	       : span_is_listed(symbol, waits_for_work) ? WAIT_FOR_WORK
							: WAIT_OTHER;
}
