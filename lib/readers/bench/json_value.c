/* Reads parts of a JSON document that may be absent or of the wrong type. */
#include "readers/bench/forms.h"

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
