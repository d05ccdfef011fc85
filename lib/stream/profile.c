#include "stream/profile.h"

void profile_init(struct profile *profile)
{
	*profile = (struct profile){ .bench = "", .run = "", .rank = "", .tool = "", .path = "" };
}

void profile_release(struct profile *profile)
{
	ARRAY_RELEASE(profile->metrics);
	arena_release(&profile->arena);
	profile_init(profile);
}

const char *profile_keep(struct profile *profile, struct span s)
{
	return arena_copy(&profile->arena, s);
}

int profile_add_metric(struct profile *profile, const struct metric *metric, struct error *err)
{
	struct metric copy = *metric;

	if (profile->metrics.count == MAX_METRICS)
		return error_set(err, "more metrics than the limit of %d", MAX_METRICS);
	if (profile_find_metric(profile, span_of(metric->name)) >= 0)
		return error_set(err, "two metrics are named '%s'", metric->name);
	copy.name = profile_keep(profile, span_of(metric->name));
	copy.unit = profile_keep(profile, span_of(metric->unit));
	if (profile->arena.failed || !ARRAY_PUSH(profile->metrics, copy))
		return error_memory(err);
	return 0;
}

int profile_find_metric(const struct profile *profile, struct span name)
{
	for (size_t i = 0; i < profile->metrics.count; i++)
		if (span_is(name, profile->metrics.items[i].name))
			return (int)i;
	return -1;
}

uint32_t profile_choose_view(const struct profile *profile, key_set wanted)
{
	uint32_t best = 0;

	for (uint32_t i = 1; i < profile->view_count; i++)
		if (__builtin_popcount(profile->views[i] & wanted) >
		    __builtin_popcount(profile->views[best] & wanted))
			best = i;
	return best;
}
