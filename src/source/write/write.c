/* Puts a GLSL file together. Its parts are written in the order in which they may choose names, and
 * only then is it known which extensions and structs must go above them. */
#include "source/write/write.h"

#include "source/write/built_ins.h"
#include "source/write/code/code.h"
#include "source/write/copies.h"
#include "source/write/globals.h"
#include "source/write/interface.h"
#include "source/write/patches.h"
#include "source/write/stage.h"
#include "source/write/symbols.h"
#include "source/write/types.h"

/* In the file's order. */
enum { SETTINGS, INTERFACE, BUILT_INS, GLOBALS, FUNCTIONS, PART_COUNT };

static void put_functions(glsl_writer *w, const glsl_reach *reach)
{
    const ir_function *main = gll_ir_find_main(w->shader);
    util_for_each (item, &reach->functions) {
        const ir_function *function = *item;
        gll_glsl_call_function(
            w, function,
            function == main ? "main" : gll_glsl_take_name(w, function->name, GLSL_NAME_CALLABLE));
    }
    util_for_each (function, &reach->functions) {
        if (w->out->size)
            util_put_char(w->out, '\n');
        gll_glsl_put_function(w, *function);
    }
}

/* An empty body is how the tree says that a function is defined elsewhere. */
static void refuse_prototypes(glsl_writer *w, const glsl_reach *reach)
{
    util_for_each (item, &reach->functions) {
        const ir_function *function = *item;
        if (!function->body.first && function != gll_ir_find_main(w->shader))
            gll_fail(w->job, GLL_ERROR_UNSUPPORTED, function->at,
                     "cannot write a call to '%s', which has no body", function->name);
    }
}

static void put_head(const glsl_writer *w, const char *comment, util_text *out)
{
    util_put(out, "#version ");
    gll_text_unsigned(out, w->language->version);
    util_put(out, w->language->es ? " es\n" : w->needs_compatibility ? " compatibility\n" : "\n");
    util_for_each (extension, &w->extensions) {
        util_put(out, "#extension ");
        util_put(out, *extension);
        util_put(out, " : require\n");
    }
    util_put(out, comment ? comment : "");
    if (w->language->es)
        util_put(out, "precision highp float;\nprecision highp int;\n");
    util_put_char(out, '\n');
}

void gll_glsl_write(ir_shader *shader, const glsl_language *language, const char *comment,
                    util_text *out)
{
    util_text parts[PART_COUNT];
    glsl_writer *w = gll_glsl_writer(shader, language, &parts[SETTINGS]);
    for (unsigned i = 0; i < PART_COUNT; i++)
        parts[i] = (util_text){.arena = w->arena};
    glsl_reach reach = gll_glsl_find_reach(w->arena, shader);
    refuse_prototypes(w, &reach);
    gll_glsl_put_stage(w, &reach);
    w->out = &parts[INTERFACE];
    gll_glsl_put_interface(w, &reach);
    gll_abi_refuse_guessed_layouts(shader, &reach.usage);

    bool has_split = false;
    for (uint32_t i = 0; reach.moves_aggregates && i < reach.functions.count; i++)
        has_split |= gll_glsl_split_copies(w, &reach, reach.functions.items[i]);
    if (has_split)
        reach = gll_glsl_find_reach(w->arena, shader);
    gll_glsl_adopt_built_ins(w, &reach);
    gll_glsl_index_own_vertex(w);
    w->out = &parts[BUILT_INS];
    gll_glsl_redeclare_built_ins(w, &reach);

    gll_glsl_tidy(w);
    w->out = &parts[GLOBALS];
    gll_glsl_put_globals(w, &reach);
    w->out = &parts[FUNCTIONS];
    put_functions(w, &reach);

    put_head(w, comment, out);
    for (unsigned i = 0; i < PART_COUNT; i++) {
        const util_text *structs = gll_glsl_struct_declarations(w);
        if (i == INTERFACE)
            util_put_bytes(out, structs->bytes, structs->size);
        util_put_bytes(out, parts[i].bytes, parts[i].size);
        if (parts[i].size && i != FUNCTIONS)
            util_put_char(out, '\n');
    }
}
