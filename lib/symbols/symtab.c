#include "symbols/symtab.h"

#include "base/demangle.h"

enum {
	MAX_ALIASES =
		256, /* that are compared; a linker may fold thousands of functions into one */
};

bool symtab_open(struct symtab *symtab, Elf *elf, const char *name)
{
	const struct section section = elf_file_section(elf, name);

	if (section_bytes(&section).len == 0)
		return false;
	symtab->elf = elf;
	symtab->symbols = elf_getdata(section.handle, NULL);
	symtab->array = gelf_getclass(elf) == ELFCLASS64 && symtab->symbols->d_type == ELF_T_SYM
				? symtab->symbols->d_buf
				: NULL;
	symtab->count =
		(uint32_t)(symtab->symbols->d_size / gelf_fsize(elf, ELF_T_SYM, 1, EV_CURRENT)) &
		INT32_MAX;

	const struct section strings = elf_file_section_at(elf, section.header.sh_link);

	symtab->strings = section_bytes(&strings);
	if (symtab->strings.len && span_end(symtab->strings)[-1])
		symtab->strings.len = 0;
	return true;
}

struct span symtab_raw_name(const struct symtab *symtab, uint32_t index)
{
	GElf_Sym symbol;

	return symtab_symbol(symtab, index, &symbol) && symbol.st_name < symtab->strings.len
		       ? span_of(symtab->strings.ptr + symbol.st_name)
		       : SPAN("");
}

/* Labels count, for assembly code, except hidden ones and Arm's marks such as "$x". */
static bool names_code(const struct symtab *symtab, uint32_t index, const GElf_Sym *symbol)
{
	const unsigned visibility = GELF_ST_VISIBILITY(symbol->st_other);

	if (symbol->st_name == 0 || symbol->st_shndx == SHN_UNDEF)
		return false;
	switch (GELF_ST_TYPE(symbol->st_info)) {
	case STT_FUNC:
	case STT_GNU_IFUNC:
	case STT_OBJECT:
		return true;
	case STT_NOTYPE:
		return visibility != STV_HIDDEN && visibility != STV_INTERNAL &&
		       (symbol->st_size || !span_starts(symtab_raw_name(symtab, index), "$"));
	default:
		return false;
	}
}

/* A label reaches to the next symbol or the end of its section, unless it is inside a function. */
static void give_sizes(struct symtab *symtab)
{
	const struct range *function = NULL;

	for (size_t i = 0; i < symtab->ranges.count; i++) {
		struct range *range = &symtab->ranges.items[i];
		GElf_Sym symbol;

		if (range->size)
			function = range;
		if ((function && range_holds(function, range->start)) ||
		    !symtab_symbol(symtab, range->item, &symbol))
			continue;

		const GElf_Shdr section = elf_file_section_at(symtab->elf, symbol.st_shndx).header;
		uint64_t end = section.sh_addr + section.sh_size;

		if (i + 1 < symtab->ranges.count && range[1].start < end)
			end = range[1].start;
		range->size = end > range->start ? (uint32_t)(end - range->start) : 0;
	}
}

/* In a kernel module every section starts at 0, and only that of .text is known to us. */
static bool is_code_section(Elf *elf, const GElf_Ehdr *header, size_t index)
{
	const struct section section = elf_file_section_at(elf, index);

	if (header->e_type == ET_REL)
		return section.handle && section.handle == elf_file_section(elf, ".text").handle;
	return section.header.sh_flags & SHF_EXECINSTR;
}

void symtab_load(struct symtab *symtab)
{
	enum {
		UNSEEN,
		CODE,
		OTHER
	};
	uint8_t sections[UINT16_MAX + 1] = { UNSEEN };
	GElf_Ehdr header;
	GElf_Sym symbol;

	if (!gelf_getehdr(symtab->elf, &header))
		return;

	const uint64_t thumb_bit = header.e_machine == EM_ARM;

	ARRAY_RESERVE(symtab->ranges, symtab->count);
	for (uint32_t i = 1; symtab_symbol(symtab, i, &symbol); i++) {
		uint8_t *kind = &sections[symbol.st_shndx];

		if (*kind == UNSEEN)
			*kind = is_code_section(symtab->elf, &header, symbol.st_shndx) ? CODE
										       : OTHER;
		if (*kind == CODE && names_code(symtab, i, &symbol))
			ranges_add(&symtab->ranges, symbol.st_value & ~thumb_bit, symbol.st_size,
				   i);
	}
	ranges_sort(&symtab->ranges);
	give_sizes(symtab);
}

static bool is_underscore(char c)
{
	return c == '_';
}

/* perf prefers a size, then a strong binding, then fewer leading underscores, then length. */
static uint64_t rank_alias(const struct symtab *symtab, const struct range *range, struct span name)
{
	GElf_Sym symbol = { 0 };
	const uint64_t length = name.len & UINT32_MAX;
	const uint64_t plainness = (uint8_t)~span_take(&name, is_underscore).len;

	symtab_symbol(symtab, range->item, &symbol);

	const uint64_t binding = GELF_ST_BIND(symbol.st_info);
	const uint64_t strength = binding == STB_GLOBAL ? 2 : binding != STB_WEAK;

	return (uint64_t)(range->size > 0) << 48 | strength << 40 | plainness << 32 | length;
}

uint32_t symtab_name(const struct symtab *symtab, const struct range *range, struct buffer *name)
{
	const struct range *last = ranges_last_up_to(&symtab->ranges, range->start), *best = last;
	uint64_t best_rank = 0;

	for (ptrdiff_t back = 0; back < MAX_ALIASES && back <= last - symtab->ranges.items &&
				 last[-back].start == last->start;
	     back++) {
		range = last - back;
		demangle(name, symtab_raw_name(symtab, range->item), DEMANGLE_NAME_ONLY);

		const uint64_t rank = rank_alias(symtab, range, buffer_span(name));

		if (rank >= best_rank) {
			best_rank = rank;
			best = range;
		}
	}
	if (best != range)
		demangle(name, symtab_raw_name(symtab, best->item), DEMANGLE_NAME_ONLY);
	return best->item;
}

uint64_t symtab_address_of(const struct symtab *symtab, const char *name)
{
	GElf_Sym symbol;

	for (uint32_t i = 1; symtab_symbol(symtab, i, &symbol); i++)
		if (span_is(symtab_raw_name(symtab, i), name))
			return symbol.st_value;
	return 0;
}
