/* What the GLSL writer's two halves share: the declarations give names and types to the code. */
#ifndef GLL_SOURCE_WRITE_WRITER_H
#define GLL_SOURCE_WRITE_WRITER_H

#include "source/language.h"
#include "util/text.h"

typedef struct glsl_writer {
    gll_job *job;
    util_arena *arena; /* lasts while the writer does */
    ir_shader *shader;
    const glsl_language *language;
    util_text *out; /* gathers; it never streams */

    struct glsl_symbols *symbols;
    struct glsl_types *types;
    UTIL_ARRAY(const char *) extensions; /* that have been required */
    bool needs_compatibility;
    const char *subject; /* what is being declared, for refusals; or null */
} glsl_writer;

/* In the job's scratch arena. */
glsl_writer *gll_glsl_writer(ir_shader *shader, const glsl_language *language, util_text *out);

/* ---- types.c ---- */

/* As a constructor or a function's result has it: `vec3`, `Light[4]`. */
void gll_glsl_put_type(glsl_writer *w, const ir_type *type, gll_location at);

/* `mediump vec3 normals[4]`, after `precise` and the qualifiers of memory if it has those, but with
 * no mode. This is what names a parameter or a local, in the innermost scope. */
void gll_glsl_put_declarator(glsl_writer *w, const ir_var *var);

/* The name alone, with no dot. */
void gll_glsl_put_member(glsl_writer *w, const ir_type *type, uint32_t index);

/* Whether it is written with more members than the tree has, so that it has no constructor. */
bool gll_glsl_is_padded(glsl_writer *w, const ir_type *type);

/* ---- symbols.c ---- */

void gll_glsl_put_variable(glsl_writer *w, const ir_var *var);

/* Whether it is a block without an instance name, whose members are written with nothing before
 * them, and which cannot be written whole. */
bool gll_glsl_is_bare(glsl_writer *w, const ir_var *var);

void gll_glsl_put_function_name(glsl_writer *w, const ir_function *function);

/* No name hides another. Closing a scope frees those that were given since it was opened. */
uint32_t gll_glsl_open_scope(glsl_writer *w);
void gll_glsl_close_scope(glsl_writer *w, uint32_t scope);

#endif
