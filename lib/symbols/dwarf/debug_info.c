#include "symbols/dwarf/debug_info.h"

#include "symbols/memory_cap.h"

enum {
	COMPRESSION_ZSTD = 2, /* older headers lack ELFCOMPRESS_ZSTD */
};

bool debug_info_shared_link(Elf *elf, const char **name, struct elf_build_id *id)
{
	const struct section section = elf_file_section(elf, ".gnu_debugaltlink");
	struct span rest = section_bytes(&section);
	const struct span text = span_split(&rest, '\0');

	*name = rest.len ? text.ptr : "";
	*id = build_id_from_bytes(rest);
	return section.handle != NULL;
}

static Dwarf *begin(Elf *elf)
{
	Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);

	exit_if_memory_ran_out();
	if (dwarf)
		exit_when_dwarf_lacks_memory(dwarf);
	return dwarf;
}

static Dwarf *dwarf_of(struct debug_info *info)
{
	if (!info->is_open)
		info->dwarf = begin(info->elf);
	info->is_open = true;
	return info->dwarf;
}

void debug_info_open(struct debug_info *info, int fd)
{
	struct path link;

	if (dwarf_of(info))
		info->path = realpath(path_format(&link, "/proc/self/fd/%d", fd), NULL);
}

void debug_info_release(struct debug_info *info)
{
	source_lines_release(&info->lines);
	dwarf_end(info->dwarf);
	dwarf_end(info->shared_dwarf);
	elf_image_release(&info->shared_strings);
	elf_end(info->shared);
	free(info->path);
}

Dwarf_CFI *debug_info_cfi(struct debug_info *info)
{
	if (!info->is_open && !elf_file_section(info->elf, ".debug_frame").handle &&
	    !elf_file_section(info->elf, ".zdebug_frame").handle)
		return NULL;
	return dwarf_getcfi(dwarf_of(info));
}

/* Small programs may share only strings, and libdw takes a file without entries for no DWARF. */
static Dwarf *begin_shared(struct debug_info *info)
{
	Dwarf *dwarf = begin(info->shared);
	const struct section strings = elf_file_section(info->shared, ".debug_str");

	if (dwarf || !strings.handle || strings.header.sh_flags & SHF_COMPRESSED)
		return dwarf;

	const struct image_section sections[] = { { ".debug_str", 0, section_bytes(&strings) },
						  { ".debug_info", 0, SPAN("\0") } };

	elf_image_make(&info->shared_strings, EM_NONE, sections, COUNT_OF(sections));
	return begin(info->shared_strings.elf);
}

static bool lacks_shared_part(const struct debug_info *info)
{
	return !info->shared_dwarf && elf_file_section(info->elf, ".gnu_debugaltlink").handle;
}

/* Left to itself, libdw would take whatever file has the shared part's name, unchecked. */
static struct source_lines *lines_of(struct debug_info *info)
{
	if (!info->has_lines && dwarf_of(info)) {
		info->shared_dwarf = begin_shared(info);
		if (info->shared_dwarf)
			dwarf_setalt(info->dwarf, info->shared_dwarf);
		if (!lacks_shared_part(info))
			source_lines_open(&info->lines, info->dwarf, info->path ? info->path : "");
	}
	info->has_lines = true;
	return &info->lines;
}

/* A libelf that knows zstd has decompressed the section by now. */
static bool has_zstd_section(Elf *elf)
{
	const struct section section = elf_file_section(elf, ".debug_info");
	GElf_Chdr header;

	return section.header.sh_flags & SHF_COMPRESSED && gelf_getchdr(section.handle, &header) &&
	       header.ch_type == COMPRESSION_ZSTD;
}

enum gap debug_info_lines(struct debug_info *info, uint64_t address, source_line_array *found)
{
	const enum gap gap = source_lines_find(lines_of(info), address, found);

	if (info->lines.units.count == 0 && info->gap == GAP_NONE)
		info->gap = has_zstd_section(info->elf) || has_zstd_section(info->shared) ? GAP_ZSTD
			    : lacks_shared_part(info)					  ? GAP_DWZ
											  : gap;
	return info->gap ? info->gap : gap;
}

struct source_line debug_info_unit(struct debug_info *info, uint64_t address)
{
	return source_lines_unit(lines_of(info), address);
}
