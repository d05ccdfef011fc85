/* The source text of the lines that a gate's findings name. */
#ifndef ANNOTATE_QUOTES_H
#define ANNOTATE_QUOTES_H

#include "annotate/source_file.h"
#include "verdict/gate/gate.h"

/* Sets each line's `quote`, which borrows from the files, and each explanation's `source_note`. */
void quote_findings(struct gate *gate, struct source_files *files);

#endif
