/* Tells the user which names have changed, and which others may want an alias. */
#include "base/escape.h"
#include "match/matcher.h"

#include <math.h>

#define LEAST_SHARE 0.02F /* of the names that an alias is suggested for */
#define MOST_RATIO 2.F	  /* between their weights */
#define LONGEST_NAME 160
#define SHORTEST_PART 3

#define RULE_NAME(constant, name) name,
static const char *const rule_names[] = { RULES(RULE_NAME) };
static const char *const nouns[] = {
	[KEY_MODULE] = "module", [KEY_SYMBOL] = "symbol", [KEY_SOURCE] = "file"
};

struct name_changes {
	struct matcher *m;
	struct id_map explained, counted;
	/* The rows that each loose rule has made, however many names went into each. */
	struct change_count {
		unsigned rows;
		uint32_t from, to; /* the latest, since the note goes to the last run */
	} counts[KEY_SOURCE + 1][RULE_COUNT];
};

static void add_change(struct name_changes *c, const struct use *u, enum key key, uint32_t from,
		       uint32_t to, enum rule rule)
{
	struct buffer *out = c->m->options->explanation;
	struct change_count *count = &c->counts[key][rule];

	if (!from || from == to)
		return;
	if (rule >= RULE_HASH && rule != RULE_INLINED)
		*count =
			(struct change_count){ count->rows + id_map_add(&c->counted, key, rule, to),
					       from, to };
	if (!out || !id_map_add(&c->explained, u->run, from, to))
		return;
	escape_text(out, span_of(u->profile->run));
	buffer_printf(out, ": %s ", nouns[key]);
	escape_text(out, name_of(c->m, from));
	buffer_add_string(out, " = ");
	escape_text(out, to ? name_of(c->m, to) : SPAN(UNKNOWN_NAME));
	buffer_printf(out, " [%s]\n", rule_names[rule]);
}

static void add_path(struct name_changes *c, const struct use *u, enum key key, uint32_t item)
{
	const struct paths *paths = key == KEY_MODULE ? &c->m->modules : &c->m->files;
	const uint32_t leader = groups_leader(&paths->groups, item);

	if (leader != item)
		add_change(c, u, key, path_name(paths, item), path_name(paths, leader),
			   groups_rule(&paths->groups, item));
}

static void add_changes(struct name_changes *c, const struct use *u)
{
	const struct location *from = &u->site->location;
	const struct location *to = &c->m->locations->items[u->occurrence->location];

	add_path(c, u, KEY_MODULE, u->site->module);
	add_path(c, u, KEY_SOURCE, u->site->file);
	if (from->symbol == to->symbol)
		return;

	enum rule rule = u->site->function == NO_ITEM
				 ? RULE_EXACT
				 : groups_rule(&c->m->function_groups, u->site->function);

	rule = rule == RULE_EXACT ? u->site->rule : rule;
	add_change(c, u, KEY_SYMBOL, from->symbol, to->symbol,
		   location_is_folded(to) ? RULE_INLINED : rule);
}

static void describe_count(struct matcher *m, enum key key, enum rule rule, struct change_count c)
{
	buffer_add_string(&m->text, m->text.len ? ", " : "matched loosely: ");
	if (c.rows == 1 && key != KEY_SYMBOL)
		buffer_printf(&m->text, "%s = %s", module_file_name(name_of(m, c.from)).ptr,
			      module_file_name(name_of(m, c.to)).ptr);
	else
		buffer_printf(&m->text, "%u %s%s", c.rows, nouns[key], c.rows == 1 ? "" : "s");
	buffer_printf(&m->text, " (%s)", rule_names[rule]);
}

static void note_changes(struct matcher *m, struct profile *last)
{
	struct name_changes c = { .m = m };

	for (struct use u = { 0 }; next_use(m, &u); u.site->reported = true)
		if (!u.site->reported || m->options->explanation)
			add_changes(&c, &u);
	m->text.len = 0;
	for (enum key key = KEY_MODULE; key <= KEY_SOURCE; key++)
		for (enum rule rule = RULE_EXACT; rule < RULE_COUNT; rule++)
			if (c.counts[key][rule].rows)
				describe_count(m, key, rule, c.counts[key][rule]);
	if (m->text.len)
		profile_add_note(last, "%s; see join-runs --explain", buffer_string(&m->text));
	ID_MAPS_RELEASE(&c.explained, &c.counted);
}

/* A group of modules or functions, in the baseline and in the last run. */
struct alias_candidate {
	float self[2];
	bool seen[2];
	uint32_t module, name; /* as they are shown */
};

static void add_to_row(const struct matcher *m, struct alias_candidate *rows, const struct use *u,
		       enum key key)
{
	const struct location *to = &m->locations->items[u->occurrence->location];
	const uint32_t function = groups_leader(&m->function_groups, u->site->function);
	const uint32_t id = key == KEY_MODULE ? module_of(m, u->site) : function;

	if (key == KEY_MODULE ? !to->module : id == NO_ITEM || location_is_folded(to))
		return;
	rows[id].module = rows[id].name ? rows[id].module : to->module;
	rows[id].name = key == KEY_MODULE ? rows[id].module : to->symbol;
	rows[id].seen[u->run > 0] = true;
	rows[id].self[u->run > 0] += u->occurrence->self / (float)m->runs.items[u->run].profiles;
}

/* As with libomp and libgomp, or libblas and libopenblas. */
static bool is_part_of(struct span library, struct span other)
{
	struct span a = module_library_name(library), b = module_library_name(other);

	span_skip(&a, "lib");
	span_skip(&b, "lib");
	return a.len >= SHORTEST_PART && memmem(b.ptr, b.len, a.ptr, a.len);
}

/* The lesser weight of a row that only the baseline has and its likely partner; else 0. */
static float pair_weight(const struct matcher *m, enum key key, struct alias_candidate a,
			 struct alias_candidate b)
{
	const struct span x = name_of(m, a.name), y = name_of(m, b.name);
	const float least = fminf(a.self[0], b.self[1]);

	if (b.seen[0] || least < m->hot_share || fmaxf(a.self[0], b.self[1]) > MOST_RATIO * least)
		return 0;
	if (key == KEY_SYMBOL)
		return a.module == b.module ? least : 0;
	if (module_is_executable(x) && module_is_executable(y))
		return least;
	return is_part_of(x, y) || is_part_of(y, x) ? least : 0;
}

/* The names of the heaviest likely pair, or zeros. */
static struct id_pair find_pair(const struct matcher *m, enum key key,
				const struct alias_candidate *rows, size_t count)
{
	struct id_pair names = { 0 };
	float heaviest = LEAST_SHARE;

	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < count && rows[i].self[0] > heaviest && !rows[i].seen[1];
		     j++) {
			if (pair_weight(m, key, rows[i], rows[j]) > heaviest) {
				heaviest = pair_weight(m, key, rows[i], rows[j]);
				names = (struct id_pair){ rows[i].name, rows[j].name };
			}
		}
	}
	return names;
}

static void suggest_alias(struct matcher *m, enum key key, struct profile *last)
{
	const size_t count = key == KEY_MODULE ? SET_COUNT(m->modules.names) : m->functions.count;
	struct alias_candidate *rows = xcalloc(count + 1, sizeof *rows);

	for (struct use u = { 0 }; next_use(m, &u);)
		if (u.run == 0 || u.run == m->runs.count - 1)
			add_to_row(m, rows, &u, key);

	const struct id_pair names = find_pair(m, key, rows, count);
	struct span a = name_of(m, names.first), b = name_of(m, names.second);

	free(rows);
	if (key == KEY_MODULE && !span_equal(module_file_name(a), module_file_name(b))) {
		a = module_file_name(a);
		b = module_file_name(b);
	}
	if (a.len && a.len <= LONGEST_NAME && b.len <= LONGEST_NAME)
		profile_add_note(last,
				 "if these are one %s, give join-runs --alias a file with the "
				 "line: %.*s = %.*s",
				 key == KEY_MODULE ? "module" : "function", (int)a.len, a.ptr,
				 (int)b.len, b.ptr);
}

void report_matches(struct matcher *m)
{
	struct profile *last = m->inputs[m->input_count - 1].profile;

	note_changes(m, last);
	if (m->runs.count < 2 || m->options->exact)
		return;
	suggest_alias(m, KEY_MODULE, last);
	suggest_alias(m, KEY_SYMBOL, last);
}
