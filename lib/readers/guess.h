/* Guesses which parser an input is meant for, so that a parser can name the right program. */
#ifndef READERS_GUESS_H
#define READERS_GUESS_H

#include "base/input.h"

/* The parser that the start of the input looks to be for, such as "parse-perf", or NULL. */
const char *guess_parser(const struct input *in);

/*
 * Fails, naming the right program, if the input is empty or a stream, looks to be for a parser
 * other than `own`, or is binary where `own` reads text.
 */
MUST_CHECK int guess_refuse_others(const struct input *in, const char *own, struct error *err);

/* Fails likewise if the path is a directory that another parser reads. */
MUST_CHECK int guess_refuse_directory(const char *path, const char *own, struct error *err);

#endif
