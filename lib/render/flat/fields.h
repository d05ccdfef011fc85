/* Writes records of named fields, as JSON objects or as lines of CSV or TSV. */
#ifndef RENDER_FLAT_FIELDS_H
#define RENDER_FLAT_FIELDS_H

#include "base/output.h"
#include "stream/amount.h"

/* Set `out` and `separator`, and zero the rest. */
struct field_writer {
	struct output *out;
	char separator;		/* 0 for JSON */
	bool header;		/* the next line is to have the fields' names, not their values */
	size_t fields, records; /* so far, in this record and in this list */
};

/* A word that is NULL, or a number that is not finite, is missing. */
void field_text(struct field_writer *w, const char *name, struct span text);
void field_word(struct field_writer *w, const char *name, const char *word);
void field_amount(struct field_writer *w, const char *name, struct amount number);
void field_count(struct field_writer *w, const char *name, uint64_t n);
void field_real(struct field_writer *w, const char *name, double x);
void field_boolean(struct field_writer *w, const char *name, bool truth);
/* A field that does not apply: JSON leaves it out, and CSV leaves it empty. */
void field_absent(struct field_writer *w, const char *name);

void field_end_record(struct field_writer *w);

#endif
