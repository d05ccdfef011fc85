#include "match/rules.h"

#include "match/module.h"
#include "match/symbol.h"

enum {
	MOST_TEMPLATE_LEVELS = 4,
};

struct ladder {
	struct roster *roster;
	const struct aliases *aliases;
	id_array plain_names; /* for each symbol item, or 0 */
	/* These last for one rule. */
	struct names texts;
	pair_set keys;
	ARRAY(struct likeness) likenesses;
	struct buffer name, arguments;
	size_t template_levels; /* that still count */
	bool settled, failed;
};

static uint32_t key_of(struct ladder *l, uint32_t scope, uint32_t text)
{
	return text ? pair_set_add(&l->keys, scope, text) + 1 : 0;
}

static void merge(struct ladder *l, struct groups *groups, enum rule rule, bool forced)
{
	l->failed =
		l->failed || l->texts.failed || SET_FAILED(l->keys) ||
		!groups_merge(groups, rule, l->likenesses.items, SET_COUNT(l->keys) + 1, forced);
	SET_RELEASE(l->keys);
}

static struct span module_form(const struct ladder *l, enum rule rule, struct span path)
{
	const struct span alias = aliases_find(l->aliases, path);

	switch (rule) {
	case RULE_ALIAS:
		return alias.len ? alias : aliases_find(l->aliases, module_file_name(path));
	case RULE_FILE_NAME:
		return module_file_name(path);
	case RULE_LIBRARY_NAME:
		return module_library_name(path);
	case RULE_KERNEL:
		return module_kernel(path);
	case RULE_JIT_MAP:
		return module_jit_map(path);
	default:
		return module_executable(path);
	}
}

/* Executables of different names are the same only by way of one that has no name. */
static bool has_any_executable(const struct roster *roster, uint32_t scope)
{
	const struct module_item item = { scope, names_find(&roster->names, SPAN(ANY_EXECUTABLE)) };

	return item.path && SET_FIND(roster->modules, &item) != NO_ITEM;
}

static void match_modules(struct ladder *l, enum rule rule)
{
	struct roster *roster = l->roster;

	for (uint32_t i = 0; i < SET_COUNT(roster->modules); i++) {
		const struct module_item *item = &roster->modules.items[i];
		const bool left_out = !item->path || (rule == RULE_EXECUTABLE &&
						      !has_any_executable(roster, item->scope));
		const struct span form =
			left_out ? SPAN("") : module_form(l, rule, roster_name(roster, item->path));

		l->likenesses.items[i] =
			(struct likeness){ .key = key_of(l, item->scope,
							 names_add(&l->texts, form)) };
	}
	merge(l, &roster->module_groups, rule, rule == RULE_ALIAS);
}

/* A looser form of a symbol, and what it overlooks. */
struct form {
	struct span text, detail;
};

/* Demangling is slow, so each item's is kept. */
static struct span plain_name(struct ladder *l, uint32_t id)
{
	uint32_t *plain = &l->plain_names.items[id];

	if (!*plain) {
		symbol_spell_plainly(&l->name,
				     roster_name(l->roster, l->roster->symbols.items[id].stem));
		*plain = names_add(&l->roster->names, buffer_span(&l->name));
	}
	return roster_name(l->roster, *plain);
}

/* perf prints no module for the inner names of the C library, as it takes them to be inlined. */
static struct span c_library_name(const struct ladder *l, uint32_t id, struct span plain)
{
	const struct roster *roster = l->roster;
	const struct span path =
		roster_name(roster, roster->modules.items[roster->symbols.items[id].module].path);

	return module_is_c_library(path) || span_starts(plain, "__GI_") ? symbol_in_c_library(plain)
									: SPAN("");
}

static struct form function_form(struct ladder *l, enum rule rule, uint32_t id)
{
	const struct span plain = plain_name(l, id), none = SPAN("");

	if (rule == RULE_SPELLING)
		return (struct form){ plain, none };
	if (rule == RULE_C_LIBRARY)
		return (struct form){ c_library_name(l, id, plain), none };
	if (rule == RULE_TEMPLATES && l->template_levels && !span_contains(plain, "<"))
		return (struct form){ none, none };

	const struct signature signature = symbol_signature(plain);

	if (rule == RULE_ARGUMENTS)
		return (struct form){ signature.name, signature.arguments };
	symbol_drop_templates(&l->name, signature.name, l->template_levels);
	symbol_drop_templates(&l->arguments, signature.arguments, 0);
	return (struct form){ buffer_span(&l->name), buffer_span(&l->arguments) };
}

/* Compilers renumber outlined bodies, so their names get no loosening. */
static struct form symbol_form(struct ladder *l, enum rule rule, uint32_t id)
{
	const struct symbol_item *item = &l->roster->symbols.items[id];
	const struct symbol_facts *facts = &l->roster->facts.items[id];
	const struct span stem = roster_name(l->roster, item->stem), none = SPAN("");
	const struct span source = roster_name(l->roster, item->source);

	switch (rule) {
	case RULE_EXACT:
		return (struct form){ item->source ? none : stem, none };
	case RULE_ALIAS:
		return (struct form){ aliases_find(l->aliases, stem), none };
	case RULE_SOURCE:
		return (struct form){ source, none };
	case RULE_OUTLINED_NAME:
		return (struct form){ facts->outlined ? stem : none, source };
	default:
		return facts->outlined ? (struct form){ none, none } : function_form(l, rule, id);
	}
}

static bool has_unplaced_symbols(const struct roster *roster)
{
	for (uint32_t i = 0; i < SET_COUNT(roster->symbols); i++)
		if (!roster->modules.items[roster->symbols.items[i].module].path)
			return true;
	return false;
}

/* Symbols meet within a module; then one whose module is unknown may meet one of any module. */
static void match_symbols(struct ladder *l, enum rule rule)
{
	struct roster *roster = l->roster;
	const uint32_t count = SET_COUNT(roster->symbols);
	struct likeness *likenesses = l->likenesses.items;
	id_array texts = { 0 };

	l->failed |= !ARRAY_EXTEND(texts, count);
	for (uint32_t i = 0; i < count && !l->failed; i++) {
		const struct form form = symbol_form(l, rule, i);
		const uint32_t module =
			groups_leader(&roster->module_groups, roster->symbols.items[i].module);

		texts.items[i] = names_add(&l->texts, form.text);
		likenesses[i].key = key_of(l, module, texts.items[i]);
		likenesses[i].details[0] = names_add(&l->texts, form.detail);
		likenesses[i].details[1] = roster->modules.items[module].path;
	}
	merge(l, &roster->symbol_groups, rule, rule <= RULE_ALIAS);
	if (!l->failed && has_unplaced_symbols(roster)) {
		for (uint32_t i = 0; i < count; i++)
			likenesses[i].key = key_of(
				l, roster->modules.items[roster->symbols.items[i].module].scope,
				texts.items[i]);
		merge(l, &roster->symbol_groups, rule, false);
	}
	ARRAY_RELEASE(texts);
	l->failed |= roster->names.failed || l->name.failed || l->arguments.failed;
	names_release(&l->texts);
}

static void loosen_symbols(struct ladder *l, enum rule rule)
{
	l->settled = l->settled || groups_are_settled(&l->roster->symbol_groups);
	if (!l->failed && !l->settled)
		match_symbols(l, rule);
}

bool rules_apply(struct roster *roster, const struct aliases *aliases)
{
	const size_t symbols = SET_COUNT(roster->symbols);
	const bool loose = roster->loose;
	struct ladder l = { .roster = roster, .aliases = aliases };

	l.failed = !ARRAY_EXTEND(l.likenesses, SET_COUNT(roster->modules) + symbols) ||
		   !ARRAY_EXTEND(l.plain_names, symbols);
	for (enum rule rule = RULE_ALIAS;
	     rule <= (loose ? RULE_EXECUTABLE : RULE_ALIAS) && !l.failed; rule++)
		match_modules(&l, rule);
	match_symbols(&l, RULE_EXACT);
	if (aliases->parents.count)
		match_symbols(&l, RULE_ALIAS);
	for (enum rule rule = RULE_SOURCE; loose && rule < RULE_TEMPLATES; rule++)
		loosen_symbols(&l, rule);
	/* The innermost arguments go first, so that the outer ones can still tell instances apart.
	 */
	for (l.template_levels = MOST_TEMPLATE_LEVELS + 1; loose && l.template_levels-- > 0;)
		loosen_symbols(&l, RULE_TEMPLATES);
	names_release(&l.texts);
	ARRAY_RELEASE(l.likenesses);
	ARRAY_RELEASE(l.plain_names);
	buffer_release(&l.name);
	buffer_release(&l.arguments);
	return !l.failed;
}
