#include "base/number.h"
#include "cli/parser.h"
#include "readers/folded/folded.h"

struct folded_settings {
	struct folded_options folded;
};

enum {
	FLAG_RATE = FLAG_LONG_ONLY,
	FLAG_UNIT,
};

static const struct flag flags[] = {
	PARSER_FLAGS,
	{ FLAG_RATE, "rate", "HZ", "the counts are samples, taken HZ times a second" },
	{ FLAG_UNIT, "unit", "UNIT", "the counts are in UNIT: samples, us, bytes, cycles..." },
	{ 0 },
};

static int take_flag(void *own, const struct options *opts, struct error *err)
{
	struct folded_settings *settings = own;
	struct folded_options *folded = &settings->folded;

	if (opts->flag->id == FLAG_UNIT) {
		folded->unit = opts->value;
		if (!*folded->unit)
			return options_reject(opts, "a unit", err);
	} else if (!number_parse_real(span_of(opts->value), &folded->rate) || folded->rate <= 0) {
		return options_reject(opts, "a number above 0", err);
	}
	if (folded->rate > 0 && folded->unit && strcmp(folded->unit, METRIC_SAMPLES) != 0)
		return error_set(err, "--rate is for samples, and --unit says '%s'", folded->unit);
	return 0;
}

static int parse(struct parse_job *job, void *own, struct error *err)
{
	const struct folded_settings *settings = own;

	return folded_parse(job, &settings->folded, err);
}

static const struct parser parser = {
	.program = { "parse-folded", "[FILE]...", "Turn folded stacks into a stream.", flags,
		     true },
	.has_ceiling = true,
	.take_flag = take_flag,
	.parse = parse,
};

int main(int argc, char **argv)
{
	struct folded_settings settings = { 0 };

	return (int)parser_main(&parser, &settings, argc, argv);
}
