/* What the programs that write reports share: flags, reading streams, and writing the report. */
#ifndef CLI_REPORTER_H
#define CLI_REPORTER_H

#include "cli/format.h"
#include "cli/program.h"

/* A program's own long-only flags count from FLAG_REPORTER_END. */
enum {
	FLAG_MIN_SHARE = FLAG_LONG_ONLY,
	FLAG_ANNOTATE,
	FLAG_SOURCE,
	FLAG_REPORTER_END,
};

/* clang-format off */
#define REPORTER_FLAGS \
	{ 'k', "by", "KEY,...", KEY_NAMES " or total" }, \
	{ 'm', "metric", "NAME,...", "what to measure; A/B takes B in a run without A" }, \
	{ 'f', "format", "FORMAT", FORMAT_NAMES }, \
	{ 'b', "baseline", "RUN", "compare the other runs with RUN" }, \
	{ 't', "threshold", "PERCENT", "the least change that matters (default 5)" }, \
	{ FLAG_MIN_SHARE, "min-share", "PERCENT", "do not judge smaller rows (default 0.5)" }

/* For a program that can show source. Without one of these flags it reads no source file. */
#define SOURCE_FLAG \
	{ FLAG_SOURCE, "source", "[RUN=]DIR", "where a run's source is, if not where it was built" }
#define ANNOTATE_FLAGS \
	{ FLAG_ANNOTATE, "annotate", NULL, "put source code in the report; --source implies it" }, \
	SOURCE_FLAG
/* clang-format on */

struct reporter {
	struct invocation inv;
	struct query query;
	struct criteria criteria;
	const struct format *format;
	bool has_format; /* the user chose it */
	size_t top;
	struct aggregate aggregate;
	struct report report, rows_over_time;
	struct exploration exploration;
	bool annotates; /* the user asked for source code */
	struct source_files sources;
	struct listings listings;  /* if it annotates, and the format holds listings */
	const struct trend *trend; /* to render in place of the report, or NULL */
	struct output out;
};

void reporter_start(struct reporter *r, const struct program *program, int argc, char **argv);

/* Takes in one of REPORTER_FLAGS or ANNOTATE_FLAGS. */
MUST_CHECK int reporter_take_flag(struct reporter *r, int flag);

/* Reads the operands into the aggregate, with the detail that the query needs. */
MUST_CHECK int reporter_read(struct reporter *r);

/* Does that with the format's needs added to the query, and builds the report. */
MUST_CHECK int reporter_analyze(struct reporter *r);

/* The reports, and the width and colours that standard output takes. */
struct view reporter_view(struct reporter *r);

/* Writes that view in the chosen format. The gate may be NULL. */
MUST_CHECK int reporter_render(struct reporter *r, const struct gate *gate);

/* Flushes the output if all went well, and releases everything. */
enum exit_status reporter_end(struct reporter *r, int status);

#endif
