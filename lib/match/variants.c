/*
 * Decides which variants of a family are one function. While the code is unchanged, a different
 * line or counter means a different function. Once it has changed, variants are paired in their
 * order; those that have none, such as hashes, are added up.
 */
#include "match/matcher.h"

#include <math.h>

#define MAX_CELLS 65536 /* of the table that aligns two versions: 256 by 256 */

/* A variant in one version: a run, or a process where each has its own addresses. */
struct member {
	struct site *site; /* the first of its list */
	uint32_t unit; /* what changes as a whole: a script, or a module's variants of one kind */
	uint32_t family, version;
	uint32_t place;	   /* equal in every version that has this variant */
	uint64_t position; /* its line, then its column */
	float weight;
	uint32_t stem; /* that it has been given */
};

/* How the versions of a unit or family differ. A leftover is a variant that some of them lack. */
struct difference {
	float weight, leftover_weight;
	bool hot_leftover, has_unmoved;
	uint32_t last_unmoved_line;
};

struct variants {
	struct matcher *m;
	struct id_map units, families, versions;
	struct id_map places;		     /* how many versions have each */
	struct id_map numbers;		     /* of each place and version's member */
	struct id_map in_unit;		     /* units and their versions */
	struct id_map stems;		     /* that a place has, in an unchanged family */
	struct id_map taken;		     /* families and the stems that they have given */
	ARRAY(struct member) members, known; /* `known` has one family's functions so far */
};

static void add_member(struct variants *v, const struct use *u)
{
	const struct matcher *m = v->m;
	struct site *site = u->site;
	const enum variant_kind kind = site->variant.kind;
	const bool per_process = kind == VARIANT_GENERATED || kind == VARIANT_LAMBDA_CLASS;
	struct member member = { .site = site };

	member.position = (uint64_t)site->variant.line << 32 | site->variant.column;
	member.unit = id_map_number(&v->units, module_of(m, site),
				    groups_leader(&m->files.groups, site->variant.file), kind);
	member.family = id_map_number(&v->families, member.unit, site->variant.family, 0);
	member.version = id_map_number(&v->versions, per_process ? u->input : u->run,
				       per_process ? site->module : NO_ITEM, 0);

	const uint32_t line = kind == VARIANT_POSITION ? site->variant.line : site->stem;

	member.place = id_map_number(&v->places, member.family, line, site->variant.column);

	const uint32_t number =
		id_map_index_or(&v->numbers, member.place, member.version, 0, v->members.count);

	if (number < v->members.count) {
		site->variant.next = v->members.items[number].site->variant.next;
		v->members.items[number].site->variant.next = site;
	} else {
		ARRAY_PUSH(v->members, member);
		id_map_add(&v->places, member.family, line, site->variant.column);
	}
	v->members.items[number].weight +=
		u->occurrence->inclusive /
		(per_process ? 1 : (float)m->runs.items[u->run].profiles);
}

static int compare_places(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return a->position != b->position ? COMPARE(a->position, b->position)
					  : COMPARE(a->place, b->place);
}

static int compare_members(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	if (a->family != b->family)
		return a->unit != b->unit ? COMPARE(a->unit, b->unit)
					  : COMPARE(a->family, b->family);
	return a->version != b->version ? COMPARE(a->version, b->version) : compare_places(a, b);
}

static struct difference difference_of(const struct variants *v, const struct member *first,
				       const struct member *end, uint32_t versions)
{
	struct difference d = { 0 };

	for (const struct member *member = first; member < end; member++) {
		d.weight += member->weight;
		if (v->places.entries.values.items[member->place] == versions) {
			d.has_unmoved = true;
			if (member->site->variant.line > d.last_unmoved_line)
				d.last_unmoved_line = member->site->variant.line;
		} else {
			d.leftover_weight += member->weight;
			d.hot_leftover |= member->weight >= v->m->hot_share;
		}
	}
	return d;
}

static bool is_anonymous(const struct matcher *m, const struct site *site)
{
	const struct span name = name_of(m, site->variant.family);

	return site->variant.kind == VARIANT_POSITION &&
	       (span_trim(name).len == 0 || span_ends(name, ": ") ||
		span_contains(name, "anonymous") || span_contains(name, "<lambda>"));
}

/*
 * Whether a family's code changed between versions. `site` is its first. In a script, a cold named
 * function has moved if it is below the last one that stayed in place.
 */
static bool has_changed(const struct matcher *m, const struct site *site, struct difference family,
			struct difference unit)
{
	if (family.hot_leftover || family.has_unmoved)
		return family.hot_leftover;
	if (unit.hot_leftover || site->variant.kind != VARIANT_POSITION)
		return unit.hot_leftover || unit.leftover_weight * 2 >= unit.weight;
	return !is_anonymous(m, site) && site->variant.line > unit.last_unmoved_line;
}

/*
 * Every profile has the hot variants, so pairing those counts for most. Of the cold ones each has
 * only some, and there an equal place decides. A likeness of weight breaks ties.
 */
static float pair_score(const struct member *a, const struct member *b, bool anonymous)
{
	const float least = fminf(a->weight, b->weight), most = fmaxf(a->weight, b->weight);
	const bool same_column = a->site->variant.column == b->site->variant.column;
	const bool same_line = a->site->variant.line == b->site->variant.line;

	if (anonymous && least < HOT_SHARE && !same_column)
		return 0;
	return 1 + 50 * fminf(least / (2 * HOT_SHARE), 1) + (same_column ? 4.F : 0) +
	       (same_line ? 8.F : 0) * (least < HOT_SHARE ? 2 : 0.25F) +
	       (most > 0 ? least / most : 0);
}

/* Gives members the stems of their known partners, so that order is kept and the score is best. */
static void align(const struct variants *v, struct member *members, size_t count)
{
	const bool anonymous = is_anonymous(v->m, members->site);
	const struct member *known = v->known.items;
	const size_t width = count + 1;
	/* The best total for the first i known ones and the first j members. */
	float *best = xcalloc((v->known.count + 1) * width, sizeof *best);

	for (size_t i = 1; i <= v->known.count; i++)
		for (size_t j = 1, at = i * width + 1; j <= count; j++, at++)
			best[at] = fmaxf(fmaxf(best[at - 1], best[at - width]),
					 best[at - width - 1] + pair_score(&known[i - 1],
									   &members[j - 1],
									   anonymous));
	for (size_t i = v->known.count, j = count; i && j;) {
		const size_t at = i * width + j;

		if (best[at] == best[at - width])
			i--;
		else if (best[at] == best[at - 1])
			j--;
		else
			members[--j].stem = known[--i].stem;
	}
	free(best);
}

/* Pairs one version's members with the known ones, and adds those that are new. */
static void pair_version(struct variants *v, struct member *first, struct member *end)
{
	align(v, first, (size_t)(end - first));
	for (struct member *member = first; member < end; member++) {
		if (member->stem)
			continue;
		member->stem = member->site->stem;
		/* A new function may stand where another one stood in an earlier version. */
		if (!id_map_add(&v->taken, member->family, member->stem, 0))
			member->stem =
				names_format(v->m->names, "%s #%zu",
					     name_of(v->m, member->stem).ptr, v->known.count + 1);
		ARRAY_PUSH(v->known, *member);
	}
	ARRAY_SORT(v->known, compare_places);
}

/* A variant that was paired with another is spelled as that one. */
static void set_stem(struct site *site, uint32_t stem)
{
	const enum rule rule = site->variant.kind == VARIANT_HASH ? RULE_HASH : RULE_COUNTER;

	if (stem == site->stem)
		return;
	site->stem = stem;
	site->spelling = stem == site->variant.family ? site->spelling : stem;
	site->rule = site->variant.kind == VARIANT_POSITION ? RULE_POSITION : rule;
}

/* A family that is too large to align goes by its places, as an unchanged one does. */
static void decide_family(struct variants *v, struct member *first, struct member *end,
			  bool changed)
{
	const enum variant_kind kind = first->site->variant.kind;
	const bool ordered = kind != VARIANT_GENERATED && kind != VARIANT_HASH;

	v->known.count = 0;
	for (struct member *at = first, *next = at; at < end && changed && ordered; at = next) {
		while (next < end && next->version == at->version)
			next++;
		changed = v->known.count * (size_t)(next - at) <= MAX_CELLS;
		if (changed)
			pair_version(v, at, next);
	}
	for (const struct member *at = first; at < end; at++) {
		uint32_t *unmoved = id_map_at(&v->stems, at->place, 0, 0);
		const uint32_t stem = ordered ? at->stem : at->site->variant.family;

		*unmoved = *unmoved ? *unmoved : at->site->stem;
		for (struct site *site = at->site; site; site = site->variant.next)
			set_stem(site, changed ? stem : *unmoved);
	}
}

static void decide_units(struct variants *v, struct member *all_end)
{
	for (struct member *first = v->members.items, *end = first; first < all_end; first = end) {
		uint32_t versions = 0;

		for (; end < all_end && end->unit == first->unit; end++)
			versions += id_map_add(&v->in_unit, end->unit, end->version, 0);

		const struct difference unit = difference_of(v, first, end, versions);

		for (struct member *next = first; first < end; first = next) {
			while (next < end && next->family == first->family)
				next++;

			const struct difference family = difference_of(v, first, next, versions);

			decide_family(v, first, next, has_changed(v->m, first->site, family, unit));
		}
	}
}

void match_variants(struct matcher *m)
{
	struct variants v = { .m = m };

	for (struct use u = { 0 }; m->has_variants && next_use(m, &u);)
		if (u.site->variant.kind)
			add_member(&v, &u);
	ARRAY_SORT(v.members, compare_members);
	if (v.members.count)
		decide_units(&v, v.members.items + v.members.count);
	ARRAY_RELEASE(v.members);
	ARRAY_RELEASE(v.known);
	ID_MAPS_RELEASE(&v.units, &v.families, &v.versions, &v.places, &v.numbers, &v.in_unit,
			&v.stems, &v.taken);
}
