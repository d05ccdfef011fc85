#include "symbols/elf_file.h"

#include "alloc/alloc.h"
#include "base/input.h"
#include "symbols/memory_cap.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <lzma.h>
#include <sys/mman.h>
#include <unistd.h>

#define XZ_MAGIC "\3757zXZ"

enum {
	UNPACK_STEP = 256 << 10,
	MAX_UNPACKED_SIZE = 256 << 20,
};

struct elf_build_id build_id_from_bytes(struct span bytes)
{
	static const char digits[] = "0123456789abcdef";
	struct elf_build_id id = { "" };

	for (size_t i = 0; i < bytes.len && i < BUILD_ID_SIZE; i++) {
		id.hex[2 * i] = digits[(uint8_t)bytes.ptr[i] >> 4];
		id.hex[2 * i + 1] = digits[bytes.ptr[i] & 0xf];
	}
	return id;
}

static bool is_zero(char c)
{
	return c == '0';
}

bool build_id_equal(const struct elf_build_id *a, const struct elf_build_id *b)
{
	struct span left = span_of(a->hex), right = span_of(b->hex);

	span_take_last(&left, is_zero);
	span_take_last(&right, is_zero);
	return span_equal(left, right);
}

/* The section headers come last, so a file that is cut short lacks them. */
static bool is_whole(Elf *elf)
{
	GElf_Ehdr header;
	size_t size;

	return elf_kind(elf) == ELF_K_ELF && gelf_getehdr(elf, &header) &&
	       elf_rawfile(elf, &size) && header.e_shoff <= size &&
	       (uint64_t)header.e_shnum * header.e_shentsize <= size - header.e_shoff;
}

/* Without the magic, libelf would read a whole file that it has no room to map. */
static Elf *begin(int fd)
{
	char magic[SELFMAG];

	if (pread(fd, magic, SELFMAG, 0) != SELFMAG || memcmp(magic, ELFMAG, SELFMAG) != 0)
		return NULL;
	elf_version(EV_CURRENT);

	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
	const bool is_usable = is_whole(elf);

	exit_if_memory_ran_out();
	if (is_usable)
		return elf;
	elf_end(elf);
	return NULL;
}

/* libelf frees only an image that it has mapped itself, hence the file in memory. */
static void open_copy(struct elf_file *file, struct span image)
{
	file->fd = memfd_create("elf", MFD_CLOEXEC);
	if (file->fd < 0)
		return;
	if (pwrite(file->fd, image.ptr, image.len, 0) == (ssize_t)image.len)
		file->elf = begin(file->fd);
	if (!file->elf)
		close(file->fd);
}

static bool may_grow_to_elf(const struct buffer *image)
{
	return image->len <= MAX_UNPACKED_SIZE &&
	       (image->len < SELFMAG || span_starts(buffer_span(image), ELFMAG));
}

static void unpack_xz(struct buffer *image, struct span packed)
{
	lzma_stream xz = { .next_in = (const uint8_t *)packed.ptr, .avail_in = packed.len };
	lzma_ret status = lzma_stream_decoder(&xz, MAX_UNPACKED_SIZE, 0);

	while (status == LZMA_OK && may_grow_to_elf(image) && buffer_reserve(image, UNPACK_STEP)) {
		xz.next_out = (uint8_t *)image->bytes + image->len;
		xz.avail_out = UNPACK_STEP;
		status = lzma_code(&xz, LZMA_FINISH);
		image->len += UNPACK_STEP - xz.avail_out;
	}
	must(status != LZMA_MEM_ERROR);
	image->len = status == LZMA_STREAM_END ? image->len : 0;
	lzma_end(&xz);
}

static void unpack_gzip_or_zstd(struct buffer *image, int fd)
{
	struct input in;
	struct error ignored;
	ssize_t n = -1;

	if (input_open_fd(&in, fd, "", &ignored) < 0)
		return;
	while (may_grow_to_elf(image) &&
	       (n = input_read_more(&in, image, UNPACK_STEP, &ignored)) > 0)
		continue;
	image->len = n == 0 ? image->len : 0;
	input_close(&in);
}

void elf_file_from_bytes(struct elf_file *file, struct span bytes)
{
	const bool is_packed = span_starts(bytes, XZ_MAGIC);
	struct buffer image = { 0 };

	*file = (struct elf_file){ 0 };
	if (is_packed)
		unpack_xz(&image, bytes);
	open_copy(file, is_packed ? buffer_span(&image) : bytes);
	buffer_release(&image);
}

static void open_compressed(struct elf_file *file, int fd, const char *path)
{
	const struct span packed = file_map(path);
	struct buffer image = { 0 };

	if (span_starts(packed, XZ_MAGIC))
		unpack_xz(&image, packed);
	else
		unpack_gzip_or_zstd(&image, fd);
	open_copy(file, buffer_span(&image));
	buffer_release(&image);
	file_unmap(packed);
}

enum gap elf_file_open(struct elf_file *file, const char *path, enum elf_packing packing)
{
	*file = (struct elf_file){ 0 };

	const int fd = file_open_regular(path, &file->status);

	if (fd < 0 && errno == EACCES)
		return GAP_FORBIDDEN;
	if (fd < 0)
		return file->status.inode ? GAP_DAMAGED : GAP_MISSING;
	file->fd = fd;
	file->elf = begin(fd);
	if (file->elf)
		return GAP_NONE;
	if (packing == ELF_MAY_BE_COMPRESSED)
		open_compressed(file, fd, path);
	close(fd);
	return file->elf ? GAP_NONE : GAP_DAMAGED;
}

Elf *elf_file_detach(struct elf_file *file)
{
	Elf *elf = file->elf;

	if (elf) {
		elf_cntl(elf, ELF_C_FDDONE);
		close(file->fd);
	}
	file->elf = NULL;
	return elf;
}

void elf_file_close(struct elf_file *file)
{
	elf_end(elf_file_detach(file));
}

/* libelf counts the sections as it opens an image. Ours are private, so the file is untouched. */
Elf *elf_file_without_sections(Elf *elf)
{
	size_t size;
	char *image = elf_rawfile(elf, &size);
	Elf64_Ehdr header;

	if (!image || gelf_getclass(elf) != ELFCLASS64)
		return NULL;
	memcpy(&header, image, sizeof header);
	memset(image + offsetof(Elf64_Ehdr, e_shoff), 0, sizeof header.e_shoff);
	memset(image + offsetof(Elf64_Ehdr, e_shnum), 0, sizeof header.e_shnum);
	elf = elf_memory(image, size);
	memcpy(image, &header, sizeof header);
	return elf;
}

struct elf_build_id elf_file_build_id(Elf *elf)
{
	const void *bytes;
	const ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);

	return build_id_from_bytes(size > 0 ? (struct span){ bytes, (size_t)size } : SPAN(""));
}

struct section elf_file_section_at(Elf *elf, size_t index)
{
	struct section section = { .handle = elf_getscn(elf, index) };

	return gelf_getshdr(section.handle, &section.header) ? section : (struct section){ 0 };
}

struct section elf_file_section(Elf *elf, const char *name)
{
	size_t names, count;

	if (!elf || elf_getshdrstrndx(elf, &names) < 0 || elf_getshdrnum(elf, &count) < 0)
		return (struct section){ 0 };
	for (size_t i = 1; i < count; i++) {
		const struct section section = elf_file_section_at(elf, i);
		const char *its_name = elf_strptr(elf, names, section.header.sh_name);

		if (its_name && strcmp(its_name, name) == 0)
			return section;
	}
	return (struct section){ 0 };
}

struct span section_bytes(const struct section *section)
{
	const Elf_Data *data = elf_getdata(section->handle, NULL);

	return data && data->d_buf ? (struct span){ data->d_buf, data->d_size } : SPAN("");
}
