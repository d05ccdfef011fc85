#include "symbols/kallsyms.h"

#include "base/number.h"
#include "symbols/files.h"

static struct kernel_symbol parse_line(struct span line)
{
	struct kernel_symbol symbol = { 0, SPAN(""), SPAN("") };

	if (!number_take_hex(&line, &symbol.address) || line.len < sizeof " T ")
		return symbol;

	const bool is_code = strchr("tTwW", line.ptr[1]);

	line = span_from(line, strlen(" T "));
	symbol.name = span_split(&line, '\t');
	symbol.name.len *= is_code;
	span_skip(&line, "[");
	span_chop(&line, "]");
	symbol.module = line;
	return symbol;
}

static struct span line_around(struct span text, size_t at)
{
	const char *before = memrchr(text.ptr, '\n', at);
	struct span rest = before ? span_between(before + 1, span_end(text)) : text;

	return span_split(&rest, '\n');
}

static bool is_in_core(struct span line, uint64_t unused)
{
	(void)unused;
	return !span_ends(line, "]");
}

static bool is_up_to(struct span line, uint64_t address)
{
	uint64_t start;

	return number_take_hex(&line, &start) && start <= address;
}

/* The last of the lines that pass the test, which must all come before those that do not. */
static struct span bisect(struct span text, bool (*passes)(struct span, uint64_t), uint64_t address)
{
	struct span last = span_head(text, 0);

	while (text.len) {
		const struct span line = line_around(text, text.len / 2);

		if (passes(line, address)) {
			last = line;
			text = span_from(span_between(span_end(line), span_end(text)), 1);
		} else {
			text = span_between(text.ptr, line.ptr);
		}
	}
	return last;
}

bool kallsyms_open(struct kallsyms *k, const char *path)
{
	kallsyms_release(k);
	k->mapping = file_map(path);
	if (k->mapping.len == 0)
		file_read(&k->copy, path);

	const struct span text = k->mapping.len ? k->mapping : buffer_span(&k->copy);
	const struct span last = bisect(text, is_in_core, 0);

	if (parse_line(last).address == 0)
		return false;
	k->core = span_between(text.ptr, span_end(last));
	k->modules = span_from(text, k->core.len + 1);
	return true;
}

void kallsyms_release(struct kallsyms *k)
{
	file_unmap(k->mapping);
	buffer_release(&k->copy);
	maps_release(&k->found);
	ARRAY_RELEASE(k->module_lines);
	*k = (struct kallsyms){ 0 };
}

static struct span line_at(struct span text, size_t start)
{
	struct span rest = span_from(text, start);

	return span_split(&rest, '\n');
}

struct kernel_symbol kallsyms_find(struct kallsyms *k, uint64_t address)
{
	const struct map *known = maps_find(&k->found, address);

	if (known)
		return parse_line(line_at(k->core, known->item));

	const struct span line = k->core.len ? bisect(k->core, is_up_to, address) : SPAN("");
	const struct kernel_symbol symbol = parse_line(line);

	if (line.len) {
		const size_t start = (size_t)(line.ptr - k->core.ptr);
		const uint64_t end = parse_line(line_at(k->core, start + line.len + 1)).address;

		maps_insert(&k->found, (struct map){ symbol.address, end, 0, (uint32_t)start });
	}
	return symbol;
}

static void index_modules(struct kallsyms *k)
{
	for (struct span rest = k->modules; rest.len;) {
		const struct span line = span_split(&rest, '\n');
		const struct kernel_symbol symbol = parse_line(line);

		if (symbol.name.len && symbol.name.ptr[0] != '$')
			ranges_add(&k->module_lines, symbol.address, 0,
				   (uint32_t)(line.ptr - k->modules.ptr));
	}
	ranges_sort(&k->module_lines);
}

struct kernel_symbol kallsyms_find_in_modules(struct kallsyms *k, uint64_t address)
{
	if (k->module_lines.count == 0)
		index_modules(k);

	const struct range *range = ranges_last_up_to(&k->module_lines, address);

	return parse_line(range ? line_at(k->modules, range->item) : SPAN(""));
}

uint64_t kallsyms_address_of(const struct kallsyms *k, const char *name)
{
	for (struct span rest = k->core; rest.len && *name;) {
		const struct kernel_symbol symbol = parse_line(span_split(&rest, '\n'));

		if (span_is(symbol.name, name))
			return symbol.address;
	}
	return 0;
}
