/* A line on standard error, if that is a terminal, once reading an input has taken a second. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "base/input.h"

void progress_start(struct input *in);

/* Erases the line, if there is one. */
void progress_stop(struct input *in);

#endif
