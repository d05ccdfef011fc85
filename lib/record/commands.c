#include "record/commands.h"

#include "alloc/alloc.h"

void command_line_init(struct command_line *line, int argc, char **argv)
{
	*line = (struct command_line){ 0 };
	for (int i = 0; i <= argc; i++)
		ARRAY_PUSH(line->arguments, (struct argument){ argv[i], NULL });
}

void command_line_release(struct command_line *line)
{
	ARRAY_RELEASE(line->arguments);
	ARRAY_RELEASE(line->prepares);
	names_release(&line->runs);
}

void command_line_add_name(struct command_line *line, const char *name, size_t position)
{
	line->arguments.items[position].name_before = name;
}

static int find_commands(const struct command_line *line, const struct options *opts,
			 command_array *commands, struct error *err)
{
	const char *name = NULL;

	for (size_t i = 0; i < line->arguments.count; i++) {
		const struct argument *argument = &line->arguments.items[i];

		if (name && argument->name_before)
			break;
		if (argument->name_before)
			name = argument->name_before;
		if (commands->count < opts->operand_count &&
		    argument->text == opts->operands[commands->count]) {
			ARRAY_PUSH(*commands, (struct command){ argument->text, name, NULL });
			name = NULL;
		}
	}
	if (name)
		return error_set(err, "--run '%s' must be followed by its command", name);
	return commands->count ? 0 : error_set(err, "expected a command to record; see --help");
}

/* Equal names would make one run, so a command that is compared with itself gets a number. */
static const char *name_after_text(struct names *runs, const char *text)
{
	struct buffer name = { 0 };

	buffer_add_string(&name, text);
	for (size_t number = 2; names_find(runs, buffer_span(&name)); number++) {
		name.len = 0;
		buffer_printf(&name, "%s #%zu", text, number);
	}

	const uint32_t id = names_add(runs, buffer_span(&name));

	buffer_release(&name);
	return names_get(runs, id).ptr;
}

static int name_commands(struct names *runs, command_array *commands, struct error *err)
{
	for (size_t i = 0; i < commands->count; i++) {
		const struct command *command = &commands->items[i];

		if (span_trim(span_of(command->text)).len == 0)
			return error_set(err, "command %zu is empty", i + 1);
		if (command->run && names_find(runs, span_of(command->run)))
			return error_set(err, "two commands have the name '%s'", command->run);
		if (command->run)
			names_add(runs, span_of(command->run));
	}
	for (size_t i = 0; i < commands->count; i++)
		if (!commands->items[i].run)
			commands->items[i].run = name_after_text(runs, commands->items[i].text);
	return 0;
}

int command_line_resolve(struct command_line *line, const struct options *opts,
			 command_array *commands, struct error *err)
{
	const size_t prepares = line->prepares.count;

	if (find_commands(line, opts, commands, err) < 0)
		return -1;
	if (prepares > 1 && prepares != commands->count)
		return error_set(err,
				 "give --prepare once, or once for each command; found %zu for %zu",
				 prepares, commands->count);
	for (size_t i = 0; i < commands->count && prepares; i++)
		commands->items[i].prepare = line->prepares.items[prepares > 1 ? i : 0];
	return name_commands(&line->runs, commands, err);
}
