/* Removes what the language lacks and the shader only declares. A header that all stages include
 * must not keep one from WebGL2. The writer refuses what is left. */
#include "ir/iterate.h"
#include "link/adapt/adapt.h"
#include "link/edit.h"

static bool is_lacking(const glsl_language *language, const ir_var *var)
{
    const ir_type *type = ir_without_arrays(var->type);
    if (var->mode == IR_MODE_STORAGE)
        return !glsl_has(language, 430, 310);
    if (var->mode == IR_MODE_UNIFORM && var->type->base == IR_ARRAY && var->type->length == 0)
        return true;
    if (var->mode != IR_MODE_UNIFORM || type->base != IR_OPAQUE)
        return false;
    ir_opaque opaque = type->opaque;
    if (opaque.kind == GLL_OPAQUE_IMAGE || opaque.kind == GLL_OPAQUE_COUNTER)
        return !glsl_has(language, 420, 310);
    if (opaque.dimension == GLL_DIMENSION_CUBE && opaque.is_arrayed)
        return !glsl_has(language, 400, 320);
    return language->es &&
           (opaque.is_multisampled || opaque.dimension == GLL_DIMENSION_1D ||
            opaque.dimension == GLL_DIMENSION_RECT || opaque.dimension == GLL_DIMENSION_BUFFER);
}

static void note_discard(ir_iter *it, ir_stmt *stmt)
{
    *(bool *)it->context |= stmt->kind == IR_DISCARD || stmt->kind == IR_DEMOTE;
}

/* No target has stores to memory, so only the fragment's own fate can tell when it is tested. */
static void drop_early_tests(link_stage *stage)
{
    ir_setting_value *early = &stage->shader->settings[IR_SETTING_early_fragment_tests];
    if (!early->is_set || gll_link_find_built_in(stage, GLL_BUILT_IN_FragDepth) ||
        gll_link_find_built_in(stage, GLL_BUILT_IN_SampleMask))
        return;
    early->is_set = false;
    gll_ir_iterate(stage->shader, &(ir_visitor){.stmt = note_discard, .context = &early->is_set});
    if (!early->is_set)
        stage->lost_setting = "early_fragment_tests";
}

void gll_link_drop_unused(link_stage *stage)
{
    const glsl_language *language = &stage->program->language;
    if (!language->is_target)
        return;
    drop_early_tests(stage);
    bool is_counted = false;
    link_for_each_item (item, stage) {
        if (!is_lacking(language, item->var))
            continue;
        if (!is_counted)
            gll_link_count_uses(stage);
        is_counted = true;
        if (item->uses.all == 0) {
            gll_link_note(item, "is gone: it is unused, and %s has none of its kind",
                          language->name);
            gll_link_remove(item);
        }
    }
}
