/* The folder that Scaler writes for one process, such as scalerdata_1700000000. */
#ifndef READERS_SCALER_SCALER_H
#define READERS_SCALER_SCALER_H

#include "readers/parse.h"

/* Adds to *path the file with which to start: a folder's symbolInfo.txt, or else the operand. */
MUST_CHECK int scaler_locate(const char *operand, struct buffer *path, struct error *err);

/* The job's input is the file that scaler_locate gave, and job->directory is the folder. */
MUST_CHECK int scaler_parse(struct parse_job *job, struct error *err);

/* Locates and parses a folder, for a program that is no parser. job->in is not used. */
MUST_CHECK int scaler_parse_directory(struct parse_job *job, const char *directory,
				      struct error *err);

#endif
