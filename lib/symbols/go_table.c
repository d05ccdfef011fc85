/* The layout is that of pcHeader, functab and moduledata in Go's runtime/symtab.go. */
#include "symbols/go_table.h"

#include "base/bytes.h"

#define GO_1_18 UINT32_C(0xfffffff0)
#define GO_1_20 UINT32_C(0xfffffff1)

enum {
	POINTER_SIZE_AT = 7,
	FUNCTION_COUNT_AT = 8,
	TEXT_START_AT = 24,
	NAMES_OFFSET_AT = 32,
	FUNCTIONS_OFFSET_AT = 64,
	GO_HEADER_SIZE = 72,
	/* An entry is the offset of a function's code, and then that of its description. */
	GO_ENTRY_SIZE = 8,
	MODULE_TEXT_AT = 176,
};

/* Since Go 1.26 only the module's data says where the code starts. */
static uint64_t text_start(Elf *elf, struct span header)
{
	const struct section section = elf_file_section(elf, ".go.module");
	const struct span text = span_from(section_bytes(&section), MODULE_TEXT_AT);

	return load_u64(text.len >= sizeof(uint64_t) ? text.ptr : header.ptr + TEXT_START_AT);
}

static void add_functions(struct go_table *table, struct span functions, uint64_t count,
			  uint64_t text)
{
	for (uint64_t i = 0; i < count && i + 1 < functions.len / GO_ENTRY_SIZE; i++) {
		const char *entry = functions.ptr + i * GO_ENTRY_SIZE;
		const uint32_t start = load_u32(entry), end = load_u32(entry + GO_ENTRY_SIZE);
		const struct span description =
			span_from(functions, load_u32(entry + sizeof start));

		if (start < end && description.len >= GO_ENTRY_SIZE)
			ranges_add(&table->ranges, text + start, end - start,
				   load_u32(description.ptr + sizeof start));
	}
	ranges_sort(&table->ranges);
}

void go_table_load(struct go_table *table, Elf *elf)
{
	struct section section = elf_file_section(elf, ".gopclntab");

	if (!section.handle)
		section = elf_file_section(elf, ".data.rel.ro.gopclntab");

	const struct span bytes = section_bytes(&section);

	if (bytes.len < GO_HEADER_SIZE || bytes.ptr[POINTER_SIZE_AT] != sizeof(uint64_t) ||
	    (load_u32(bytes.ptr) != GO_1_18 && load_u32(bytes.ptr) != GO_1_20))
		return;

	const GElf_Shdr code = elf_file_section(elf, ".text").header;
	const uint64_t text = text_start(elf, bytes);

	/* The start is 0 in a file that leaves it to the dynamic linker. */
	if (text - code.sh_addr >= code.sh_size)
		return;
	table->names = span_from(bytes, load_u64(bytes.ptr + NAMES_OFFSET_AT));
	add_functions(table, span_from(bytes, load_u64(bytes.ptr + FUNCTIONS_OFFSET_AT)),
		      load_u64(bytes.ptr + FUNCTION_COUNT_AT), text);
}

struct span go_table_find(const struct go_table *table, uint64_t address, uint64_t *start)
{
	const struct range *range = ranges_find(&table->ranges, address);

	if (!range)
		return SPAN("");

	struct span rest = span_from(table->names, range->item);

	*start = range->start;
	return span_split(&rest, '\0');
}
