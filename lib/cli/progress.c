#include "cli/progress.h"

#include "base/escape.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

static const double first_delay = 1, later_delay = 0.2;

void progress_show(struct span text)
{
	struct buffer inert = { 0 };

	if (!isatty(STDERR_FILENO))
		return;
	escape_text(&inert, text);
	fprintf(stderr, ERASE_LINE WRAP_OFF "%s" WRAP_ON, buffer_string(&inert));
	buffer_release(&inert);
}

static double now(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}

static void show_again(struct input *in)
{
	if (now() < in->progress_due)
		return;
	in->progress_due = now() + later_delay;
	fprintf(stderr, ERASE_LINE "read %.0f MB", (double)in->offset / 1e6);
	if (in->regular)
		fprintf(stderr, " (%.0f%%)", 100 * (double)in->offset / (double)in->size);
}

static void show_first(struct input *in)
{
	if (now() < in->progress_due)
		return;
	in->progress = show_again;
	show_again(in);
}

void progress_start(struct input *in)
{
	if (!isatty(STDERR_FILENO))
		return;
	in->progress = show_first;
	in->progress_due = now() + first_delay;
}

void progress_stop(struct input *in)
{
	if (in->progress == show_again)
		fputs(ERASE_LINE, stderr);
	in->progress = NULL;
}
