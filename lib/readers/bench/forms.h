/* The forms in which harnesses write their results, and what their grammars share. */
#ifndef READERS_BENCH_FORMS_H
#define READERS_BENCH_FORMS_H

#include "base/number.h"
#include "readers/bench/results.h"
#include "readers/rows.h"

#include <json-c/json.h>

/* What a harness prints, perhaps among other output. */
struct text_form {
	const char *harness;
	/* Whether only this harness prints such a line. */
	bool (*is_mark)(struct span line);
	/* Reads the whole text. */
	int (*read)(struct results *r, struct span text, struct error *err);
};

/* A row of a table, with the headings of its cells. */
struct result_row {
	const struct span *headings, *cells;
	size_t count;
	char separator;
};

/* CSV or Markdown, in which each row stands alone. */
struct table_form {
	const char *harness;
	const char *headings[4]; /* how the headings that tell this form start, in any case */
	int (*read)(struct results *r, const struct result_row *row, struct error *err);
	void (*finish)(struct results *r); /* or NULL */
};

/* A JSON document with a list of benchmarks. */
struct json_form {
	const char *harness;
	const char *list; /* the member that holds the list, or NULL if the document is the list */
	const char *member; /* that each benchmark has, and those of other forms lack */
	int (*read)(struct results *r, json_object *benchmark, struct error *err);
	void (*finish)(struct results *r); /* or NULL */
};

extern const struct text_form go_text, google_text, hyperfine_text, jmh_text, pytest_text,
	criterion_text, libtest_text;
extern const struct table_form google_csv, hyperfine_csv, hyperfine_markdown, jmh_csv, pytest_csv;
extern const struct json_form google_json, hyperfine_json, jmh_json, pytest_json;

/* Removes the next line from the text, and counts it in r->line. False at the end. */
bool text_next_line(struct results *r, struct span *text, struct span *line);

/* Removes and returns the last word, and removes the spaces before it. */
struct span text_take_last_word(struct span *text);

/* These give NAN for a text that is not such a number. "1,5" has a decimal comma... */
double text_decimal(struct span text);
/* ...and "1,234.5" has its thousands grouped. */
double text_grouped(struct span text);

/* Whether the text is NaN or an infinity, in any language's spelling. */
bool text_is_not_finite(struct span text);

/* Removes a number and a unit of time, such as "1.5 ms", and gives the number; NAN if none. */
double text_take_time(struct span *text, struct span *unit);

/* The form of table that has this line as its header, or NULL. */
const struct table_form *table_form_of(struct span line, char *separator);

/* Reads the rows that follow each such header in the text. */
MUST_CHECK int table_form_read(struct results *r, const struct table_form *form, char separator,
			       struct span text, struct error *err);

/* The first cell whose heading is this one, in any case, or else starts so; or an empty span. */
struct span row_cell(const struct result_row *row, const char *heading);
/* The heading of that cell. */
struct span row_heading(const struct result_row *row, const char *heading);

/* The number in a cell; NAN if the cell is empty or says so. Fails on any other text. */
MUST_CHECK int row_number(const struct results *r, const struct result_row *row, struct span cell,
			  double *number, struct error *err);

/* Reads one JSON document, or several that were put together with cat. */
MUST_CHECK int json_forms_read(struct results *r, struct span text, struct error *err);

/* These accept NULL and values of any other type, and then give NULL, 0, "" or NAN. */
json_object *json_member(json_object *object, const char *name);
size_t json_length(json_object *array);
json_object *json_item(json_object *array, size_t index);
struct span json_text(json_object *string);
double json_number(json_object *number);

/* Whether an array has numbers and nothing else. */
bool json_is_series(json_object *array);

/* Steps through an object's members. All zeros, but for the object, is the start. */
struct json_members {
	json_object *object;
	const struct lh_entry *entry;
	struct span name;
	json_object *value;
};

bool json_next_member(struct json_members *members);

/* A count that was read as a real number; 0 if it is none. */
static inline uint64_t whole_count(double count)
{
	return count >= 0 && count < 0x1p63 ? (uint64_t)count : 0;
}

#endif
