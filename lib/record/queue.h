/* Builds records in perf's format, back to back in a buffer, as the decoder takes them. */
#ifndef RECORD_QUEUE_H
#define RECORD_QUEUE_H

#include "readers/perfdata/format.h"

/* Starts a record, and returns where, for queue_end_record. */
size_t queue_begin_record(struct buffer *queue, uint32_t type, uint16_t misc);

void queue_add_word(struct buffer *queue, uint64_t word);

/* Adds a string, and then a NUL and zeros up to a whole word. */
void queue_add_string(struct buffer *queue, struct span string);

/* Adds the field PERF_SAMPLE_STACK_USER, with no more room than the copy of the stack fills. */
void queue_add_stack(struct buffer *queue, struct span stack);

void queue_end_record(struct buffer *queue, size_t start);

#endif
