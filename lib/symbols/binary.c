#include "symbols/binary.h"

#include "base/demangle.h"

static void load_segments(struct binary *binary)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD)
			continue;
		ranges_add(&binary->offsets, segment.p_offset, segment.p_filesz,
			   (uint32_t)binary->segments.count);
		ARRAY_PUSH(binary->segments, segment);
	}
	ranges_sort(&binary->offsets);
}

/* Fedora's stripped binaries keep their symbols compressed, in .gnu_debugdata. */
static void load_symbols(struct binary *binary)
{
	if (!symtab_open(&binary->symbols, binary->debug, ".symtab") &&
	    !symtab_open(&binary->symbols, binary->elf, ".symtab")) {
		const struct section packed = elf_file_section(binary->elf, ".gnu_debugdata");
		struct elf_file file = { 0 };

		if (packed.handle)
			elf_file_from_bytes(&file, section_bytes(&packed));
		binary->mini_debug = elf_file_detach(&file);
		symtab_open(&binary->symbols, binary->mini_debug, ".symtab");
	}
	symtab_load(&binary->symbols);
	symtab_open(&binary->dynamic_symbols, binary->elf, ".dynsym");
	/* A table that has not been partly stripped holds the dynamic symbols too. */
	if (binary->mini_debug || binary->symbols.count < binary->dynamic_symbols.count)
		symtab_load(&binary->dynamic_symbols);
	if (!binary->symbols.elf)
		go_table_load(&binary->go_table, binary->elf);
}

struct binary *binary_open(Elf *elf, Elf *debug, struct debug_info debug_info)
{
	struct binary *binary = xcalloc(1, sizeof *binary);

	binary->elf = elf;
	binary->debug = debug;
	binary->debug_info = debug_info;
	binary->build_id = elf_file_build_id(elf);
	load_segments(binary);
	load_symbols(binary);
	stubs_open(&binary->stubs, elf);
	function_index_open(&binary->functions, elf);
	return binary;
}

void binary_close(struct binary *binary)
{
	if (!binary)
		return;
	ARRAY_RELEASE(binary->segments);
	ARRAY_RELEASE(binary->offsets);
	ARRAY_RELEASE(binary->symbols.ranges);
	ARRAY_RELEASE(binary->dynamic_symbols.ranges);
	stubs_release(&binary->stubs);
	ARRAY_RELEASE(binary->namesakes.members);
	ARRAY_RELEASE(binary->namesakes.buckets);
	ARRAY_RELEASE(binary->go_table.ranges);
	maps_release(&binary->known_rules);
	dwarf_cfi_end(binary->cfi);
	elf_end(binary->cfi_elf);
	debug_info_release(&binary->debug_info);
	elf_end(binary->mini_debug);
	elf_end(binary->debug);
	elf_end(binary->elf);
	free(binary);
}

bool binary_address(const struct binary *binary, uint64_t offset, uint64_t *address)
{
	const struct range *range = ranges_find(&binary->offsets, offset);

	*address = range ? offset - range->start + binary->segments.items[range->item].p_vaddr
			 : offset;
	/* What older versions of "perf inject --jit" write has no segments. */
	return range || binary->segments.count == 0;
}

static bool find_in(const struct symtab *symtab, uint64_t address, struct found_function *function)
{
	const struct range *range = ranges_find(&symtab->ranges, address);

	if (range)
		*function = (struct found_function){ FUNCTION_NAMED, .start = range->start,
						     .symtab = symtab, .range = range };
	return range != NULL;
}

static bool find_symbol(struct binary *binary, uint64_t address, struct found_function *function)
{
	return find_in(&binary->symbols, address, function) ||
	       find_in(&binary->dynamic_symbols, address, function);
}

/* A symbol without a size reaches to the next symbol, and so over any stripped functions. */
static bool overreaches(const struct binary *binary, const struct found_function *named,
			uint64_t address)
{
	GElf_Sym symbol;
	uint64_t start;

	return named->symtab == &binary->dynamic_symbols &&
	       symtab_symbol(named->symtab, named->range->item, &symbol) && symbol.st_size == 0 &&
	       function_index_find(&binary->functions, address, &start) && start > named->start;
}

struct found_function binary_function(struct binary *binary, uint64_t address)
{
	struct found_function function = { .kind = FUNCTION_STUB };

	if (stubs_find(&binary->stubs, address, &function.start) ||
	    (find_symbol(binary, address, &function) && !overreaches(binary, &function, address)))
		return function;
	function =
		(struct found_function){ .gap = binary->symbols.elf ? GAP_UNLISTED : GAP_STRIPPED };
	function.name = go_table_find(&binary->go_table, address, &function.start);
	if (function.name.len) {
		function.kind = FUNCTION_LISTED;
		function.gap = GAP_STRIPPED_GO;
	} else if (function_index_find(&binary->functions, address, &function.start)) {
		function.kind = FUNCTION_NAMELESS;
		function.gap = GAP_STRIPPED;
	}
	return function;
}

static void name_stub(struct binary *binary, uint64_t start, struct buffer *name)
{
	const struct stub_target target = stubs_target(&binary->stubs, start);
	struct found_function resolver;

	if (target.symbol)
		demangle(name, symtab_raw_name(&binary->dynamic_symbols, target.symbol),
			 DEMANGLE_NAME_ONLY);
	else if (target.resolver && find_symbol(binary, target.resolver, &resolver))
		symtab_name(resolver.symtab, resolver.range, name);
	if (name->len) {
		name->len = span_head(buffer_span(name), span_find(buffer_span(name), "@")).len;
		buffer_add_string(name, "@plt");
	}
}

void binary_function_name(struct binary *binary, const struct found_function *function,
			  struct buffer *name)
{
	name->len = 0;
	if (function->kind == FUNCTION_NAMED) {
		const uint32_t symbol = symtab_name(function->symtab, function->range, name);

		if (function->symtab == &binary->symbols)
			namesakes_qualify(&binary->namesakes, &binary->symbols, symbol,
					  &binary->debug_info, name);
	} else if (function->kind == FUNCTION_STUB) {
		name_stub(binary, function->start, name);
	}
}

/*
 * gold and mold put .eh_frame_hdr after .eh_frame. libdw then overlooks that index, and reads every
 * entry instead, unless it has only segments to go by.
 */
static Dwarf_CFI *cfi_of(struct binary *binary)
{
	if (!binary->has_cfi) {
		if (binary->functions.address > binary->functions.frames_address)
			binary->cfi_elf = elf_file_without_sections(binary->elf);
		binary->cfi = dwarf_getcfi_elf(binary->cfi_elf);
		/* What "perf inject --jit" writes has no segment for its index. */
		binary->cfi = binary->cfi ? binary->cfi : dwarf_getcfi_elf(binary->elf);
	}
	binary->has_cfi = true;
	return binary->cfi;
}

static uint32_t read_rule(struct binary *binary, uint64_t address, struct rule_table *rules,
			  uint64_t *end)
{
	const uint32_t rule = cfi_rule_at(rules, cfi_of(binary), address, end);
	uint64_t start;

	if (rule != NO_RULE)
		return rule;
	*end = address;
	if (stubs_find(&binary->stubs, address, &start))
		return cfi_rule_at_function_entry(rules);
	/* Go, and C that was built without unwind tables, keep their rules with the DWARF. */
	return cfi_rule_at(rules, debug_info_cfi(&binary->debug_info), address, end);
}

/* One rule serves most of a function's body, and reading it takes as long as ten look-ups. */
uint32_t binary_unwind_rule(struct binary *binary, uint64_t address, struct rule_table *rules)
{
	const struct map *known = maps_find(&binary->known_rules, address);
	struct map map = { address, address, 0, NO_RULE };

	if (known)
		return known->item;
	if (binary->stubs.machine == rules->arch->machine)
		map.item = read_rule(binary, address, rules, &map.end);
	maps_insert(&binary->known_rules, map);
	return map.item;
}
