/* Multiple-precision arithmetic: one library layered on another. */
#include <stdio.h>

#include <mpfr.h>

int main(void)
{
	mpfr_t x, sum;

	mpfr_init2(x, 300);
	mpfr_init2(sum, 300);
	mpfr_set_ui(sum, 0, MPFR_RNDN);
	for (unsigned long i = 1; i < 500000; i++) {
		mpfr_sqrt_ui(x, i, MPFR_RNDN);
		mpfr_div_ui(x, x, i + 1, MPFR_RNDN);
		if (i % 16 == 0)
			mpfr_exp(x, x, MPFR_RNDN);
		mpfr_add(sum, sum, x, MPFR_RNDN);
	}
	printf("%g\n", mpfr_get_d(sum, MPFR_RNDN));
	mpfr_clear(x);
	mpfr_clear(sum);
	return 0;
}
