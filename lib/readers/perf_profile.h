/* The profile that perf's text and perf.data both become: a record for each sample. */
#ifndef READERS_PERF_PROFILE_H
#define READERS_PERF_PROFILE_H

#include "readers/parse.h"

/* Constants, so that the compiler can fold them into the encoding of each record. */
static const struct metric sample_metrics[] = {
	{ .name = METRIC_PERIOD, .unit = "", .estimated = true },
	{ .name = METRIC_SAMPLES, .unit = "", .estimated = true },
};

/* Gives a profile that has its labels the kind and metrics of samples, and starts it in the stream.
 */
MUST_CHECK static inline int perf_profile_start(struct writer *out, struct profile *profile,
						struct error *err)
{
	profile->kind = PROFILE_SAMPLES;
	profile->complete = true;
	for (size_t i = 0; i < COUNT_OF(sample_metrics); i++)
		if (profile_add_metric(profile, &sample_metrics[i], err) < 0)
			return -1;
	return writer_begin_profile(out, profile, err);
}

/* Initializes the profile of an input, and starts it. Release it whatever the result. */
MUST_CHECK static inline int perf_profile_begin(struct parse_job *job, struct profile *profile,
						struct error *err)
{
	parse_profile_init(profile, job, "perf", SPAN(""), SPAN(""));
	return perf_profile_start(job->out, profile, err);
}

/* Says that an event was recorded, so that the profile has 0 of it if no record follows. */
static inline void perf_profile_declare(struct writer *out, struct span event)
{
	dict_add_context(&out->dict,
			 &(struct context){ .event = dict_add_string(&out->dict, event) });
}

/* Gives the record its values, and writes it. */
MUST_CHECK static inline int perf_profile_write(struct writer *out, struct record rec,
						uint64_t period, struct error *err)
{
	rec.values = (const struct amount[]){ amount_count(period), amount_count(1) };
	return writer_record_of(out, sample_metrics, COUNT_OF(sample_metrics), &rec, err);
}

#endif
