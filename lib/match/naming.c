/* Chooses what each occurrence is shown as, once matching is over. */
#include "match/matcher.h"

#include <inttypes.h>

static struct function *leader_of(const struct matcher *m, uint32_t function)
{
	return &m->functions.items[groups_leader(&m->function_groups, function)];
}

/* Gathers what is known of a group in its leader, which comes before the other items. */
static void gather(struct matcher *m, const struct function *f, struct function *leader)
{
	struct span host;

	if (f == leader || f->sums_overloads)
		leader->shown_symbol = function_full_name(m, f);
	if (!leader->shown_module)
		leader->shown_module = path_name(&m->modules, f->key.module);
	leader->called |= f->called;
	leader->flat |= f->flat;
	if (!f->outlined)
		return;
	if (!leader->host && symbol_is_outlined(name_of(m, f->key.stem), &host))
		leader->host = names_add(m->names, host);
	if (!leader->line) {
		leader->file = f->file;
		leader->line = f->line;
	}
	leader->by_place |= f->key.start || f->spelling != leader->shown_symbol;
}

/* A body takes the first name that is free: its own, "main (stream.c:354)", or both together. */
static void name_body(struct matcher *m, struct function *body, struct id_map *taken)
{
	const uint32_t names[] = { body->host ? body->host : body->shown_symbol,
				   body->shown_symbol };

	if (!(body->by_place && body->line) &&
	    id_map_add(taken, body->shown_module, body->shown_symbol, 0))
		return;
	for (size_t i = 0; i < COUNT_OF(names) && body->line; i++) {
		body->shown_symbol =
			names_format(m->names, "%s (%s:%" PRIu32 ")", name_of(m, names[i]).ptr,
				     span_basename(file_path(m, body->file)).ptr, body->line);
		if (id_map_add(taken, body->shown_module, body->shown_symbol, 0))
			return;
	}
}

/*
 * `hosts` gives the function of each run's symbols that are frames of their own. Inlined
 * code is folded into a host that a flat run has, unless that run lists the code by itself. If the
 * function is also called, the flat run's row is taken to be its out-of-line copy.
 */
static void rename_function(const struct matcher *m, const struct use *u,
			    const struct id_map *hosts, struct location *to)
{
	const struct function *f = leader_of(m, u->site->function);
	const struct optional_id id =
		to->host ? id_map_index(hosts, u->run, u->site->module, to->host) : NO_ID;
	const struct function *host = has_id(id) ? leader_of(m, id_of(id)) : NULL;
	const bool folded = location_is_folded(to);

	to->symbol = f->shown_symbol;
	if (!to->module && u->profile->keys & KEY_BIT(KEY_MODULE))
		to->module = f->shown_module;
	if (host || folded)
		to->host = host ? host->shown_symbol : to->symbol;
	if (folded || (host && host->flat && (!f->flat || f->called) && !m->options->exact))
		to->symbol = to->host;
}

/* A source keeps its line, in its file's first path. */
static uint32_t agreed_location(struct matcher *m, const struct use *u, const struct id_map *hosts)
{
	const struct site *site = u->site;
	const uint32_t file = file_of(m, site);
	struct location to = site->location;

	to.module = path_name(&m->modules, module_of(m, site));
	if (file != site->file)
		to.source = names_format(
			m->names, "%s%s", file_path(m, file).ptr,
			span_from(name_of(m, to.source), file_path(m, site->file).len).ptr);
	if (site->function != NO_ITEM)
		rename_function(m, u, hosts, &to);
	else
		to.symbol = site->stem;
	return SET_ADD(*m->locations, &to);
}

void choose_names(struct matcher *m)
{
	struct id_map taken = { 0 }, hosts = { 0 };

	for (uint32_t i = 0; i < m->functions.count; i++)
		gather(m, &m->functions.items[i], leader_of(m, i));
	for (uint32_t i = 0; i < m->functions.count; i++)
		if (m->functions.items[i].outlined && m->functions.items[i].shown_symbol)
			name_body(m, &m->functions.items[i], &taken);
	for (struct use u = { 0 }; next_use(m, &u);)
		if (m->runs.items[u.run].inlines && u.site->stem &&
		    !(u.site->location.flags & FRAME_INLINED))
			id_map_set_index(&hosts, u.run, u.site->module, u.site->location.symbol,
					 u.site->function);
	for (struct use u = { 0 }; next_use(m, &u);) {
		if (!has_id(u.site->agreed) || !u.site->location.module || u.site->location.host)
			u.site->agreed = some_id(agreed_location(m, &u, &hosts));
		u.occurrence->location = id_of(u.site->agreed);
	}
	ID_MAPS_RELEASE(&taken, &hosts);
}
