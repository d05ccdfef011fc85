/* Every module and symbol that the runs name, and the group that each belongs to. */
#ifndef MATCH_ROSTER_H
#define MATCH_ROSTER_H

#include "match/groups.h"
#include "stream/dict.h"
#include "stream/profile.h"

#define NO_ITEM SET_NOT_FOUND

/* Names are numbers in roster.names. Items of different scopes (benchmarks) never meet. */
struct module_item {
	uint32_t scope, path;
};

struct symbol_item {
	uint32_t module; /* an item; that with path 0 is the unknown one */
	uint32_t stem;
	uint32_t source; /* of an outlined body only: FILE:LINE */
};

struct symbol_facts {
	uint32_t spelling; /* in the first run that has it; the stem, if that run has several */
	uint32_t first_run;
	bool outlined;
	bool called; /* not only inlined, in a run that records inlining */
	bool plain;  /* in a run that records no inlining */
	/* In a leader, once matching is over: what the group is shown as. */
	uint32_t shown_module, shown_symbol, source;
};

/* Modules are owned by profiles, since repeats may differ in paths. Symbols are owned by runs. */
struct roster {
	bool loose; /* else a name is its own stem, and only aliases apply */
	struct names names;
	id_array stems; /* for each name that has been a symbol; else 0 */
	SET(struct module_item) modules;
	SET(struct symbol_item) symbols;
	id_array first_symbols;		  /* for SET_ADD_BY */
	ARRAY(struct symbol_facts) facts; /* for each symbol item */
	struct groups module_groups, symbol_groups;
	ARRAY(bool) run_inlines;
};

/* A profile, as the roster knows it. */
struct roster_source {
	const struct profile *profile;
	const struct dict *dict;
	uint32_t scope, number, run;
	id_array names;	  /* for each of the dictionary's strings, the roster's */
	id_array modules; /* likewise, the module item plus one, or 0 */
};

/* A frame's items; NO_ITEM for a name that it lacks. */
struct frame_items {
	uint32_t module, symbol, host;
};

/* Takes in the source's new strings, as its frames need. False when memory runs out. */
MUST_CHECK bool roster_import(struct roster *roster, struct roster_source *source);

/* Frees what is known of its dictionary, at its end or when that starts afresh. */
void roster_source_forget(struct roster_source *source);

/* Sends for what adding or finding up to SET_GROUP frames will read, so that the waits overlap. */
void roster_foresee(const struct roster *roster, const struct roster_source *source,
		    const struct frame *frames, size_t count);

/* Profiles must be added in the order in which their spellings are preferred. */
MUST_CHECK bool roster_add(struct roster *roster, struct roster_source *source,
			   const struct frame *frame);

/* False when memory runs out, or if the frame was never added. */
MUST_CHECK bool roster_find(struct roster *roster, struct roster_source *source,
			    const struct frame *frame, struct frame_items *items);

bool roster_failed(const struct roster *roster);
void roster_release(struct roster *roster);

static inline struct span roster_name(const struct roster *roster, uint32_t name)
{
	return names_get(&roster->names, name);
}

#endif
