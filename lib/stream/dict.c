#include "stream/dict.h"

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
