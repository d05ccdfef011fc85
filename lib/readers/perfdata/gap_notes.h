/* Notes that say why samples lack names or lines, and what to do about it. */
#ifndef READERS_PERFDATA_GAP_NOTES_H
#define READERS_PERFDATA_GAP_NOTES_H

#include "readers/perfdata/locations.h"

void gap_notes_add(struct profile *profile, const struct locations *locations);

#endif
