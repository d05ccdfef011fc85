/* The Debian package whose debug file would name the functions of an installed binary. */
#ifndef SYMBOLS_PACKAGE_H
#define SYMBOLS_PACKAGE_H

#include "base/buffer.h"

/* Replaces *name with a name such as "zstd-dbgsym". It is empty if dpkg did not install the file.
 */
void debug_package_of(const char *path, struct buffer *name);

#endif
