/* Adds up a column of prices. annotate-runs(1) compares old/prices.c with new/prices.c. */
#include <stdlib.h>
#include <string.h>

static double price_of(const char *field)
{
	char *copy = strndup(field, strcspn(field, ","));
	const double price = strtod(field, NULL);

	free(copy);
	return price;
}

int main(void)
{
	static const char *const fields[] = { "19.99,EUR", "5,EUR", "120.5,USD" };
	double sum = 0;

	for (int i = 0; i < 3000000; i++)
		sum += price_of(fields[i % 3]);
	return sum < 0;
}
