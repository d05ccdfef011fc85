/* Results as JSON. */
#include "readers/bench/forms.h"

static const struct json_form *const forms[] = { &pytest_json, &google_json, &hyperfine_json,
						 &jmh_json };

json_object *json_member(json_object *object, const char *name)
{
	json_object *member = NULL;

	json_object_object_get_ex(object, name, &member);
	return member;
}

size_t json_length(json_object *array)
{
	return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

json_object *json_item(json_object *array, size_t index)
{
	return index < json_length(array) ? json_object_array_get_idx(array, index) : NULL;
}

struct span json_text(json_object *string)
{
	return json_object_is_type(string, json_type_string)
		       ? span_of(json_object_get_string(string))
		       : SPAN("");
}

double json_number(json_object *number)
{
	double spelled;

	if (json_object_is_type(number, json_type_double) ||
	    json_object_is_type(number, json_type_int))
		return json_object_get_double(number);
	return number_parse_real(json_text(number), &spelled) ? spelled : NAN;
}

bool json_is_series(json_object *array)
{
	for (size_t i = 0; i < json_length(array); i++)
		if (!isfinite(json_number(json_item(array, i))))
			return false;
	return json_length(array) > 0;
}

bool json_next_member(struct json_members *members)
{
	if (!json_object_is_type(members->object, json_type_object))
		return false;
	members->entry = members->entry ? members->entry->next
					: json_object_get_object(members->object)->head;
	if (!members->entry)
		return false;
	members->name = span_of(lh_entry_k(members->entry));
	members->value = lh_entry_v(members->entry);
	return true;
}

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
