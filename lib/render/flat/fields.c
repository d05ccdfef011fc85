#include "render/flat/fields.h"

#include "base/escape.h"

/* False in a header, where no value follows. */
static bool begin_field(struct field_writer *w, const char *name)
{
	struct buffer *out = &w->out->buffer;

	if (!w->separator) {
		buffer_add_string(out, w->fields ? ", \"" : w->records ? ",\n  {\"" : "\n  {\"");
		buffer_add_string(out, name);
		buffer_add_string(out, "\": ");
	} else if (w->fields) {
		buffer_add_byte(out, w->separator);
	}
	w->fields++;
	if (w->header)
		buffer_add_string(out, name);
	return !w->header;
}

void field_text(struct field_writer *w, const char *name, struct span text)
{
	if (!begin_field(w, name))
		return;
	if (w->separator)
		escape_field(&w->out->buffer, text, w->separator);
	else
		escape_json(&w->out->buffer, text);
}

void field_word(struct field_writer *w, const char *name, const char *word)
{
	if (word)
		field_text(w, name, span_of(word));
	else
		field_real(w, name, NAN);
}

void field_amount(struct field_writer *w, const char *name, struct amount number)
{
	if (begin_field(w, name))
		amount_format(&w->out->buffer, number, w->separator ? "NA" : "null");
}

void field_count(struct field_writer *w, const char *name, uint64_t n)
{
	field_amount(w, name, amount_count(n));
}

void field_real(struct field_writer *w, const char *name, double x)
{
	field_amount(w, name, amount_real(x));
}

void field_boolean(struct field_writer *w, const char *name, bool truth)
{
	if (begin_field(w, name))
		buffer_add_string(&w->out->buffer, truth ? "true" : "false");
}

void field_absent(struct field_writer *w, const char *name)
{
	if (w->separator)
		begin_field(w, name);
}

void field_end_record(struct field_writer *w)
{
	output_write(w->out, w->separator ? SPAN("\n") : SPAN("}"));
	w->header = false;
	w->fields = 0;
	w->records++;
}
