#include "stream/dict.h"

static uint32_t import_string(struct dict *dict, const struct dict *from, uint32_t id)
{
	return dict_add_string(dict, dict_string(from, id));
}

struct frame dict_import_frame(struct dict *dict, const struct dict *from, uint32_t id)
{
	struct frame frame = *dict_frame(from, id);

	frame.module = import_string(dict, from, frame.module);
	frame.symbol = import_string(dict, from, frame.symbol);
	frame.source = import_string(dict, from, frame.source);
	frame.host = import_string(dict, from, frame.host);
	return frame;
}

struct context dict_import_context(struct dict *dict, const struct dict *from, uint32_t id)
{
	struct context context = *dict_context(from, id);

	context.event = import_string(dict, from, context.event);
	context.thread = import_string(dict, from, context.thread);
	context.comm = import_string(dict, from, context.comm);
	context.window = import_string(dict, from, context.window);
	return context;
}

size_t dict_bytes(const struct dict *dict)
{
	return names_bytes(&dict->strings) + SET_BYTES(dict->frames) + SET_BYTES(dict->contexts) +
	       tree_bytes(&dict->stacks);
}

void dict_release(struct dict *dict)
{
	names_release(&dict->strings);
	SET_RELEASE(dict->frames);
	SET_RELEASE(dict->contexts);
	tree_release(&dict->stacks);
	dict->generation++;
}
