#include "record/kernel.h"

#include "base/number.h"
#include "readers/perfdata/header.h"
#include "record/queue.h"
#include "symbols/files.h"

enum {
	TRAILER_WORDS = 3, /* thread, time and event, which are all 0 here */
};

static void add_map(struct buffer *queue, uint64_t address, uint64_t size, uint64_t offset,
		    struct span name)
{
	const size_t start = queue_begin_record(queue, PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL);
	const uint64_t fields[] = { UINT32_MAX, address, size, offset };

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		queue_add_word(queue, fields[i]);
	queue_add_string(queue, name);
	for (size_t i = 0; i < TRAILER_WORDS; i++)
		queue_add_word(queue, 0);
	queue_end_record(queue, start);
}

/* The address on the line of kallsyms that ends so. It is 0 where the kernel hides addresses. */
static uint64_t address_before(struct span kallsyms, const char *ending)
{
	const struct span before = span_head(kallsyms, span_find(kallsyms, ending));
	struct span line = span_from(before, span_find_last(before, "\n") + 1);
	uint64_t address;

	return before.len < kallsyms.len && number_take_hex(&line, &address) ? address : 0;
}

/* A line of /proc/modules is "NAME SIZE USERS DEPENDENTS STATE 0xADDRESS". */
static void add_module(struct buffer *queue, struct span line)
{
	const struct span name = span_split(&line, ' '), size_text = span_split(&line, ' ');
	struct span hex = span_from(line, span_find(line, " 0x"));
	struct buffer path = { 0 };
	uint64_t size, address;

	buffer_printf(&path, "[%.*s]", (int)name.len, name.ptr);
	if (number_parse_count(size_text, &size) && span_skip(&hex, " 0x") &&
	    number_take_hex(&hex, &address) && address)
		add_map(queue, address, size, 0, buffer_span(&path));
	buffer_release(&path);
}

void kernel_add_maps(struct buffer *queue)
{
	struct buffer text = { 0 };

	file_read(&text, "/proc/kallsyms");

	const uint64_t start = address_before(buffer_span(&text), " _stext\n");
	const uint64_t end = address_before(buffer_span(&text), " _etext\n");

	add_map(queue, start, end - start, start, SPAN(KERNEL_NAME "_stext"));
	file_read(&text, "/proc/modules");
	for (struct span rest = buffer_span(&text); rest.len;)
		add_module(queue, span_split(&rest, '\n'));
	buffer_release(&text);
}
