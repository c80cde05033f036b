/* Images, and buffers that overlap.
 *
 * The views of a pool differ in type and in where they start, but agree on its cells, of which each
 * invocation owns two. So an invocation sees its own writes through every view, and no other's:
 *
 *     cells of 8 bytes     | invocation 0 | invocation 1 | invocation 2 |
 *     double[], from 0     |      0       |      1       |      2       |
 *     uint[], from 12                     |      |   0   |   1  |   2   |
 */
#include "generator.h"
#include "ir/text/syntax.h"

#include "ir/format.h"

enum { CELLS_EACH = 2 };

ir_value *own_element_index(generator *g, root resource)
{
    ir_builder *b = g->b;
    int64_t turn = one_in(g, 4);
    ir_value *index = invocation_index(g);
    index = g->keeps_results_together ? ir_add_imm(b, ir_mul_imm(b, index, CELLS_EACH), turn)
                                      : ir_add_imm(b, index, turn * MOST_INVOCATIONS);
    index = ir_add_imm(b, ir_mul_imm(b, index, resource.per_cell), -(int64_t)resource.shift);
    if (resource.per_cell == 1 || !one_in(g, 2))
        return index;
    ir_value *within = random_value(g, ir_scalar_type(IR_UINT), 0);
    return ir_add(b, index, ir_and_imm(b, within, resource.per_cell - 1));
}

/* ---- Declarations ---- */

static void bind_to_pool(generator *g, ir_var *var, int32_t pool, uint32_t first_byte)
{
    int32_t *layout = gll_ir_edit_extras(g->b->shader, var)->layout;
    if (!g->lacks_sets) {
        layout[IR_LAYOUT_SET] = pool;
        layout[IR_LAYOUT_BINDING] = (int32_t)(var->id * POOL_SHIFTS + first_byte);
    }
    var->qualifiers &= ~(uint32_t)IR_RESTRICT;
}

static int32_t *binding_of(generator *g, ir_var *var)
{
    return &gll_ir_edit_extras(g->b->shader, var)->layout[IR_LAYOUT_BINDING];
}

static void join_pool(generator *g, root *resource, uint32_t stride, uint32_t cell_bytes)
{
    resource->per_cell = cell_bytes / stride;
    resource->shift = one_in(g, 2) ? pick(g, 4) : 0;
    if (g->plan->aligns_words && resource->shift * stride % 4)
        resource->shift = 0;
    bind_to_pool(g, resource->var, OWNED_POOL, resource->shift * stride);
}

static ir_var *add_block(generator *g, const char *stem, const ir_type *array, ir_mode mode)
{
    ir_member member = {next_name(g, "elements"), .type = array};
    const ir_type *block = gll_ir_struct_type(g->b->shader, GLL_NOWHERE, next_name(g, "Block"),
                                              &member, 1, IR_STRUCT_BLOCK);
    return add_global(g, next_name(g, stem), block, mode);
}

static void add_view(generator *g, uint32_t cell_bytes)
{
    const ir_type *element = random_vector_type(g, IR_TYPES_NUMBER);
    if (ir_natural_stride(element) > cell_bytes || one_in(g, 4))
        element = ir_scalar_type(IR_UINT);
    uint32_t stride = ir_natural_stride(element);
    /* spirv-opt takes what a view cannot write for a constant. */
    bool may_be_read_only = !(g->plan->is_for_driver && g->plan->is_relaxed);
    bool is_uniform = may_be_read_only && one_in(g, 8);
    uint32_t length = is_uniform || one_in(g, 4) ? (POOL_BYTES - POOL_SHIFTS) / stride : 0;
    ir_var *var = add_block(g, "view", array_of(g, element, length),
                            is_uniform ? IR_MODE_UNIFORM : IR_MODE_STORAGE);
    root view = {var, element,
                 .kind = is_uniform || one_in(g, 3) ? ROOT_OWN_INPUT : ROOT_OWN_BUFFER};
    join_pool(g, &view, stride, cell_bytes);
    if (may_be_read_only && !is_uniform && !is_writable(&view) && one_in(g, 2))
        var->qualifiers |= IR_READONLY;

    ir_var *previous = g->resources.count > 0 ? util_last(&g->resources).var : NULL;
    uint32_t first_byte = previous ? (uint32_t)*binding_of(g, previous) % POOL_SHIFTS : 0;
    if (previous && previous->mode == var->mode && first_byte % stride == 0 && one_in(g, 3)) {
        *binding_of(g, var) = *binding_of(g, previous);
        view.shift = first_byte / stride;
    }
    util_push(g->arena, &g->resources, view);
    util_push(g->arena, &g->roots, view);
}

static const char *random_format(generator *g)
{
    static const char *const ODD[] = {"r32ui", "r32i", "r11f_g11f_b10f", "rgb10_a2", "rgb10_a2ui"};
    static const char *const CHANNELS[] = {"r", "rg", "rgba"};
    static const char *const KINDS[] = {"32f", "16f", "16", "8",    "16_snorm", "8_snorm",
                                        "32i", "16i", "8i", "32ui", "16ui",     "8ui"};
    if (one_in(g, 3))
        return ODD[pick(g, UTIL_COUNT(ODD))];
    const char *channels = CHANNELS[pick(g, UTIL_COUNT(CHANNELS))];
    return gll_arena_format(g->arena, "%s%s", channels, KINDS[pick(g, UTIL_COUNT(KINDS))]);
}

/* Its root's type is that of its colours. With cells of no bytes, it stays out of the pool. */
static void add_image(generator *g, uint32_t cell_bytes)
{
    static const char *const SHAPES[3][3] = {
        {"1D", "1D", "Buffer"}, {"2D", "2DRect", "1DArray"}, {"3D", "2DArray", "CubeArray"}};
    ir_shader *shader = g->b->shader;
    const char *format = random_format(g);
    ir_base base = strstr(format, "ui") ? IR_UINT : strchr(format, 'i') ? IR_INT : IR_FLOAT;
    const char *prefix = base == IR_UINT ? "u" : base == IR_INT ? "i" : "";
    unsigned axes = 1 + pick(g, 3);
    const char *shape = SHAPES[axes - 1][pick(g, 3)];
    bool is_for_vulkan = g->plan->is_for_driver && !g->lacks_sets;
    if (is_for_vulkan && strcmp(shape, "2DRect") == 0)
        shape = "2D";
    const char *kind = gll_arena_format(g->arena, "%simage%s", prefix, shape);
    ir_opaque opaque;
    gll_ir_read_opaque_name((text_span){kind, strlen(kind)}, &opaque);
    ir_var *var = add_global(g, next_name(g, gll_arena_format(g->arena, "image%u_", axes)),
                             gll_ir_opaque_type(shader, GLL_NOWHERE, opaque), IR_MODE_UNIFORM);
    gll_ir_edit_extras(shader, var)->image_format = gll_ir_find_format(format, strlen(format));

    root image = {var, ir_vector_type(base, 4), ROOT_OWN_BUFFER, .per_cell = 1};
    uint32_t texel_bytes = gll_ir_texel_type(gll_ir_image_format(var))->size;
    if (texel_bytes <= cell_bytes) {
        join_pool(g, &image, texel_bytes, cell_bytes);
        image.kind = one_in(g, 3) ? ROOT_OWN_INPUT : ROOT_OWN_BUFFER;
    } else if (one_in(g, 3)) {
        image.kind = ROOT_INPUT_BUFFER;
        var->qualifiers |= IR_READONLY;
    }
    util_push(g->arena, &g->resources, image);
}

void add_resources(generator *g)
{
    static const uint32_t CELL_BYTES[] = {0, 0, 0, 4, 4, 8, 16, 32};
    uint32_t cell_bytes = g->lacks_sets ? 0 : CELL_BYTES[pick(g, UTIL_COUNT(CELL_BYTES))];
    for (uint32_t count = cell_bytes ? 2 + pick(g, 3) : 0; count > 0; count--)
        add_view(g, cell_bytes);
    for (uint32_t count = one_in(g, 2) ? 1 + pick(g, 2) : 0; count > 0; count--)
        add_image(g, one_in(g, 2) ? cell_bytes : 0);
}

void add_mailboxes(generator *g)
{
    const ir_type *array = array_of(g, random_vector_type(g, IR_TYPES_NUMBER), 0);
    g->outbox = add_block(g, "outbox", array, IR_MODE_STORAGE);
    bind_to_pool(g, g->outbox, MAIL_POOL, 0);
    g->outbox->qualifiers |= IR_COHERENT;
    if (one_in(g, 4)) {
        g->outbox->qualifiers |= IR_RESTRICT;
        g->inbox = g->outbox;
        return;
    }
    g->inbox = add_block(g, "inbox", array, IR_MODE_STORAGE);
    bind_to_pool(g, g->inbox, MAIL_POOL, 0);
    if (g->lacks_sets || one_in(g, 2))
        *binding_of(g, g->inbox) = *binding_of(g, g->outbox);
    if (!takes_atomics(array->element) && !ir_is_coherent(g->inbox))
        g->inbox->qualifiers |= IR_COHERENT;
}

/* ---- Accesses ---- */

/* Some lie outside along one axis, where a row's end must not lead into the next. */
static ir_value *coordinate_in(generator *g, root image)
{
    ir_builder *b = g->b;
    unsigned axes = image_axes(image.var->name);
    const int32_t *size = IMAGE_SIZES[axes - 1];
    if (image.kind == ROOT_INPUT_BUFFER)
        return ir_add_imm(b, ir_and_imm(b, random_value(g, ir_vector_type(IR_INT, axes), 1), 7),
                          -1);

    ir_value *index = own_element_index(g, image), *along[3];
    for (unsigned axis = 0; axis < axes; axis++) {
        along[axis] =
            axis + 1 < axes ? ir_op2(b, IR_mod, index, ir_imm(b, index, size[axis])) : index;
        index = ir_div_imm(b, index, size[axis]);
        if (axis + 1 < axes && one_in(g, 12))
            along[axis] = ir_add_imm(b, along[axis], one_in(g, 2) ? size[axis] : -size[axis]);
    }
    return ir_as_signed(b, ir_vector(b, axes, along));
}

static void call_on_image(generator *g, ir_block *block, ir_intrinsic intrinsic, root image,
                          const ir_type *operand_type, ir_value *result)
{
    ir_builder *b = g->b;
    ir_value *arguments[4] = {ir_load(b, image.var)};
    unsigned count = gll_ir_intrinsics[intrinsic].fewest_arguments;
    for (unsigned i = 1; i < count; i++) {
        arguments[i] = i == 1 ? coordinate_in(g, image) : random_value(g, operand_type, 1);
        arguments[i] = without_nan(b, flushed(g, arguments[i], IR_FLOAT16));
    }
    emit(block, gll_ir_call(b, gll_ir_intrinsic(b, intrinsic), result, count, arguments));
}

static void access_image(generator *g, ir_block *block, root image)
{
    const char *format = gll_ir_image_format(image.var)->name;
    const ir_type *scalar = ir_scalar_type(image.type->base);
    bool writes = is_writable(&image) && one_in(g, 2);
    if (writes && strncmp(format, "r32", 3) == 0 && takes_atomics(scalar) && one_in(g, 2)) {
        ir_intrinsic atomic = IR_INTRINSIC_image_atomic_add + pick(g, 8);
        call_on_image(g, block, atomic, image, scalar, variable_of(g, scalar));
    } else if (writes) {
        call_on_image(g, block, IR_INTRINSIC_image_store, image, image.type, NULL);
    } else if (one_in(g, 8)) {
        ir_value *size = variable_of(g, ir_vector_type(IR_INT, image_axes(image.var->name)));
        call_on_image(g, block, IR_INTRINSIC_image_size, image, NULL, size);
    } else {
        /* A normalised channel is a quotient. */
        ir_var *colour = add_local(g, "colour", image.type);
        colour->qualifiers |= g->plan->is_relaxed ? IR_PRECISE : 0;
        call_on_image(g, block, IR_INTRINSIC_image_load, image, NULL, ir_load(g->b, colour));
        emit_observation(g, block, flushed(g, ir_load(g->b, colour), IR_FLOAT16));
    }
}

static void access_view(generator *g, ir_block *block, root view)
{
    ir_value *element = start_at(g, view, 0);
    if (!is_writable(&view) || one_in(g, 2))
        emit_observation(g, block, element);
    else if (takes_atomics(view.type) && one_in(g, 3))
        emit_own_atomic(g, block, element);
    else
        emit(block, gll_ir_assign(g->b, element, without_nan(g->b, random_value(g, view.type, 1))));
}

void emit_accesses(generator *g, ir_block *block)
{
    for (uint32_t count = 1 + pick(g, 4); count > 0; count--) {
        root resource = g->resources.items[pick(g, g->resources.count)];
        uint32_t number = open_choice(g);
        ir_block statements = {0};
        (resource.var->type->is_block ? access_view : access_image)(g, &statements, resource);
        keep_statements(g, number, block, &statements);
    }
}
