/* Results as JSON. */
#include "readers/bench/forms.h"

static const struct json_form *const forms[] = { &pytest_json, &google_json, &hyperfine_json,
						 &jmh_json };

static json_object *list_of(const struct json_form *form, json_object *document)
{
	return form->list ? json_member(document, form->list) : document;
}

static const struct json_form *find_form(json_object *document)
{
	for (size_t i = 0; i < COUNT_OF(forms); i++)
		if (json_member(json_item(list_of(forms[i], document), 0), forms[i]->member))
			return forms[i];
	return NULL;
}

static int read_document(struct results *r, json_object *document, const struct json_form **form,
			 struct error *err)
{
	const struct json_form *found = find_form(document);

	if (!found)
		return results_error(r, err,
				     "this JSON lists no results of Google Benchmark, JMH, "
				     "hyperfine or pytest-benchmark");
	if (*form && *form != found)
		return results_error(r, err, "results of %s follow those of %s", found->harness,
				     (*form)->harness);
	*form = found;
	r->harness = found->harness;

	json_object *list = list_of(found, document);

	for (size_t i = 0; i < json_length(list); i++) {
		if (!json_member(json_item(list, i), found->member))
			return results_error(r, err, "benchmark %zu has no \"%s\"", i + 1,
					     found->member);
		results_clear_settings(r);
		if (found->read(r, json_item(list, i), err) < 0)
			return -1;
	}
	return 0;
}

/* `read` is all of the text up to the fault. */
static int refuse_json(struct results *r, struct span read, enum json_tokener_error fault,
		       struct error *err)
{
	for (struct span line; text_next_line(r, &read, &line);)
		continue;
	if (fault == json_tokener_continue)
		return results_error(r, err, "the JSON is cut short");
	return results_error(r, err, "malformed JSON: %s", json_tokener_error_desc(fault));
}

int json_forms_read(struct results *r, struct span text, struct error *err)
{
	json_tokener *tokener = json_tokener_new();
	const struct json_form *form = NULL;
	int status = 0;

	must(tokener != NULL);
	for (struct span rest = span_trim(text); status == 0 && rest.len;) {
		json_object *document = json_tokener_parse_ex(tokener, rest.ptr, (int)rest.len);
		const enum json_tokener_error fault = json_tokener_get_error(tokener);

		rest = span_from(rest, json_tokener_get_parse_end(tokener));
		status = fault == json_tokener_success
				 ? read_document(r, document, &form, err)
				 : refuse_json(r, span_between(text.ptr, rest.ptr), fault, err);
		json_object_put(document);
		rest = rows_trim(rest);
	}
	json_tokener_free(tokener);
	if (status == 0 && form && form->finish)
		form->finish(r);
	return status;
}
