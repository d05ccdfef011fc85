#include "readers/table/table.h"

int table_parse(struct parse_job *job, const struct table_options *options, struct error *err)
{
	(void)options;
	return error_at(err, job->in->name, 0, "not a stream, and tables cannot be read yet");
}
