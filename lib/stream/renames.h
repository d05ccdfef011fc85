/*
 * The labels and names that a stream sends after its records. join-runs can agree on them only once
 * it has seen every profile, and by then it has passed the records on.
 */
#ifndef STREAM_RENAMES_H
#define STREAM_RENAMES_H

#include "stream/block.h"
#include "stream/location.h"
#include "stream/profile.h"

struct rename {
	struct location from, to;
};

/* Says, before a stream's first profile, that names will follow its last. */
void renames_announce(struct block_writer *w);

/* Each name is sent once, and then by its number. Set `names` and zero the rest. */
struct rename_names {
	const struct names *names;
	id_array numbers; /* each name's number in the stream; 0 until it has been sent */
	uint32_t sent;
};

/*
 * Call it for each profile in turn, after the last has ended. It sends the profile's final bench,
 * run, rank, flags and notes, and those of its locations that change. List all its locations.
 */
MUST_CHECK int renames_write(struct block_writer *w, const struct profile *profile,
			     struct rename_names *names, const struct rename *list, size_t count,
			     struct error *err);

struct late_profile {
	struct span labels; /* the payload of its BLOCK_LABELS, or empty */
	/* From old to new. A location with flags of 1 stands for a whole module. */
	MAP(struct location, struct location) locations;
};

/* What was sent for the profiles of one input, which are numbered from 0. All zeros is empty. */
struct renames {
	ARRAY(struct late_profile) profiles;
	size_t labelled; /* the number of the profile whose labels come next */
	bool announced;	 /* in the current stream */
	struct names names;
	id_array numbered; /* for each name that the current stream has sent, its number in `names`
			    */
};

/* Takes in the block that was just read. It must see every block of the input. */
MUST_CHECK int renames_take_block(struct renames *renames, const struct block_reader *r,
				  enum block_type type, struct error *err);
void renames_release(struct renames *renames);

/* Gives a profile its final labels and notes. Running out of memory shows in its arena. */
void renames_label_early(const struct renames *renames, size_t number, struct profile *profile);

/* The same, once, for a profile that has ended. It also updates profile->renamed_files. */
void renames_label(const struct renames *renames, size_t number, struct profile *profile);

static inline bool renames_touch(const struct renames *renames, size_t number)
{
	return number < renames->profiles.count &&
	       renames->profiles.items[number].locations.values.count;
}

/* The entry of a profile that renames touch, or NULL. Equal entries rename a location alike. */
const struct location *renames_find(const struct renames *renames, size_t number,
				    struct location key);

/* What a location of a profile is finally called. New names are added to `names`. */
struct location renames_apply(const struct renames *renames, size_t number, struct names *names,
			      struct location location);

#endif
