/* The ways in which tools spell a module. Each function gives a name's looser form, or nothing. */
#ifndef MATCH_MODULE_H
#define MATCH_MODULE_H

#include "base/span.h"

/* ONE View's name for the executable. */
#define ANY_EXECUTABLE "binary"

struct span module_file_name(struct span path);

/* "libc" for libc-2.27.so and for libc.so.6. */
struct span module_library_name(struct span path);

bool module_is_c_library(struct span path);

/* These give one fixed text for all the modules of their kind. */
struct span module_kernel(struct span path);
struct span module_jit_map(struct span path);
struct span module_executable(struct span path);

#endif
