/* The values of built-in calls whose arguments are constant, worked out from tokens. */
#ifndef GLL_SOURCE_POLYFILL_FOLD_H
#define GLL_SOURCE_POLYFILL_FOLD_H

#include "source/scan.h"

typedef struct polyfill_folder polyfill_folder;

polyfill_folder *gll_polyfill_folder(gll_job *job, const scan_token *tokens);

/* If a built-in's call with constant arguments starts at `name`, puts its value in its place and
 * returns its last token; else returns null. */
const scan_token *gll_polyfill_fold_call(polyfill_folder *folder, scan_editor *editor,
                                         const scan_token *name);

/* Whether any of those values needs uintBitsToFloat. */
bool gll_polyfill_wrote_bit_cast(const polyfill_folder *folder);

#endif
