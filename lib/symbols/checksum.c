#include "symbols/checksum.h"

#include <sys/stat.h>

/* libiberty has this function, but Debian does not install its header, md5.h. */
void *md5_buffer(const char *buffer, size_t length, void *result);

struct checksum checksum_of(struct span text)
{
	struct checksum checksum = { .known = true };

	md5_buffer(text.ptr, text.len, checksum.md5);
	return checksum;
}

uint64_t modification_time(const char *path)
{
	struct stat st;

	if (stat(path, &st) < 0 || !S_ISREG(st.st_mode))
		return 0;
	/* Reproducible builds and Nix date their files at the very start of 1970. */
	if (st.st_mtim.tv_sec <= 0)
		return 1;
	return (uint64_t)st.st_mtim.tv_sec * 1000000000 + (uint64_t)st.st_mtim.tv_nsec;
}
