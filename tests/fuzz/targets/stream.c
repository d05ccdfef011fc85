/* Takes a stream through the work of every program that reads one. */
#include "../harness.h"
#include "export/export.h"
#include "filter/filter.h"
#include "match/join.h"
#include "render/variation.h"
#include "render/view.h"
#include "stream/runs.h"

#define CHOOSE(size, salt, list) ((list)[fuzz_choose(size, salt, COUNT_OF(list))])

static int filter(struct parse_job *job, struct error *err)
{
	const uint64_t size = job->in->size;
	struct selection selection = { .charge_kernel = fuzz_choose(size, 'k', 2) };
	struct filter f = { .selection = &selection, .out = job->out };
	int status = selection_add_pattern(&selection, fuzz_choose(size, 's', SUBJECT_COUNT),
					   fuzz_choose(size, 'n', 2), "[a1]", err);

	if (status == 0 && fuzz_choose(size, 't', 4) == 0)
		status = selection_add_range(&selection, false, "0.001:1", err);
	if (status == 0)
		status = filter_input(&f, job->in, err);
	filter_release(&f);
	selection_release(&selection);
	return status;
}

static int join(struct parse_job *job, struct error *err)
{
	const struct run_labels labels = { .sum = fuzz_choose(job->in->size, 'S', 4) == 0 };
	struct join j;
	int status;

	join_init(&j, job->out);
	status = join_add(&j, job->in, SPAN(""), err);
	if (status == 0)
		status = join_finish(&j, &labels, &(struct match_options){ 0 }, err);
	join_release(&j);
	return status;
}

static int render(struct view view, bool explores, struct error *err)
{
	static renderer *const renderers[] = { render_text, render_markdown, render_csv, render_tsv,
					       render_json };
	struct exploration exploration = { 0 };
	int status = 0;

	for (size_t i = 0; i < COUNT_OF(renderers); i++)
		status |= renderers[i](&view, err);
	if (explores) {
		exploration_build(&exploration, view.report);
		view.exploration = &exploration;
		view.listings = &(const struct listings){ 0 };
		status |= render_html(&view, err);
		exploration_release(&exploration);
	}
	return status;
}

static struct query choose_query(uint64_t size, struct error *err)
{
	static const char *const keys[] = {
		NULL,	       NULL,   "module", "source", "total",	    "thread,symbol",
		"comm,window", "rank", "stack",	 "time",   "caller,symbol", "time,symbol"
	};
	static const char *const metrics[] = {
		NULL, NULL, NULL, "calls", "inclusive,samples", "stack-changes"
	};
	static const key_set across[] = { 0, 0, 0, 0, KEY_BIT(KEY_RANK), KEY_BIT(KEY_THREAD) };
	const char *names = CHOOSE(size, 'K', keys);
	struct query query = { .metrics = CHOOSE(size, 'M', metrics),
			       .tree = !names && fuzz_choose(size, 'T', 2),
			       .across = CHOOSE(size, 'A', across) };

	query.has_keys = names && key_list_parse(&query.keys, names, err) == 0;
	query.across &= ~query.keys.set;
	if (fuzz_choose(size, 'F', 2))
		query_fold_time(&query);
	if (fuzz_choose(size, 'w', 2)) { /* what the HTML page needs */
		query.whole_stacks = true;
		query.extra_keys = KEY_BIT(KEY_THREAD) | KEY_BIT(KEY_COMM) | KEY_BIT(KEY_TIME);
	}
	return query;
}

static int summarize(const struct aggregate *agg, const struct query *query, uint64_t size,
		     struct output *out, struct error *err)
{
	struct criteria criteria = DEFAULT_CRITERIA;
	struct report report = { 0 };
	struct gate gate = { 0 };
	const bool check = criteria.single_runs = !query->tree && fuzz_choose(size, 'G', 3) == 0;
	int status = report_build(&report, agg, query, &criteria, err);

	if (status == 0 && check)
		status = gate_decide(&gate, &report.set.tables, &report.verdicts,
				     DEFAULT_GATE_RULES, err);
	if (status == 0)
		status = render((struct view){ .report = &report,
					       .gate = check ? &gate : NULL,
					       .top = fuzz_choose(size, 'N', 4),
					       .width = 20 + fuzz_choose(size, 'W', 120),
					       .out = out },
				query->whole_stacks, err);
	gate_release(&gate);
	report_release(&report);
	return status;
}

/* Any of these may refuse the stream; the others still get their turn. */
static int show(char *path, uint64_t size, struct output *out, struct error *err)
{
	static exporter *const exporters[] = { export_folded, export_jsonl, export_pprof };
	const struct query query = choose_query(size, err);
	struct aggregate agg = { .detail = query_detail(&query) };
	int status = -1;

	if (aggregate_read(&agg, &path, 1, err) == 0)
		status = summarize(&agg, &query, size, out, err) |
			 render_variation(out, &agg, &(struct query){ 0 }, ',', err);
	aggregate_release(&agg);
	return status |
	       CHOOSE(size, 'E', exporters)(
		       &(struct export_job){ .paths = &path, .path_count = 1, .out = out }, err);
}

static void analyze(struct span stream)
{
	struct scratch from, to;
	struct output out;
	struct error err = { "" };

	scratch_open(&from, stream);
	scratch_open(&to, SPAN(""));
	output_init(&out, to.fd, "output");
	if (show(from.path, stream.len, &out, &err) < 0)
		fuzz_require(*err.text, "a failure names its cause", "no message");
	output_release(&out);
	scratch_close(&from);
	scratch_close(&to);
}

void fuzz_target(struct span data)
{
	struct buffer joined = { 0 };
	struct error err;

	fuzz_run(filter, data, NULL);
	/* Joining copies records undecoded, so only a sound stream is sure to give a sound one. */
	if (fuzz_choose(data.len, 'J', 2) && fuzz_decode(data, &err) == 0 &&
	    fuzz_run(join, data, &joined))
		data = buffer_span(&joined);
	analyze(data);
	buffer_release(&joined);
}
