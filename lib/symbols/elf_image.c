#include "symbols/elf_image.h"

#include "alloc/alloc.h"

typedef ARRAY(Elf64_Shdr) section_headers;

static void align(struct buffer *bytes)
{
	while (bytes->len % sizeof(Elf64_Addr))
		buffer_add_byte(bytes, 0);
}

static void add_section(struct buffer *bytes, section_headers *headers, Elf64_Shdr header,
			struct span content)
{
	header.sh_offset = bytes->len;
	header.sh_size = content.len;
	ARRAY_PUSH(*headers, header);
	buffer_add(bytes, content);
	align(bytes);
}

void elf_image_make(struct elf_image *image, unsigned machine, const struct image_section *sections,
		    size_t count)
{
	Elf64_Ehdr header = { .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
					   ELFDATA2LSB, EV_CURRENT },
			      .e_machine = (Elf64_Half)machine,
			      .e_shentsize = sizeof(Elf64_Shdr),
			      .e_shnum = (Elf64_Half)(count + 2),
			      .e_shstrndx = (Elf64_Half)(count + 1) };
	section_headers headers = { 0 };
	struct buffer names = { 0 };

	buffer_add(&image->bytes, (struct span){ (const char *)&header, sizeof header });
	ARRAY_EXTEND(headers, 1);
	buffer_add_byte(&names, 0);
	for (const struct image_section *s = sections; s < sections + count; s++) {
		add_section(
			&image->bytes, &headers,
			(Elf64_Shdr){ (Elf64_Word)names.len, SHT_PROGBITS, .sh_addr = s->address },
			s->bytes);
		buffer_add(&names, (struct span){ s->name, strlen(s->name) + 1 });
	}
	add_section(&image->bytes, &headers, (Elf64_Shdr){ .sh_type = SHT_STRTAB },
		    buffer_span(&names));
	header.e_shoff = image->bytes.len;
	buffer_add(&image->bytes, (struct span){ (const char *)headers.items,
						 headers.count * sizeof *headers.items });
	memcpy(image->bytes.bytes, &header, sizeof header);
	elf_version(EV_CURRENT);
	image->elf = elf_memory(image->bytes.bytes, image->bytes.len);
	ARRAY_RELEASE(headers);
	buffer_release(&names);
}

void elf_image_release(struct elf_image *image)
{
	elf_end(image->elf);
	buffer_release(&image->bytes);
}
