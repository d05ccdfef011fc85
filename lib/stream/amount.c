#include "stream/amount.h"

#include "base/number.h"

void amount_format(struct buffer *out, struct amount a, const char *missing)
{
	if (a.kind == AMOUNT_COUNT)
		number_add_count(out, a.count);
	else if (a.kind == AMOUNT_REAL && isfinite(a.real))
		number_add_real(out, a.real);
	else
		buffer_add_string(out, missing);
}
