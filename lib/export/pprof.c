/* The Profile message of pprof's profile.proto, gzipped, with sample types for each run. */
#include "export/export.h"

#include "alloc/alloc.h"
#include "base/escape.h"
#include "export/pprof_code.h"
#include "proto/pprof.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
	GZIP_WRAPPER = 16, /* added to the window's bits */
	MEMORY_LEVEL = 8,
	DEFLATE_STEP = 32 << 10,
};

/* A run's weights, or the number of samples behind them. */
struct sample_type {
	size_t run;
	bool counts_samples;
	double factor; /* to pprof's unit */
};

/* The view's names are the string table. */
struct encoder {
	struct export_job *job;
	struct export_view view;
	z_stream gzip;
	struct buffer field, message, inner;
	struct pprof_code code;
	ARRAY(struct sample_type) types;
	uint32_t event;		      /* its name, if every run has the same */
	ARRAY(struct amount) weights; /* of the current row, for each run */
	ARRAY(bool) builds_due;	      /* for each build, whether it has the current row */
	ARRAY(double) remainders;     /* for each symbol and type, what rounding has left over */
};

/* Compresses e->field onto the output. */
static void compress_field(struct encoder *e, int flush)
{
	char packed[DEFLATE_STEP];

	e->gzip.next_in = (const Bytef *)e->field.bytes;
	e->gzip.avail_in = (uInt)e->field.len;
	do {
		e->gzip.next_out = (Bytef *)packed;
		e->gzip.avail_out = sizeof packed;
		deflate(&e->gzip, flush);
		output_write(e->job->out,
			     (struct span){ packed, sizeof packed - e->gzip.avail_out });
	} while (e->gzip.avail_out == 0);
	e->gzip.next_out = NULL;
	e->field.len = 0;
}

/* Writes the message as a field of the profile. */
static void send(struct encoder *e, unsigned field)
{
	protobuf_put_bytes(&e->field, field, &e->message);
	if (e->field.len >= DEFLATE_STEP)
		compress_field(e, Z_NO_FLUSH);
}

static bool needs_fractions(const struct export_view *view, size_t run)
{
	bool fractions = false;
	double total = 0;

	for (size_t row = 0; row < view->t->rows.count; row++) {
		const struct amount weight = export_weight(view, row, run);

		if (weight.kind == AMOUNT_REAL && export_metric(view, run)->real) {
			fractions |= weight.real != floor(weight.real);
			total += fabs(weight.real);
		}
	}
	return fractions && total < 1e12;
}

/*
 * pprof's values are integers, so fractions need a finer unit, which is added to *name. Its MB is
 * 2^20 bytes, and a size keeps the figure that it had.
 */
static double choose_factor(const struct export_view *view, size_t run, struct buffer *name)
{
	const char *spelling = export_metric(view, run)->unit;
	const struct unit unit = unit_find(span_of(spelling));

	if (unit.dimension == DIMENSION_TIME) {
		buffer_add_string(name, "nanoseconds");
		return unit.factor;
	}
	if (unit.dimension == DIMENSION_SIZE) {
		buffer_add_string(name, "bytes");
		return pprof_size_unit(unit).factor;
	}
	if (!needs_fractions(view, run)) {
		buffer_add_string(name, *spelling ? spelling : "count");
		return 1;
	}
	if (strcmp(spelling, "%") == 0)
		buffer_add_string(name, PPROF_MICROPERCENT);
	else
		buffer_printf(name, PPROF_MILLIONTHS "%s%s", *spelling ? " of " : "", spelling);
	return PPROF_MILLION;
}

/* Moves e->inner into the string table, and adds its number to a message. */
static void put_text(struct encoder *e, struct buffer *message, enum pprof_field field)
{
	protobuf_put_number(message, field, names_add(&e->view.names, buffer_span(&e->inner)));
	e->inner.len = 0;
}

/* pprof takes a -sample_index such as 2 for a position, so no type has such a name. */
static void add_type_name(struct encoder *e, struct sample_type type)
{
	const char *run = table_run_name(e->view.t, type.run);
	struct span rest = span_from(span_of(run), *run == '+' || *run == '-');
	const bool is_number = span_take(&rest, is_digit).len && rest.len == 0;

	if (e->view.t->runs.count > 1)
		buffer_printf(&e->inner, "%s%s%s", is_number ? "run-" : "", run,
			      type.counts_samples ? "-" METRIC_SAMPLES : "");
	else
		buffer_add_string(&e->inner, type.counts_samples
						     ? METRIC_SAMPLES
						     : export_metric(&e->view, 0)->name);
}

static void send_sample_type(struct encoder *e, struct sample_type type)
{
	add_type_name(e, type);
	put_text(e, &e->message, PPROF_VALUE_TYPE_TYPE);
	if (type.counts_samples)
		buffer_add_string(&e->inner, "count");
	else
		type.factor = choose_factor(&e->view, type.run, &e->inner);
	put_text(e, &e->message, PPROF_VALUE_TYPE_UNIT);
	send(e, PPROF_SAMPLE_TYPE);
	ARRAY_PUSH(e->types, type);
}

/* The weights come first, and the last run's are the default. */
static void send_sample_types(struct encoder *e)
{
	const struct export_view *view = &e->view;
	const size_t runs = view->t->runs.count;

	for (size_t run = 0; run < runs; run++)
		send_sample_type(e, (struct sample_type){ run, false, 1 });
	for (size_t run = 0; run < runs; run++)
		if (report_cell(&view->report, view->t, TOTAL_ROW, run, 0).samples > 0 &&
		    strcmp(export_metric(view, run)->name, METRIC_SAMPLES) != 0)
			send_sample_type(e, (struct sample_type){ run, true, 1 });
	add_type_name(e, (struct sample_type){ .run = runs - 1 });
	put_text(e, &e->field, PPROF_DEFAULT_SAMPLE_TYPE);
}

/* pprof prints comments above a report. A sample has one label for all runs, so they must agree. */
static void send_events(struct encoder *e)
{
	const struct table *t = e->view.t;

	e->event = t->runs.items[0].spelling;
	for (size_t run = 0; run < t->runs.count; run++) {
		const struct table_run *own = &t->runs.items[run];

		if (own->event != t->runs.items[0].event)
			e->event = 0;
		if (!own->spelling)
			continue;
		buffer_printf(&e->inner, "Event: %s", table_name(t, own->spelling).ptr);
		if (t->runs.count > 1)
			buffer_printf(&e->inner, " in %s", table_run_name(t, run));
		put_text(e, &e->field, PPROF_COMMENT);
	}
}

/* Carrying the remainder keeps a function's total right when its many stacks weigh little. */
static bool put_value(struct buffer *out, struct amount weight, double factor, double *remainder)
{
	if (weight.kind == AMOUNT_COUNT && factor == 1) {
		wire_put_varint(out, weight.count);
		return weight.count <= INT64_MAX;
	}

	const double exact = amount_as_real(weight) * factor + *remainder;
	const double whole = floor(exact + 0.5);

	if (fabs(whole) >= 0x1p63)
		return false;
	*remainder = exact - whole;
	wire_put_varint(out, (uint64_t)(int64_t)whole);
	return true;
}

/* The runs of other builds get zeros. */
static int put_values(struct encoder *e, size_t row, uint32_t build, struct error *err)
{
	const struct export_view *view = &e->view;
	const size_t symbol = row_keys_leaf(view->rows, export_stack(view, row)).symbol;
	double *remainders = &e->remainders.items[symbol * e->types.count];

	for (size_t i = 0; i < e->types.count; i++) {
		const struct sample_type type = e->types.items[i];
		const struct amount value =
			type.counts_samples
				? amount_real(table_read(view->t, row, type.run, 0).support)
				: e->weights.items[type.run];

		if (e->code.builds.items[type.run] != build)
			wire_put_varint(&e->inner, 0);
		else if (!put_value(&e->inner, value, type.factor, &remainders[i]))
			return error_set(err, "'%s' in run '%s' overflows pprof's 63 bits",
					 export_metric(view, type.run)->name,
					 table_run_name(view->t, type.run));
	}
	protobuf_put_bytes(&e->message, PPROF_SAMPLE_VALUE, &e->inner);
	return 0;
}

static int send_sample(struct encoder *e, size_t row, uint32_t build, struct error *err)
{
	pprof_code_put_stack(&e->code, export_stack(&e->view, row), build, &e->inner);
	protobuf_put_bytes(&e->message, PPROF_SAMPLE_LOCATION_ID, &e->inner);
	if (put_values(e, row, build, err) < 0)
		return -1;
	if (e->event) {
		protobuf_put_number(&e->inner, PPROF_LABEL_KEY,
				    names_add(&e->view.names, SPAN(PPROF_EVENT_LABEL)));
		protobuf_put_number(&e->inner, PPROF_LABEL_STR, e->event);
		protobuf_put_bytes(&e->message, PPROF_SAMPLE_LABEL, &e->inner);
	}
	send(e, PPROF_SAMPLE);
	return 0;
}

/* A stack is a sample for each build that has it. */
static int send_row(struct encoder *e, size_t row, struct error *err)
{
	memset(e->builds_due.items, 0, e->builds_due.count * sizeof *e->builds_due.items);
	for (size_t run = 0; run < e->weights.count; run++) {
		e->weights.items[run] = export_weight(&e->view, row, run);
		e->builds_due.items[e->code.builds.items[run]] |=
			e->weights.items[run].kind != AMOUNT_MISSING;
	}
	if (!export_settle(e->job, &e->view, e->weights.items))
		return 0;
	for (uint32_t build = 0; build < e->builds_due.count; build++)
		if (e->builds_due.items[build] && send_sample(e, row, build, err) < 0)
			return -1;
	return 0;
}

/* Locations come first, since encoding them finds their functions and mappings. */
static void send_code(struct encoder *e)
{
	for (uint32_t i = 0; pprof_code_location(&e->code, i, &e->message); i++)
		send(e, PPROF_LOCATION);
	for (uint32_t i = 0; pprof_code_function(&e->code, i, &e->message); i++)
		send(e, PPROF_FUNCTION);
	for (uint32_t i = 0; pprof_code_mapping(&e->code, i, &e->message); i++)
		send(e, PPROF_MAPPING);
}

static int send_profile(struct encoder *e, struct error *err)
{
	struct export_view *view = &e->view;
	const size_t runs = view->t->runs.count, names = names_limit(&view->names);

	send_sample_types(e);
	send_events(e);
	pprof_code_init(&e->code, view);
	ARRAY_EXTEND(e->weights, runs);
	ARRAY_EXTEND(e->builds_due, runs);
	ARRAY_EXTEND(e->remainders, names * e->types.count);
	for (size_t row = 0; row < view->t->rows.count; row++)
		if (send_row(e, row, err) < 0)
			return -1;
	send_code(e);
	for (uint32_t name = 0; name < names_limit(&view->names); name++) {
		escape_text(&e->message, names_get(&view->names, name));
		send(e, PPROF_STRING_TABLE);
	}
	return 0;
}

/* A failed export has no gzip trailer, and so cannot pass for a good one. */
static int send_compressed(struct encoder *e, struct error *err)
{
	if (deflateInit2(&e->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER,
			 MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
		out_of_memory();

	const int status = send_profile(e, err);

	if (status == 0)
		compress_field(e, Z_FINISH);
	deflateEnd(&e->gzip);
	return status;
}

int export_pprof(struct export_job *job, struct error *err)
{
	struct encoder e = { .job = job };
	const int status =
		export_open(&e.view, job, FRAME_KEYS, err) < 0 ? -1 : send_compressed(&e, err);

	export_close(&e.view);
	buffer_release(&e.field);
	buffer_release(&e.message);
	buffer_release(&e.inner);
	pprof_code_release(&e.code);
	ARRAY_RELEASE(e.types);
	ARRAY_RELEASE(e.weights);
	ARRAY_RELEASE(e.remainders);
	ARRAY_RELEASE(e.builds_due);
	return status;
}
