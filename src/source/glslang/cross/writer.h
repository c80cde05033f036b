/* From lowered SPIR-V to GLSL.
 *
 * SPIRV-Cross changes names as it sees fit, and programs find things by name. So it is given a
 * placeholder for each name that matters, and the names are put back into the text that it writes.
 */
#ifndef GLL_SOURCE_GLSLANG_CROSS_WRITER_H
#define GLL_SOURCE_GLSLANG_CROSS_WRITER_H

#include "glsl-lower/adapters.h"
#include "source/scan.h"
#include "spirv/read/module.h"

#include <spirv_cross_c.h>

/* A placeholder is this, the name's index and WRITER_PLACEHOLDER_END. */
#define WRITER_PLACEHOLDER "glslLowerName"
#define WRITER_PLACEHOLDER_END 'x'

typedef enum writer_name_kind {
    WRITER_GLOBAL,    /* a variable, a block, or a member of a block with no instance name */
    WRITER_COUNTER,   /* an atomic counter, which SPIRV-Cross declares as a plain uint */
    WRITER_MEMBER,    /* reached only after a dot */
    WRITER_ANONYMOUS, /* the instance name of a block that has none */
    WRITER_BUILT_IN,  /* a legacy variable or struct that the output's GLSL has itself */
} writer_name_kind;

typedef struct writer_name {
    const char *text;
    writer_name_kind kind;
} writer_name;

typedef struct glsl_writer {
    gll_job *job;
    gll_glsl_input input; /* has no sources if the input was SPIR-V */
    spirv_module module;  /* lowered */
    bool is_from_vulkan;

    const char *target; /* null for the input's own version */
    unsigned version;
    bool es;
    bool vulkan;
    bool has_nested_arrays;
    bool compatibility; /* the output uses that profile's built-in variables */

    gll_stage stage;
    spvc_compiler compiler;
    UTIL_ARRAY(writer_name) names;
    const uint32_t **uniform_locations; /* by the input's ids: the OpDecorate that was taken out */
    util_text notes;                    /* comments on what the host must now set */
    bool has_bindings;
    bool has_volatile; /* so all that SPIRV-Cross calls coherent is written as volatile too */
    bool has_anonymous_push_constants;
    const char *missing_extension; /* the first that SPIRV-Cross wants and the target lacks */
} glsl_writer;

/* writer.c. Fails as unsupported, at the first line where the GLSL input has `word`. */
__attribute__((noreturn, format(printf, 3, 4))) void
gll_writer_refuse(const glsl_writer *writer, const char *word, const char *format, ...);

/* Registers a name, and returns its placeholder. */
const char *gll_writer_placeholder(glsl_writer *writer, const char *text, writer_name_kind kind);

/* cross.c. Gives SPIRV-Cross's text, with placeholders. */
const char *gll_writer_cross_compile(glsl_writer *writer);

/* guarantees.c. Keeps or refuses the float modes and memory semantics that SPIRV-Cross drops. */
void gll_writer_keep_guarantees(glsl_writer *writer);

/* interface.c. No target has locations for uniforms, so they need not survive lowering. */
void gll_writer_take_uniform_locations(glsl_writer *writer, spirv_module *module);

/* Refuses what the target cannot declare, and gives the compiler the placeholders. */
void gll_writer_prepare_interface(glsl_writer *writer);

/* restore.c. Gives the text from below its #version line, with the real names. For a GL target it
 * leaves out #extension lines. */
const char *gll_writer_restore_names(glsl_writer *writer, const char *text);

#endif
