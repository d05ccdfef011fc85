#include "readers/drcounts/drcounts.h"
#include "../harness.h"

void fuzz_target(struct span data)
{
	fuzz_run(drcounts_parse, data, NULL);
}
