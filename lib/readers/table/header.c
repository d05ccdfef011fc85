/* Gives each column its job, from its heading or from the options. */
#include "base/number.h"
#include "readers/table/intake.h"

struct assignment {
	struct heading heading;
	enum role role; /* ROLE_COUNT for none */
	size_t rank;
	bool chosen;
};

struct casting {
	const struct split_row *row;
	struct assignment *all;
	size_t count;
};

size_t table_find_column(const struct split_row *header, struct span column)
{
	const struct heading wanted = table_heading_parse(column);
	uint64_t position;

	for (size_t i = 0; i < header->cells.count; i++) {
		const struct heading h = table_heading_parse(header->cells.items[i]);

		if (strcmp(h.name, wanted.name) == 0 &&
		    (!*wanted.unit || strcmp(h.unit, wanted.unit) == 0))
			return i;
	}
	for (size_t i = 0; i < header->cells.count; i++) {
		const struct heading h = table_heading_parse(header->cells.items[i]);

		if (strcmp(table_meaning_metric_name(&h), wanted.name) == 0)
			return i;
	}
	if (number_parse_count(column, &position) && position && position <= header->cells.count)
		return (size_t)position - 1;
	return SIZE_MAX;
}

static int choose(struct casting *p, struct span column, size_t *position, struct error *err)
{
	*position = table_find_column(p->row, span_trim(column));
	if (*position >= p->count)
		return error_set(err, "no column is called '%s'", error_excerpt(column).text);
	if (p->all[*position].chosen)
		return error_set(err, "the column '%s' is chosen twice",
				 error_excerpt(column).text);
	p->all[*position].chosen = true;
	p->all[*position].role = ROLE_COUNT;
	return 0;
}

static int choose_keys(struct casting *p, struct span list, struct error *err)
{
	while (list.len) {
		struct span column = span_split(&list, ',');
		const struct span key = span_trim(span_split(&column, '='));
		const enum role role = table_meaning_role_named(key);
		size_t position;

		if (role == ROLE_COUNT || column.len == 0)
			return error_set(
				err,
				"--key expects KEY=COLUMN, where KEY is bench, run, repeat, "
				"event, module, symbol, source, line, thread, comm or "
				"window, found '%s'",
				error_excerpt(key).text);
		if (choose(p, column, &position, err) < 0)
			return -1;
		for (size_t i = 0; i < p->count; i++)
			if (p->all[i].role == role && !p->all[i].chosen)
				p->all[i].role = ROLE_COUNT;
		p->all[position].role = role;
	}
	return 0;
}

static int add_number_column(struct intake *s, const struct casting *p, size_t position,
			     struct error *err)
{
	const struct assignment *a = &p->all[position];
	const struct number_column column = {
		.position = position,
		.heading = a->heading,
		.title = error_excerpt(p->row->cells.items[position]),
		.combine = table_meaning_metric(&a->heading).combine,
		.required = a->chosen || table_meaning_is_measure(&a->heading),
	};

	if (s->columns.count == MAX_METRICS)
		return error_set(err, "more metrics than the limit of %d", MAX_METRICS);
	return ARRAY_PUSH(s->columns, column) ? 0 : error_memory(err);
}

static int choose_metrics(struct intake *s, struct casting *p, struct span list, struct error *err)
{
	while (list.len) {
		struct span column = span_split(&list, ',');
		const struct span name =
			span_contains(column, "=") ? span_split(&column, '=') : SPAN("");
		const struct heading renamed = table_heading_parse(name);
		size_t position;

		if (choose(p, column, &position, err) < 0)
			return -1;

		struct heading *h = &p->all[position].heading;

		if (*renamed.name)
			memcpy(h->name, renamed.name, sizeof h->name);
		if (*renamed.unit)
			memcpy(h->unit, renamed.unit, sizeof h->unit);
		if (!*h->name)
			return error_set(err, "the column '%s' has no heading; write NAME=COLUMN",
					 error_excerpt(column).text);
		if (add_number_column(s, p, position, err) < 0)
			return -1;
	}
	return 0;
}

/* Every column that names a benchmark or a run counts, or their rows would be added up. */
static int add_name_columns(struct intake *s, const struct casting *p, enum role role,
			    struct error *err)
{
	size_t best = SIZE_MAX;

	for (size_t i = 0; i < p->count; i++)
		if (p->all[i].role == role && p->all[i].rank < best)
			best = p->all[i].rank;
	for (size_t i = 0; i < p->count; i++) {
		const struct assignment *a = &p->all[i];
		const bool several = role <= ROLE_REPEAT || a->chosen;

		if (a->role != role || (!several && a->rank != best))
			continue;
		if (!several && s->roles & ROLE_BIT(role))
			return error_set(err, "two columns are called '%s'; choose with --key",
					 a->heading.name);
		s->roles |= ROLE_BIT(role);
		if (!ARRAY_PUSH(s->name_columns, (struct name_column){ i, role }))
			return error_memory(err);
	}
	return 0;
}

static bool has_heading(const struct casting *p, const char *prefix)
{
	for (size_t i = 0; i < p->count; i++)
		if (span_starts(span_of(p->all[i].heading.name), prefix))
			return true;
	return false;
}

static bool is_vtune(const struct casting *p)
{
	return has_heading(p, "cpu-time-effective-time") ||
	       (has_heading(p, "cpu-time") &&
		(has_heading(p, "function-full") || has_heading(p, "start-address")));
}

static int assign(struct intake *s, struct casting *p, struct error *err)
{
	const struct table_options *options = s->options;

	for (size_t i = 0; i < p->count; i++) {
		p->all[i].heading = table_heading_parse(p->row->cells.items[i]);
		p->all[i].role = table_meaning_role(&p->all[i].heading, &p->all[i].rank);
		if (!ARRAY_PUSH(s->header, names_add(&s->names, p->row->cells.items[i])))
			return error_memory(err);
	}
	s->vtune = is_vtune(p);
	if (choose_keys(p, options->keys, err) < 0 ||
	    (options->metrics.len && choose_metrics(s, p, options->metrics, err) < 0))
		return -1;
	for (enum role role = 0; role < ROLE_COUNT; role++)
		if (add_name_columns(s, p, role, err) < 0)
			return -1;
	for (size_t i = 0; i < p->count && !options->metrics.len; i++)
		if (p->all[i].role == ROLE_COUNT && !table_meaning_is_label(&p->all[i].heading) &&
		    add_number_column(s, p, i, err) < 0)
			return -1;
	return 0;
}

int table_take_header(struct intake *s, const struct split_row *row, struct error *err)
{
	struct casting p = { row, calloc(row->cells.count, sizeof *p.all), row->cells.count };

	while (p.count && row->cells.items[p.count - 1].len == 0)
		p.count--;
	s->header_line = row->line;

	const int status = p.all ? assign(s, &p, err) : error_memory(err);

	free(p.all);
	return status;
}
