/* Turns each distinct address into frames of the stream's dictionary, once. */
#ifndef READERS_PERFDATA_LOCATIONS_H
#define READERS_PERFDATA_LOCATIONS_H

#include "readers/perfdata/machine.h"
#include "stream/dict.h"
#include "symbols/dwarf/source_versions.h"

enum {
	RECENT_BITS = 14,
};

#define NO_DSO UINT32_MAX

struct location_key {
	uint64_t offset;
	uint32_t dso;
	uint32_t is_return : 1; /* the code that was running is the call just before the offset */
	uint32_t function : 31; /* the `number` of a generated function */
};

struct resolved_location {
	uint32_t frame;		/* of the real function */
	uint32_t first_inlined; /* in `inlined`, the outermost first */
	uint32_t inlined_count;
	uint32_t rule; /* for unwinding; NO_RULE until it is asked for */
	uint32_t name_tally, line_tally;
};

struct tally_key {
	uint32_t dso, gap;
};

/* Set the first three, and the architecture of `rules`; the rest starts as zeros. */
struct locations {
	struct dict *dict;
	struct machine *machine;
	const struct search *search;
	struct rule_table rules;
	uint64_t time; /* of the sample whose addresses are being found */
	SET(struct location_key) keys;
	ARRAY(struct resolved_location) list;
	id_array inlined;
	/* The dictionary's strings for the names of functions, which are slow to demangle. */
	MAP(struct location_key, uint32_t) functions;
	/* For each DSO that was met and each gap in it, the samples whose leaf has that gap. */
	MAP(struct tally_key, uint64_t) tallies;
	uint64_t samples;
	struct source_versions versions; /* of the files of all lines so far */
	struct recent_address {
		uint64_t address;
		uint32_t version, location;
	} recent[1 << RECENT_BITS];
	struct buffer text;
	source_line_array lines;
};

/* The workings of locations_find. It fills in `recent` if the address keeps its meaning. */
uint32_t locations_resolve(struct locations *locations, const struct maps *maps, uint64_t address,
			   bool is_return, struct recent_address *recent);

static inline uint32_t recent_version(const struct maps *maps, bool is_return)
{
	return 2 * (uint32_t)(maps->version + 1) + is_return;
}

/* The number of the location at an address in these maps. */
static inline uint32_t locations_find(struct locations *locations, const struct maps *maps,
				      uint64_t address, bool is_return)
{
	const uint32_t version = recent_version(maps, is_return);
	struct recent_address *recent =
		&locations->recent[(address + version) * HASH_MULTIPLIER >> (64 - RECENT_BITS)];

	if (recent->address == address && recent->version == version)
		return recent->location;
	return locations_resolve(locations, maps, address, is_return, recent);
}

/* Counts a sample, whose leaf is this location. */
static inline void locations_count(struct locations *locations, uint32_t leaf)
{
	const struct resolved_location *location = &locations->list.items[leaf];

	locations->samples++;
	locations->tallies.values.items[location->name_tally]++;
	locations->tallies.values.items[location->line_tally]++;
}

/* Whether two locations have one module and one symbol, which may be unknown. */
bool locations_share_function(const struct locations *locations, uint32_t a, uint32_t b);

/* How to find the location's caller. The rule lasts until the next call. */
const struct unwind_rule *locations_rule(struct locations *locations, uint32_t location);

/* Call this when the dictionary starts afresh. */
void locations_forget(struct locations *locations);

void locations_release(struct locations *locations);

#endif
