#include "readers/table/model.h"

#include <stdarg.h>
#include <stdio.h>

static bool is_shell_safe(char c)
{
	return is_letter(c) || is_digit(c) || (c && strchr("-_./=,:+@%", c));
}

static void add_argument(struct buffer *out, const char *flag, struct span value)
{
	struct span unsafe = value;

	if (value.len == 0)
		return;
	span_take(&unsafe, is_shell_safe);
	buffer_printf(out, " %s%s", flag, unsafe.len ? "'" : "");
	for (size_t i = 0; i < value.len; i++)
		buffer_add(out, value.ptr[i] == '\'' ? SPAN("'\\''")
						     : span_head(span_from(value, i), 1));
	buffer_add_string(out, unsafe.len ? "'" : "");
}

const char *table_hint(struct table_reader *r, const char *format, ...)
{
	static const char *const footers[] = { "", "keep", "drop" };
	static const char *const duplicates[] = { "", "add", "repeats" };
	static const char *const marks[] = { "point", "comma" };
	const struct table_options *o = r->options;
	struct buffer *out = &r->scratch;
	char option[512];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(option, sizeof option, format, arguments);
	va_end(arguments);
	out->len = 0;
	buffer_add_string(out, "parse-table");
	add_argument(out, "-B ", span_of(r->job->bench ? r->job->bench : ""));
	add_argument(out, "-r ", span_of(r->job->run ? r->job->run : ""));
	add_argument(out, "--key ", o->keys);
	add_argument(out, "-m ", span_starts(span_of(option), "-m") ? SPAN("") : o->metrics);
	add_argument(out, "--decimal ", span_of(o->decimal_given ? marks[o->decimal] : ""));
	add_argument(out, "--footers ", span_of(footers[o->footers]));
	add_argument(out, "--duplicates ", span_of(duplicates[o->duplicates]));
	buffer_printf(out, "%s %s", o->complete ? " --complete" : "", option);
	add_argument(out, "", span_of(r->job->in->path));
	return buffer_string(out);
}

void table_extend_name(struct table_reader *r, uint32_t *name, const char *joint, struct span more)
{
	if (more.len == 0)
		return;
	if (*name) {
		r->scratch.len = 0;
		buffer_add(&r->scratch, names_get(&r->builder.names, *name));
		buffer_add_string(&r->scratch, joint);
		buffer_add(&r->scratch, more);
		more = buffer_span(&r->scratch);
	}
	*name = builder_name(&r->builder, more);
}

void table_release_head(struct table_head *head)
{
	ARRAY_RELEASE(head->rows);
	ARRAY_RELEASE(head->cells);
	arena_release(&head->text);
}

void table_release(struct text_table *t)
{
	ARRAY_RELEASE(t->columns);
	ARRAY_RELEASE(t->keys);
	ARRAY_RELEASE(t->metrics);
	ARRAY_RELEASE(t->settings);
	table_release_head(&t->head);
	SET_RELEASE(t->profiles);
	MAP_RELEASE(t->entries);
	ARRAY_RELEASE(t->setting_hashes);
	ARRAY_RELEASE(t->deferred);
	ARRAY_RELEASE(t->deferred_values);
	*t = (struct text_table){ 0 };
}
