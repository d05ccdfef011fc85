#include "base/options.h"

#include "base/number.h"

#include <getopt.h>

enum {
	MAX_FLAGS = 48,
	HELP_COLUMN = 28,
};

static const struct flag common_flags[] = {
	{ FLAG_HELP, "help", NULL, "show this help" },
	{ FLAG_VERSION, "version", NULL, "show the version" },
	{ 0 },
};

/* Lists a program's flags and then the common ones, and returns how many there are. */
static size_t gather(const struct flag *flags, const struct flag *all[MAX_FLAGS])
{
	size_t n = 0;

	for (; flags->id && n < MAX_FLAGS - 2; flags++)
		all[n++] = flags;
	for (flags = common_flags; flags->id; flags++)
		all[n++] = flags;
	return n;
}

static int call_getopt(const struct options *opts, const struct flag **all, size_t count)
{
	struct option longs[MAX_FLAGS + 1] = { 0 };
	char letters[2 * MAX_FLAGS + 2] = ":";
	size_t n = 1;

	for (size_t i = 0; i < count; i++) {
		const int takes = all[i]->argument ? required_argument : no_argument;

		longs[i] = (struct option){ all[i]->name, takes, NULL, all[i]->id };
		if (all[i]->id >= FLAG_LONG_ONLY)
			continue;
		letters[n++] = (char)all[i]->id;
		if (all[i]->argument)
			letters[n++] = ':';
	}
	return getopt_long(opts->argc, opts->argv, letters, longs, NULL);
}

int options_next(struct options *opts, struct error *err)
{
	const struct flag *all[MAX_FLAGS];
	const size_t count = gather(opts->flags, all);
	const int id = call_getopt(opts, all, count);

	if (id == -1) {
		opts->operands = opts->argv + optind;
		opts->operand_count = (size_t)(opts->argc - optind);
		return FLAG_END;
	}
	for (size_t i = 0; i < count; i++) {
		if (all[i]->id == id) {
			opts->flag = all[i];
			opts->value = optarg;
			return id;
		}
		if (all[i]->id == optopt)
			return error_set(err, "--%s takes %s", all[i]->name,
					 id == ':' ? "an argument" : "no argument");
	}
	if (optopt)
		return error_set(err, "unknown option '-%c'; see --help", optopt);
	return error_set(err, "unknown option '%s'; see --help", opts->argv[optind - 1]);
}

int options_count(const struct options *opts, uint64_t *out, struct error *err)
{
	if (!number_parse_count(span_of(opts->value), out))
		return options_reject(opts, "a whole number", err);
	return 0;
}

int options_percent(const struct options *opts, double *out, struct error *err)
{
	struct span text = span_of(opts->value);

	span_chop(&text, "%");
	if (!number_parse_real(text, out) || *out < 0)
		return options_reject(opts, "a percentage of 0 or more", err);
	*out /= 100;
	return 0;
}

void options_describe(const struct flag *flags, struct buffer *out)
{
	const struct flag *all[MAX_FLAGS];
	const size_t count = gather(flags, all);

	for (size_t i = 0; i < count; i++) {
		const size_t start = out->len;

		if (all[i]->id < FLAG_LONG_ONLY)
			buffer_printf(out, "  -%c, --%s", all[i]->id, all[i]->name);
		else
			buffer_printf(out, "      --%s", all[i]->name);
		if (all[i]->argument)
			buffer_printf(out, " %s", all[i]->argument);

		const int gap = HELP_COLUMN - (int)(out->len - start);

		buffer_printf(out, "%*s%s\n", gap < 2 ? 2 : gap, "", all[i]->help);
	}
}
