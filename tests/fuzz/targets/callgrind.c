#include "readers/callgrind/callgrind.h"
#include "../harness.h"

void fuzz_target(struct span data)
{
	fuzz_run(callgrind_parse, data, NULL);
}
