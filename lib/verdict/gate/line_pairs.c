#include "verdict/gate/line_pairs.h"

#include "alloc/alloc.h"
#include "base/number.h"

#include <math.h>

enum {
	MOST_LINES = 256, /* of each build that are paired; cheaper ones do not count */
};

/* No line shifted if equal numbers cover this much of the baseline and of the best pairing. */
static const double unshifted_share = 0.85;
static const double least_paired_share = 0.25;

struct source_position {
	struct span file;
	uint64_t line;
};

static struct source_position position_of(const struct line_cost *cost)
{
	struct source_position at = { span_basename(cost->source), 0 };

	if (!number_parse_count(span_take_last(&at.file, is_digit), &at.line))
		at.line = 0;
	return at;
}

static int by_position(const void *left, const void *right)
{
	const struct line_cost *a = left, *b = right;
	const struct source_position x = position_of(a), y = position_of(b);
	const int files = span_compare(x.file, y.file);

	return files			? files
	       : x.line != y.line	? COMPARE(x.line, y.line)
	       : a->callee != b->callee ? COMPARE(a->callee, b->callee)
					: span_compare(a->source, b->source);
}

struct line_aligner {
	struct line_cost *costs;
	double totals[SIDES];
	id_array lines[SIDES]; /* positions in `costs`, in order */
	double *before,
		*after; /* the best score of the lines before, and from, each two positions */
};

static void list_lines(struct line_aligner *a, size_t count, enum side side)
{
	double total = 0;

	for (size_t i = 0; i < count; i++)
		total += fmax(0, a->costs[i].means[side]);
	a->totals[side] = total;
	for (uint32_t i = 0; i < count; i++)
		if (a->costs[i].means[side] > total / MOST_LINES)
			ARRAY_PUSH(a->lines[side], i);
}

static struct line_cost *line_at(const struct line_aligner *a, enum side side, size_t n)
{
	return &a->costs[a->lines[side].items[n]];
}

/* The cost that two lines have in common, or -INFINITY if they cannot be the same line. */
static double pair_score(const struct line_aligner *a, size_t old, size_t new)
{
	const struct line_cost *x = line_at(a, BASELINE, old), *y = line_at(a, CANDIDATE, new);

	if (x->callee != y->callee || !span_equal(position_of(x).file, position_of(y).file))
		return -INFINITY;
	return fmin(x->means[BASELINE], y->means[CANDIDATE]);
}

static size_t slot(const struct line_aligner *a, size_t old, size_t new)
{
	return old * (a->lines[CANDIDATE].count + 1) + new;
}

/* The longest common subsequence, weighted by cost, from both ends. */
static void align(struct line_aligner *a)
{
	const size_t olds = a->lines[BASELINE].count, news = a->lines[CANDIDATE].count;

	a->before = xcalloc(slot(a, olds, news) + 1, sizeof *a->before);
	a->after = xcalloc(slot(a, olds, news) + 1, sizeof *a->after);
	for (size_t i = 0; i < olds; i++) {
		for (size_t j = 0; j < news; j++) {
			const size_t k = olds - 1 - i, l = news - 1 - j;

			a->before[slot(a, i + 1, j + 1)] = fmax(
				fmax(a->before[slot(a, i, j + 1)], a->before[slot(a, i + 1, j)]),
				a->before[slot(a, i, j)] + pair_score(a, i, j));
			a->after[slot(a, k, l)] =
				fmax(fmax(a->after[slot(a, k + 1, l)], a->after[slot(a, k, l + 1)]),
				     a->after[slot(a, k + 1, l + 1)] + pair_score(a, k, l));
		}
	}
}

static bool is_unshifted(const struct line_aligner *a)
{
	double all = 0, covered = 0, score = 0;

	for (size_t i = 0; i < a->lines[BASELINE].count; i++) {
		const double *means = line_at(a, BASELINE, i)->means;

		all += means[BASELINE];
		covered += means[CANDIDATE] > 0 ? means[BASELINE] : 0;
		score += fmin(means[BASELINE], means[CANDIDATE]);
	}
	return covered >= unshifted_share * all && score >= unshifted_share * a->after[0];
}

/* Few lines pair if the function has moved to another file, or was written anew. */
static bool is_paired(const struct line_aligner *a)
{
	return a->after[0] >= least_paired_share * fmin(a->totals[BASELINE], a->totals[CANDIDATE]);
}

static double least_rise(const struct line_aligner *a, size_t new, double tolerance)
{
	double most_before = 0;

	for (size_t old = 0; old < a->lines[BASELINE].count; old++)
		if (a->before[slot(a, old, new)] + pair_score(a, old, new) +
			    a->after[slot(a, old + 1, new + 1)] >=
		    a->after[0] - tolerance)
			most_before = fmax(most_before, line_at(a, BASELINE, old)->means[BASELINE]);
	return fmax(0, line_at(a, CANDIDATE, new)->means[CANDIDATE] - most_before);
}

void line_pairs_find_rises(line_cost_array *costs, double tolerance)
{
	ARRAY_SORT(*costs, by_position);

	struct line_aligner a = { .costs = costs->items };

	for (enum side side = 0; side < SIDES; side++)
		list_lines(&a, costs->count, side);
	align(&a);

	const bool unshifted = is_unshifted(&a);

	for (size_t i = 0; i < a.lines[CANDIDATE].count && is_paired(&a); i++) {
		struct line_cost *cost = line_at(&a, CANDIDATE, i);

		cost->rise = unshifted ? cost->means[CANDIDATE] - cost->means[BASELINE]
				       : least_rise(&a, i, tolerance);
	}
	for (enum side side = 0; side < SIDES; side++)
		ARRAY_RELEASE(a.lines[side]);
	free(a.before);
	free(a.after);
}
