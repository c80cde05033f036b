/* The built-ins of compute shaders. The size of the group is known by now, and the launch gives the
 * rest:
 *
 *     in uvec3 gl_WorkGroupSize;              uvec3 gl_WorkGroupSize = uvec3(8, 8, 1);
 *     in uvec3 gl_LocalInvocationID;          the same, with IR_STORAGE_LAUNCH
 *
 * The global id and the local index follow from the others, but are left to the targets. Which ids
 * a launch starts from differs among them, and x86 must add the lane's number last to keep the rest
 * of the sum in its scalar unit.
 */
#include "glsl/abi/passes.h"
#include "ir/build.h"

void gll_abi_check_grid_type(gll_job *job, const ir_var *var)
{
    const ir_type *type = abi_declared_type(var);
    unsigned rows = ir_built_in_of(var) == GLL_BUILT_IN_LocalInvocationIndex ? 1 : 3;
    if (type != ir_vector_type(IR_UINT, rows) && type != ir_vector_type(IR_INT, rows))
        gll_fail(job, GLL_ERROR_INVALID, var->at, "the type of '%s': expected %s, found %s",
                 var->name, ir_vector_type(IR_UINT, rows)->name,
                 gll_ir_type_name(job->scratch, type));
}

void gll_abi_lower_grid(ir_shader *shader, const uint32_t group_size[3])
{
    const uint64_t size[] = {group_size[0], group_size[1], group_size[2]};
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE || !abi_is_built_in(stmt->var, IR_BUILT_IN_GRID))
            continue;
        ir_var *var = stmt->var;
        ir_var_extra *extras = gll_ir_edit_extras(shader, var);
        gll_abi_check_grid_type(shader->job, var);
        if (extras->built_in == GLL_BUILT_IN_WorkGroupSize ||
            extras->built_in == GLL_BUILT_IN_LocalGroupSizeARB)
            extras->initializer =
                gll_ir_constant(&(ir_builder){.shader = shader, .at = var->at}, var->type, size);
        else
            extras->storage.kind = IR_STORAGE_LAUNCH;
    }
}
