/* Each vector scan and quick way with numbers gives what the plain way does. */
#include "../tools/random.h"
#include "base/names.h"
#include "base/scan.h"
#include "readers/table/numeral.h"
#include "unit.h"

enum {
	TEXT_SIZE = 700,
	ROUNDS = 20000,
};

static void fill(char *text, size_t size, const char *alphabet, struct random *random)
{
	for (size_t i = 0; i < size; i++)
		text[i] = alphabet[random_below(random, strlen(alphabet))];
}

TEST(line_starts_are_all_found_however_close_they_lie)
{
	static const char *const alphabets[] = { "\n", "\nx",
						 "\n\t\x8a 0123456789abcdefghijklmnop" };
	struct random random = { 1 };
	char text[TEXT_SIZE];
	uint32_t starts[TEXT_SIZE + SCAN_SLACK];

	for (size_t round = 0; round < ROUNDS; round++) {
		const size_t size = random_below(&random, TEXT_SIZE);
		const size_t enough = 1 + random_below(&random, TEXT_SIZE);
		size_t seen = 0;

		fill(text, size, alphabets[round % COUNT_OF(alphabets)], &random);

		const size_t count = scan_line_starts((struct span){ text, size }, starts, enough);

		for (size_t i = 0; i < size; i++)
			if (text[i] == '\n' && seen++ < count)
				assert_int_equal(starts[seen - 1], i + 1);
		assert_true(count == seen || (count >= enough && count < seen));
	}
}

TEST(a_stride_marks_just_the_wanted_bytes)
{
	struct random random = { 2 };
	char text[SCAN_STRIDE];

	for (size_t round = 0; round < ROUNDS; round++) {
		uint64_t bits = 0;

		fill(text, sizeof text, ",-+\"\xac\xa2\x01\x80\xff", &random);
		text[round % sizeof text] = '\0';
		for (size_t i = 0; i < sizeof text; i++)
			bits |= (uint64_t)(strchr(",\"", text[i]) != NULL) << i;
		assert_int_equal(scan_stride_for(text, ",\"", 3), bits);
	}
}

TEST(digits_read_at_once_are_those_read_one_by_one)
{
	struct random random = { 3 };
	char text[sizeof(uint64_t)];

	for (size_t round = 0; round < ROUNDS; round++) {
		const size_t count = 1 + round % sizeof text;
		uint64_t wanted;
		uint32_t got;

		fill(text, sizeof text, "0123456789", &random);
		text[random_below(&random, sizeof text)] = (char)random_below(&random, 256);

		const bool fine = number_parse_count((struct span){ text, count }, &wanted);

		assert_int_equal(number_parse_digits(text, count, &got), fine);
		if (fine)
			assert_int_equal(got, wanted);
	}
}

/* A plus sign changes no value, and makes a cell take the long way. */
TEST(a_usual_cell_reads_as_it_does_with_a_plus_sign)
{
	struct random random = { 4 };
	char text[24] = "+";
	size_t usual = 0;

	for (size_t round = 0; round < 10 * (size_t)ROUNDS; round++) {
		const size_t size = 1 + random_below(&random, sizeof text - 1);
		struct numeral quick, slow;
		struct span unit;
		double real;

		fill(text + 1, size, round % 3 ? "0123456789" : "0005", &random);
		text[1 + random_below(&random, size)] = ".,7"[random_below(&random, 3)];
		if (!table_numeral_parse_usual((struct span){ text + 1, size }, &quick))
			continue;
		usual++;
		assert_int_equal(table_numeral_parse((struct span){ text, size + 1 }, &slow, &unit),
				 NUMERAL_READ);
		for (size_t mark = 0; mark < DECIMAL_MARKS; mark++) {
			assert_int_equal(quick.under[mark].kind, slow.under[mark].kind);
			assert_int_equal(quick.under[mark].count, slow.under[mark].count);
		}
		if (number_parse_real((struct span){ text, size + 1 }, &real))
			assert_true(amount_as_real(quick.under[DECIMAL_POINT]) == real);
	}
	assert_true(usual > ROUNDS);
}

TEST(names_added_together_get_the_numbers_that_they_get_singly)
{
	struct random random = { 5 };
	struct names singly = { 0 }, together = { 0 };
	char text[TEXT_SIZE];
	struct span strings[100];
	uint32_t ids[COUNT_OF(strings)];

	for (size_t count = 0; count <= COUNT_OF(strings); count++) {
		fill(text, sizeof text, "abc", &random);
		for (size_t i = 0; i < count; i++)
			strings[i] = (struct span){ text + i, random_below(&random, 8) };
		names_add_many(&together, strings, count, ids);
		for (size_t i = 0; i < count; i++)
			assert_int_equal(ids[i], names_add(&singly, strings[i]));
	}
	names_release(&singly);
	names_release(&together);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(line_starts_are_all_found_however_close_they_lie),
		cmocka_unit_test(a_stride_marks_just_the_wanted_bytes),
		cmocka_unit_test(digits_read_at_once_are_those_read_one_by_one),
		cmocka_unit_test(a_usual_cell_reads_as_it_does_with_a_plus_sign),
		cmocka_unit_test(names_added_together_get_the_numbers_that_they_get_singly),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
