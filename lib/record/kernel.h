/* The kernel reports no maps of its own code, so their records are made up, as perf does too. */
#ifndef RECORD_KERNEL_H
#define RECORD_KERNEL_H

#include "base/buffer.h"

/* Queues the maps of the kernel and its modules. This takes as long as reading /proc/kallsyms. */
void kernel_add_maps(struct buffer *queue);

#endif
