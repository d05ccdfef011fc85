/* The sentences around a table: what it shows, and how far to trust it. */
#ifndef RENDER_NOTES_H
#define RENDER_NOTES_H

#include "render/page.h"

/* The heading, and notes on events, repeats and estimates. */
void notes_introduce(struct page *page, const struct report *report, const struct table *t);

/* The last of those notes: on estimates, and on runs that do not compare by value. */
void notes_comparability(struct page *page, const struct table *t);

/* The disagreement, the balance, and how to read verdicts. */
void notes_conclude(struct page *page, const struct report *report, const struct table *t);

/* For each run, how much of it is in unmatched rows, or NAN. The caller frees the list. */
double *notes_unmatched_shares(const struct table *t, size_t measure);

/* Skipped lines, lost samples, and the profiles' own notes. */
void notes_gaps(struct page *page);

/* A part of notes_conclude: how to read the verdicts, if the table has any. */
void notes_explain_verdicts(struct page *page, const struct table *t);

#endif
