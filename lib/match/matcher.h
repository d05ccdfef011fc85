/*
 * What the steps of matching share, for the profiles of one benchmark. Names are numbers in the
 * symbol table.
 */
#ifndef MATCH_MATCHER_H
#define MATCH_MATCHER_H

#include "base/optional_id.h"
#include "match/groups.h"
#include "match/id_map.h"
#include "match/match.h"
#include "match/spelling.h"

/* Code with less than this share of a profile is cold. */
#define HOT_SHARE 0.01F

/*
 * A location, taken apart. Profiles share it, unless it is a variant or an OpenMP body, whose name
 * may mean another function in the next profile.
 */
struct site {
	struct location location;
	uint32_t module;     /* an item of `modules`; that with path 0 is the unknown one */
	uint32_t file, line; /* of its source: an item of `files`, or NO_ITEM */
	uint32_t spelling;   /* the symbol less its JIT tier */
	uint32_t stem;	     /* less its clone suffix too */
	enum rule rule;	     /* why those differ from the symbol */
	bool outlined;	     /* it is an OpenMP body */
	bool templated;	     /* its symbol has template arguments */
	uint32_t qualifier;  /* the "a.c" of a symbol "step (a.c)", or 0 */
	uint32_t own_file;   /* the item that holds its function, or NO_ITEM; mostly `file` */
	bool reported;	     /* its changes of name have been counted */
	struct variant {
		enum variant_kind kind;
		uint32_t line, column, family, file;
		struct site *next; /* with the same variant, in the same version of the code */
	} variant;
	uint32_t label; /* the end of its file's path, if that tells it from a namesake; else 0 */
	uint32_t function;	   /* NO_ITEM if it has no symbol */
	struct optional_id agreed; /* the location that it was last shown as */
};

struct input_profile {
	struct profile *profile;
	struct occurrence_list *occurrences;
	uint32_t bench, run;
};

struct run {
	uint32_t profiles;
	double samples;
	bool inlines;	/* it records inlined frames */
	bool templates; /* some symbol of it has template arguments */
};

/* Paths, which profiles own, since repeats may run in different directories. */
struct paths {
	SET(uint32_t) names;
	struct item_groups groups;
};

struct function {
	struct function_key {
		uint32_t module, stem, label;
		uint32_t run, start; /* of an OpenMP body only */
	} key;
	uint32_t spelling; /* in the first run that has it; the stem, if that run has several */
	uint32_t demangled, first_run;
	bool outlined;
	uint32_t file, line; /* where an OpenMP body starts or is hottest; line is 0 if unknown */
	bool called;	     /* it is not only inlined, in a run that records inlining */
	bool flat;	     /* it is in a run that records no inlining */
	bool sums_overloads; /* its name has no arguments, and stands for several that have */
	/* Of a leader's group: */
	uint32_t shown_module, shown_symbol;
	uint32_t host; /* of its OpenMP bodies */
	bool by_place; /* they have no name in common, and are shown by host and line */
};

struct matcher {
	struct names *names;
	location_set *locations;
	const struct match_options *options;
	const struct input_profile *inputs; /* by run, from the baseline */
	uint32_t input_count;
	ARRAY(struct run) runs;
	float hot_share; /* what has this much of a run is not missing from another by chance */
	ARRAY(struct site) sites;
	struct paths modules, files;
	ARRAY(struct function) functions;
	struct item_groups function_groups; /* which runs own */
	bool has_unknown_module;	    /* some function has */
	bool has_qualifiers;		    /* some site has */
	bool has_variants;		    /* some site is one */
	key_array keys;			    /* scratch space, as is `text` */
	struct buffer text;
};

/* The steps, in order. */
void match_modules(struct matcher *m);
void fold_stripped_code(struct matcher *m);
void match_files(struct matcher *m);
void match_variants(struct matcher *m);
void separate_namesakes(struct matcher *m);
void list_functions(struct matcher *m);
void match_outlined_bodies(struct matcher *m);
void match_spellings(struct matcher *m);
void choose_names(struct matcher *m);
void report_matches(struct matcher *m);

/* Merges what a rule finds alike: within a module, then functions of no module with any. */
void merge_functions(struct matcher *m, enum rule rule);

/* An occurrence with its surroundings: for (struct use u = { 0 }; next_use(m, &u);) visits all. */
struct use {
	struct occurrence *occurrence;
	struct site *site;
	const struct profile *profile;
	uint32_t run, input;
	uint32_t visited; /* how many of the input's occurrences, with this one */
};

static inline bool next_use(const struct matcher *m, struct use *u)
{
	for (; u->input < m->input_count; u->input++, u->visited = 0) {
		const struct input_profile *input = &m->inputs[u->input];

		if (u->visited == input->occurrences->all.count)
			continue;
		u->occurrence = &input->occurrences->all.items[u->visited++];
		u->site = &m->sites.items[u->occurrence->site];
		u->profile = input->profile;
		u->run = input->run;
		return true;
	}
	return false;
}

static inline struct span name_of(const struct matcher *m, uint32_t name)
{
	return names_get(m->names, name);
}

/* The number of what m->text holds. */
static inline uint32_t keep_text(struct matcher *m)
{
	return names_add(m->names, buffer_span(&m->text));
}

/* A function's spelling and label, as in "run (writer.py)". */
uint32_t function_full_name(struct matcher *m, const struct function *f);

static inline uint32_t path_name(const struct paths *paths, uint32_t item)
{
	return paths->names.items[item];
}

static inline struct span file_path(const struct matcher *m, uint32_t file)
{
	return name_of(m, path_name(&m->files, file));
}

/* The leaders of a site's module and file. */
static inline uint32_t module_of(const struct matcher *m, const struct site *site)
{
	return groups_leader(&m->modules.groups, site->module);
}

static inline uint32_t file_of(const struct matcher *m, const struct site *site)
{
	return groups_leader(&m->files.groups, site->file);
}

#endif
