/* Gives a fragment's inputs their values, from the three records that tile.h describes:
 *
 *     in vec2 uv;                     uv = uvs[0] + (uvs[1] * (dx * w) + uvs[2] * (dy * w));
 *     noperspective in float fog;     fog = fogs[0] + (fogs[1] * dx + fogs[2] * dy);
 *     flat in int id;                 id = ids[0];
 *
 * A value that is the same at every corner has steps of zero, and so arrives exactly.
 */
#include "glsl/abi/tile/pixel.h"

enum { RECORDS = 3 };

/* One part of an input, and where the records have it. */
typedef struct input_part {
    ir_value *target;
    ir_value *records[RECORDS];
    gll_interpolation interpolation;
} input_part;

typedef struct interpolator {
    ir_builder *b;
    ir_block *block;
    ir_value *linear; /* (dx, dy) */
    ir_value *smooth; /* the same, times w */
} interpolator;

static void find_records(const tile_pixel *p, const ir_type *type, uint32_t offset,
                         ir_value *records[RECORDS])
{
    uint32_t slot = p->interface->tiling->plane_slot;
    ir_var *array =
        tile_declare_array(p, slot, offset, type, p->interface->slots.items[slot].stride);
    for (uint32_t i = 0; i < RECORDS; i++)
        records[i] = tile_element(p, array, i);
}

static ir_value *evaluate(ir_builder *b, ir_value *const records[RECORDS], ir_value *distances)
{
    ir_value *steps[2];
    distances = ir_convert(b, distances, records[0]->type->base);
    for (unsigned axis = 0; axis < 2; axis++)
        steps[axis] = ir_mul(b, records[1 + axis], ir_component(b, distances, axis));
    return ir_add(b, records[0], ir_add(b, steps[0], steps[1])); /* rounds once at full size */
}

static ir_value *coordinate(const tile_pixel *p, unsigned axis)
{
    ir_builder *b = p->b;
    return ir_convert(b, ir_as_signed(b, ir_add(b, p->block[axis], p->lane[axis])), IR_FLOAT);
}

ir_value *gll_tile_find_position(const tile_pixel *p, ir_block *block)
{
    ir_builder *b = p->b;
    ir_value *records[RECORDS], *position[4];
    find_records(p, ir_vector_type(IR_FLOAT, 4), 0, records);
    for (unsigned axis = 0; axis < 2; axis++) {
        ir_value *shift = ir_sub(b, ir_real(b, IR_FLOAT, 0.5), ir_component(b, records[0], axis));
        position[axis] = ir_add(b, coordinate(p, axis), shift);
    }
    ir_value *linear = evaluate(b, records, ir_vector(b, 2, position));
    position[2] = ir_component(b, linear, 2);
    position[3] = ir_component(b, linear, 3);
    return gll_pin_value(b, block, "position", ir_vector(b, 4, position));
}

/* ---- The shader's own inputs ---- */

/* (dx, dy) times w. Where w has no steps, as in most flat pictures, one division serves a tile. */
static ir_value *in_perspective(const tile_pixel *p, ir_block *block, ir_value *linear,
                                ir_value *inverse_w)
{
    ir_builder *b = p->b;
    ir_value *records[RECORDS], *steps[2];
    find_records(p, ir_vector_type(IR_FLOAT, 4), 0, records);
    for (unsigned axis = 0; axis < 2; axis++)
        steps[axis] = ir_bitcast(b, ir_component(b, records[1 + axis], 3), IR_UINT);
    ir_stmt *branch = gll_ir_statement(b, IR_IF, ir_equal_imm(b, ir_or(b, steps[0], steps[1]), 0));
    gll_ir_link(block, NULL, branch);
    ir_var *smooth = gll_ir_temporary(b, "smooth", linear->type);
    ir_value *divisors[] = {ir_component(b, records[0], 3), inverse_w};
    for (unsigned arm = 0; arm < 2; arm++) {
        ir_value *w = ir_div(b, ir_real(b, IR_FLOAT, 1), divisors[arm]);
        gll_ir_link(&branch->blocks[arm], NULL, ir_assign(b, smooth, ir_mul(b, linear, w)));
    }
    return ir_load(b, smooth);
}

static void interpolate(const interpolator *in, const input_part *whole)
{
    ir_builder *b = in->b;
    const ir_type *type = whole->target->type;
    bool is_struct = type->base == IR_STRUCT;
    if (ir_is_scalar_or_vector(type)) {
        bool is_flat = whole->interpolation == GLL_INTERPOLATION_FLAT ||
                       !ir_base_in(type->base, IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32);
        bool is_linear = whole->interpolation == GLL_INTERPOLATION_NOPERSPECTIVE;
        ir_value *value = is_flat
                              ? whole->records[0]
                              : evaluate(b, whole->records, is_linear ? in->linear : in->smooth);
        gll_ir_link(in->block, NULL, gll_ir_assign(b, whole->target, value));
        return;
    }
    for (uint32_t i = 0; i < (is_struct ? type->length : gll_ir_element_count(type)); i++) {
        input_part part = {gll_ir_part(b, whole->target, i), .interpolation = whole->interpolation};
        for (unsigned record = 0; record < RECORDS; record++)
            part.records[record] = gll_ir_part(b, whole->records[record], i);
        if (is_struct && type->members[i].interpolation)
            part.interpolation = type->members[i].interpolation;
        interpolate(in, &part);
    }
}

/* ---- Built-ins ---- */

static ir_value *fragment_coordinate(const tile_pixel *p, ir_value *position)
{
    ir_builder *b = p->b;
    const ir_setting_value *settings = b->shader->settings;
    ir_value *x = coordinate(p, 0), *y = coordinate(p, 1);
    if (settings[IR_SETTING_origin_upper_left].is_set != p->state->is_top_down) {
        ir_value *last = ir_sub_imm(b, ir_as_signed(b, TILE_FIELD(p, picture_height)), 1);
        y = ir_sub(b, ir_convert(b, last, IR_FLOAT), y);
    }
    ir_value *centre =
        ir_real(b, IR_FLOAT, settings[IR_SETTING_pixel_center_integer].is_set ? 0 : 0.5);
    ir_value *components[] = {ir_add(b, x, centre), ir_add(b, y, centre),
                              ir_component(b, position, 2), ir_component(b, position, 3)};
    return ir_vector(b, 4, components);
}

/* A pixel has one sample, at its centre. Null for an input that needs no value. */
static ir_stmt *set_built_in(const tile_pixel *p, ir_var *var, ir_value *position,
                             ir_value *is_covered)
{
    ir_builder *b = p->b;
    ir_value *target = ir_load(b, var), *value;
    switch (abi_pixel_built_in(var)) {
    case GLL_BUILT_IN_FragCoord: value = fragment_coordinate(p, position); break;
    case GLL_BUILT_IN_HelperInvocation: value = ir_logic_not(b, is_covered); break;
    case GLL_BUILT_IN_SamplePosition: value = ir_broadcast(b, ir_real(b, IR_FLOAT, 0.5), 2); break;
    case GLL_BUILT_IN_SampleMaskIn:
        target = gll_ir_part(b, target, 0);
        value = ir_convert(b, is_covered, target->type->base);
        break;
    default: return NULL;
    }
    return gll_ir_assign(b, target, value);
}

void gll_tile_set_inputs(const tile_pixel *p, ir_block *block, ir_value *position,
                         ir_value *is_covered)
{
    ir_builder *b = p->b;
    interpolator in = {b, block, .linear = gll_ir_swizzle(b, position, ir_leading_swizzle(2), 2)};
    in.smooth = in_perspective(p, block, in.linear, ir_component(b, position, 3));
    ir_for_each_stmt (stmt, &b->shader->body) {
        ir_var *var = stmt->kind == IR_DECLARE && abi_is_supplied(stmt->var) ? stmt->var : NULL;
        if (!var)
            continue;
        ir_storage storage = ir_storage_of(var);
        ir_stmt *built_in = set_built_in(p, var, position, is_covered);
        if (built_in) {
            gll_ir_link(block, NULL, built_in);
        } else if (storage.kind == IR_STORAGE_BUFFER &&
                   storage.slot == p->interface->tiling->plane_slot) {
            input_part whole = {ir_load(b, var),
                                .interpolation = ir_var_extras(var)->interpolation};
            find_records(p, var->type, storage.offset, whole.records);
            interpolate(&in, &whole);
        } else {
            continue;
        }
        abi_make_private(b->shader, var);
    }
}
