/* Rewriting for a caller that meets many sources, and keeps what they have in common. */
#ifndef GLL_SOURCE_POLYFILL_REWRITE_H
#define GLL_SOURCE_POLYFILL_REWRITE_H

#include "source/polyfill/define.h"

/* As gll_polyfill_rewrite with a null prefix, for a terminated source. */
gll_status gll_polyfill_rewrite_cached(polyfill_cache *cache, const char *source,
                                       uint32_t extensions, gll_write_fn *write, void *context,
                                       gll_error *error);

#endif
