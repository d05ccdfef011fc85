/* xxHash, compiled in: for keys of a few dozen bytes, a call into a shared library costs as much.
 */
#ifndef BASE_XXH3_H
#define BASE_XXH3_H

#ifndef __clang_analyzer__ /* it would analyze xxHash anew for each caller */
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#endif
