/* An XML parser that calls back into the program, which matches patterns. */
#define PCRE2_CODE_UNIT_WIDTH 8

#include <stdio.h>
#include <stdlib.h>

#include <expat.h>
#include <pcre2.h>

struct search {
	pcre2_code *pattern;
	pcre2_match_data *match;
	long found;
};

static void start_element(void *data, const char *name, const char **attrs)
{
	struct search *search = data;

	(void)name;
	for (; *attrs; attrs += 2)
		if (pcre2_match(search->pattern, (PCRE2_SPTR)attrs[1], PCRE2_ZERO_TERMINATED, 0, 0,
				search->match, NULL) > 0)
			search->found++;
}

int main(void)
{
	XML_Parser parser = XML_ParserCreate(NULL);
	struct search search = { 0 };
	PCRE2_SIZE offset;
	char text[64];
	int error;

	search.pattern = pcre2_compile((PCRE2_SPTR) "[1-4]+7", PCRE2_ZERO_TERMINATED, 0, &error,
				       &offset, NULL);
	search.match = pcre2_match_data_create(1, NULL);
	if (!parser || !search.pattern || !search.match)
		return EXIT_FAILURE;
	XML_SetUserData(parser, &search);
	XML_SetStartElementHandler(parser, start_element);
	XML_Parse(parser, "<all>", 5, 0);
	for (int i = 0; i < 400000; i++) {
		int length = snprintf(text, sizeof(text), "<row a='%d' b='x%d'/>", i, i % 97);

		if (XML_Parse(parser, text, length, 0) != XML_STATUS_OK)
			return EXIT_FAILURE;
	}
	printf("%ld\n", search.found);
	pcre2_match_data_free(search.match);
	pcre2_code_free(search.pattern);
	XML_ParserFree(parser);
	return EXIT_SUCCESS;
}
