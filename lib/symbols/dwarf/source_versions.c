#include "symbols/dwarf/source_versions.h"

#include "alloc/alloc.h"
#include "stream/wire.h"
#include "symbols/checksum.h"
#include "symbols/elf_file.h"
#include "symbols/files.h"

#include <dwarf.h>

enum {
	FIRST_VERSION_WITH_CHECKSUMS = 5,
	/* From minimum_instruction_length to line_range; see DWARF 5, section 6.2.4. */
	LINE_PARAMETER_BYTES = 5,
};

#define DWARF64_MARK UINT32_MAX

/* The header of a line table, which is decoded here because libdw passes over its checksums. */
struct line_header {
	struct cursor rest;
	size_t offset_size;
};

/* Returns the bytes of a field of fixed size, and skips any other field. */
static struct span take_field(struct line_header *h, uint64_t form)
{
	switch (form) {
	case DW_FORM_string:
		wire_get_bytes(&h->rest,
			       strnlen(h->rest.at, (size_t)(h->rest.end - h->rest.at)) + 1);
		return SPAN("");
	case DW_FORM_udata:
		wire_get_varint(&h->rest);
		return SPAN("");
	case DW_FORM_strp:
	case DW_FORM_line_strp:
		return wire_get_bytes(&h->rest, h->offset_size);
	case DW_FORM_data1:
		return wire_get_bytes(&h->rest, 1);
	case DW_FORM_data2:
		return wire_get_bytes(&h->rest, 2);
	case DW_FORM_data4:
		return wire_get_bytes(&h->rest, 4);
	case DW_FORM_data8:
		return wire_get_bytes(&h->rest, 8);
	case DW_FORM_data16:
		return wire_get_bytes(&h->rest, 16);
	default:
		wire_fail(&h->rest);
		return SPAN("");
	}
}

/* An assembler writes zeros for a file whose checksum it was not given. */
static struct checksum checksum_from_field(struct span field)
{
	static const struct checksum zeros;
	struct checksum checksum = { 0 };

	if (field.len == sizeof checksum.md5)
		memcpy(checksum.md5, field.ptr, field.len);
	checksum.known = memcmp(checksum.md5, zeros.md5, sizeof zeros.md5) != 0;
	return checksum;
}

/* Takes the list of directories or of files, and returns the checksum of the wanted entry. */
static struct checksum take_entries(struct line_header *h, size_t wanted)
{
	const uint64_t fields = wire_get_fixed(&h->rest, 1);
	const struct cursor formats = h->rest;
	struct checksum checksum = { 0 };

	for (uint64_t i = 0; i < 2 * fields; i++)
		wire_get_varint(&h->rest);

	const uint64_t entries = wire_get_varint(&h->rest);

	for (uint64_t entry = 0; entry < entries && fields && !h->rest.bad; entry++) {
		struct cursor format = formats;

		for (uint64_t i = 0; i < fields; i++) {
			const uint64_t content = wire_get_varint(&format);
			const struct span field = take_field(h, wire_get_varint(&format));

			if (entry == wanted && content == DW_LNCT_MD5)
				checksum = checksum_from_field(field);
		}
	}
	return checksum;
}

static struct checksum checksum_in_table(struct span table, size_t file)
{
	struct line_header h = { wire_cursor(table), sizeof(uint32_t) };

	if (wire_get_fixed(&h.rest, sizeof(uint32_t)) == DWARF64_MARK) {
		h.offset_size = sizeof(uint64_t);
		wire_get_bytes(&h.rest, h.offset_size);
	}
	if (wire_get_fixed(&h.rest, sizeof(uint16_t)) != FIRST_VERSION_WITH_CHECKSUMS)
		return (struct checksum){ 0 };
	/* The sizes of addresses and segments, the header's length, and the parameters. */
	wire_get_bytes(&h.rest, 2 + h.offset_size + LINE_PARAMETER_BYTES);
	/* The first special opcode, and a length for each opcode from 1 up to it. */
	wire_get_bytes(&h.rest, wire_get_fixed(&h.rest, 1) - 1);
	take_entries(&h, SIZE_MAX);
	return take_entries(&h, file);
}

static struct checksum checksum_in_dwarf(const struct source_line *line)
{
	Dwarf_Die unit = line->unit;
	Dwarf_Attribute attribute;
	Dwarf_Word offset;
	Dwarf_Files *files;
	size_t count;

	if (dwarf_formudata(dwarf_attr(&unit, DW_AT_stmt_list, &attribute), &offset) < 0 ||
	    dwarf_getsrcfiles(&unit, &files, &count) < 0)
		return (struct checksum){ 0 };

	const struct section section =
		elf_file_section(dwarf_getelf(dwarf_cu_getdwarf(unit.cu)), ".debug_line");

	for (size_t i = 0; i < count; i++)
		if (strcmp(dwarf_filesrc(files, i, NULL, NULL), line->file) == 0)
			return checksum_in_table(span_from(section_bytes(&section), offset), i);
	return (struct checksum){ 0 };
}

static struct checksum checksum_if_older(const char *path, uint64_t built)
{
	const uint64_t written = modification_time(path);
	struct buffer text = { 0 };
	struct checksum checksum = { 0 };

	if (written && written <= built && file_read(&text, path))
		checksum = checksum_of(buffer_span(&text));
	buffer_release(&text);
	return checksum;
}

void source_versions_add(struct source_versions *versions, struct span path,
			 const struct source_line *line, uint64_t built)
{
	if (path.len == 0 || names_find(&versions->paths, path))
		return;

	struct source_version version = {
		.path = names_get(&versions->paths, names_add(&versions->paths, path)).ptr,
		.checksum = checksum_in_dwarf(line),
	};

	if (!version.checksum.known)
		version.checksum = checksum_if_older(version.path, built);
	version.built = version.checksum.known ? 0 : built;
	ARRAY_PUSH(versions->list, version);
}

void source_versions_copy(const struct source_versions *versions, struct profile *profile)
{
	for (size_t i = 0; i < versions->list.count; i++)
		profile_add_source_version(profile, versions->list.items[i]);
}

void source_versions_release(struct source_versions *versions)
{
	names_release(&versions->paths);
	ARRAY_RELEASE(versions->list);
}
