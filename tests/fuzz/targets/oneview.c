#include "readers/oneview/oneview.h"
#include "../harness.h"

void fuzz_target(struct span data)
{
	fuzz_run(oneview_parse, data, NULL);
}
