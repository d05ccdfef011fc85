/* Many small shapes through a graphics library and its rasteriser. */
#include <math.h>

#include <cairo/cairo.h>

int main(void)
{
	cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 256, 256);
	cairo_t *cr = cairo_create(image);

	for (int i = 0; i < 60000; i++) {
		double x = 128 + 100 * sin(i), y = 128 + 100 * cos(i * 0.7);

		cairo_set_source_rgba(cr, i % 7 / 7.0, 0.5, 0.2, 0.6);
		if (i % 4)
			cairo_rectangle(cr, floor(x), floor(y), 6, 4);
		else
			cairo_arc(cr, x, y, 3, 0, 2 * M_PI);
		cairo_fill(cr);
	}
	cairo_destroy(cr);
	cairo_surface_destroy(image);
	return 0;
}
