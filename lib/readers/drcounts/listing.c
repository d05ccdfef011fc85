#include "readers/drcounts/listing.h"

#include "base/number.h"

struct listing_tool {
	const char *title, *name;
	int (*read)(struct listing *l, struct span line, struct error *err);
};

static int add_metric(struct listing *l, const char *name, struct amount total, struct error *err)
{
	return drcounts_sheet_add_metric(&l->sheet, &(struct metric){ .name = name, .unit = "" },
					 total, err);
}

/* Splits "COUNT SEPARATOR TEXT", leaving the text in *line. */
static bool split_row(struct span *line, const char *separator, struct span *number)
{
	*number = span_split(line, ' ');
	span_take(line, is_space);
	if (!drcounts_sheet_starts_with_number(*number) || !span_skip(line, separator))
		return false;
	span_take(line, is_space);
	return true;
}

static int add_symbol(struct listing *l, struct span symbol, struct span number, struct error *err)
{
	const struct drcounts_sheet_key key = { BY_SYMBOL,
						.symbol = names_add(&l->sheet.names, symbol) };
	uint64_t count;

	return drcounts_sheet_parse_count(number, &count, err) < 0
		       ? -1
		       : drcounts_sheet_add_count(&l->sheet, &key, 0, count, err);
}

/* "36432 :  mov (BASE)". Several opcodes share a name, and add up. */
static int read_opcode(struct listing *l, struct span line, struct error *err)
{
	struct span number;
	uint64_t total;

	if (!split_row(&line, ": ", &number))
		return 0;
	l->ended = span_is(line, "sets of categories");
	if (l->ended)
		return 0;
	if (l->sheet.totals.count)
		return add_symbol(l, span_head(line, span_find(line, " (")), number, err);
	if (!span_is(line, "total executed instructions"))
		return error_set(err, "expected the total before '%s'", error_excerpt(line).text);
	if (drcounts_sheet_parse_count(number, &total, err) < 0 ||
	    add_metric(l, "instructions", amount_count(total), err) < 0)
		return -1;
	return 0;
}

/* "17 :  9" */
static int read_syscall(struct listing *l, struct span line, struct error *err)
{
	struct span number;
	uint64_t syscall;

	l->ended = span_starts(line, "syscall trace count") || span_starts(line, "Failures for ");
	/* There is no total to account for the rows that someone left out. */
	if (span_is(line, "...") || span_is(line, "<...>"))
		l->sheet.profile.complete = false;
	if (l->ended || !split_row(&line, ": ", &number) || !number_parse_count(line, &syscall))
		return 0;
	if (!l->sheet.totals.count && add_metric(l, "calls", (struct amount){ 0 }, err) < 0)
		return -1;
	l->name.len = 0;
	buffer_add_string(&l->name, "syscall ");
	buffer_add(&l->name, line);
	return l->name.failed ? error_memory(err)
			      : add_symbol(l, buffer_span(&l->name), number, err);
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

static int begin_function(struct listing *l, struct span names, struct error *err)
{
	struct span symbol = first_alias(names);

	l->function = (struct drcounts_sheet_key){ .breakdown = BY_SYMBOL };
	if (span_contains(symbol, "!"))
		l->function.module = names_add(&l->sheet.names, span_split(&symbol, '!'));
	l->function.symbol = names_add(&l->sheet.names, symbol);
	/* Only the functions that the user named were traced. */
	l->sheet.profile.complete = false;
	if (!l->sheet.totals.count && (add_metric(l, "calls", (struct amount){ 0 }, err) < 0 ||
				       add_metric(l, "returns", (struct amount){ 0 }, err) < 0))
		return -1;
	return 0;
}

/* "Function id=0: app!fib", "15 calls", "15 returns" */
static int read_function(struct listing *l, struct span line, struct error *err)
{
	struct span number;
	uint64_t count;

	if (span_skip(&line, "Function id=")) {
		span_split(&line, ':');
		return begin_function(l, span_trim(line), err);
	}
	if (l->function.breakdown != BY_SYMBOL || !split_row(&line, "", &number))
		return 0;

	const uint32_t label = names_find(&l->sheet.labels, line);

	if (!label)
		return 0;
	if (drcounts_sheet_parse_count(number, &count, err) < 0 ||
	    drcounts_sheet_add_count(&l->sheet, &l->function, label - 1, count, err) < 0)
		return -1;
	if (span_is(line, "returns"))
		l->function.breakdown = BY_NOTHING;
	return 0;
}

const struct listing_tool *drcounts_listing_find_tool(struct span title)
{
	static const struct listing_tool tools[] = {
		{ "Opcode mix tool results:", "opcode_mix", read_opcode },
		{ "Syscall mix tool results:", "syscall_mix", read_syscall },
		{ "Function view tool results:", "func_view", read_function },
	};

	for (size_t i = 0; i < COUNT_OF(tools); i++)
		if (span_ends(title, tools[i].title))
			return &tools[i];
	return NULL;
}

void drcounts_listing_open(struct listing *l, const struct listing_tool *tool,
			   const struct parse_job *job)
{
	*l = (struct listing){ .tool = tool, .name = l->name };
	drcounts_sheet_open(&l->sheet, job, tool->name);
}

int drcounts_listing_read(struct listing *l, struct span line, struct error *err)
{
	return l->ended ? 0 : l->tool->read(l, line, err);
}

void drcounts_listing_release(struct listing *l)
{
	drcounts_sheet_close(&l->sheet);
	buffer_release(&l->name);
}
