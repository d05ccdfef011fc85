#include "symbols/namesakes.h"

#include "base/number.h"

enum {
	MAX_COMPARED_PATHS = 64,
	MEMBERS_PER_BUCKET = 4,
	PREFETCH_DISTANCE = 16, /* symbols */
};

/* The namesakes of one function. */
struct rivals {
	const struct symtab *symtab;
	const struct file_member *own;
	bool exist;
	id_array in_like_files; /* a symbol from each other file that has the same file name */
	size_t earlier;		/* how many of those files were linked before this one */
};

/* "step" for step, for its clone step.isra.0, and for the C++ names _ZL4stepi and _Z4stepv. */
static struct span plain_name(struct span raw)
{
	struct span rest = raw;
	uint64_t length;

	if ((span_skip(&rest, "_ZL") || span_skip(&rest, "_Z")) &&
	    number_parse_count(span_take(&rest, is_digit), &length))
		return span_head(rest, length);
	return span_split(&raw, '.');
}

/* Rust, Go and link-time optimization list made-up files, which change from build to build. */
static bool is_source_file(struct span name)
{
	const struct span extension = span_from(name, span_find_last(name, "."));

	return extension.len > 1 && is_letter(extension.ptr[1]) &&
	       extension.len <= strlen(".cxx") && !span_is(name, "go.go");
}

/* A global function within a C++ class or namespace cannot have a local function's symbol. */
static bool may_have_namesake(const struct symtab *symtab, const GElf_Sym *symbol, uint32_t file)
{
	return GELF_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
	       (file || !span_starts(span_from(symtab->strings, symbol->st_name), "_ZN"));
}

static void add_member(struct namesake_index *index, const struct symtab *symtab, uint32_t symbol,
		       uint32_t file)
{
	const uint32_t hash = hash_span(plain_name(symtab_raw_name(symtab, symbol)));
	struct optional_id *bucket = &index->buckets.items[hash % (uint32_t)index->buckets.count];
	const struct file_member member = { hash, symbol, *bucket, file };

	*bucket = some_id(index->members.count);
	ARRAY_PUSH(index->members, member);
}

__attribute__((always_inline)) static inline void prefetch_name(const struct symtab *symtab,
								uint32_t index)
{
	if (symtab->array && index < symtab->count)
		__builtin_prefetch(span_from(symtab->strings, symtab->array[index].st_name).ptr);
}

static void load(struct namesake_index *index, const struct symtab *symtab)
{
	uint32_t file = 0;
	GElf_Sym symbol;

	ARRAY_EXTEND(index->buckets, symtab->count / MEMBERS_PER_BUCKET + 1);
	ARRAY_RESERVE(index->members, symtab->ranges.count);
	for (uint32_t i = 1; symtab_symbol(symtab, i, &symbol); i++) {
		prefetch_name(symtab, i + PREFETCH_DISTANCE);
		if (GELF_ST_TYPE(symbol.st_info) == STT_FILE)
			file = is_source_file(symtab_raw_name(symtab, i)) ? i : 0;
		else if (GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
			file = 0;
		if (may_have_namesake(symtab, &symbol, file))
			add_member(index, symtab, i, file);
	}
}

/* The member with this hash that was linked before `member`, or the last if that is NULL. */
static const struct file_member *next_member(const struct namesake_index *index, uint32_t hash,
					     const struct file_member *member)
{
	struct optional_id at =
		member ? member->previous : index->buckets.items[hash % index->buckets.count];

	while (has_id(at) && index->members.items[id_of(at)].hash != hash)
		at = index->members.items[id_of(at)].previous;
	return has_id(at) ? &index->members.items[id_of(at)] : NULL;
}

static uint64_t address_of(const struct symtab *symtab, uint32_t index)
{
	GElf_Sym symbol;

	return symtab_symbol(symtab, index, &symbol) ? symbol.st_value : 0;
}

/* A clone such as step.cold is local even if it is a piece of the global step. */
static bool is_rival(const struct rivals *r, const struct file_member *other)
{
	const struct span own = symtab_raw_name(r->symtab, r->own->symbol);

	return other->file != r->own->file && (other->file || !span_contains(own, ".")) &&
	       address_of(r->symtab, other->symbol) != address_of(r->symtab, r->own->symbol) &&
	       span_equal(plain_name(own), plain_name(symtab_raw_name(r->symtab, other->symbol)));
}

static void find_rivals(struct rivals *r, const struct namesake_index *index)
{
	const struct span file_name = symtab_raw_name(r->symtab, r->own->file);
	uint32_t last_file = 0;

	for (const struct file_member *other = NULL;
	     (other = next_member(index, r->own->hash, other));) {
		if (!is_rival(r, other))
			continue;
		r->exist = true;
		if (other->file == last_file ||
		    !span_equal(symtab_raw_name(r->symtab, other->file), file_name))
			continue;
		last_file = other->file;
		r->earlier += other->file < r->own->file;
		ARRAY_PUSH(r->in_like_files, other->symbol);
	}
}

static bool get_unit_path(struct debug_info *debug, uint64_t address, struct buffer *path)
{
	const struct source_line unit = debug_info_unit(debug, address);

	if (unit.file)
		source_line_path(&unit, path);
	return unit.file != NULL;
}

static size_t common_suffix_length(struct span a, struct span b)
{
	size_t length = 0;

	while (length < a.len && length < b.len &&
	       a.ptr[a.len - 1 - length] == b.ptr[b.len - 1 - length])
		length++;
	return length;
}

/* Adds the fewest last components of the function's path that no rival has, if DWARF gives any. */
static bool add_path_ending(const struct rivals *r, struct debug_info *debug, struct buffer *name)
{
	struct buffer own = { 0 }, other = { 0 };
	bool is_known = r->in_like_files.count <= MAX_COMPARED_PATHS &&
			get_unit_path(debug, address_of(r->symtab, r->own->symbol), &own);
	size_t shared = 0;

	for (size_t i = 0; i < r->in_like_files.count && is_known; i++) {
		is_known = get_unit_path(debug, address_of(r->symtab, r->in_like_files.items[i]),
					 &other) &&
			   !span_equal(buffer_span(&own), buffer_span(&other));

		const size_t length = common_suffix_length(buffer_span(&own), buffer_span(&other));

		shared = length > shared ? length : shared;
	}
	if (is_known) {
		const struct span path = buffer_span(&own);
		struct span distinct = span_head(path, path.len - shared);

		span_chop(&distinct, "/");
		buffer_add(name, span_between(span_basename(distinct).ptr, span_end(path)));
	}
	buffer_release(&own);
	buffer_release(&other);
	return is_known;
}

static void add_file(const struct rivals *r, struct debug_info *debug, struct buffer *name)
{
	buffer_add_string(name, " (");
	if (r->in_like_files.count == 0 || !add_path_ending(r, debug, name)) {
		buffer_add(name, symtab_raw_name(r->symtab, r->own->file));
		if (r->in_like_files.count)
			buffer_printf(name, "#%zu", r->earlier + 1);
	}
	buffer_add_byte(name, ')');
}

/* Each file that uses an inline function or a template may hold a clone of that one function. */
static bool is_clone_of_shared_code(struct span raw)
{
	return span_starts(raw, "_Z") && !span_starts(raw, "_ZL") && span_contains(raw, ".") &&
	       !span_contains(raw, "_GLOBAL__N_");
}

void namesakes_qualify(struct namesake_index *index, const struct symtab *symtab, uint32_t symbol,
		       struct debug_info *debug, struct buffer *name)
{
	const struct span raw = symtab_raw_name(symtab, symbol);
	GElf_Sym entry;

	if (!symtab_symbol(symtab, symbol, &entry) || GELF_ST_BIND(entry.st_info) != STB_LOCAL ||
	    is_clone_of_shared_code(raw))
		return;
	if (index->buckets.count == 0)
		load(index, symtab);

	const uint32_t hash = hash_span(plain_name(raw));
	struct rivals r = { .symtab = symtab, .own = next_member(index, hash, NULL) };

	while (r.own && r.own->symbol != symbol)
		r.own = next_member(index, hash, r.own);
	if (!r.own || !r.own->file)
		return;
	find_rivals(&r, index);
	if (r.exist)
		add_file(&r, debug, name);
	ARRAY_RELEASE(r.in_like_files);
}
