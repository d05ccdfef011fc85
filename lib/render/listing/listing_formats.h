/* Listings as text, Markdown and JSON. annotate-runs(1) describes each. */
#ifndef RENDER_LISTING_LISTING_FORMATS_H
#define RENDER_LISTING_LISTING_FORMATS_H

#include "annotate/listing.h"
#include "base/output.h"

struct listing_style {
	bool markdown, colour;
	size_t width; /* at which source lines are cut, or 0 to keep all but very long ones whole */
};

void listings_write_text(struct output *out, const struct listings *listings,
			 struct listing_style style);

/* Adds an array with an object for each listing. It is safe inside an HTML script element. */
void listings_add_json(struct buffer *out, const struct listings *listings);

#endif
