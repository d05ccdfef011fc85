/* Lists each run's functions, and matches them by ever looser forms of their names. */
#include "match/matcher.h"

#define CUT_NAME_PREFIX 200 /* ONE View cuts names at 255 bytes, before they are evenly spaced */

typedef SET(struct function_key) function_set;

static void find_function(struct matcher *m, function_set *keys, const struct use *u)
{
	struct site *site = u->site;
	struct function f = { .spelling = site->spelling, .first_run = u->run };

	f.key = (struct function_key){ module_of(m, site), site->stem, site->label, 0, 0 };
	f.outlined = site->outlined;
	if (site->outlined) {
		f.key.run = u->run;
		f.key.start = u->profile->kind == PROFILE_FLAT ? site->line : 0;
	}
	m->has_unknown_module |= !site->location.module;
	site->function = SET_ADD(*keys, &f.key);
	if (site->function == m->functions.count)
		ARRAY_PUSH(m->functions, f);
}

static void see_function(struct matcher *m, const struct use *u)
{
	struct function *f = &m->functions.items[u->site->function];

	if (f->first_run == u->run && f->spelling != u->site->spelling)
		f->spelling = u->site->stem;
	f->called |=
		u->profile->kind == PROFILE_SAMPLES && !(u->site->location.flags & FRAME_INLINED);
	f->flat |= !m->runs.items[u->run].inlines;
	groups_see(&m->function_groups, u->site->function, u->run);
}

uint32_t function_full_name(struct matcher *m, const struct function *f)
{
	if (!f->key.label)
		return f->spelling;
	return names_format(m->names, "%s (%s)", name_of(m, f->spelling).ptr,
			    name_of(m, f->key.label).ptr);
}

/* An alias may give a function as it is shown, or without its file, or by its stem. */
static void alias_key(struct matcher *m, const struct function *f, struct item_key *key)
{
	const uint32_t names[] = { function_full_name(m, f), f->spelling, f->key.stem };

	for (size_t i = 0; i < COUNT_OF(names) && !key->text; i++) {
		const struct span alias = aliases_find(&m->options->aliases, name_of(m, names[i]));

		key->text = names_add(m->names, alias);
		key->file = i ? f->key.label : 0;
	}
}

/* perf prints no module for the inner names of the C library, as it takes them to be inlined. */
static bool is_in_c_library(const struct matcher *m, const struct function *f)
{
	return module_is_c_library(name_of(m, path_name(&m->modules, f->key.module))) ||
	       span_starts(name_of(m, f->demangled), "__GI_");
}

/* As symbol_signature, but the name of "operator new(unsigned long)@plt" is "operator new@plt". */
static struct signature stub_aware_signature(struct matcher *m, struct span plain)
{
	const bool is_stub = span_chop(&plain, "@plt");
	struct signature form = symbol_signature(plain);

	if (is_stub) {
		m->text.len = 0;
		buffer_add(&m->text, form.name);
		buffer_add_string(&m->text, "@plt");
		form.name = buffer_span(&m->text);
	}
	return form;
}

/* The form that a rule compares, or nothing, with what the rule overlooks as its `arguments`. */
static struct signature loose_form(struct matcher *m, enum rule rule, const struct function *f)
{
	const struct span plain = name_of(m, f->demangled);
	struct signature form = { SPAN(""), SPAN("") };

	if ((rule == RULE_INSTRUCTION_SET || rule == RULE_C_LIBRARY) && is_in_c_library(m, f)) {
		/* Instruction sets go first, since the bare name may be the code that picks one. */
		form.name = symbol_in_c_library(plain);
		if (rule == RULE_INSTRUCTION_SET && span_end(form.name) == span_end(plain))
			form.name.len = 0;
	} else if (rule == RULE_ARGUMENTS) {
		form = stub_aware_signature(m, plain);
	} else if (rule == RULE_TEMPLATES) {
		/* A bare name may be an instance only if its tool prints no template arguments. */
		symbol_drop_templates(&m->text, symbol_signature(plain).name);
		form.arguments = m->text.len < symbol_signature(plain).name.len ? plain : SPAN("");
		if (form.arguments.len || !m->runs.items[f->first_run].templates)
			form.name = buffer_span(&m->text);
	} else if (rule == RULE_ALLOCATOR && span_contains(plain, "allocator")) {
		symbol_drop_allocators(&m->text, plain);
		form = symbol_signature(buffer_span(&m->text));
	} else if (rule == RULE_CUT_NAME && plain.len >= CUT_NAME_PREFIX) {
		form.name = span_head(plain, CUT_NAME_PREFIX);
		form.arguments = span_ends(plain, "...") ? SPAN("") : plain;
	}
	return form;
}

/* Two Rust names whose hashes still differ here are instances of one generic function. */
static struct item_key key_of(struct matcher *m, enum rule rule, uint32_t item)
{
	struct function *f = &m->functions.items[item];
	struct item_key key = { item, .module = f->key.module, .file = f->key.label };
	const struct span stem = name_of(m, f->key.stem);

	if (rule == RULE_ALIAS) {
		alias_key(m, f, &key);
	} else if (f->outlined && rule == RULE_ALLOCATOR && span_contains(stem, "allocator")) {
		/* An OpenMP body keeps its number, and its first line if a table gives that. */
		symbol_spell_plainly(&m->text, stem);
		symbol_drop_allocators(&m->text, name_of(m, keep_text(m)));
		key.text = keep_text(m);
		key.details[0] = f->key.start;
	} else if (f->outlined) {
		key.text =
			rule == RULE_OUTLINED_NAME || rule == RULE_OUTLINED_START ? f->key.stem : 0;
		key.details[0] = rule == RULE_OUTLINED_START ? f->key.start : 0;
	} else if (rule == RULE_EXACT) {
		key.text = f->key.stem;
	} else if (rule == RULE_SPELLING) {
		symbol_spell_plainly(&m->text, stem);
		key.text = f->demangled = keep_text(m);
		key.details[0] = names_add(m->names, symbol_rust_hash(stem));
	} else if (f->demangled && !symbol_rust_hash(stem).len) {
		const struct signature form = loose_form(m, rule, f);

		key.text = names_add(m->names, form.name);
		key.details[0] = names_add(m->names, form.arguments);
	}
	return key;
}

void merge_functions(struct matcher *m, enum rule rule)
{
	m->keys.count = 0;
	for (uint32_t i = 0; i < m->functions.count; i++) {
		const struct item_key key = key_of(m, rule, i);

		if (key.text)
			ARRAY_PUSH(m->keys, key);
	}
	groups_merge(&m->function_groups, &m->keys, rule,
		     rule == RULE_ALIAS ? MERGE_ALWAYS : MERGE_IF_UNAMBIGUOUS);
	for (size_t i = 0; i < m->keys.count; i++) {
		m->keys.items[i].details[1] = path_name(&m->modules, m->keys.items[i].module);
		m->keys.items[i].module = 0;
	}
	if (m->has_unknown_module)
		groups_merge(&m->function_groups, &m->keys, rule, MERGE_IF_UNAMBIGUOUS);
}

void list_functions(struct matcher *m)
{
	function_set keys = { 0 };

	for (struct use u = { 0 }; next_use(m, &u);) {
		if (!u.site->stem)
			continue;
		if (u.site->function == NO_ITEM)
			find_function(m, &keys, &u);
		see_function(m, &u);
	}
	SET_RELEASE(keys);
	if (m->has_unknown_module)
		merge_functions(m, RULE_EXACT);
	if (m->options->aliases.parents.count)
		merge_functions(m, RULE_ALIAS);
}

/*
 * Marks each function that a run of samples names without arguments, in a module where the run
 * shows no arguments at all. Demanglers print those of a thunk even when asked not to.
 */
static void find_bare_names(struct matcher *m, const key_array *keys, struct id_map *bare)
{
	struct id_map with_arguments = { 0 };

	for (struct use u = { 0 }; next_use(m, &u);)
		if (u.site->stem && keys->items[u.site->function].details[0] &&
		    !span_contains(name_of(m, u.site->stem), "thunk to "))
			id_map_add(&with_arguments, u.run, module_of(m, u.site), 0);
	for (struct use u = { 0 }; next_use(m, &u);) {
		const struct item_key *key = u.site->stem ? &keys->items[u.site->function] : NULL;

		if (key && u.profile->kind == PROFILE_SAMPLES &&
		    !id_map_get(&with_arguments, u.run, key->module, 0))
			id_map_set_index(bare, key->text, key->module, key->file, key->item);
	}
	ID_MAPS_RELEASE(&with_arguments);
}

/* Where perf has one row for all the overloads of a name, only their sum can be compared. */
static void add_up_overloads(struct matcher *m)
{
	struct item_groups *g = &m->function_groups;
	struct id_map bare = { 0 };

	m->keys.count = 0;
	for (uint32_t i = 0; i < m->functions.count; i++)
		ARRAY_PUSH(m->keys, key_of(m, RULE_ARGUMENTS, i));
	find_bare_names(m, &m->keys, &bare);
	for (size_t i = 0; i < m->keys.count; i++) {
		const struct item_key key = m->keys.items[i];
		const struct optional_id sum = id_map_index(&bare, key.text, key.module, key.file);

		if (has_id(sum) && key.details[0] &&
		    groups_leader(g, id_of(sum)) != groups_leader(g, key.item)) {
			groups_join(g, id_of(sum), key.item, RULE_OVERLOADS, MERGE_ALWAYS);
			m->functions.items[id_of(sum)].sums_overloads = true;
		}
	}
	ID_MAPS_RELEASE(&bare);
}

void match_spellings(struct matcher *m)
{
	static const enum rule rules[] = { RULE_SPELLING,  RULE_INSTRUCTION_SET, RULE_C_LIBRARY,
					   RULE_ARGUMENTS, RULE_OVERLOADS,	 RULE_TEMPLATES,
					   RULE_ALLOCATOR, RULE_CUT_NAME };

	for (size_t i = 0; i < COUNT_OF(rules) && !m->options->exact; i++) {
		if (groups_are_settled(&m->function_groups))
			return;
		if (rules[i] == RULE_OVERLOADS)
			add_up_overloads(m);
		else
			merge_functions(m, rules[i]);
	}
}
