#include "symbols/jit/log.h"

#include "alloc/alloc.h"
#include "base/bytes.h"
#include "base/number.h"
#include "stream/wire.h"
#include "symbols/files.h"

#define DUMP_MAGIC "DTiJ"

enum {
	DUMP_HEADER_SIZE_AT = 8,
	DUMP_FLAGS_AT = 32,
	DUMP_HEADER_SIZE = 40,
	DUMP_FLAG_CYCLE_COUNTER = 1, /* its times are the processor's own */
	/* An entry starts with its type, its size and its time. */
	ENTRY_SIZE_AT = 4,
	ENTRY_TIME_AT = 8,
	ENTRY_HEADER_SIZE = 16,
	ENTRY_PROCESS_SIZE = 16, /* a process, a thread, and an address that repeats the next */
};

enum dump_entry {
	ENTRY_LOAD = 0,
	ENTRY_MOVE = 1,
	ENTRY_UNWINDING = 4,
};

void jit_log_open(struct jit_log *log, const char *path, enum jit_format format,
		  bool clock_is_monotonic)
{
	log->path = strdup(path);
	must(log->path != NULL);
	log->format = format;
	log->is_timed = format == JIT_DUMP && clock_is_monotonic;
	log->bytes = file_map(path);
}

void jit_log_release(struct jit_log *log)
{
	free(log->path);
	file_unmap(log->bytes);
	ARRAY_RELEASE(log->functions);
	maps_release(&log->code);
}

void jit_log_refresh(struct jit_log *log)
{
	struct file_status status;

	if (!file_status_of(&status, log->path) || status.size == log->bytes.len)
		return;
	file_unmap(log->bytes);
	log->bytes = file_map(log->path);
}

static struct log_piece piece_of(const struct jit_log *log, struct span bytes)
{
	return (struct log_piece){ (uint32_t)(bytes.ptr - log->bytes.ptr), (uint32_t)bytes.len };
}

static bool covers_other_code(const struct jit_log *log, struct map added, struct span name)
{
	for (const struct map *old = maps_next(&log->code, added.start);
	     old && old->start < added.end; old = maps_next(&log->code, old->end)) {
		const struct jit_function *function = &log->functions.items[old->item];

		if (function->reuses_space || !span_equal(jit_log_bytes(log, function->name), name))
			return true;
	}
	return false;
}

static void add_function(struct jit_log *log, struct jit_function function)
{
	const struct map map = { function.start, function.start + function.size, 0,
				 (uint32_t)log->functions.count };

	function.reuses_space =
		!log->is_timed && covers_other_code(log, map, jit_log_bytes(log, function.name));
	ARRAY_PUSH(log->functions, function);
	maps_insert(&log->code, map);
}

/* .NET writes capital digits. */
static bool take_number(struct span *line, uint64_t *number)
{
	char digits[2 * sizeof *number];

	span_skip(line, "0x");

	const struct span word = span_take_word(line);

	for (size_t i = 0; i < word.len && i < sizeof digits; i++)
		digits[i] = (char)(is_letter(word.ptr[i]) ? word.ptr[i] | ' ' : word.ptr[i]);
	return word.len <= sizeof digits &&
	       number_parse_hex((struct span){ digits, word.len }, number);
}

/* A line without its end may still be being written. */
static void take_lines(struct jit_log *log)
{
	struct span rest = span_from(log->bytes, log->taken);

	rest.len = span_find_last(rest, "\n") + 1;
	log->taken += rest.len;
	while (rest.len) {
		struct span line = span_split(&rest, '\n');
		struct jit_function function = { 0 };

		if (take_number(&line, &function.start) && take_number(&line, &function.size)) {
			function.name = piece_of(log, span_trim(line));
			add_function(log, function);
		}
	}
}

static uint64_t take_word(struct cursor *c)
{
	return wire_get_fixed(c, sizeof(uint64_t));
}

static void take_load(struct jit_log *log, struct cursor c)
{
	struct jit_function function = { .eh_frame = log->eh_frame };

	wire_get_bytes(&c, ENTRY_PROCESS_SIZE);
	function.start = take_word(&c);
	function.size = take_word(&c);
	take_word(&c); /* its serial number */
	log->eh_frame.size = 0;
	if (c.bad)
		return;

	struct span rest = span_between(c.at, c.end);

	function.name = piece_of(log, span_split(&rest, '\0'));
	add_function(log, function);
}

static void take_move(struct jit_log *log, struct cursor c)
{
	wire_get_bytes(&c, ENTRY_PROCESS_SIZE);

	const struct map *old = maps_find(&log->code, take_word(&c));
	const uint64_t start = take_word(&c), size = take_word(&c);

	if (old && !c.bad) {
		struct jit_function function = log->functions.items[old->item];

		function.start = start;
		function.size = size;
		add_function(log, function);
	}
}

/* The rules are those of the next function to be loaded. Their index follows them. */
static void take_unwinding(struct jit_log *log, struct cursor c)
{
	const uint64_t size = take_word(&c), index_size = take_word(&c);

	take_word(&c); /* how much of them is mapped */

	const struct span rules = wire_get_bytes(&c, size - index_size);

	if (!c.bad)
		log->eh_frame = piece_of(log, rules);
}

static bool take_dump_header(struct jit_log *log)
{
	if (log->bytes.len < DUMP_HEADER_SIZE || !span_starts(log->bytes, DUMP_MAGIC))
		return false;
	log->taken = load_u32(log->bytes.ptr + DUMP_HEADER_SIZE_AT);
	log->is_timed &= !(load_u64(log->bytes.ptr + DUMP_FLAGS_AT) & DUMP_FLAG_CYCLE_COUNTER);
	return log->taken >= DUMP_HEADER_SIZE;
}

/* False at the end of the log, or at code that appeared after the time. */
static bool take_entry(struct jit_log *log, uint64_t time)
{
	const struct span rest = span_from(log->bytes, log->taken);

	if (rest.len < ENTRY_HEADER_SIZE)
		return false;

	const uint32_t type = load_u32(rest.ptr), size = load_u32(rest.ptr + ENTRY_SIZE_AT);
	const struct cursor body = wire_cursor(span_from(span_head(rest, size), ENTRY_HEADER_SIZE));

	if (size < ENTRY_HEADER_SIZE || size > rest.len ||
	    (log->is_timed && type <= ENTRY_MOVE && load_u64(rest.ptr + ENTRY_TIME_AT) > time))
		return false;
	log->taken += size;
	if (type == ENTRY_LOAD)
		take_load(log, body);
	else if (type == ENTRY_MOVE)
		take_move(log, body);
	else if (type == ENTRY_UNWINDING)
		take_unwinding(log, body);
	return true;
}

const struct jit_function *jit_log_find(struct jit_log *log, uint64_t address, uint64_t time)
{
	if (!log->path)
		return NULL;
	if (log->format == JIT_MAP)
		take_lines(log);
	else if (log->taken >= DUMP_HEADER_SIZE || take_dump_header(log))
		while (take_entry(log, time))
			continue;

	const struct map *map = maps_find(&log->code, address);

	return map ? &log->functions.items[map->item] : NULL;
}
