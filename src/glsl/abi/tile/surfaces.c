/* Packs a fragment's outputs into the picture, and tests its depth there. A surface is an array of
 * texels:
 *
 *     layout(location = 1) out vec2 motion;       colours1[y * pitch + x] =
 *                                                     encode(vec4(motion, 0, 1));
 */
#include "glsl/abi/tile/pixel.h"

/* ---- Outputs ---- */

typedef struct colour_output {
    ir_var *var;
    int64_t location;
} colour_output;

static uint32_t location_count(const ir_type *type)
{
    return type->base == IR_ARRAY ? type->length : 1;
}

/* Of the built-in outputs, only colours are vectors. Mesa has names of its own for them, such as
 * gl_out_FragData0. */
static bool is_colour(const ir_var *var)
{
    const ir_type *type = var->type->base == IR_ARRAY ? var->type->element : var->type;
    return ir_is_scalar_or_vector(type) && ir_var_extras(var)->layout[IR_LAYOUT_INDEX] <= 0 &&
           (!ir_built_in_of(var) || type->rows > 1);
}

/* Outputs that state no location count from 0. */
static int64_t location_of(const ir_var *var, int64_t *next_unstated)
{
    gll_built_in built_in = ir_built_in_of(var);
    int32_t stated = ir_var_extras(var)->layout[IR_LAYOUT_LOCATION];
    if (built_in == GLL_BUILT_IN_FragColor || built_in == GLL_BUILT_IN_FragData)
        return 0;
    if (stated != IR_ABSENT)
        return stated;
    *next_unstated += location_count(var->type);
    return *next_unstated - location_count(var->type);
}

static void take_channels(ir_builder *b, colour_output output, tile_outputs *outputs)
{
    const ir_var *var = output.var;
    bool goes_to_all = ir_built_in_of(var) == GLL_BUILT_IN_FragColor;
    int64_t count = goes_to_all ? GLL_MAX_COLOURS : location_count(var->type);
    unsigned first = (unsigned)UTIL_MAX(ir_var_extras(var)->layout[IR_LAYOUT_COMPONENT], 0);
    for (uint32_t i = 0; i < count && output.location + i < GLL_MAX_COLOURS; i++) {
        ir_value *value = ir_load(b, output.var),
                 **channels = outputs->channels[output.location + i];
        if (!outputs->names[output.location + i])
            outputs->names[output.location + i] = var->name;
        if (var->type->base == IR_ARRAY)
            value = gll_ir_array_ref(b, value, ir_uint(b, i));
        for (unsigned row = 0; row < value->type->rows && first + row < 4; row++) {
            if (!channels[first + row])
                channels[first + row] = ir_component(b, value, row);
        }
    }
}

tile_outputs gll_tile_take_outputs(const tile_pixel *p)
{
    ir_shader *shader = p->b->shader;
    tile_outputs outputs = {0};
    UTIL_ARRAY(colour_output) colours = {0};
    int64_t next_unstated = 0, lowest = INT64_MAX;
    ir_for_each_stmt (stmt, &shader->body) {
        ir_var *var = abi_declared_as(stmt, IR_MODE_OUTPUT);
        if (!var)
            continue;
        abi_make_private(shader, var);
        gll_built_in built_in = ir_built_in_of(var);
        if (var == p->usage->discarded || (built_in && !abi_use_of(p->usage, var).is_written))
            continue;
        if (built_in == GLL_BUILT_IN_FragDepth && var->type == ir_scalar_type(IR_FLOAT)) {
            outputs.depth = ir_load(p->b, var);
        } else if (is_colour(var)) {
            colour_output colour = {var, location_of(var, &next_unstated)};
            lowest = UTIL_MIN(lowest, colour.location);
            util_push(shader->job->scratch, &colours, colour);
        }
    }
    util_for_each (colour, &colours) {
        colour->location -= p->state->skips_to_first_output ? lowest : 0;
        take_channels(p->b, *colour, &outputs);
    }
    return outputs;
}

/* ---- Surfaces ---- */

void gll_tile_declare_surface(tile_pixel *p, unsigned index, const char *name)
{
    const ir_format *format = p->state->formats[index];
    bool is_depth = index == IR_DEPTH_SURFACE;
    gll_slot *slot = gll_abi_add_slot(p->b->shader->job, p->interface, GLL_SLOT_SURFACE, name);
    slot->location = is_depth ? -1 : (int32_t)index;
    slot->image_format = format->name;
    slot->stride = ir_texel_bytes(format);
    slot->is_written = !is_depth || !p->state->keeps_depth;
    p->surfaces[index] = tile_declare_array(p, p->interface->slots.count - 1, 0,
                                            gll_ir_texel_type(format), ir_texel_unit(format));
}

static ir_value *own_texel(const tile_pixel *p, unsigned index)
{
    ir_builder *b = p->b;
    const ir_format *format = p->state->formats[index];
    uint32_t units = ir_texel_bytes(format) / ir_texel_unit(format);
    ir_value *pitch = tile_element(p, p->tile, offsetof(ir_tile, pitches) / sizeof units + index);
    ir_value *block = ir_add(b, ir_mul(b, p->block[1], pitch), ir_mul_imm(b, p->block[0], units));
    ir_value *lane = ir_add(b, ir_mul(b, p->lane[1], pitch), ir_mul_imm(b, p->lane[0], units));
    return gll_ir_array_ref(b, ir_load(b, p->surfaces[index]), ir_add(b, block, lane));
}

void gll_tile_write_colours(tile_pixel *p, ir_block *block, const tile_outputs *outputs)
{
    ir_builder *b = p->b;
    for (unsigned index = 0; index < GLL_MAX_COLOURS; index++) {
        const ir_format *format = p->state->formats[index];
        ir_value *const *given = outputs->channels[index], *channels[4];
        if (!format || !outputs->names[index])
            continue;
        gll_tile_declare_surface(p, index, outputs->names[index]);
        for (unsigned i = 0; i < 4; i++)
            channels[i] =
                ir_convert(b, given[i] ? given[i] : ir_int(b, i == 3), ir_colour_base(format));
        ir_value *texel = gll_abi_encode_texel(b, format, ir_vector(b, 4, channels));
        gll_ir_link(block, NULL, gll_ir_assign(b, own_texel(p, index), texel));
    }
}

/* ---- Depth ---- */

static ir_value *encode_depth(const tile_pixel *p, ir_value *depth)
{
    ir_value *clamped = ir_min_imm(p->b, ir_max_imm(p->b, depth, 0), 1);
    return gll_abi_encode_texel(p->b, p->state->formats[IR_DEPTH_SURFACE], clamped);
}

/* The new depth is compared as the surface would keep it. */
ir_value *gll_tile_test_depth(const tile_pixel *p, ir_value *depth)
{
    const ir_format *format = p->state->formats[IR_DEPTH_SURFACE];
    ir_value *old = gll_abi_decode_texel(p->b, format, own_texel(p, IR_DEPTH_SURFACE), 1);
    ir_value *rounded = gll_abi_decode_texel(p->b, format, encode_depth(p, depth), 1);
    return gll_abi_compare(p->b, p->state->depth_test, rounded, old);
}

/* A stencil beside the depth stays as it is. */
void gll_tile_write_depth(const tile_pixel *p, ir_block *block, ir_value *depth)
{
    ir_builder *b = p->b;
    const ir_format *format = p->state->formats[IR_DEPTH_SURFACE];
    if (p->state->keeps_depth)
        return;
    uint64_t kept[4] = {0};
    for (unsigned i = 0, position = 0; i < 4; position += format->widths[i++]) {
        if (format->order[i] == 'x')
            kept[position / 32] |= util_low_mask(format->widths[i]) << position % 32;
    }
    ir_value *texel = encode_depth(p, depth);
    if (kept[0] || kept[1]) {
        ir_value *mask = gll_ir_constant(b, texel->type, kept);
        texel = ir_or(b, texel, ir_and(b, own_texel(p, IR_DEPTH_SURFACE), mask));
    }
    gll_ir_link(block, NULL, gll_ir_assign(b, own_texel(p, IR_DEPTH_SURFACE), texel));
}
