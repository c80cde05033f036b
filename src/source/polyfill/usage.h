/* What a source asks of the extensions that a driver lacks, and what it declares itself. */
#ifndef GLL_SOURCE_POLYFILL_USAGE_H
#define GLL_SOURCE_POLYFILL_USAGE_H

#include "source/polyfill/builtins.h"
#include "source/scan.h"

typedef struct polyfill_use {
    bool has_own_variable;
    bool has_own_function;
    bool has_own_macro;
    uint64_t own_overloads; /* polyfill_overload_bit of those taken by functions outside any #if */
    uint64_t conditional_overloads; /* and by functions under one */
} polyfill_use;

typedef struct polyfill_usage {
    scan_version version;
    uint32_t named;                  /* the lacking extensions whose names stand anywhere in it */
    uint32_t enabled;                /* of those, the ones that an #extension line may turn on */
    uint32_t surely_enabled;         /* of those, the ones that are on whichever conditions hold */
    const scan_token *enabling_line; /* the first such line */
    ir_type_set extension_types;     /* the 64-bit types that other such lines may turn on */
    bool converts_int_to_uint;       /* on the driver itself */
    util_map macros;                 /* the names that it defines */
    polyfill_use uses[POLYFILL_BUILTIN_COUNT];
} polyfill_usage;

/* The 64-bit types, by the extensions that add them. */
typedef struct polyfill_type_extension {
    const char *name;
    ir_type_set types;
} polyfill_type_extension;

extern const polyfill_type_extension gll_polyfill_type_extensions[2];

void gll_polyfill_read_usage(util_arena *arena, const scan_token *tokens, uint32_t lacking,
                             polyfill_usage *usage);

/* Whether an #extension line turns its extension on, and not off. */
static inline bool polyfill_line_enables(const scan_token *line)
{
    return gll_scan_is_any(line + 4, "enable require warn");
}

/* The one of `extensions` that a token names, or 0. */
uint32_t gll_polyfill_extension(const scan_token *token, uint32_t extensions);

/* For a function that is declared at `name`: the polyfill_overload_bit of each of the built-in's
 * overloads whose arguments it takes too. Such calls are the function's, as without the extension.
 */
uint64_t gll_polyfill_taken_overloads(const polyfill_usage *usage, const polyfill_builtin *builtin,
                                      const scan_token *name);

#endif
