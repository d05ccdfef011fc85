/* The ladder of ever looser rules that decides what is the same thing. */
#ifndef MATCH_RULES_H
#define MATCH_RULES_H

#include "match/alias.h"
#include "match/roster.h"

/* Merges the roster's groups: by the aliases and, if it is loose, by every rule. */
MUST_CHECK bool rules_apply(struct roster *roster, const struct aliases *aliases);

#endif
