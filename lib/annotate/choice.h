/* Chooses the functions to list, and their order. */
#ifndef ANNOTATE_CHOICE_H
#define ANNOTATE_CHOICE_H

#include "annotate/code_index.h"
#include "filter/selection.h"

enum choice_basis {
	CHOSEN_BY_NAME,
	CHOSEN_AS_CHANGED,
	CHOSEN_AS_HOTTEST,
	CHOSEN_AS_EITHER, /* the changed functions, and then the hottest, inlined or not */
};

struct function_choice {
	enum choice_basis basis;
	id_array functions; /* of the index */
	size_t left_out;    /* that qualified too */
};

/*
 * Chooses up to `most` functions that have lines. CHOSEN_BY_NAME goes by the patterns for
 * KEY_SYMBOL in `wanted`. CHOSEN_AS_CHANGED falls back on the hottest if none changed. A function
 * is weighed with its calls into code that is not the program's own, such as malloc.
 */
struct function_choice choose_functions(const struct code_index *index, enum choice_basis basis,
					const struct selection *wanted, size_t most);

#endif
