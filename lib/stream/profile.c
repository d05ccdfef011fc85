#include "stream/profile.h"

#include <stdarg.h>
#include <stdio.h>

enum {
	MAX_NOTE_SIZE = 2048,
};

void profile_init(struct profile *profile)
{
	*profile = (struct profile){ .bench = "",
				     .run = "",
				     .rank = "",
				     .tool = "",
				     .path = "",
				     .origin = "",
				     .benchmark.failure = "" };
}

void profile_release(struct profile *profile)
{
	ARRAY_RELEASE(profile->metrics);
	ARRAY_RELEASE(profile->notes);
	ARRAY_RELEASE(profile->build_ids);
	ARRAY_RELEASE(profile->code_ranges);
	ARRAY_RELEASE(profile->source_versions);
	ARRAY_RELEASE(profile->renamed_files);
	ARRAY_RELEASE(profile->benchmark.errors);
	arena_release(&profile->arena);
	profile_init(profile);
}

const char *profile_keep(struct profile *profile, struct span s)
{
	return arena_copy(&profile->arena, s);
}

void profile_add_note(struct profile *profile, const char *format, ...)
{
	char text[MAX_NOTE_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	profile->arena.failed |=
		!ARRAY_TRY_PUSH(profile->notes, profile_keep(profile, span_of(text)));
}

void profile_add_build_id(struct profile *profile, struct span module, struct span id)
{
	const struct build_id entry = { profile_keep(profile, module), profile_keep(profile, id) };

	profile->arena.failed |= !ARRAY_TRY_PUSH(profile->build_ids, entry);
}

void profile_add_code_range(struct profile *profile, struct code_range range)
{
	range.module = profile_keep(profile, span_of(range.module));
	profile->arena.failed |= !ARRAY_TRY_PUSH(profile->code_ranges, range);
}

void profile_add_source_version(struct profile *profile, struct source_version version)
{
	version.path = profile_keep(profile, span_of(version.path));
	profile->arena.failed |= !ARRAY_TRY_PUSH(profile->source_versions, version);
}

const char *profile_recorded_path(const struct profile *profile, const char *name)
{
	for (size_t i = 0; i < profile->renamed_files.count; i++)
		if (strcmp(profile->renamed_files.items[i].name, name) == 0)
			return profile->renamed_files.items[i].recorded;
	return name;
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
	if (profile->arena.failed || !ARRAY_TRY_PUSH(profile->metrics, copy))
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
