#include "readers/folded/folded.h"
#include "../harness.h"

void fuzz_target(struct span data)
{
	fuzz_run(folded_parse, data, NULL);
}
