/* What a Mesa dump does not state: the size of its work group, and the layout of its blocks. A
 * shader is run or written without them only if its results cannot depend on them. */
#include "glsl/abi/passes.h"
#include "util/map.h"

enum { MAX_GROUP_SIZE = 1024 };

#define REFUSE(job, at, ...) gll_fail(job, GLL_ERROR_UNSUPPORTED, at, "cannot use " __VA_ARGS__)

/* ---- The work group ---- */

/* A dump states its group's size only through this constant, if at all. */
static const uint64_t *find_group_size_constant(const ir_shader *shader)
{
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE || stmt->var->type != ir_vector_type(IR_UINT, 3))
            continue;
        const ir_value *value = ir_var_extras(stmt->var)->initializer;
        if (value && ir_built_in_of(stmt->var) == GLL_BUILT_IN_WorkGroupSize)
            return value->bits;
    }
    return NULL;
}

/* Whatever the size, a launch along x alone gives the same global x. */
static bool tells_group_size(const ir_var *var, abi_use use)
{
    if (!abi_is_built_in(var, IR_BUILT_IN_GRID))
        return var->mode == IR_MODE_SHARED && use.is_used;
    return ir_built_in_of(var) == GLL_BUILT_IN_GlobalInvocationID ? use.is_used_beyond_x
                                                                  : use.is_used;
}

static _Noreturn void refuse_without_group_size(gll_job *job, gll_location at, const char *user)
{
    REFUSE(job, at,
           "'%s' without the size of the work group, which the input does not state: "
           "give --group-size=X,Y,Z (gll_options.group_size), or add (workgroup X Y Z)",
           user);
}

static void require_any_size_to_do(const ir_shader *shader, const abi_usage *usage)
{
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE && tells_group_size(stmt->var, abi_use_of(usage, stmt->var)))
            refuse_without_group_size(shader->job, stmt->var->at, stmt->var->name);
    }
    if (usage->has_barrier)
        refuse_without_group_size(shader->job, GLL_NOWHERE, "barrier");
}

void gll_abi_choose_group_size(const ir_shader *shader, const abi_usage *usage, uint32_t size[3])
{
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
        require_any_size_to_do(shader, usage);
        size[0] = IR_DEFAULT_GROUP_SIZE;
        size[1] = size[2] = 1;
    }

    uint64_t plane = (uint64_t)size[0] * size[1];
    if (plane > MAX_GROUP_SIZE || plane * size[2] > MAX_GROUP_SIZE)
        gll_fail(shader->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "work-group size: the limit is %d invocations, and the shader asks for %ux%ux%u",
                 MAX_GROUP_SIZE, size[0], size[1], size[2]);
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
    return abi_declared_as(stmt, IR_MODE_STORAGE) && !ir_without_arrays(stmt->var->type)->is_block;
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
    REFUSE(job, var->at,
           "'%s': %s, and the input states no layout; put a form (structure (block) "
           "NAME (member (offset=N) TYPE %s) ...) ahead of it",
           var->name, reason, var->name);
}

/* Nor does Mesa print the offsets of counters, which matter where several have one binding. */
static void refuse_guessed_counters(const ir_shader *shader)
{
    gll_job *job = shader->job;
    util_map by_binding = {0};
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE || !abi_holds_counters(stmt->var->type))
            continue;
        const int32_t *layout = ir_var_extras(stmt->var)->layout;
        void **earlier =
            gll_map_entry(job->scratch, &by_binding, &layout[IR_LAYOUT_BINDING], sizeof *layout);
        if (*earlier && layout[IR_LAYOUT_OFFSET] == IR_ABSENT)
            REFUSE(job, stmt->var->at,
                   "'%s': it has one binding with another counter, and the input "
                   "states no offsets; give each the qualifier offset=N",
                   stmt->var->name);
        *earlier = stmt->var;
    }
}

void gll_abi_refuse_guessed_layouts(const ir_shader *shader, const abi_usage *usage)
{
    gll_job *job = shader->job;
    bool from_mesa = is_dump(shader);
    if (from_mesa)
        refuse_guessed_counters(shader);
    UTIL_ARRAY(const ir_var *) members = {0};
    ir_for_each_stmt (stmt, &shader->body) {
        if (is_bare_member(stmt) && members.count < ABI_MAX_SLOTS)
            util_push(job->scratch, &members, stmt->var);
    }

    util_for_each (member, &members) {
        const ir_var *var = *member;
        if (!abi_use_of(usage, var).is_used)
            continue;
        util_for_each (other, &members) {
            bool both_unbound = from_mesa && has_no_binding(var) && has_no_binding(*other);
            if (*other != var && (both_unbound || abi_share_binding(var, *other)))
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
