#include "export/export.h"

bool export_settle(struct export_job *job, const struct flame *flame, struct amount *weights)
{
	bool present = false, unknown = false;

	for (size_t run = 0; run < flame->runs.count; run++) {
		if (weights[run].kind != AMOUNT_MISSING)
			present = true;
		else if (flame->runs.items[run].complete)
			weights[run] = amount_count(0);
		else
			unknown = true;
	}
	job->unmatched += present && unknown;
	return present && !unknown;
}
