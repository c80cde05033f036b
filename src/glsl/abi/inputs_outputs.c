/* Makes inputs and outputs private variables, and copies them from and to their slots, which are
 * arrays with an element for each invocation. With x for gl_GlobalInvocationID.x:
 *
 *     in vec2 uv;                 vec2 uv;      uniform vec2 uvs[];
 *     out vec4 colour;            vec4 colour;  buffer vec4 colours[];
 *                                 uv = uvs[x];
 *     main();                     main();
 *                                 colours[x] = colour;
 *
 * An input larger than a vector is not copied, since an index into it is cheaper in memory:
 *
 *     use(weights[i]);            use(all_weights[x][i]);
 */
#include "glsl/abi/slots.h"

typedef struct lowerer {
    const ir_interface *interface;
    ir_var *global_id;
    ir_var **arrays; /* by slot */
} lowerer;

static ir_value *own_element(lowerer *l, ir_builder *b, const ir_var *var)
{
    return abi_element(b, l->arrays[ir_storage_of(var).slot], abi_global_x(b, &l->global_id));
}

/* `start` is the first statement of the shader's own. */
static void make_private(lowerer *l, ir_builder *b, ir_var *var, ir_stmt *start)
{
    ir_value *element = own_element(l, b, var);
    if (var->mode == IR_MODE_OUTPUT)
        gll_ir_link(&b->shader->body, NULL, gll_ir_assign(b, element, ir_load(b, var)));
    else
        gll_ir_link(&b->shader->body, start, ir_assign(b, var, element));
    abi_make_private(b->shader, var);
}

/* There is one sample in a pixel, at its centre, so it is the same wherever it is interpolated. */
static void lower_read(ir_iter *it, ir_value *value)
{
    lowerer *l = it->context;
    if (value->kind == IR_VAR_REF && abi_slot_of(l->interface, value->var))
        gll_ir_replace(it, own_element(l, &it->builder, value->var));
    if (ir_is_op(value, IR_interpolate_at_centroid) || ir_is_op(value, IR_interpolate_at_sample))
        gll_ir_replace(it, value->src[0]);
}

void gll_abi_lower_inputs_and_outputs(ir_shader *shader, const ir_interface *interface)
{
    lowerer l = {interface,
                 .arrays = UTIL_NEW_ARRAY(shader->job->scratch, ir_var *, interface->slots.count)};
    ir_stmt *start = shader->body.first;
    bool has_reads_to_lower = shader->operations[IR_interpolate_at_centroid] ||
                              shader->operations[IR_interpolate_at_sample];
    ir_for_each_stmt (stmt, &shader->body) {
        const gll_slot *slot = stmt->kind == IR_DECLARE ? abi_slot_of(interface, stmt->var) : NULL;
        if (!slot || slot->is_idle_input)
            continue;
        ir_builder b = {.shader = shader, .at = stmt->at};
        l.arrays[ir_storage_of(stmt->var).slot] =
            abi_declare_slot(&b, interface, slot, stmt->var->type);
        if (slot->is_written || ir_is_scalar_or_vector(stmt->var->type))
            make_private(&l, &b, stmt->var, start);
        else
            has_reads_to_lower = true;
    }
    if (has_reads_to_lower)
        gll_ir_iterate(shader, &(ir_visitor){.value = lower_read, .context = &l});
}
