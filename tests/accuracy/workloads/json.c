/* Build JSON documents, read their fields back and checksum them. */
#include <stdio.h>
#include <stdlib.h>

#include <jansson.h>
#include <zlib.h>

int main(void)
{
	unsigned long sum = 0;

	for (int i = 0; i < 60000; i++) {
		json_t *list = json_array();
		char text[256];
		size_t length;

		for (int j = 0; j < 12; j++)
			json_array_append_new(list, json_integer(i ^ j));
		for (size_t j = 0; j < json_array_size(list); j++)
			sum += json_integer_value(json_array_get(list, j));
		length = json_dumpb(list, text, sizeof(text), JSON_COMPACT);
		if (length > sizeof(text))
			return EXIT_FAILURE;
		for (size_t at = 0; at + 8 <= length; at += 8)
			sum = crc32(sum, (unsigned char *)text + at, 8);
		json_decref(list);
	}
	printf("%lu\n", sum);
	return EXIT_SUCCESS;
}
