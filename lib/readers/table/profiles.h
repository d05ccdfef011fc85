/* Writes a table's entries as a profile for each benchmark, run and repeat. */
#ifndef READERS_TABLE_PROFILES_H
#define READERS_TABLE_PROFILES_H

#include "readers/table/model.h"

/* `bench` is the table's name if the input has several tables, else 0. */
MUST_CHECK int table_write_profiles(struct text_table *t, uint32_t bench, struct error *err);

#endif
