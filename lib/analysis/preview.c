#include "analysis/preview.h"

/* The frames that come with the first records stand for all of the profile's. */
static int guess_plan(struct preview *p, struct catalog *cat, struct reader *reader,
		      struct error *err)
{
	struct profile *profile = &ARRAY_LAST(cat->entries).profile;

	if (reader_await_records(reader, err) != READ_RECORD)
		return -1;
	for (uint32_t i = 0; i < SET_COUNT(reader->dict.frames); i++)
		profile->keys |= frame_keys(dict_frame(&reader->dict, i));
	return plan_make(&p->plan, p->query, cat, err);
}

/* A failure only ends the preview. If it is no fault of the guess, it will come again. */
static void see_profile(struct catalog_guest *guest, struct catalog *cat, struct reader *reader,
			struct error *err)
{
	struct preview *p = (struct preview *)guest;

	if (p->profiles + 1 == cat->entries.count &&
	    (p->profiles || guess_plan(p, cat, reader, err) == 0) &&
	    dataset_add(&p->data, &ARRAY_LAST(cat->entries).profile, reader, err) == 0)
		p->profiles++;
	else
		cat->guest = NULL;
}

void preview_init(struct preview *p, const struct query *query, struct catalog *cat)
{
	*p = (struct preview){ .guest = { see_profile }, .query = query, .data.plan = &p->plan };
	cat->guest = &p->guest;
}

bool preview_yield(struct preview *p, const struct plan *plan, const struct catalog *cat,
		   struct dataset *data)
{
	const bool right = p->profiles == cat->entries.count && plan_equal(&p->plan, plan);

	if (right) {
		*data = p->data;
		data->plan = plan;
		p->data = (struct dataset){ 0 };
	}
	preview_release(p);
	return right;
}

void preview_release(struct preview *p)
{
	dataset_release(&p->data);
	plan_release(&p->plan);
	p->profiles = 0;
}
