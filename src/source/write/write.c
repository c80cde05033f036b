/* Puts a GLSL file together. Its parts are written in the order in which they may choose names, and
 * only then is it known which extensions and structs must go above them. */
#include "source/write/write.h"

#include "ir/build.h"
#include "source/write/built_ins.h"
#include "source/write/code/code.h"
#include "source/write/copies.h"
#include "source/write/interface.h"
#include "source/write/patches.h"
#include "source/write/require.h"
#include "source/write/stage.h"
#include "source/write/symbols.h"
#include "source/write/types.h"

/* In the file's order. */
enum { SETTINGS, INTERFACE, BUILT_INS, GLOBALS, FUNCTIONS, PART_COUNT };

static bool is_own_global(const glsl_survey *survey, const ir_stmt *stmt)
{
    return stmt->kind == IR_DECLARE &&
           (ir_is_private(stmt->var) || stmt->var->mode == IR_MODE_SHARED) &&
           glsl_is_used(survey, stmt->var) && !gll_glsl_is_built_in(stmt->var);
}

/* Writing a scalar as a plain constant would let the driver's compiler reject what depends on it,
 * such as an index that is out of bounds in a branch that is never taken. */
static void put_constness(glsl_writer *w, const glsl_survey *survey, const ir_var *var)
{
    int32_t id = ir_var_extras(var)->layout[IR_LAYOUT_CONSTANT_ID];
    if (var->qualifiers & IR_PRECISE || var->id >= survey->usage.count ||
        survey->usage.uses[var->id].is_written)
        return;
    if (id != IR_ABSENT)
        gll_text_format(w->out, "layout(constant_id = %d) ", id);
    if (id != IR_ABSENT || var->type->depth)
        util_put(w->out, "const ");
}

static void put_global(glsl_writer *w, const glsl_survey *survey, const ir_var *var)
{
    const ir_value *initializer = ir_var_extras(var)->initializer;
    gll_glsl_call_variable(w, var, gll_glsl_take_name(w, var->name, GLSL_NAME_GLOBAL));
    if (var->mode == IR_MODE_SHARED)
        util_put(w->out, "shared ");
    else if (initializer)
        put_constness(w, survey, var);
    gll_glsl_put_declarator(w, var);
    if (initializer && var->mode != IR_MODE_SHARED) {
        if (gll_glsl_is_padded(w, var->type))
            gll_glsl_lacks(w, var->at, "way to initialise a struct that needs padding");
        ir_builder b = {.shader = w->shader};
        util_put(w->out, " = ");
        gll_glsl_put_constant(w, gll_ir_constant(&b, var->type, initializer->bits));
    }
    util_put(w->out, ";\n");
}

static void put_functions(glsl_writer *w, const glsl_survey *survey)
{
    const ir_function *main = gll_ir_find_main(w->shader);
    util_for_each (item, &survey->functions) {
        const ir_function *function = *item;
        gll_glsl_call_function(
            w, function,
            function == main ? "main" : gll_glsl_take_name(w, function->name, GLSL_NAME_CALLABLE));
    }
    util_for_each (function, &survey->functions) {
        if (w->out->size)
            util_put_char(w->out, '\n');
        gll_glsl_put_function(w, *function);
    }
}

/* An empty body is how the tree says that a function is defined elsewhere. */
static void refuse_prototypes(glsl_writer *w, const glsl_survey *survey)
{
    util_for_each (item, &survey->functions) {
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
    glsl_survey survey = gll_glsl_survey(w->arena, shader);
    refuse_prototypes(w, &survey);
    gll_glsl_put_stage(w, &survey);
    w->out = &parts[INTERFACE];
    gll_glsl_put_interface(w, &survey);
    gll_abi_refuse_guessed_layouts(shader, &survey.usage);

    bool has_split = false;
    for (uint32_t i = 0; survey.moves_aggregates && i < survey.functions.count; i++)
        has_split |= gll_glsl_split_copies(w, survey.functions.items[i]);
    if (has_split)
        survey = gll_glsl_survey(w->arena, shader);
    gll_glsl_adopt_built_ins(w, &survey);
    gll_glsl_index_own_vertex(w);
    w->out = &parts[BUILT_INS];
    gll_glsl_redeclare_built_ins(w, &survey);

    gll_glsl_tidy(w);
    w->out = &parts[GLOBALS];
    ir_for_each_stmt (stmt, &shader->body) {
        if (is_own_global(&survey, stmt))
            put_global(w, &survey, stmt->var);
    }
    w->out = &parts[FUNCTIONS];
    put_functions(w, &survey);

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
