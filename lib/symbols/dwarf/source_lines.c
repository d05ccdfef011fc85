#include "symbols/dwarf/source_lines.h"

#include "symbols/files.h"

#include <dwarf.h>

enum {
	MAX_NESTING = 512,
};

#define NO_SCOPE UINT32_MAX

/* A function, or one place where a function is inlined. */
struct scope {
	Dwarf_Die die;
	uint32_t parent; /* NO_SCOPE for a function */
};

struct compilation_unit {
	Dwarf_Die die;
	bool loaded;
	enum gap gap;
	ARRAY(struct scope) scopes;
	struct ranges ranges; /* an item is a scope */
};

/* To clang, this attribute is part of the function's type and _Noreturn is not. */
__attribute__((noreturn)) static void handle_dwarf_failure(void)
{
	out_of_memory();
}

void exit_when_dwarf_lacks_memory(Dwarf *dwarf)
{
	dwarf_new_oom_handler(dwarf, handle_dwarf_failure);
}

/* Code that the linker dropped is left at address 0. False if there is no other. */
static bool add_ranges(struct ranges *ranges, Dwarf_Die *die, size_t item)
{
	const size_t before = ranges->count;
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
		if (start > 0 && start < end)
			ranges_add(ranges, start, end - start, (uint32_t)item);
	return ranges->count > before;
}

/* libdw's own look-up needs .debug_aranges, which clang does not write. */
void source_lines_open(struct source_lines *lines, Dwarf *dwarf, const char *binary_path)
{
	struct compilation_unit unit = { 0 };

	lines->binary_path = binary_path;
	for (Dwarf_CU *cu = NULL;
	     dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &unit.die, NULL) == 0;)
		if (add_ranges(&lines->ranges, &unit.die, lines->units.count))
			ARRAY_PUSH(lines->units, unit);
	ranges_sort(&lines->ranges);
}

void source_lines_release(struct source_lines *lines)
{
	for (size_t i = 0; i < lines->units.count; i++) {
		ARRAY_RELEASE(lines->units.items[i].scopes);
		ARRAY_RELEASE(lines->units.items[i].ranges);
	}
	ARRAY_RELEASE(lines->units);
	ARRAY_RELEASE(lines->ranges);
}

/* Adds the entry if it is a scope with code. Returns the scope that its children are in. */
static uint32_t add_scope(struct compilation_unit *unit, Dwarf_Die *die, uint32_t parent)
{
	const int tag = dwarf_tag(die);

	if (tag == DW_TAG_subprogram)
		parent = NO_SCOPE;
	else if (tag != DW_TAG_inlined_subroutine || parent == NO_SCOPE)
		return parent;
	if (!add_ranges(&unit->ranges, die, unit->scopes.count))
		return parent;
	ARRAY_PUSH(unit->scopes, (struct scope){ *die, parent });
	return (uint32_t)unit->scopes.count - 1;
}

/* Visits the entries depth first, so that a scope is added before those inside it. */
static void add_scopes(struct compilation_unit *unit, Dwarf_Die *root)
{
	struct scope path[MAX_NESTING + 1] = { { .parent = NO_SCOPE } };
	ptrdiff_t depth = dwarf_child(root, &path[0].die) == 0 ? 0 : -1;

	while (depth >= 0) {
		struct scope *at = &path[depth];
		const uint32_t scope = add_scope(unit, &at->die, at->parent);

		if (depth < MAX_NESTING && dwarf_child(&at->die, &at[1].die) == 0) {
			path[++depth].parent = scope;
			continue;
		}
		while (depth >= 0 && dwarf_siblingof(&path[depth].die, &path[depth].die) != 0)
			depth--;
	}
}

static const char *string_attribute(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

/* Unlike string_attribute, this does not make libdw open a file of split DWARF. */
static const char *own_string_attribute(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(die, name, &attribute));
}

static bool is_special_file(const char *path)
{
	struct file_status status;

	return file_status_of(&status, path) && !status.is_regular;
}

/* libdw opens each place where a unit's other half may be, and would wait for ever on a FIFO. */
static bool may_seek_split_unit(const struct source_lines *lines, Dwarf_Die *skeleton)
{
	const char *binary = lines->binary_path;
	const int beside = (int)(span_basename(span_of(binary)).ptr - binary);
	const char *directory = own_string_attribute(skeleton, DW_AT_comp_dir);
	const char *name = own_string_attribute(skeleton, DW_AT_dwo_name);
	struct path path;

	name = name ? name : own_string_attribute(skeleton, DW_AT_GNU_dwo_name);
	directory = directory ? directory : "";
	return name && !is_special_file(name) &&
	       !is_special_file(path_format(&path, "%s.dwp", binary)) &&
	       !is_special_file(path_format(&path, "%.*s%s", beside, binary, name)) &&
	       !is_special_file(path_format(&path, "%s/%s", directory, name)) &&
	       !is_special_file(path_format(&path, "%.*s%s/%s", beside, binary, directory, name));
}

/* With split DWARF the unit is a skeleton, and its entries are in a file that libdw checks. */
static void load_split_unit(const struct source_lines *lines, struct compilation_unit *unit)
{
	Dwarf_Die split = { 0 };
	struct file_status package;
	struct path path;

	if (may_seek_split_unit(lines, &unit->die))
		dwarf_cu_info(unit->die.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
	if (split.addr) {
		exit_when_dwarf_lacks_memory(dwarf_cu_getdwarf(split.cu));
		add_scopes(unit, &split);
	} else if (file_status_of(&package, path_format(&path, "%s.dwp", lines->binary_path))) {
		unit->gap = GAP_DWP;
	} else {
		unit->gap = GAP_DWO;
	}
}

static void load_unit(const struct source_lines *lines, struct compilation_unit *unit)
{
	uint8_t type = 0;

	unit->loaded = true;
	dwarf_cu_info(unit->die.cu, NULL, &type, NULL, NULL, NULL, NULL, NULL);
	if (type == DW_UT_skeleton)
		load_split_unit(lines, unit);
	else
		add_scopes(unit, &unit->die);
	ranges_sort(&unit->ranges);
}

/* The range that starts last before the address is of the innermost scope, or of one inside it. */
static struct scope *innermost_scope(struct compilation_unit *unit, uint64_t address)
{
	const struct range *range = ranges_last_up_to(&unit->ranges, address);

	if (range && range_holds(range, address))
		return &unit->scopes.items[range->item];
	for (uint32_t i = range ? range->item : NO_SCOPE; i != NO_SCOPE;
	     i = unit->scopes.items[i].parent)
		if (dwarf_haspc(&unit->scopes.items[i].die, address) > 0)
			return &unit->scopes.items[i];
	return NULL;
}

static const char *function_name(Dwarf_Die *die)
{
	static const unsigned attributes[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name,
					       DW_AT_name };
	const char *name = NULL;

	for (size_t i = 0; i < COUNT_OF(attributes) && !name; i++)
		name = string_attribute(die, attributes[i]);
	return name ? name : "";
}

/* The line from which an inlined function was called. */
static struct source_line call_site(Dwarf_Die *inlined)
{
	Dwarf_Attribute attribute;
	Dwarf_Word file, line;
	Dwarf_Files *files;
	Dwarf_Die unit;

	if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) < 0 ||
	    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) < 0 ||
	    dwarf_getsrcfiles(dwarf_diecu(inlined, &unit, NULL, NULL), &files, NULL) < 0)
		return (struct source_line){ 0 };
	return (struct source_line){ .file = dwarf_filesrc(files, file, NULL, NULL),
				     .line = (uint32_t)line };
}

static struct source_line line_at(struct compilation_unit *unit, uint64_t address)
{
	Dwarf_Line *row = dwarf_getsrc_die(&unit->die, address);
	int line;

	if (dwarf_lineno(row, &line) < 0)
		return (struct source_line){ 0 };
	return (struct source_line){ .file = dwarf_linesrc(row, NULL, NULL),
				     .line = (uint32_t)line };
}

static struct compilation_unit *unit_at(struct source_lines *lines, uint64_t address)
{
	const struct range *range = ranges_find(&lines->ranges, address);

	return range ? &lines->units.items[range->item] : NULL;
}

enum gap source_lines_find(struct source_lines *lines, uint64_t address, source_line_array *found)
{
	struct compilation_unit *unit = unit_at(lines, address);

	found->count = 0;
	if (!unit)
		return GAP_NO_DWARF;
	if (!unit->loaded)
		load_unit(lines, unit);

	struct source_line line = line_at(unit, address);

	for (struct scope *scope = innermost_scope(unit, address);
	     scope && scope->parent != NO_SCOPE; scope = &unit->scopes.items[scope->parent]) {
		line.inlined = function_name(&scope->die);
		ARRAY_PUSH(*found, line);
		line = call_site(&scope->die);
	}
	ARRAY_PUSH(*found, line);

	const char *directory = own_string_attribute(&unit->die, DW_AT_comp_dir);

	for (size_t i = 0; i < found->count; i++) {
		found->items[i].directory = directory;
		found->items[i].unit = unit->die;
	}
	return unit->gap;
}

struct source_line source_lines_unit(struct source_lines *lines, uint64_t address)
{
	struct compilation_unit *unit = unit_at(lines, address);

	if (!unit)
		return (struct source_line){ 0 };
	return (struct source_line){ .file = own_string_attribute(&unit->die, DW_AT_name),
				     .directory =
					     own_string_attribute(&unit->die, DW_AT_comp_dir) };
}

static void add_components(struct buffer *path, struct span more)
{
	if (span_skip(&more, "/"))
		buffer_add_byte(path, '/');
	while (more.len) {
		const struct span name = span_split(&more, '/');
		const struct span last = span_basename(buffer_span(path));

		if (span_is(name, "..") && last.len && !span_is(last, "..")) {
			path->len -= last.len;
			path->len -=
				path->len > 1; /* the slash before it, unless that is the root */
		} else if (name.len && !span_is(name, ".")) {
			buffer_add_string(path, last.len ? "/" : "");
			buffer_add(path, name);
		}
	}
}

/* Reproducible builds have a relative directory, which libdw has already put before some files. */
void source_line_path(const struct source_line *line, struct buffer *path)
{
	struct span rest = span_of(line->file);

	path->len = 0;
	if (line->directory && !span_starts(rest, "/") &&
	    !(span_skip(&rest, line->directory) && span_starts(rest, "/")))
		add_components(path, span_of(line->directory));
	add_components(path, span_of(line->file));
}
