/*
 * Running out of memory inside libelf or libdw. They report a failed allocation as they report a
 * missing table, which would pass for code without a name, and libdw leaves some unchecked.
 */
#ifndef SYMBOLS_MEMORY_CAP_H
#define SYMBOLS_MEMORY_CAP_H

/* Ends the program if an allocation has failed. Call it after those libraries, before errno
 * changes. */
void exit_if_memory_ran_out(void);

/* Under a cap on memory, turns a crash that follows a failed allocation into out_of_memory. */
void catch_crashes_for_memory(void);

#endif
