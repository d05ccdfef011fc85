#include "annotate/quotes.h"

#include "annotate/source_notes.h"

static void quote_line(struct gate *gate, struct finding *f, struct rise_part *part,
		       struct source_files *files)
{
	struct span path = part->names[0];
	const uint32_t line = location_chop_line(&path);

	if (!line)
		return;

	const struct source_request request = {
		f->table, f->run, names_get(&gate->names, names_add(&gate->names, path)).ptr,
		f->module.len ? f->module.ptr : ""
	};
	struct source_file *file = source_files_get(files, &request);

	source_expect_line(file, line);
	if (line <= file->lines.count)
		part->quote = span_trim(file->lines.items[line - 1]);
	if (!f->explanation.source_note.len)
		f->explanation.source_note =
			names_get(&gate->names, source_note(&gate->names, file,
							    table_run_name(f->table, f->run)));
}

void quote_findings(struct gate *gate, struct source_files *files)
{
	for (size_t i = 0; i < gate->findings.count; i++) {
		struct finding *f = &gate->findings.items[i];

		for (size_t n = 0; n < f->explanation.lines.count; n++)
			quote_line(gate, f, &f->explanation.lines.items[n], files);
	}
}
