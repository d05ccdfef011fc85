#include "record/queue.h"

size_t queue_begin_record(struct buffer *queue, uint32_t type, uint16_t misc)
{
	const struct perf_event_header header = { type, misc, 0 };

	buffer_add(queue, (struct span){ (const char *)&header, sizeof header });
	return queue->len - sizeof header;
}

void queue_add_word(struct buffer *queue, uint64_t word)
{
	buffer_add(queue, (struct span){ (const char *)&word, sizeof word });
}

void queue_add_string(struct buffer *queue, struct span string)
{
	buffer_add(queue, string);
	buffer_add_byte(queue, 0);
	while (queue->len % WORD_SIZE)
		buffer_add_byte(queue, 0);
}

void queue_add_stack(struct buffer *queue, struct span stack)
{
	stack.len -= stack.len % WORD_SIZE;
	queue_add_word(queue, stack.len);
	buffer_add(queue, stack);
	if (stack.len)
		queue_add_word(queue, stack.len);
}

void queue_end_record(struct buffer *queue, size_t start)
{
	const uint16_t size = (uint16_t)(queue->len - start);

	memcpy(queue->bytes + start + offsetof(struct perf_event_header, size), &size, sizeof size);
}
