/* Decides what is the same module, file and function in several profiles. It reads no stream. */
#ifndef MATCH_MATCH_H
#define MATCH_MATCH_H

#include "base/buffer.h"
#include "base/names.h"
#include "stream/location.h"
#include "stream/profile.h"

/* A location in one profile. */
struct occurrence {
	uint32_t sent;	   /* the location that the profile's records give */
	uint32_t location; /* the one that it is shown as */
	uint32_t entry;	   /* equal for the code of one function, where addresses show it; else 0 */
	/* Shares of the profile: as a leaf, and anywhere in a stack. They need only be rough. */
	float self, inclusive;
	uint32_t site; /* for the matcher's use */
};

struct occurrence_list {
	ARRAY(struct occurrence) all;
	double samples; /* that the shares rest on; 0 if unknown */
};

/* All zeros is empty. */
struct symbol_table {
	struct names names;
	location_set locations;
	profile_array profiles;
	ARRAY(struct occurrence_list) occurrences; /* for each profile */
};

/* Names that the user declares to be the same. All zeros is empty. */
struct aliases {
	struct names names;
	id_array parents; /* for each name, one that it equals */
};

/* Adds a file's pairs. */
MUST_CHECK int aliases_load(struct aliases *aliases, const char *path, struct error *err);
void aliases_release(struct aliases *aliases);

/* One name for all that equal this one, or nothing if it has no alias. */
struct span aliases_find(const struct aliases *aliases, struct span name);

struct match_options {
	struct aliases aliases;
	bool exact;		    /* no rule but the aliases */
	struct buffer *explanation; /* if set, gets a line for each name that changed */
};

/*
 * Changes each occurrence's `location` to the agreed one, and adds notes on loose and likely
 * matches to the profiles. Their labels must be final.
 */
void match_profiles(struct symbol_table *table, const struct match_options *options);

#endif
