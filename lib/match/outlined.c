/*
 * Matches the bodies of OpenMP regions. Another compiler numbers them differently but keeps their
 * lines; an edit moves their lines but mostly keeps their numbers.
 */
#include "match/overlap.h"

/* The entries of a body are together, the hottest first. A header's line says little about it. */
static void place_bodies(struct matcher *m, const struct overlap *lines)
{
	for (size_t i = 0; i < lines->entries.count; i++) {
		const struct id_pair line = lines->entries.items[i].element;
		struct function *body = &m->functions.items[lines->entries.items[i].item];

		if (!body->line || (source_is_header(file_path(m, body->file)) &&
				    !source_is_header(file_path(m, line.first)))) {
			body->file = line.first;
			body->line = line.second;
		}
	}
}

static bool may_be_one_body(const struct matcher *m, struct overlap_pair pair)
{
	const struct function_key *a = &m->functions.items[pair.first].key;
	const struct function_key *b = &m->functions.items[pair.second].key;

	return a->run != b->run && (a->module == b->module || !path_name(&m->modules, a->module) ||
				    !path_name(&m->modules, b->module));
}

/* Names go before lines if more bodies have an earlier one's name than have its lines. */
static void match_by_names_first(struct matcher *m, const struct overlap *lines)
{
	struct id_map seen = { 0 };
	size_t by_lines = 0, by_names = 0;

	for (size_t i = 0; i < lines->pairs.count; i++)
		by_lines += id_map_add(&seen, lines->pairs.items[i].second, 0, 0);
	for (size_t i = 0; i < m->functions.count; i++) {
		const struct function *f = &m->functions.items[i];

		by_names += f->line && !id_map_add(&seen, f->key.module, f->key.stem, 0);
	}
	ID_MAPS_RELEASE(&seen);
	if (by_lines < by_names)
		merge_functions(m, RULE_OUTLINED_NAME);
}

/* A body's lines are where it starts, in a table, or else those of its samples. */
void match_outlined_bodies(struct matcher *m)
{
	struct overlap lines = { m, .may_pair = may_be_one_body };

	for (struct use u = { 0 }; SET_COUNT(m->files.names) && next_use(m, &u);)
		if (u.site->outlined && u.site->stem && u.site->line && u.site->file != NO_ITEM)
			overlap_add(&lines, u.site->function,
				    (struct id_pair){ file_of(m, u.site), u.site->line },
				    u.occurrence->inclusive);
	overlap_find_pairs(&lines);
	place_bodies(m, &lines);
	match_by_names_first(m, &lines);
	overlap_finish(&lines, &m->function_groups, RULE_SOURCE);
	merge_functions(m, RULE_OUTLINED_START);
}
