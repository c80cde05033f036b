/* The layout of uniform blocks. */
#ifndef GLL_LINK_ADAPT_STD140_H
#define GLL_LINK_ADAPT_STD140_H

#include "ir/build.h"

/* The same type, laid out by the rules of std140. */
const ir_type *gll_link_std140(ir_builder *b, const ir_type *type);

/* Whether it is laid out so already. */
bool gll_link_is_std140(ir_builder *b, const ir_type *type);

#endif
