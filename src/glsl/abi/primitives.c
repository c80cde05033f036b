/* Lets geometry and tessellation shaders work where the values of their primitives and vertices
 * lie: see "Primitives" in program.h. With x for gl_GlobalInvocationID.x, in a control shader:
 *
 *     layout(vertices = 4) out;     uint p = x / 4, n = primitives[0];
 *                                   int gl_InvocationID = x - p * 4, gl_PatchVerticesIn = n;
 *     in vec2 uv[];                 uniform vec2 uvs[];
 *     out vec2 st[];                buffer vec2 sts[];
 *     patch out float area;         buffer float areas[];
 *
 *     uv[i]                         uvs[i < n ? primitives[1 + p * n + i] : NONE]
 *     st[i]                         sts[i < 4 ? p * 4 + i : NONE]
 *     st[gl_InvocationID]           sts[x]
 *     area                          areas[p]
 *
 * A patch lies within one work group, so its barrier is the group's.
 */
#include "glsl/abi/slots.h"
#include "ir/share.h"

enum { MAX_INVOCATIONS = 1024, MAX_EMITTED_VERTICES = 1 << 16 };

/* ---- What the shader states ---- */

static uint32_t stated(const ir_shader *shader, ir_setting setting, uint32_t otherwise,
                       uint32_t fewest, uint32_t most)
{
    ir_setting_value value = shader->settings[setting];
    uint32_t number = value.is_set ? (uint32_t)value.number : otherwise;
    if (number < fewest || number > most)
        gll_fail(shader->job, number < fewest ? GLL_ERROR_INVALID : GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "'%s': expected %u to %u, found %u", gll_ir_settings[setting].name, fewest, most,
                 number);
    return number;
}

static void require_setting(const ir_shader *shader, ir_setting setting)
{
    const char *name = gll_ir_settings[setting].name;
    if (!shader->settings[setting].is_set)
        ABI_REFUSE(shader->job, GLL_NOWHERE,
                   "a %s shader that does not state '%s': in IR text, add (layout %s=N)",
                   gll_ir_stage_in_words(shader->stage), name, name);
}

/* A Mesa dump shows how many vertices it reads and writes only as the length of its arrays. */
static uint32_t declared_vertices(const ir_shader *shader, ir_mode mode)
{
    uint32_t length = 0;
    ir_for_each_stmt (stmt, &shader->body) {
        if (abi_declared_as(stmt, mode) && gll_ir_is_per_vertex(shader, stmt->var))
            length = UTIL_MAX(length, stmt->var->type->length);
    }
    return length;
}

static void infer_primitive(const ir_shader *shader, ir_interface *interface)
{
    static const struct {
        ir_setting setting;
        uint32_t vertices;
    } primitives[] = {{IR_SETTING_points, 1},
                      {IR_SETTING_lines, 2},
                      {IR_SETTING_triangles, 3},
                      {IR_SETTING_lines_adjacency, 4},
                      {IR_SETTING_triangles_adjacency, 6}};
    for (size_t i = 0; i < UTIL_COUNT(primitives); i++)
        if (shader->settings[primitives[i].setting].is_set)
            return;
    uint32_t vertices = declared_vertices(shader, IR_MODE_INPUT);
    for (size_t i = 0; i < UTIL_COUNT(primitives); i++)
        interface->settings[primitives[i].setting].is_set = primitives[i].vertices == vertices;
}

static uint32_t patch_size(const ir_shader *shader)
{
    uint32_t length = declared_vertices(shader, IR_MODE_OUTPUT);
    if (length == 0)
        require_setting(shader, IR_SETTING_vertices);
    return stated(shader, IR_SETTING_vertices, length, 1, MAX_INVOCATIONS);
}

/* Each invocation stores the initializers of the outputs that they share, and then they meet. */
static void assign_initializers(ir_shader *shader, abi_usage *usage)
{
    ir_builder b = {.shader = shader};
    ir_block stores = {0};
    ir_for_each_stmt (stmt, &shader->body) {
        ir_var *var = abi_declared_as(stmt, IR_MODE_OUTPUT);
        if (!var || !ir_var_extras(var)->initializer)
            continue;
        gll_ir_link(&stores, NULL, ir_assign(&b, var, var->extra->initializer));
        var->extra->initializer = NULL;
    }
    if (!stores.first)
        return;
    gll_ir_link(&stores, NULL, gll_ir_statement(&b, IR_BARRIER, NULL));
    gll_ir_insert(&b, &shader->body, shader->body.first, &stores);
    usage->has_barrier = true;
}

void gll_abi_count_invocations(ir_shader *shader, abi_usage *usage, ir_interface *interface)
{
    uint32_t *size = interface->group_size;
    size[0] = IR_DEFAULT_GROUP_SIZE;
    size[1] = size[2] = 1;
    if (shader->stage == GLL_STAGE_GEOMETRY) {
        if (usage->emits)
            require_setting(shader, IR_SETTING_max_vertices);
        infer_primitive(shader, interface);
        interface->primitive_invocations =
            stated(shader, IR_SETTING_invocations, 1, 1, MAX_INVOCATIONS);
        interface->output_vertices =
            stated(shader, IR_SETTING_max_vertices, 0, 0, MAX_EMITTED_VERTICES);
    } else if (shader->stage == GLL_STAGE_TESS_CONTROL) {
        uint32_t vertices = interface->primitive_invocations = patch_size(shader);
        interface->output_vertices = 1;
        interface->settings[IR_SETTING_vertices] = (ir_setting_value){true, (int32_t)vertices};
        assign_initializers(shader, usage);

        /* Patches that share a group fit in one subgroup. That runs in step, so the barrier costs
         * nothing, and holds even if only some of them come to it. */
        if (usage->has_barrier)
            size[0] = vertices * UTIL_MAX(interface->subgroup_size / vertices, 1u);
    }
}

/* ---- The invocation's primitive ---- */

typedef struct lowerer {
    ir_shader *shader;
    ir_interface *interface;
    ir_var *global_id;
    ir_var *primitives;
    ir_var *primitive;
    ir_var **arrays; /* by slot, for the variables that are lowered here */
} lowerer;

static ir_var *declare_numbers(lowerer *l, ir_builder *b, gll_slot_kind kind, const char *name)
{
    gll_slot *slot = gll_abi_add_slot(l->shader->job, l->interface, kind, name);
    slot->stride = slot->bytes = sizeof(uint32_t);
    return abi_declare_slot(b, l->interface, slot, ir_scalar_type(IR_UINT));
}

static ir_value *find_primitive(lowerer *l, ir_builder *b)
{
    ir_value *x = abi_global_x(b, &l->global_id);
    if (l->shader->stage == GLL_STAGE_TESS_EVALUATION)
        return abi_element(b, declare_numbers(l, b, GLL_SLOT_PATCH_NUMBERS, "patch_numbers"), x);
    return ir_div_imm(b, x, l->interface->primitive_invocations);
}

static ir_value *first_invocation(lowerer *l, ir_builder *b)
{
    return ir_mul_imm(b, ir_load(b, l->primitive), l->interface->primitive_invocations);
}

static ir_value *vertex_count(lowerer *l, ir_builder *b)
{
    return abi_element(b, l->primitives, ir_uint(b, 0));
}

static ir_stmt *assign_built_in(lowerer *l, ir_builder *b, ir_var *var)
{
    if (!ir_is_scalar(var->type) || !ir_is_integer(var->type->base))
        gll_fail(l->shader->job, GLL_ERROR_INVALID, var->at,
                 "the type of '%s': expected int, found %s", var->name,
                 gll_ir_type_name(l->shader->job->scratch, var->type));
    ir_value *value = ir_built_in_of(var) == GLL_BUILT_IN_InvocationID
                          ? ir_sub(b, abi_global_x(b, &l->global_id), first_invocation(l, b))
                          : vertex_count(l, b);
    abi_make_private(l->shader, var);
    return ir_assign(b, var, ir_convert(b, value, var->type->base));
}

static void begin_invocation(lowerer *l, ir_builder *b)
{
    ir_block start = {0};
    l->primitives = declare_numbers(l, b, GLL_SLOT_PRIMITIVES, "primitives");
    l->primitive = abi_declare_uint(b, "primitive");
    gll_ir_link(&start, NULL, ir_assign(b, l->primitive, find_primitive(l, b)));
    ir_for_each_stmt (stmt, &l->shader->body) {
        if (stmt->kind == IR_DECLARE && abi_follows_from_primitive(l->shader, stmt->var))
            gll_ir_link(&start, NULL, assign_built_in(l, b, stmt->var));
    }
    gll_ir_insert(b, &l->shader->body, l->shader->body.first, &start);
}

/* ---- Inputs and outputs ---- */

/* Each slot's array takes the place of its variable's declaration. */
static void declare_arrays(lowerer *l, ir_builder *b)
{
    l->arrays = UTIL_NEW_ARRAY(l->shader->job->scratch, ir_var *, l->interface->slots.count);
    for (ir_stmt *stmt = l->shader->body.first, *next; stmt; stmt = next) {
        next = stmt->next;
        const gll_slot *slot =
            stmt->kind == IR_DECLARE ? abi_slot_of(l->interface, stmt->var) : NULL;
        if (!slot || slot->rate == GLL_PER_INVOCATION)
            continue;
        const ir_type *type = stmt->var->type;
        l->arrays[ir_storage_of(stmt->var).slot] = abi_declare_slot(
            b, l->interface, slot, slot->rate == GLL_PER_VERTEX ? type->element : type);
        gll_ir_unlink(&l->shader->body, stmt);
    }
}

/* The slot's array, if the value is all of an input or an output of this rate. */
static ir_var *array_of(const lowerer *l, const ir_value *value, gll_rate rate)
{
    const gll_slot *slot = value->kind == IR_VAR_REF ? abi_slot_of(l->interface, value->var) : NULL;
    return slot && slot->rate == rate ? l->arrays[ir_storage_of(value->var).slot] : NULL;
}

static split_use keep_vertices_apart(void *context, const ir_value *value)
{
    return array_of(context, value, GLL_PER_VERTEX) ? SPLIT_BY_PARTS : SPLIT_FREELY;
}

/* `vertex` if `index` is below `count`, and else a number that lies outside any buffer. */
static ir_value *if_below(ir_builder *b, ir_value *index, ir_value *count, ir_value *vertex)
{
    return ir_select(b, ir_less(b, index, count), vertex, ir_uint(b, UINT32_MAX));
}

static ir_value *input_vertex(lowerer *l, ir_builder *b, ir_value *index)
{
    ir_value *i = ir_convert(b, index, IR_UINT), *count = vertex_count(l, b);
    ir_value *first = ir_add_imm(b, ir_mul(b, ir_load(b, l->primitive), count), 1);
    return if_below(b, i, count, abi_element(b, l->primitives, ir_add(b, first, i)));
}

static ir_value *output_vertex(lowerer *l, ir_builder *b, ir_value *index)
{
    if (index->kind == IR_VAR_REF && ir_built_in_of(index->var) == GLL_BUILT_IN_InvocationID)
        return abi_global_x(b, &l->global_id);
    ir_value *i = ir_convert(b, index, IR_UINT);
    return if_below(b, i, ir_uint(b, l->interface->primitive_invocations),
                    ir_add(b, first_invocation(l, b), i));
}

static void lower_reference(ir_iter *it, ir_value *value)
{
    lowerer *l = it->context;
    ir_builder *b = &it->builder;
    ir_var *array = array_of(l, value, GLL_PER_PRIMITIVE);
    if (array)
        gll_ir_replace(it, abi_element(b, array, ir_load(b, l->primitive)));

    array = value->kind == IR_ARRAY_REF ? array_of(l, value->src[0], GLL_PER_VERTEX) : NULL;
    if (array) {
        ir_value *vertex = ir_is_memory(array) ? output_vertex(l, b, value->src[1])
                                               : input_vertex(l, b, value->src[1]);
        gll_ir_replace(it, abi_element(b, array, vertex));
    }
}

void gll_abi_lower_primitives(ir_shader *shader, ir_interface *interface)
{
    if (!abi_reads_primitives(shader))
        return;
    lowerer l = {.shader = shader, .interface = interface};
    ir_builder b = {.shader = shader};
    begin_invocation(&l, &b);
    declare_arrays(&l, &b);
    gll_split_uses(shader, keep_vertices_apart, &l);
    gll_ir_iterate(shader, &(ir_visitor){.value = lower_reference, .context = &l});
}
