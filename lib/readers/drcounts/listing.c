/* The lines of the reports that list opcodes, system calls or functions. */
#include "readers/drcounts/report.h"

#include "base/number.h"

static int add_metric(struct dr_report *r, const char *name, struct span total, struct error *err)
{
	return drcounts_add_metric(r, &(struct metric){ .name = name, .unit = "" }, total, err);
}

/* Splits "COUNT SEPARATOR TEXT", leaving the text in *line. */
static bool split_row(struct span *line, const char *separator, struct span *number)
{
	*number = span_split(line, ' ');
	span_take(line, is_space);
	if (!drcounts_starts_with_number(*number) || !span_skip(line, separator))
		return false;
	span_take(line, is_space);
	return true;
}

static void enter_symbol(struct dr_report *r, uint32_t module, uint32_t symbol)
{
	r->section.context.view = BY_SYMBOL;
	r->section.leaf =
		builder_frame(&r->builder, &(struct frame){ .module = module, .symbol = symbol });
}

/* "36432 :  mov (BASE)". Several opcodes share a name, and add up. */
int drcounts_read_opcodes(struct dr_report *r, struct span line, struct error *err)
{
	struct span number;

	if (!split_row(&line, ": ", &number))
		return 0;
	r->ended = span_is(line, "sets of categories");
	if (r->ended)
		return 0;
	if (!r->totals.count && !span_is(line, "total executed instructions"))
		return error_set(err, "expected the total before '%s'", error_excerpt(line).text);
	if (!r->totals.count)
		return add_metric(r, "instructions", number, err);
	enter_symbol(r, 0, builder_name(&r->builder, span_head(line, span_find(line, " ("))));
	return drcounts_add_count(r, 0, number, err);
}

/* "17 :  9" */
int drcounts_read_syscalls(struct dr_report *r, struct span line, struct error *err)
{
	struct span number;
	uint64_t syscall;

	r->ended = span_starts(line, "syscall trace count") || span_starts(line, "Failures for ");
	/* There is no total to account for the rows that someone left out. */
	if (span_is(line, "...") || span_is(line, "<...>"))
		r->builder.profile.complete = false;
	if (r->ended || !split_row(&line, ": ", &number) || !number_parse_count(line, &syscall))
		return 0;
	if (!r->totals.count && add_metric(r, "calls", SPAN(""), err) < 0)
		return -1;
	enter_symbol(r, 0,
		     names_format(&r->builder.names, "syscall %.*s", (int)line.len, line.ptr));
	return drcounts_add_count(r, 0, number, err);
}

/* Of "libc.so.6!free, libc.so.6!cfree", the first; a C++ name may hold commas itself. */
static struct span first_alias(struct span names)
{
	for (struct span rest = names; rest.len;) {
		const struct span word = span_split(&rest, ' ');
		struct span ahead = rest;

		if (span_ends(word, ",") && span_contains(span_split(&ahead, ' '), "!"))
			return span_between(names.ptr, span_end(word) - 1);
	}
	return names;
}

static int begin_function(struct dr_report *r, struct span names, struct error *err)
{
	struct span symbol = first_alias(names);
	const struct span module = span_contains(symbol, "!") ? span_split(&symbol, '!') : SPAN("");

	enter_symbol(r, builder_name(&r->builder, module), builder_name(&r->builder, symbol));
	/* Only the functions that the user named were traced. */
	r->builder.profile.complete = false;
	if (r->totals.count)
		return 0;
	return add_metric(r, "calls", SPAN(""), err) < 0 ? -1
							 : add_metric(r, "returns", SPAN(""), err);
}

/* "Function id=0: app!fib", "15 calls", "15 returns" */
int drcounts_read_functions(struct dr_report *r, struct span line, struct error *err)
{
	struct span number;

	if (span_skip(&line, "Function id=")) {
		span_split(&line, ':');
		return begin_function(r, span_trim(line), err);
	}
	if (!r->section.leaf || !split_row(&line, "", &number) || !names_find(&r->metrics, line))
		return 0;
	if (drcounts_add_count(r, names_find(&r->metrics, line) - 1, number, err) < 0)
		return -1;
	if (span_is(line, "returns"))
		r->section.leaf = 0;
	return 0;
}
