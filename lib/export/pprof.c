/* The Profile message of pprof's profile.proto, gzipped, with sample types for each run. */
#include "export/export.h"

#include "base/escape.h"
#include "base/number.h"
#include "proto/pprof.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
	GZIP_WRAPPER = 16, /* added to the window's bits */
	MEMORY_LEVEL = 8,
	DEFLATE_STEP = 32 << 10,
};

/* A stack's innermost location: a frame, and those after it that are inlined into it. */
struct stack_end {
	uint32_t location, lines;
	uint32_t caller; /* the stack without that location */
};

/* A run's weights, or the number of samples behind them. */
struct sample_type {
	size_t run;
	bool counts_samples;
	double factor; /* to pprof's unit */
};

/* The view's names are the string table, and a frame's number plus one is its function's id. */
struct encoder {
	struct export_job *job;
	struct export_view view;
	z_stream gzip;
	struct buffer field, message, inner;
	struct tree locations;	      /* chains of frames; their numbers are their ids */
	ARRAY(struct stack_end) ends; /* for each stack */
	ARRAY(bool) used;	      /* for each location */
	ARRAY(struct sample_type) types;
	uint32_t event;		      /* its name, if every run has the same */
	ARRAY(struct amount) weights; /* for each run */
	ARRAY(double) remainders;     /* for each symbol and type, what rounding has left over */
	ARRAY(bool) mapped;	      /* for each name, whether it is a module with a mapping */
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
	e->field.failed |= !ARRAY_TRY_PUSH(e->types, type);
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

/* The empty stack is one unknown frame. A stack's parent always comes before it. */
static bool find_locations(struct encoder *e)
{
	struct row_keys *rows = e->view.rows;
	const uint32_t unknown = SET_ADD(rows->frames, &(struct location){ 0 });

	if (SET_FAILED(rows->frames) || !ARRAY_TRY_EXTEND(e->ends, tree_limit(&rows->stacks)))
		return false;
	e->ends.items[0].location = tree_add(&e->locations, 0, unknown);
	for (uint32_t stack = 1; stack < e->ends.count; stack++) {
		const struct node node = tree_get(&rows->stacks, stack);
		const struct location frame = rows->frames.items[node.frame];
		struct stack_end end = e->ends.items[node.parent];

		if (!(frame.flags & FRAME_INLINED) || !node.parent ||
		    end.lines == PPROF_MAX_LINES ||
		    frame.module != row_keys_leaf(rows, node.parent).module)
			end = (struct stack_end){ .caller = node.parent };
		end.location = tree_add(&e->locations, end.location, node.frame);
		end.lines++;
		e->ends.items[stack] = end;
	}
	return !e->locations.failed && ARRAY_TRY_EXTEND(e->used, tree_limit(&e->locations));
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

static int put_values(struct encoder *e, size_t row, struct error *err)
{
	const struct export_view *view = &e->view;
	const size_t symbol = row_keys_leaf(view->rows, export_stack(view, row)).symbol;
	double *remainders = &e->remainders.items[symbol * e->types.count];

	for (size_t i = 0; i < e->types.count; i++) {
		const struct sample_type type = e->types.items[i];
		const struct amount value =
			type.counts_samples
				? amount_real(table_read(view->t, row, type.run, 0, false).support)
				: e->weights.items[type.run];

		if (!put_value(&e->inner, value, type.factor, &remainders[i]))
			return error_set(err, "'%s' in run '%s' overflows pprof's 63 bits",
					 export_metric(view, type.run)->name,
					 table_run_name(view->t, type.run));
	}
	protobuf_put_bytes(&e->message, PPROF_SAMPLE_VALUE, &e->inner);
	return 0;
}

static int send_sample(struct encoder *e, size_t row, struct error *err)
{
	uint32_t stack = export_stack(&e->view, row);

	for (size_t run = 0; run < e->weights.count; run++)
		e->weights.items[run] = export_weight(&e->view, row, run);
	if (!export_settle(e->job, &e->view, e->weights.items))
		return 0;
	do {
		e->used.items[e->ends.items[stack].location] = true;
		wire_put_varint(&e->inner, e->ends.items[stack].location);
		stack = e->ends.items[stack].caller;
	} while (stack);
	protobuf_put_bytes(&e->message, PPROF_SAMPLE_LOCATION_ID, &e->inner);
	if (put_values(e, row, err) < 0)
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

/* Saying that it has functions keeps pprof from looking for the binary. */
static void send_mapping(struct encoder *e, uint32_t module)
{
	if (!module || e->mapped.items[module])
		return;
	e->mapped.items[module] = true;
	protobuf_put_number(&e->message, PPROF_ID, module);
	protobuf_put_number(&e->message, PPROF_MAPPING_FILENAME, module);
	protobuf_put_number(&e->message, PPROF_MAPPING_HAS_FUNCTIONS, true);
	send(e, PPROF_MAPPING);
}

/* pprof takes the first mapping for the program's, and names the profile after it. */
static uint32_t find_program(const struct export_view *view)
{
	for (uint32_t frame = 0; frame < SET_COUNT(view->rows->frames); frame++) {
		const uint32_t module = view->rows->frames.items[frame].module;
		const struct span name = span_basename(names_get(&view->names, module));

		if (name.len && !span_starts(name, "[") && !span_contains(name, ".so"))
			return module;
	}
	return 0;
}

/* Removes ":LINE" from a source location and returns the number, or 0. */
static uint64_t chop_line(struct span *source)
{
	struct span file = *source;
	uint64_t line;

	if (!number_parse_count(span_take_last(&file, is_digit), &line) || line > INT64_MAX ||
	    !span_chop(&file, ":"))
		return 0;
	*source = file;
	return line;
}

/* With no system name, pprof leaves a name as it is. */
static void send_function(struct encoder *e, uint32_t frame)
{
	const struct location *place = &e->view.rows->frames.items[frame];
	struct span file = names_get(&e->view.names, place->source);

	chop_line(&file);
	protobuf_put_number(&e->message, PPROF_ID, frame + 1);
	buffer_add(&e->inner,
		   place->symbol ? names_get(&e->view.names, place->symbol) : SPAN(UNKNOWN_NAME));
	put_text(e, &e->message, PPROF_FUNCTION_NAME);
	buffer_add(&e->inner, file);
	put_text(e, &e->message, PPROF_FUNCTION_FILENAME);
	send(e, PPROF_FUNCTION);
}

static void put_line(struct encoder *e, uint32_t frame)
{
	struct span source = names_get(&e->view.names, e->view.rows->frames.items[frame].source);

	protobuf_put_number(&e->inner, PPROF_LINE_FUNCTION_ID, frame + 1);
	protobuf_put_number(&e->inner, PPROF_LINE_LINE, chop_line(&source));
	protobuf_put_bytes(&e->message, PPROF_LOCATION_LINE, &e->inner);
}

/* For a location with no lines, pprof shows the module. */
static void send_location(struct encoder *e, uint32_t id)
{
	const struct node innermost = tree_get(&e->locations, id);
	const struct location *place = &e->view.rows->frames.items[innermost.frame];

	send_mapping(e, place->module);
	protobuf_put_number(&e->message, PPROF_ID, id);
	protobuf_put_number(&e->message, PPROF_LOCATION_MAPPING_ID, place->module);
	if (place->symbol || !place->module || innermost.parent)
		for (; id; id = tree_get(&e->locations, id).parent)
			put_line(e, tree_get(&e->locations, id).frame);
	send(e, PPROF_LOCATION);
}

static int send_profile(struct encoder *e, struct error *err)
{
	struct export_view *view = &e->view;
	const size_t runs = view->t->runs.count, names = names_limit(&view->names);

	send_sample_types(e);
	send_events(e);
	if (!find_locations(e) || !ARRAY_TRY_EXTEND(e->weights, runs) ||
	    !ARRAY_TRY_EXTEND(e->remainders, names * e->types.count) ||
	    !ARRAY_TRY_EXTEND(e->mapped, names))
		return error_memory(err);
	for (size_t row = 0; row < view->t->rows.count; row++)
		if (send_sample(e, row, err) < 0)
			return -1;
	send_mapping(e, find_program(view));
	for (uint32_t frame = 0; frame < SET_COUNT(view->rows->frames); frame++)
		send_function(e, frame);
	for (uint32_t location = 1; location < e->used.count; location++)
		if (e->used.items[location])
			send_location(e, location);
	for (uint32_t name = 0; name < names_limit(&view->names); name++) {
		escape_text(&e->message, names_get(&view->names, name));
		send(e, PPROF_STRING_TABLE);
	}
	return e->field.failed || e->inner.failed || view->names.failed ? error_memory(err) : 0;
}

/* A failed export has no gzip trailer, and so cannot pass for a good one. */
static int send_compressed(struct encoder *e, struct error *err)
{
	if (deflateInit2(&e->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER,
			 MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
		return error_memory(err);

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
	tree_release(&e.locations);
	ARRAY_RELEASE(e.ends);
	ARRAY_RELEASE(e.used);
	ARRAY_RELEASE(e.types);
	ARRAY_RELEASE(e.weights);
	ARRAY_RELEASE(e.remainders);
	ARRAY_RELEASE(e.mapped);
	return status;
}
