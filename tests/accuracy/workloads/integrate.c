/* Special functions, random numbers and short vector operations. */
#include <stdio.h>

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_gamma.h>

int main(void)
{
	enum {
		LENGTH = 16
	};
	gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
	double recent[LENGTH] = { 0 };
	double sum = 0;

	for (int i = 0; i < 1500000; i++) {
		double x = gsl_ran_gaussian(rng, 1);

		recent[i % LENGTH] = gsl_sf_lngamma(3 + x * x);
		if (i % 2)
			sum += cblas_ddot(LENGTH, recent, 1, recent, 1);
	}
	printf("%g\n", sum);
	gsl_rng_free(rng);
	return 0;
}
