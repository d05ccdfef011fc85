/* Lists each run's functions, and matches them by ever looser forms of their names. */
#include "match/matcher.h"

#define CUT_NAME_PREFIX 200 /* ONE View cuts names at 255 bytes, before they are evenly spaced */

typedef SET(struct function_key) function_set;

static bool find_function(struct matcher *m, function_set *keys, const struct use *u)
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
	return !SET_FAILED(*keys) &&
	       (site->function < m->functions.count || ARRAY_TRY_PUSH(m->functions, f));
}

static bool see_function(struct matcher *m, const struct use *u)
{
	struct function *f = &m->functions.items[u->site->function];

	if (f->first_run == u->run && f->spelling != u->site->spelling)
		f->spelling = u->site->stem;
	f->called |=
		u->profile->kind == PROFILE_SAMPLES && !(u->site->location.flags & FRAME_INLINED);
	f->flat |= !m->runs.items[u->run].inlines;
	return groups_see(&m->function_groups, u->site->function, u->run);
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
		form = symbol_signature(plain);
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

bool merge_functions(struct matcher *m, enum rule rule)
{
	m->keys.count = 0;
	for (uint32_t i = 0; i < m->functions.count; i++) {
		const struct item_key key = key_of(m, rule, i);

		if (key.text && !ARRAY_TRY_PUSH(m->keys, key))
			return false;
	}
	if (!groups_merge(&m->function_groups, &m->keys, rule,
			  rule == RULE_ALIAS ? MERGE_ALWAYS : MERGE_IF_UNAMBIGUOUS))
		return false;
	for (size_t i = 0; i < m->keys.count; i++) {
		m->keys.items[i].details[1] = path_name(&m->modules, m->keys.items[i].module);
		m->keys.items[i].module = 0;
	}
	return !m->has_unknown_module ||
	       groups_merge(&m->function_groups, &m->keys, rule, MERGE_IF_UNAMBIGUOUS);
}

bool list_functions(struct matcher *m)
{
	function_set keys = { 0 };
	bool fine = true;

	for (struct use u = { 0 }; fine && next_use(m, &u);)
		if (u.site->stem)
			fine = (u.site->function != NO_ITEM || find_function(m, &keys, &u)) &&
			       see_function(m, &u);
	SET_RELEASE(keys);
	return fine && (!m->has_unknown_module || merge_functions(m, RULE_EXACT)) &&
	       (!m->options->aliases.parents.count || merge_functions(m, RULE_ALIAS));
}

bool match_spellings(struct matcher *m)
{
	static const enum rule rules[] = { RULE_SPELLING,  RULE_INSTRUCTION_SET, RULE_C_LIBRARY,
					   RULE_ARGUMENTS, RULE_TEMPLATES,	 RULE_ALLOCATOR,
					   RULE_CUT_NAME };

	for (size_t i = 0; i < COUNT_OF(rules) && !m->options->exact; i++)
		if (!groups_are_settled(&m->function_groups) && !merge_functions(m, rules[i]))
			return false;
	return true;
}
