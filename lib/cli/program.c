#include "cli/program.h"

#include "base/escape.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void program_start(struct invocation *inv, const struct program *program, int argc, char **argv)
{
	*inv = (struct invocation){
		.program = program,
		.options = { .flags = program->flags, .argc = argc, .argv = argv },
	};
	signal(SIGPIPE, SIG_DFL); /* a closed pipe ends us quietly, whatever our parent chose */
	signal(SIGXFSZ, SIG_IGN); /* a file size limit is then reported like a full disk */
#ifdef M_MMAP_THRESHOLD
	/* Each profile needs much the same memory as the last, and fresh pages are slow to get. */
	mallopt(M_MMAP_THRESHOLD, 4 << 20);
	mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

void program_return_freed_memory(void)
{
#ifdef M_MMAP_THRESHOLD
	mallopt(M_MMAP_THRESHOLD, 128 << 10);
	mallopt(M_TRIM_THRESHOLD, 128 << 10);
#endif
}

/* A signal handler can be told nothing, and may not format anything. */
static char bus_error_message[2 * sizeof(struct error)];

static void end_on_bus_error(int number)
{
	const ssize_t ignored = write(STDERR_FILENO, bus_error_message, strlen(bus_error_message));

	(void)ignored;
	(void)number;
	_exit(EXIT_ERROR);
}

void program_catch_bus_error(const char *program, const char *file)
{
	struct buffer name = { 0 };

	escape_text(&name, span_of(file));
	snprintf(bus_error_message, sizeof bus_error_message,
		 "%s: %s: the file, or a binary that it names, shrank or could not be read\n",
		 program, buffer_string(&name));
	buffer_release(&name);
	signal(SIGBUS, end_on_bus_error);
}

static int answer(struct invocation *inv, int flag)
{
	const struct program *p = inv->program;
	struct output out;

	output_init(&out, STDOUT_FILENO, "standard output");
	if (flag == FLAG_VERSION) {
		buffer_printf(&out.buffer, "%s (profpipe) %s\n", p->name, PROFPIPE_VERSION);
	} else {
		buffer_printf(&out.buffer, "usage: %s [OPTION]... %s\n%s\n\n", p->name, p->operands,
			      p->purpose);
		options_describe(p->flags, &out.buffer);
		buffer_printf(&out.buffer, "\n%s See %s(1).\n",
			      strstr(p->operands, "COMMAND")
				      ? "Each command is one argument, which goes to sh -c."
				      : "No file, or -, is standard input.",
			      p->name);
	}

	const int status = output_flush(&out, &inv->err);

	output_release(&out);
	return status;
}

int program_next_flag(struct invocation *inv)
{
	const int flag = options_next(&inv->options, &inv->err);

	if (flag == FLAG_HELP || flag == FLAG_VERSION)
		exit((int)program_end(inv, answer(inv, flag)));
	return flag;
}

int program_open_stream(struct invocation *inv, struct writer *out)
{
	if (!isatty(STDOUT_FILENO))
		return writer_open(out, STDOUT_FILENO, "standard output", &inv->err);
	*out = (struct writer){ 0 };
	return error_set(&inv->err, "will not write a binary stream to a terminal; pipe it to "
				    "summarize or redirect it to a file");
}

void program_say(const struct invocation *inv, const char *format, ...)
{
	char text[2 * sizeof inv->err.text];
	struct buffer inert = { 0 };
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	escape_text(&inert, span_of(text));
	fprintf(stderr, "%s: %s\n", inv->program->name, buffer_string(&inert));
	buffer_release(&inert);
}

enum exit_status program_misused(struct invocation *inv)
{
	program_say(inv, "%s", inv->err.text);
	if (inv->program->writes_stream) {
		struct writer out;
		const int ignored = program_open_stream(inv, &out);

		(void)ignored;
		writer_release(&out);
	}
	return EXIT_ERROR;
}

enum exit_status program_end(struct invocation *inv, int status)
{
	if (status >= 0 && close(STDOUT_FILENO) < 0)
		status = error_at(&inv->err, "standard output", 0, "cannot write: %s",
				  strerror(errno));
	if (status >= 0)
		return EXIT_FINE;
	program_say(inv, "%s", inv->err.text);
	return EXIT_ERROR;
}
