/* Turns each distinct address into frames of the stream's dictionary, once. */
#ifndef READERS_PERFDATA_LOCATIONS_H
#define READERS_PERFDATA_LOCATIONS_H

#include "readers/perfdata/machine.h"
#include "stream/dict.h"

enum {
	RECENT_BITS = 14,
};

#define NO_DSO UINT32_MAX

struct location_key {
	uint64_t offset;
	uint32_t dso;
	uint32_t is_return; /* the code that was running is the call just before the offset */
};

struct location {
	uint32_t frame;		/* of the real function */
	uint32_t first_inlined; /* in `inlined`, the outermost first */
	uint32_t inlined_count;
	uint32_t rule; /* for unwinding; NO_RULE until it is asked for */
};

/* Set the first three, and the architecture of `rules`; the rest starts as zeros. */
struct locations {
	struct dict *dict;
	const struct machine *machine;
	const struct search *search;
	struct rule_table rules;
	SET(struct location_key) keys;
	ARRAY(struct location) list;
	id_array inlined;
	/* The dictionary's strings for the names of functions, which are slow to demangle. */
	MAP(struct location_key, uint32_t) functions;
	struct recent_address {
		uint64_t address;
		uint32_t version, location;
	} recent[1 << RECENT_BITS];
	struct buffer text;
	source_line_array lines;
	bool failed; /* memory ran out, and the numbers given out mean nothing */
};

/* The workings of locations_find. */
uint32_t locations_resolve(struct locations *locations, const struct maps *maps, uint64_t address,
			   bool is_return);

/* The number of the location at an address in these maps. */
static inline uint32_t locations_find(struct locations *locations, const struct maps *maps,
				      uint64_t address, bool is_return)
{
	const uint32_t version = 2 * (uint32_t)(maps->version + 1) + is_return;
	struct recent_address *recent =
		&locations->recent[(address + version) * HASH_MULTIPLIER >> (64 - RECENT_BITS)];

	if (recent->address != address || recent->version != version)
		*recent = (struct recent_address){
			address, version, locations_resolve(locations, maps, address, is_return)
		};
	return recent->location;
}

/* How to find the location's caller. It lasts until the next call. NULL after a failure. */
const struct unwind_rule *locations_rule(struct locations *locations, uint32_t location);

/* Call this when the dictionary starts afresh. */
void locations_forget(struct locations *locations);
void locations_release(struct locations *locations);

#endif
