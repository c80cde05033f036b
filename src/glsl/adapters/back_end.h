/* From lowered SPIR-V to GLSL.
 *
 * SPIRV-Cross changes names as it sees fit, and programs find things by name. So it is given a
 * placeholder for each name that matters, and the names are put back into the text that it writes.
 */
#ifndef GLL_GLSL_ADAPTERS_BACK_END_H
#define GLL_GLSL_ADAPTERS_BACK_END_H

#include "glsl/adapters/front_end.h"

/* A placeholder is this, the name's index and BACK_PLACEHOLDER_END. */
#define BACK_PLACEHOLDER "glslLowerName"
#define BACK_PLACEHOLDER_END 'x'

typedef enum back_name_kind {
    BACK_GLOBAL,    /* a variable, a block, or a member of a block with no instance name */
    BACK_MEMBER,    /* reached only after a dot */
    BACK_ANONYMOUS, /* the instance name of a block that has none */
    BACK_BUILT_IN,  /* a legacy variable or struct that the output's GLSL has itself */
} back_name_kind;

typedef struct back_name {
    const char *text;
    back_name_kind kind;
} back_name;

typedef struct back_end {
    gll_job *job;
    gll_glsl_input input; /* has no sources if the input was SPIR-V */
    spirv_words module;   /* lowered */

    const char *target; /* null for the input's own version */
    unsigned version;
    bool es;
    bool vulkan;
    bool compatibility; /* the output uses that profile's built-in variables */

    gll_stage stage;
    spvc_compiler compiler;
    UTIL_ARRAY(back_name) names;
    util_text notes; /* comments on what the host must now set */
    bool has_bindings;
    bool has_anonymous_push_constants;
    const char *missing_extension; /* the first that SPIRV-Cross wants and the target lacks */
} back_end;

/* translate.c. Fails as unsupported, at the first place where the GLSL input has `word`. */
__attribute__((noreturn, format(printf, 3, 4))) void
gll_back_refuse(const back_end *back, const char *word, const char *format, ...);

/* cross.c. Gives SPIRV-Cross's text, with placeholders. */
const char *gll_back_cross_compile(back_end *back);

/* interface.c. Refuses what the target cannot declare, and gives the compiler the placeholders. */
void gll_back_prepare_interface(back_end *back);

/* Registers a name, and returns its placeholder. */
const char *gll_back_placeholder(back_end *back, const char *text, back_name_kind kind);

/* restore.c. Gives the text from below its #version line, with the real names. For a GL target it
 * leaves out #extension lines. */
const char *gll_back_restore_names(back_end *back, const char *text);

#endif
