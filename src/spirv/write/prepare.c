/* Lowers the operations that SPIR-V lacks, and has main do what only the tree does before it:
 *
 *     out vec4 colour = vec4(1);              out vec4 colour;
 *     in uint64_t gl_SubGroupEqMaskARB;       in uvec4 gl_SubgroupEqMask;  uint64_t mask;
 *     float scale;  scale = f();              float scale;
 *     void main() { ... }                     void main() {
 *                                                 colour = vec4(1);
 *                                                 mask = packUint2x32(gl_SubgroupEqMask.xy);
 *                                                 scale = f();  ...
 *                                             }
 */
#include "spirv/write/prepare.h"

#include "ir/arithmetic.h"
#include "ir/opaque.h"
#include "spirv/write/write.h"

void gll_spirv_plan_for_writer(lower_plan *plan)
{
    gll_plan_add_pass(plan, LOWER_addsat);
    gll_plan_add_odd_bit_operations(plan);
}

/* Gives the statement that fills in what becomes a private variable, or null. */
static ir_stmt *replace_mask(ir_builder *b, ir_stmt *declaration)
{
    ir_var *var = declaration->var;
    gll_built_in built_in = ir_built_in_of(var);
    if (built_in < GLL_BUILT_IN_SubGroupEqMaskARB || built_in > GLL_BUILT_IN_SubGroupLtMaskARB ||
        var->type != ir_scalar_type(IR_UINT64))
        return NULL;
    ir_var *words = gll_ir_built_in_variable(
        b, GLL_BUILT_IN_SubgroupEqMask + (built_in - GLL_BUILT_IN_SubGroupEqMaskARB),
        ir_vector_type(IR_UINT, 4), IR_MODE_INPUT);
    gll_ir_link(&b->shader->body, declaration, gll_ir_declare(b, words));
    var->mode = IR_MODE_AUTO;
    var->name = "mask";
    var->extra = NULL;
    return ir_assign(b, var,
                     ir_op1(b, IR_pack_uint_2x32,
                            gll_ir_swizzle(b, ir_load(b, words), ir_leading_swizzle(2), 2)));
}

static ir_stmt *start_of(ir_builder *b, ir_stmt *declaration)
{
    ir_var *var = declaration->var;
    ir_value *initializer = ir_var_extras(var)->initializer;
    if (initializer && var->mode == IR_MODE_OUTPUT)
        return ir_assign(b, var, initializer);
    return replace_mask(b, declaration);
}

static void move_into_main(ir_shader *shader, ir_function *entry)
{
    gll_ir_move_into_main(shader, entry);
    ir_stmt *first = entry->body.first;
    ir_for_each_stmt (stmt, &shader->body) {
        ir_builder b = {.shader = shader, .at = stmt->at};
        ir_stmt *start = stmt->kind == IR_DECLARE ? start_of(&b, stmt) : NULL;
        if (start)
            gll_ir_link(&entry->body, first, start);
    }
}

ir_function *gll_spirv_prepare(ir_shader *shader)
{
    ir_function *entry = gll_ir_find_main(shader);
    if (!entry || entry->parameters.count || entry->result_type->base != IR_VOID)
        gll_fail(shader->job, GLL_ERROR_UNSUPPORTED, entry ? entry->at : GLL_NOWHERE,
                 "SPIR-V needs a function 'void main()'");
    move_into_main(shader, entry);
    /* An image's format is part of its type, and a combined sampler cannot leave its block. */
    lower_plan plan = {.whole_passes[LOWER_inline] = gll_ir_passes_resources(shader),
                       .flags = GLL_PORTABLE};
    gll_spirv_plan_for_writer(&plan);
    gll_plan_run(shader, &plan);
    return entry;
}
