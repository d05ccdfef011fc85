/* What a listing says of a source file that it withholds or doubts. */
#ifndef ANNOTATE_SOURCE_NOTES_H
#define ANNOTATE_SOURCE_NOTES_H

#include "annotate/source_file.h"

/* Adds a sentence to `texts` and returns its number, or 0 if the file is verified. */
uint32_t source_note(struct names *texts, const struct source_file *file, const char *run);

#endif
