/* What a Mesa dump does not state: the size of its work group, and the layout of its blocks. A
 * shader runs without them only if its results cannot depend on them. */
#include "ir/interface/steps.h"
#include "util/map.h"

/* ---- The work group ---- */

/* A dump states its group's size only through this constant, if at all. */
static const uint64_t *find_group_size_constant(const ir_shader *shader)
{
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE || stmt->var->type != ir_vector_type(IR_UINT, 3))
            continue;
        const ir_value *value = ir_var_extras(stmt->var)->initializer;
        if (value && ir_built_in_of(stmt->var) == IR_BUILT_IN_WorkGroupSize)
            return value->bits;
    }
    return NULL;
}

static bool tells_group_size(ir_home_kind home, ir_usage usage)
{
    switch (home) {
    case IR_HOME_PRIVATE:
    case IR_HOME_BUFFER:
    case IR_HOME_INVOCATION: return false;
    case IR_HOME_GLOBAL_ID: return usage.beyond_x;
    default: return usage.used;
    }
}

static _Noreturn void refuse_without_group_size(gll_job *job, gll_location at, const char *user)
{
    gll_fail(job, GLL_ERROR_UNSUPPORTED, at,
             "cannot run '%s' without the size of the work group, which the input does not state: "
             "give --group-size=X,Y,Z (gll_options.group_size), or add (workgroup X Y Z)",
             user);
}

static void require_any_size_to_do(const ir_shader *shader, const ir_survey *survey,
                                   const ir_interface *interface)
{
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE &&
            tells_group_size(ir_home_of(interface, stmt->var).kind, ir_usage_of(survey, stmt->var)))
            refuse_without_group_size(shader->job, stmt->var->at, stmt->var->name);
    }
    if (survey->has_barrier)
        refuse_without_group_size(shader->job, GLL_NOWHERE, "barrier");
}

void gll_ir_choose_group_size(const ir_shader *shader, const ir_survey *survey,
                              ir_interface *interface)
{
    uint32_t *size = interface->group_size;
    const uint64_t *constant = find_group_size_constant(shader);
    for (unsigned axis = 0; axis < 3; axis++) {
        size[axis] = shader->group_size[axis];
        if (constant && size[axis] && size[axis] != constant[axis])
            gll_fail(shader->job, GLL_ERROR_INVALID, GLL_NOWHERE,
                     "the work group is given as %u along %c, but gl_WorkGroupSize says %u",
                     size[axis], "xyz"[axis], (uint32_t)constant[axis]);
        if (constant)
            size[axis] = (uint32_t)constant[axis];
    }
    if (!size[0] || !size[1] || !size[2]) {
        require_any_size_to_do(shader, survey, interface);
        memcpy(size, (const uint32_t[3]){IR_DEFAULT_GROUP_SIZE, 1, 1},
               sizeof interface->group_size);
    }

    uint64_t plane = (uint64_t)size[0] * size[1];
    if (plane > IR_MAX_GROUP_SIZE || plane * size[2] > IR_MAX_GROUP_SIZE)
        gll_fail(shader->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "work-group size: the limit is %d invocations, and the shader asks for %ux%ux%u",
                 IR_MAX_GROUP_SIZE, size[0], size[1], size[2]);
}

/* ---- Blocks ---- */

/* Mesa prints a block that has no instance name as its members, each a variable of its own:
 *
 *     buffer B { uint count; vec4 data[]; };
 * becomes
 *     (declare (shader_storage) uint count) (declare (shader_storage) (array vec4 0) data)
 *
 * and leaves out binding 0. In other IR, variables without a binding are buffers apart. */
static bool is_bare_member(const ir_stmt *stmt)
{
    return stmt->kind == IR_DECLARE && stmt->var->mode == IR_MODE_STORAGE &&
           !ir_without_arrays(stmt->var->type)->is_block;
}

/* Cut from its log, a dump still has Mesa's own numbers on its built-ins. */
static bool is_dump(const ir_shader *shader)
{
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE && ir_built_in_of(stmt->var) &&
            ir_var_extras(stmt->var)->layout[IR_LAYOUT_LOCATION] != IR_ABSENT)
            return true;
    }
    return shader->origin;
}

static bool has_no_binding(const ir_var *var)
{
    return ir_var_extras(var)->layout[IR_LAYOUT_BINDING] == IR_ABSENT;
}

static _Noreturn void refuse_layout(gll_job *job, const ir_var *var, const char *reason)
{
    gll_fail(job, GLL_ERROR_UNSUPPORTED, var->at,
             "cannot run '%s': %s, and the input states no layout; put a form (structure (block) "
             "NAME (member (offset=N) TYPE %s) ...) ahead of it",
             var->name, reason, var->name);
}

/* Nor does Mesa print the offsets of counters, which matter where several have one binding. */
static void refuse_guessed_counters(const ir_shader *shader)
{
    gll_job *job = shader->job;
    util_map by_binding = {0};
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE || !ir_is_counter_type(stmt->var->type))
            continue;
        const int32_t *layout = ir_var_extras(stmt->var)->layout;
        void **earlier =
            gll_map_slot(job->scratch, &by_binding, &layout[IR_LAYOUT_BINDING], sizeof *layout);
        if (*earlier && layout[IR_LAYOUT_OFFSET] == IR_ABSENT)
            gll_fail(job, GLL_ERROR_UNSUPPORTED, stmt->var->at,
                     "cannot run '%s': it has one binding with another counter, and the input "
                     "states no offsets; give each the qualifier offset=N",
                     stmt->var->name);
        *earlier = stmt->var;
    }
}

void gll_ir_refuse_guessed_layouts(const ir_shader *shader, const ir_survey *survey)
{
    gll_job *job = shader->job;
    bool from_mesa = is_dump(shader);
    if (from_mesa)
        refuse_guessed_counters(shader);
    UTIL_ARRAY(const ir_var *) members = {0};
    ir_for_each_stmt (stmt, &shader->body) {
        if (is_bare_member(stmt) && members.count < IR_MAX_SLOTS)
            util_push(job->scratch, &members, stmt->var);
    }

    util_for_each (member, &members) {
        const ir_var *var = *member;
        if (!ir_usage_of(survey, var).used)
            continue;
        util_for_each (other, &members) {
            bool both_unbound = from_mesa && has_no_binding(var) && has_no_binding(*other);
            if (*other != var && (both_unbound || ir_share_binding(var, *other)))
                refuse_layout(
                    job, var,
                    gll_arena_format(job->scratch, "it has one binding with '%s'", (*other)->name));
        }
        const ir_type *element = ir_without_arrays(var->type);
        if (from_mesa && ir_is_matrix(element))
            refuse_layout(job, var, "a matrix may lie by rows or by columns");
        if (var->qualifiers & IR_UNKNOWN_LAYOUT)
            refuse_layout(job, var, "its block is not plain std430 in the log's source");
        if (element->is_implied)
            refuse_layout(job, var, "its struct may be padded in several ways");
    }
}
