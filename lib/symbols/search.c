#include "symbols/search.h"

#include "base/number.h"

#include <elfutils/libdwelf.h>
#include <inttypes.h>
#include <sys/auxv.h>
#include <unistd.h>

/* What an ELF file holds that stripping removes. */
enum content {
	HAS_SYMBOLS = 1,
	HAS_DWARF = 2,
	HAS_EVERYTHING = HAS_SYMBOLS | HAS_DWARF,
};

/* The search for one file. */
struct file_search {
	const struct search *search;
	struct file_identity wanted;
	enum elf_packing packing;
	unsigned known;	  /* of enum content: a debug file must add to what the binary has */
	bool takes_any;	  /* whatever it holds */
	const char *root; /* that of a container which is searched too, or NULL */
	struct elf_file found;
	struct path path; /* scratch space */
};

/*
 * perf record copies what it sampled to ~/.debug, as "elf", "debug", "vdso" or "kallsyms".
 * The symfs directory may be such a cache, or hold one.
 */
static const char *cache_path(struct path *path, const struct search *search,
			      const struct elf_build_id *id, const char *name)
{
	const char *own = getenv("PERF_BUILDID_DIR");
	const char *const places[][2] = { { search->symfs, "" },
					  { search->symfs, "/.debug" },
					  { own ? own : getenv("HOME"), own ? "" : "/.debug" } };

	for (size_t i = 0; i < COUNT_OF(places) && id->hex[0]; i++)
		if (places[i][0] &&
		    access(path_format(path, "%s%s/.build-id/%.2s/%s/%s", places[i][0],
				       places[i][1], id->hex, id->hex + 2, name),
			   R_OK) == 0)
			return path->text;
	return "";
}

static const char *symfs_path(struct path *path, const struct search *search, const char *name)
{
	return search->symfs ? path_format(path, "%s/%s", search->symfs, name) : "";
}

static unsigned content_of(Elf *elf)
{
	const bool has_dwarf = elf_file_section(elf, ".debug_info").handle ||
			       elf_file_section(elf, ".zdebug_info").handle;

	return (elf_file_section(elf, ".symtab").handle ? HAS_SYMBOLS : 0U) |
	       (has_dwarf ? HAS_DWARF : 0U);
}

static enum gap open_if_wanted(const struct file_search *f, struct elf_file *file, const char *path,
			       enum provenance provenance)
{
	const enum gap gap = elf_file_open(file, path, f->packing);

	if (gap || identity_matches(f->search->origin, &f->wanted, file, provenance))
		return gap;
	elf_file_close(file);
	return GAP_CHANGED;
}

/* Takes the file at a path, unless another has been found already. */
static enum gap try_path(struct file_search *f, const char *path, enum provenance provenance)
{
	return f->found.elf ? GAP_NONE : open_if_wanted(f, &f->found, path, provenance);
}

static void try_symfs(struct file_search *f, const char *name)
{
	try_path(f, symfs_path(&f->path, f->search, name), GIVEN_BY_USER);
}

static void try_cache(struct file_search *f, const char *name)
{
	if (!f->found.elf && f->wanted.id_source != ID_OF_SUCCESSOR)
		try_path(f, cache_path(&f->path, f->search, &f->wanted.build_id, name),
			 FOUND_BY_SEARCH);
}

static bool has_everything(const struct file_search *f)
{
	return f->takes_any ? f->found.elf != NULL
			    : (f->known | content_of(f->found.elf)) == HAS_EVERYTHING;
}

/* A stripped copy must not hide a whole one, so the search goes on until nothing is lacking. */
static void try_debug_path(struct file_search *f, const char *path)
{
	struct elf_file file;

	if (!*path || open_if_wanted(f, &file, path, FOUND_BY_SEARCH) != GAP_NONE)
		return;

	const unsigned old = content_of(f->found.elf) & ~f->known;
	const unsigned more = content_of(file.elf) & ~f->known;

	if (f->takes_any ? !f->found.elf : more != old && (more & old) == old) {
		elf_file_close(&f->found);
		f->found = file;
	} else {
		elf_file_close(&file);
	}
}

/* Tries a path under the symfs directory, in the container, and as it is. */
static void try_debug_name(struct file_search *f, const char *name)
{
	const char *const roots[] = { f->search->symfs, f->root, "" };
	struct path path;

	for (size_t i = 0; i < COUNT_OF(roots) && !has_everything(f); i++)
		if (roots[i])
			try_debug_path(f, path_format(&path, "%s%s%s", roots[i],
						      *roots[i] ? "/" : "", name));
}

static void try_debug_id(struct file_search *f)
{
	const char *hex = f->wanted.build_id.hex;

	try_debug_name(
		f, path_format(&f->path, "/usr/lib/debug/.build-id/%.2s/%s.debug", hex, hex + 2));
}

static int directory_length(const char *path)
{
	return (int)(span_basename(span_of(path)).ptr - path);
}

/* A binary may name its debug file, with a checksum that serves where there is no build id. */
static void try_debuglink(struct file_search *f, Elf *elf, const char *location)
{
	static const char *const places[][2] = { { "", "" },
						 { "", ".debug/" },
						 { "/usr/lib/debug", "" } };
	const char *name = dwelf_elf_gnu_debuglink(elf, &f->wanted.checksum);

	f->wanted.has_checksum = name != NULL;
	for (size_t i = 0; name && i < COUNT_OF(places); i++)
		try_debug_name(f, path_format(&f->path, "%s%.*s%s%s", places[i][0],
					      directory_length(location), location, places[i][1],
					      name));
}

/* Another copy of the binary may be the one that was not stripped. */
static void try_larger_copy(struct file_search *f, const char *path, const struct elf_file *binary)
{
	struct file_status status;

	if (file_status_of(&status, path) && status.size > binary->status.size)
		try_debug_path(f, path);
}

static struct elf_file find_debug_file(const struct file_search *binary, const char *location)
{
	Elf *elf = binary->found.elf;
	struct file_search f = { binary->search, .wanted.build_id = elf_file_build_id(elf),
				 .known = content_of(elf), .root = binary->root };

	try_debuglink(&f, elf, location);
	if (!f.wanted.build_id.hex[0])
		return f.found;
	try_debug_id(&f);
	try_debug_name(&f, path_format(&f.path, "/usr/lib/debug%s.debug", binary->wanted.path));
	if (!has_everything(&f))
		try_debug_path(&f, cache_path(&f.path, f.search, &f.wanted.build_id, "debug"));
	if (!has_everything(&f))
		try_larger_copy(&f, cache_path(&f.path, f.search, &f.wanted.build_id, "elf"),
				&binary->found);
	if (!has_everything(&f))
		try_larger_copy(&f, binary->wanted.path, &binary->found);
	return f.found;
}

/* What dwz has moved out of a file. A relative name counts from the file's real directory. */
static Elf *find_shared_dwarf(const struct file_search *binary, const struct elf_file *file)
{
	struct file_search f = { binary->search, .takes_any = true, .root = binary->root };
	struct path real;
	const char *name;

	if (!debug_info_shared_link(file->elf, &name, &f.wanted.build_id) ||
	    !f.wanted.build_id.hex[0])
		return NULL;
	try_debug_id(&f);
	if (*name == '/')
		try_debug_name(&f, name);
	else if (realpath(path_format(&f.path, "/proc/self/fd/%d", file->fd), real.text))
		try_debug_name(&f, path_format(&f.path, "%.*s%s", directory_length(real.text),
					       real.text, name));
	if (*name != '/')
		try_debug_name(&f,
			       path_format(&f.path, "%.*s%s", directory_length(binary->wanted.path),
					   binary->wanted.path, name));
	return elf_file_detach(&f.found);
}

/* `location` is the path beside which a debug file may be. */
static enum gap finish(struct file_search *f, const char *location, struct binary **binary)
{
	if (!f->found.elf)
		return GAP_MISSING;

	struct elf_file debug = find_debug_file(f, location);
	const struct elf_file *dwarf = content_of(debug.elf) & HAS_DWARF ? &debug : &f->found;
	struct debug_info info = { dwarf->elf, .shared = find_shared_dwarf(f, dwarf) };

	if (f->search->wants_lines)
		debug_info_open(&info, dwarf->fd);
	*binary = binary_open(elf_file_detach(&f->found), elf_file_detach(&debug), info);
	(*binary)->written = f->found.status.modified > 0 ? (uint64_t)f->found.status.modified : 1;
	return GAP_NONE;
}

/* While a process lives, /proc leads into its container, and to files that were deleted. */
static void try_process(struct file_search *f, struct path *root)
{
	const struct file_identity *file = &f->wanted;

	if (f->found.elf || (!file->inode && !file->build_id.hex[0]))
		return;
	f->root = path_format(root, "/proc/%" PRIu32 "/root", file->pid);
	try_path(f, path_format(&f->path, "%s%s", f->root, file->path), FOUND_BY_SEARCH);
	try_path(f, path_format(&f->path, "/proc/%" PRIu32 "/exe", file->pid), FOUND_BY_SEARCH);
	try_path(f,
		 path_format(&f->path, "/proc/%" PRIu32 "/map_files/%" PRIx64 "-%" PRIx64,
			     file->pid, file->start, file->end),
		 FOUND_BY_SEARCH);
}

enum gap search_binary(const struct search *search, const struct file_identity *file,
		       enum elf_packing packing, struct binary **binary)
{
	struct file_search f = { search, *file, .packing = packing };
	struct path root;

	try_symfs(&f, file->path);
	if (!f.found.elf)
		try_symfs(&f, span_basename(span_of(file->path)).ptr);
	if (f.found.elf)
		return finish(&f, f.path.text, binary);

	const enum gap gap = try_path(&f, file->path, FOUND_BY_SEARCH);

	try_process(&f, &root);
	try_cache(&f, "elf");
	if (f.found.elf)
		return finish(&f, file->path, binary);
	if (file->id_source == ID_OF_SUCCESSOR)
		return GAP_REPLACED;
	return file->is_deleted ? GAP_DELETED : gap;
}

/* The vdso is a whole ELF image, which the kernel maps into every process. */
static void try_own_vdso(struct file_search *f)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel passes it */
	const Elf64_Ehdr *image = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);

	if (f->found.elf || !image || image->e_ident[EI_CLASS] != ELFCLASS64)
		return;

	const size_t size = image->e_shoff + (size_t)image->e_shnum * image->e_shentsize;

	elf_file_from_bytes(&f->found, (struct span){ (const char *)image, size });
	if (f->found.elf &&
	    !identity_matches(f->search->origin, &f->wanted, &f->found, FOUND_BY_SEARCH))
		elf_file_close(&f->found);
}

enum gap search_vdso(const struct search *search, const struct file_identity *file,
		     struct binary **binary)
{
	struct file_search f = { search, .wanted = { file->path, .build_id = file->build_id } };

	try_cache(&f, "vdso");
	try_own_vdso(&f);
	return finish(&f, file->path, binary);
}

enum gap search_vmlinux(const struct search *search, const struct file_identity *file,
			struct binary **binary)
{
	static const char *const places[][2] = {
		{ "/usr/lib/debug/boot/vmlinux-", "" },
		{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ "/boot/vmlinux-", "" },
	};
	struct file_search f = { search, .wanted = *file };
	struct path path;

	try_symfs(&f, "vmlinux");
	for (size_t i = 0; i < COUNT_OF(places) && file->build_id.hex[0]; i++) {
		path_format(&path, "%s%s%s", places[i][0], search->origin->release, places[i][1]);
		try_symfs(&f, path.text);
		try_path(&f, path.text, FOUND_BY_SEARCH);
	}
	try_cache(&f, "elf");
	return finish(&f, file->path, binary);
}

static struct elf_build_id running_kernel_id(void)
{
	static const char note[] = "\x03\0\0\0GNU"; /* its type and name, after its size */
	struct buffer text = { 0 };
	struct elf_build_id id = { "" };

	file_read(&text, "/sys/kernel/notes");

	const struct span notes = buffer_span(&text);
	const char *at = memmem(notes.ptr, notes.len, note, sizeof note);

	if (at && at >= notes.ptr + sizeof(uint32_t))
		id = build_id_from_bytes(span_head(span_between(at + sizeof note, span_end(notes)),
						   (uint8_t)at[-(ptrdiff_t)sizeof(uint32_t)]));
	buffer_release(&text);
	return id;
}

/* perf's copy comes before /proc/kallsyms, which takes the kernel 50 ms to print. */
bool search_kallsyms(const struct search *search, const struct elf_build_id *id,
		     struct kallsyms *kallsyms)
{
	const struct elf_build_id running = running_kernel_id();
	const bool is_running =
		id->hex[0] ? build_id_equal(id, &running) : origin_is_this_machine(search->origin);
	struct path path;

	return kallsyms_open(kallsyms,
			     cache_path(&path, search, is_running ? &running : id, "kallsyms")) ||
	       (is_running && kallsyms_open(kallsyms, "/proc/kallsyms")) ||
	       kallsyms_open(kallsyms, symfs_path(&path, search, "kallsyms"));
}

/* The number that a process has in its own pid namespace: the last on the line "NSpid:". */
static uint64_t inner_pid(uint32_t pid)
{
	struct buffer text = { 0 };
	struct path path;
	uint64_t inner;

	file_read(&text, path_format(&path, "/proc/%" PRIu32 "/status", pid));

	struct span rest = span_from(buffer_span(&text), span_find(buffer_span(&text), "NSpid:"));
	struct span line = span_split(&rest, '\n');

	if (!number_parse_count(span_take_last(&line, is_digit), &inner))
		inner = pid;
	buffer_release(&text);
	return inner;
}

static bool is_readable(const char *path, struct file_status *status)
{
	return file_status_of(status, path) && status->is_regular && access(path, R_OK) == 0;
}

static enum gap judge_log(const struct search *search, const struct process_identity *process,
			  const char *path)
{
	struct file_status status = { 0 };

	if (is_readable(path, &status))
		return identity_judge_log(search->origin, process, &status);
	return status.is_regular ? GAP_JIT_FORBIDDEN : GAP_JIT_MISSING;
}

/* The name of a map is made of the recorded pid. A jitdump's is as the process itself knew it. */
static const char *path_in_container(struct path *path, uint32_t pid, const char *name)
{
	if (span_ends(span_of(name), ".map"))
		return path_format(path, "/proc/%" PRIu32 "/root/tmp/perf-%" PRIu64 ".map", pid,
				   inner_pid(pid));
	return path_format(path, "/proc/%" PRIu32 "/root%s", pid, name);
}

enum gap search_jit_log(const struct search *search, const struct process_identity *process,
			const char *name, struct path *path)
{
	struct file_status status;

	if (is_readable(symfs_path(path, search, name), &status) ||
	    is_readable(symfs_path(path, search, span_basename(span_of(name)).ptr), &status))
		return GAP_NONE;
	if (is_readable(path_in_container(path, process->pid, name), &status) &&
	    identity_process_lives(search->origin, process))
		return identity_judge_log(search->origin, process, &status);
	return judge_log(search, process, path_format(path, "%s", name));
}
