#include "cli/parser.h"
#include "readers/table/table.h"

struct table_settings {
	struct table_options table;
	struct buffer keys, metrics;
};

enum {
	FLAG_KEY = FLAG_LONG_ONLY,
	FLAG_COMPLETE,
	FLAG_DECIMAL,
	FLAG_FOOTERS,
	FLAG_DUPLICATES,
};

static const struct flag flags[] = {
	PARSER_FLAGS,
	{ FLAG_KEY, "key", "KEY=COLUMN,...",
	  "the column that names the module, symbol, run, bench, ..." },
	{ 'm', "metric", "[NAME=]COLUMN,...",
	  "read only these number columns, the main one first" },
	{ FLAG_COMPLETE, "complete", NULL, "treat absent rows as zero" },
	{ FLAG_DECIMAL, "decimal", "MARK", "point or comma (default: as the numbers show)" },
	{ FLAG_FOOTERS, "footers", "ACTION",
	  "keep or drop the rows that may be footers, like Total or max" },
	{ FLAG_DUPLICATES, "duplicates", "ACTION",
	  "add the rows with the same names, or take them as repeats" },
	{ 0 },
};

/* A flag that is given again lengthens its list. */
static int extend_list(struct buffer *list, struct span *whole, const struct options *opts,
		       struct error *err)
{
	if (!*opts->value)
		return options_reject(opts, opts->flag->argument, err);
	buffer_printf(list, "%s%s", list->len ? "," : "", opts->value);
	*whole = buffer_span(list);
	return 0;
}

static int take_flag(void *own, const struct options *opts, struct error *err)
{
	struct table_settings *settings = own;
	struct table_options *table = &settings->table;

	switch (opts->flag->id) {
	case FLAG_KEY:
		return extend_list(&settings->keys, &table->keys, opts, err);
	case 'm':
		return extend_list(&settings->metrics, &table->metrics, opts, err);
	case FLAG_DECIMAL:
		table->decimal_given = true;
		table->decimal = strcmp(opts->value, "comma") == 0 ? DECIMAL_COMMA : DECIMAL_POINT;
		if (table->decimal == DECIMAL_POINT && strcmp(opts->value, "point") != 0)
			return options_reject(opts, "point or comma", err);
		return 0;
	case FLAG_FOOTERS:
		table->footers = strcmp(opts->value, "drop") == 0 ? FOOTERS_DROP : FOOTERS_KEEP;
		if (table->footers == FOOTERS_KEEP && strcmp(opts->value, "keep") != 0)
			return options_reject(opts, "keep or drop", err);
		return 0;
	case FLAG_DUPLICATES:
		table->duplicates =
			strcmp(opts->value, "add") == 0 ? DUPLICATES_ADD : DUPLICATES_REPEATS;
		if (table->duplicates == DUPLICATES_REPEATS && strcmp(opts->value, "repeats") != 0)
			return options_reject(opts, "add or repeats", err);
		return 0;
	default:
		table->complete = true;
		return 0;
	}
}

static int parse(struct parse_job *job, void *own, struct error *err)
{
	const struct table_settings *settings = own;

	return table_parse(job, &settings->table, err);
}

static const struct parser parser = {
	.program = { "parse-table", "[FILE]...",
		     "Turn a CSV, TSV, Markdown or aligned table into a stream.", flags, true },
	.take_flag = take_flag,
	.parse = parse,
};

int main(int argc, char **argv)
{
	struct table_settings settings = { 0 };
	const enum exit_status status = parser_main(&parser, &settings, argc, argv);

	buffer_release(&settings.keys);
	buffer_release(&settings.metrics);
	return (int)status;
}
