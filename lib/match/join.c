#include "match/join.h"

#include "base/escape.h"
#include "match/naming.h"
#include "match/rules.h"
#include "stream/runs.h"

struct join {
	const struct catalog *cat;
	const struct join_options *options;
	struct writer *out;
	struct roster roster;
	struct names runs, benches;
	bool scoped; /* every profile has a benchmark, so that each can be matched by itself */
	struct names explained;
	struct buffer line;
};

static struct roster_source source_of(struct join *j, size_t index, const struct reader *reader)
{
	const struct profile *profile = &j->cat->entries.items[index].profile;

	return (struct roster_source){
		.profile = profile,
		.dict = &reader->dict,
		.scope = j->scoped ? names_add(&j->benches, span_of(profile->bench)) : 0,
		.number = (uint32_t)index,
		.run = names_add(&j->runs, *profile->run ? span_of(profile->run) : SPAN("-")) - 1,
	};
}

static int add_frames(struct join *j, const struct roster_source *source, struct error *err)
{
	for (uint32_t i = 0; i < SET_COUNT(source->dict->frames); i++)
		if (j->runs.failed || j->benches.failed ||
		    !roster_add(&j->roster, source, dict_frame(source->dict, i)))
			return error_memory(err);
	return 0;
}

static int learn_profile(struct join *j, size_t index, struct error *err)
{
	struct catalog_visit visit;
	enum block_type type;

	if (catalog_visit_open(&visit, j->cat, index, err) < 0)
		return -1;

	const struct roster_source source = source_of(j, index, &visit.reader);

	do
		type = reader_next_block(&visit.reader, err);
	while (type > BLOCK_END_OF_INPUT && type != BLOCK_TRAILER);
	return catalog_visit_close(&visit, type == BLOCK_FAILED ? -1 : add_frames(j, &source, err),
				   err);
}

/* The baseline goes first, so that its spellings are the ones shown. */
static int learn_names(struct join *j, struct error *err)
{
	const char *baseline = runs_baseline(j->cat);

	j->scoped = true;
	for (size_t i = 0; i < j->cat->entries.count; i++)
		j->scoped &= *j->cat->entries.items[i].profile.bench != '\0';
	for (int pass = 0; pass < 2; pass++)
		for (size_t i = 0; i < j->cat->entries.count; i++)
			if ((strcmp(j->cat->entries.items[i].profile.run, baseline) != 0) == pass &&
			    learn_profile(j, i, err) < 0)
				return -1;
	if (!rules_apply(&j->roster, &j->options->aliases) || !naming_prepare(&j->roster))
		return error_memory(err);
	return 0;
}

static void explain(struct join *j, const struct profile *profile, const char *what,
		    struct span old, struct new_name name)
{
	const uint32_t known = names_limit(&j->explained);

	if (!j->options->explanation || old.len == 0 || span_equal(old, name.text))
		return;
	j->line.len = 0;
	escape_text(&j->line, span_of(profile->run));
	buffer_printf(&j->line, ": %s ", what);
	escape_text(&j->line, old);
	buffer_add_string(&j->line, " = ");
	escape_text(&j->line, name.text);
	buffer_printf(&j->line, " [%s]\n", rule_name(name.rule));
	if (names_add(&j->explained, buffer_span(&j->line)) == known)
		output_write(j->options->explanation, buffer_span(&j->line));
	j->options->explanation->buffer.failed |= j->line.failed || j->explained.failed;
}

static struct frame renamed(struct join *j, const struct roster_source *source, uint32_t id)
{
	struct frame frame = *dict_frame(source->dict, id);
	const struct frame_names names = naming_of(&j->roster, source, &frame);
	struct dict *dict = &j->out->dict;

	explain(j, source->profile, "module", dict_string(source->dict, frame.module),
		names.module);
	explain(j, source->profile, "symbol", dict_string(source->dict, frame.symbol),
		names.symbol);
	frame.module = dict_add_string(dict, names.module.text);
	frame.symbol = dict_add_string(dict, names.symbol.text);
	frame.source = dict_add_string(dict, dict_string(source->dict, frame.source));
	frame.host = dict_add_string(dict, names.host.text);
	return frame;
}

/* Frames and contexts keep their numbers, so stacks and records can pass through undecoded. */
static int relay_block(struct join *j, const struct roster_source *source, const struct reader *in,
		       enum block_type type, struct error *err)
{
	struct dict *dict = &j->out->dict;

	if (type == BLOCK_RESET)
		return writer_reset(j->out, err);
	if (type == BLOCK_STACKS || type == BLOCK_RECORDS)
		return writer_copy_block(j->out, type, buffer_span(&in->blocks.payload), err);
	for (size_t i = SET_COUNT(dict->frames); i < in->frames.count; i++) {
		const struct frame frame = renamed(j, source, in->frames.items[i]);

		SET_APPEND(dict->frames, &frame);
	}
	for (size_t i = SET_COUNT(dict->contexts); i < in->contexts.count; i++) {
		const struct context context =
			dict_import_context(dict, &in->dict, in->contexts.items[i]);

		SET_APPEND(dict->contexts, &context);
	}
	return dict_failed(dict) ? error_memory(err) : 0;
}

static int relay_profile(struct join *j, size_t index, struct error *err)
{
	struct catalog_visit visit;
	enum block_type type = BLOCK_PROFILE;

	if (catalog_visit_open(&visit, j->cat, index, err) < 0)
		return -1;
	visit.reader.forgetful = true;

	const struct roster_source source = source_of(j, index, &visit.reader);
	int status = writer_begin_profile(j->out, source.profile, err);

	while (status == 0 && type != BLOCK_TRAILER) {
		type = reader_next_block(&visit.reader, err);
		status = type == BLOCK_FAILED ? -1
					      : relay_block(j, &source, &visit.reader, type, err);
	}
	return catalog_visit_close(&visit, status, err) < 0 ? -1 : writer_end_profile(j->out, err);
}

int join_write(const struct catalog *cat, const struct join_options *options, struct writer *out,
	       struct error *err)
{
	struct join j = {
		.cat = cat, .options = options, .out = out, .roster.loose = !options->exact
	};
	int status = learn_names(&j, err);

	for (size_t i = 0; i < cat->entries.count && status == 0; i++)
		status = relay_profile(&j, i, err);
	if (status == 0 && options->explanation)
		status = output_flush(options->explanation, err);
	roster_release(&j.roster);
	names_release(&j.runs);
	names_release(&j.benches);
	names_release(&j.explained);
	buffer_release(&j.line);
	return status;
}
