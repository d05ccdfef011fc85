/* What the gate asks about one rise, and which parts of the rise are worth reporting. */
#ifndef VERDICT_GATE_CAUSE_QUERY_H
#define VERDICT_GATE_CAUSE_QUERY_H

#include "verdict/comparison.h"
#include "verdict/gate/cost_tree.h"

/* When a total rose, a part with this much of its rise is worth a mention. */
#define TELLING_SHARE 0.1

struct cause_query {
	const struct cost_tree *tree;
	struct finding model; /* has the table, run, measure and source of the findings */
	const struct criteria *criteria;
	struct levels *levels;
	bool lists_all_unsure;
	/* A total that is known to have risen, or probably has, and is to be explained; or NULL. */
	const struct run_total *risen;
	double least_rise; /* a smaller cause will only be counted, and is not checked for inlining
			    */
};

/*
 * The verdict on a part that is to explain the rise of `risen`, which may be NULL: `whole`, the
 * verdict that the part has in its own right, or a weaker test's if that says more.
 */
struct judgement cause_judge_as_part(struct comparison *c, const struct observation *observations,
				     struct judgement whole, const struct run_total *risen);

/* Whether a row or function with this judgement is a finding. */
bool cause_is_listed(const struct cause_query *query, const struct judgement *j);

#endif
