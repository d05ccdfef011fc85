#include "base/buffer.h"

#include "base/array.h"

#include <stdarg.h>
#include <stdio.h>

/* There is always a byte to spare, for buffer_string's NUL. */
bool buffer_grow(struct buffer *buf, size_t more)
{
	if (more < SIZE_MAX / 4 && array_grow(&buf->bytes, &buf->capacity, buf->len + more + 1, 1))
		return true;
	allocation_failed();
	buf->failed = true;
	return false;
}

const char *buffer_string(struct buffer *buf)
{
	if (!buf->bytes)
		return "";
	buf->bytes[buf->len] = '\0';
	return buf->bytes;
}

void buffer_printf(struct buffer *buf, const char *format, ...)
{
	size_t need = 64;

	while (buffer_reserve(buf, need)) {
		const size_t room = buf->capacity - buf->len;
		va_list args;

		va_start(args, format);
		need = (size_t)vsnprintf(buf->bytes + buf->len, room, format, args);
		va_end(args);
		if (need < room) {
			buf->len += need;
			return;
		}
	}
}

void buffer_consume(struct buffer *buf, size_t n)
{
	if (n == 0)
		return;
	memmove(buf->bytes, buf->bytes + n, buf->len - n);
	buf->len -= n;
}

void buffer_release(struct buffer *buf)
{
	free(buf->bytes);
	*buf = (struct buffer){ 0 };
}
