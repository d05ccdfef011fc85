#include "readers/oneview/profiles.h"

#include "base/demangle.h"
#include "base/number.h"

#include <inttypes.h>

struct region {
	struct span file;
	uint64_t first, last;
};

/* Removes the next "PATH:FIRST-LAST" or "PATH: FIRST" of a list. False if there is none. */
static bool take_region(struct span *list, struct region *region)
{
	while (list->len) {
		while (span_skip(list, ",") || span_skip(list, " ") || span_skip(list, "- ") ||
		       span_skip(list, "<br>"))
			;
		region->file = span_basename(span_split(list, ':'));
		span_take(list, is_blank);
		if (!number_parse_count(span_take(list, is_digit), &region->first))
			continue;
		if (!span_skip(list, "-") ||
		    !number_parse_count(span_take(list, is_digit), &region->last))
			region->last = region->first;
		if (region->file.len && region->first)
			return true;
	}
	return false;
}

/* Inlined code mostly comes from a header, or is a single line. */
static int likelihood_of_own_code(const struct region *region)
{
	const struct span extension = span_from(region->file, span_find_last(region->file, "."));
	const bool header = !extension.len || span_starts(extension, ".h") ||
			    span_starts(extension, ".in") || span_is(extension, ".tcc") ||
			    span_is(extension, ".ipp");

	return 2 * !header + (region->last > region->first);
}

/* The code's own region: a loop's whole range in its file, or a function's first region there. */
static struct region own_region(struct span list, bool loop)
{
	struct region own = { SPAN(""), 0, 0 }, region;
	int best = -1;

	for (struct span rest = list; take_region(&rest, &region);)
		if (likelihood_of_own_code(&region) > best) {
			best = likelihood_of_own_code(&region);
			own = region;
		}
	while (take_region(&list, &region)) {
		if (!span_equal(region.file, own.file))
			continue;
		if (!loop)
			return region;
		own.first = region.first < own.first ? region.first : own.first;
		own.last = region.last > own.last ? region.last : own.last;
	}
	return own;
}

/* "FILE:FIRST" for a function, and "FILE:FIRST-LAST" for a loop. */
static uint32_t source_name(struct ov_table *t, uint32_t regions)
{
	const struct region own = own_region(oneview_name(t, regions), t->loops);
	const int size = (int)own.file.len;

	if (!size)
		return 0;
	if (t->loops)
		return names_format(&t->builder.names, "%.*s:%" PRIu64 "-%" PRIu64, size,
				    own.file.ptr, own.first, own.last);
	return names_format(&t->builder.names, "%.*s:%" PRIu64, size, own.file.ptr, own.first);
}

/* The function that holds the binary loops of one loop in the source. */
struct loop_host {
	uint32_t function; /* the name of the function with the hottest of them, or 0 */
	double cost;	   /* of that hottest loop */
	bool shared;	   /* other functions have the loop too, as when it was inlined */
};

struct run_writer {
	struct ov_table *table;
	MAP(uint32_t, uint32_t) sources; /* by list of regions, which many entries share */
	MAP(struct id_pair, struct loop_host) hosts; /* by module and source */
};

static uint32_t source_of(struct run_writer *w, const struct ov_entry *entry)
{
	uint32_t *source = MAP_ADD(w->sources, &entry->regions.text);

	if (!*source)
		*source = source_name(w->table, entry->regions.text);
	return *source;
}

static bool is_name_byte(char c)
{
	return !strchr("(<[.", c);
}

/* "Grid::relax" for "Grid::relax<3>(int) [clone ._omp_fn.0]", and "main" for main._omp_fn.1. */
static struct span short_name(struct span function)
{
	struct span host;

	if (symbol_is_outlined(function, &host))
		function = host;
	span_skip(&function, "(anonymous namespace)::");
	return span_trim(span_take(&function, is_name_byte));
}

static struct loop_host *host_of(struct run_writer *w, const struct ov_entry *entry)
{
	const struct id_pair loop = { entry->module, source_of(w, entry) };

	return MAP_ADD(w->hosts, &loop);
}

static void find_hosts(struct run_writer *w)
{
	struct ov_table *t = w->table;

	for (size_t i = 0; i < t->entries.count; i++) {
		const struct ov_entry *entry = &t->entries.items[i];
		const uint32_t function = builder_name(
			&t->builder, short_name(oneview_name(t, entry->function.text)));
		const double cost = entry->values[t->seen[OV_TIME] ? OV_TIME : OV_COVERAGE];
		struct loop_host *host = host_of(w, entry);

		host->shared |= function && host->function && function != host->function;
		if (function && (!host->function || cost > host->cost))
			*host = (struct loop_host){ function, cost, host->shared };
	}
}

/*
 * Compilers number loops, and inline their functions, in different ways. So a loop with source
 * lines has one name, whatever its ids and functions, and join-runs matches that name by the lines
 * alone.
 */
static uint32_t loop_name(struct run_writer *w, const struct ov_entry *entry)
{
	struct ov_table *t = w->table;
	const struct span level = oneview_name(t, entry->level);
	const struct span source = oneview_name(t, source_of(w, entry));
	const struct loop_host *host = host_of(w, entry);
	const bool outer = span_is_nocase(level, "Outermost") || span_is_nocase(level, "InBetween");

	if (source.len)
		return names_format(&t->builder.names, "loop%s%s%s at %s",
				    host->function ? " in " : "",
				    oneview_name(t, host->function).ptr,
				    host->shared ? " and others" : "", source.ptr);
	if (!entry->function.text)
		return builder_name(&t->builder, SPAN("loops without source"));
	return names_format(&t->builder.names, "%s loops of %s", outer ? "outer" : "inner",
			    oneview_name(t, entry->function.text).ptr);
}

static struct builder_key key_of(struct run_writer *w, const struct ov_entry *entry)
{
	struct ov_table *t = w->table;
	const bool kernel = span_is(oneview_name(t, entry->module), "kernel");
	struct frame frame = { entry->module, entry->function.text, source_of(w, entry),
			       .flags = kernel ? FRAME_KERNEL : 0 };
	struct builder_key key = { 0 };

	if (t->loops) {
		key.context.window = names_format(&t->builder.names, "loop %s",
						  oneview_name(t, entry->loop_id).ptr);
		if (frame.symbol)
			key.caller = builder_frame(
				&t->builder,
				&(struct frame){ frame.module, .symbol = frame.symbol });
		frame.symbol = loop_name(w, entry);
	}
	key.leaf = builder_frame(&t->builder, &frame);
	return key;
}

static int write_run(struct run_writer *w, struct parse_job *job, const struct ov_run *run,
		     struct error *err)
{
	struct ov_table *t = w->table;
	struct builder *b = &t->builder;

	builder_begin(b, job, "oneview", oneview_name(t, run->name), SPAN(""));
	for (enum ov_metric m = 0; m < OV_METRIC_COUNT; m++) {
		const struct metric metric = oneview_metric(m);

		if (t->seen[m] && profile_add_metric(&b->profile, &metric, err) < 0)
			return -1;
	}
	for (size_t i = 0; i < run->entries.count; i++) {
		const struct ov_entry *entry = &t->entries.items[run->entries.items[i]];
		const struct builder_key key = key_of(w, entry);
		const uint32_t row = builder_row(b, &key);
		size_t column = 0;

		for (enum ov_metric m = 0; m < OV_METRIC_COUNT; m++) {
			column += t->seen[m];
			if (!isnan(entry->values[m]) &&
			    builder_add(b, row, column - 1, amount_real(entry->values[m]), err) < 0)
				return -1;
		}
	}
	return builder_write(b, err);
}

int oneview_write_runs(struct ov_table *t, struct parse_job *job, struct error *err)
{
	struct run_writer w = { .table = t };
	int status = 0;

	if (t->loops)
		find_hosts(&w);
	for (size_t run = 0; run < t->runs.count && status == 0; run++)
		status = write_run(&w, job, &t->runs.items[run], err);
	MAP_RELEASE(w.sources);
	MAP_RELEASE(w.hosts);
	return status;
}
