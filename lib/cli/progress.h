/* A line on standard error that shows how far the work is, if standard error is a terminal. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "base/input.h"

/* Replaces the line with this text, cut to the terminal's width. An empty text erases it. */
void progress_show(struct span text);

/* Shows how much of an input has been read, once reading has taken a second. */
void progress_start(struct input *in);

/* Erases the line, if there is one. */
void progress_stop(struct input *in);

#endif
