/* What a source asks of the extensions that a driver lacks, and what it declares itself. */
#ifndef GLL_GLSL_POLYFILL_SURVEY_H
#define GLL_GLSL_POLYFILL_SURVEY_H

#include "glsl/polyfill/builtins.h"
#include "glsl/polyfill/scan.h"

typedef struct polyfill_use {
    bool has_own_variable;
    bool has_own_function;
    uint64_t own_overloads; /* polyfill_overload_bit of those that it declares outside any #if */
} polyfill_use;

typedef struct polyfill_survey {
    scan_version version;
    uint32_t named;                  /* the lacking extensions whose names stand anywhere in it */
    uint32_t enabled;                /* of those, the ones that an #extension line may turn on */
    const scan_token *enabling_line; /* the first such */
    ir_type_set extension_types;     /* the 64-bit types that other such lines may turn on */
    polyfill_use uses[POLYFILL_BUILTIN_COUNT];
} polyfill_survey;

/* The 64-bit types, by the extensions that add them. */
typedef struct polyfill_type_extension {
    const char *name;
    ir_type_set types;
} polyfill_type_extension;

extern const polyfill_type_extension gll_polyfill_type_extensions[2];

void gll_polyfill_survey(const scan_token *tokens, uint32_t lacking, polyfill_survey *survey);

/* The one of `extensions` that a token names, or 0. */
uint32_t gll_polyfill_extension(const scan_token *token, uint32_t extensions);

/* For a function that is declared at `name`: the polyfill_overload_bit of the built-in's overload
 * with the same parameter types, or 0. */
uint64_t gll_polyfill_same_overload(const polyfill_builtin *builtin, const scan_token *name);

#endif
