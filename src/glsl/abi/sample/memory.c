/* Reads a texture's gll_texture_layout, and its texels. */
#include "glsl/abi/sample/lookup.h"

enum { OFFSET, ROW_PITCH, LAYER_PITCH };

static const ir_type *struct_of(ir_builder *b, const char *name, const char *const *names,
                                unsigned count, const ir_type *last)
{
    ir_member members[SAMPLE_LEVELS + 1] = {0};
    for (unsigned i = 0; i < count; i++) {
        members[i].name = names[i];
        members[i].type = i + 1 < count ? ir_scalar_type(IR_UINT) : last;
    }
    return gll_ir_struct_type(b->shader, b->at, name, members, count, 0);
}

const ir_type *gll_sample_layout_type(ir_builder *b)
{
    static const char *const LEVEL[] = {"offset", "row_pitch", "layer_pitch"};
    static const char *const LAYOUT[] = {"width",   "height",      "depth",
                                         "samples", "level_count", "levels"};
    const ir_type *level =
        struct_of(b, "gll_texture_level", LEVEL, UTIL_COUNT(LEVEL), ir_scalar_type(IR_UINT));
    return struct_of(b, "gll_texture_layout", LAYOUT, UTIL_COUNT(LAYOUT),
                     gll_ir_array_type(b->shader, b->at, level, GLL_MAX_TEXTURE_LEVELS, 0));
}

static ir_value *element_of(ir_builder *b, ir_var *block, ir_value *index)
{
    return gll_ir_array_ref(b, gll_ir_record_ref(b, ir_load(b, block), 0), index);
}

ir_value *gll_sample_field(const sample_lookup *l, sample_field field)
{
    ir_builder *b = l->b;
    ir_value *element = l->operands[SAMPLE_ELEMENT] ? l->operands[SAMPLE_ELEMENT] : ir_uint(b, 0);
    return gll_ir_record_ref(b, element_of(b, l->texture->layouts, element), field);
}

ir_value *gll_sample_last(const sample_lookup *l, sample_field field)
{
    return ir_sub_imm(l->b, ir_max_imm(l->b, gll_sample_field(l, field), 1), 1);
}

/* `number` is below GLL_MAX_TEXTURE_LEVELS. */
static ir_value *level_field(const sample_lookup *l, ir_value *number, unsigned member)
{
    ir_builder *b = l->b;
    ir_value *level = gll_ir_array_ref(b, gll_sample_field(l, SAMPLE_LEVELS), number);
    return ir_shr_imm(b, gll_ir_record_ref(b, level, member),
                      util_highest_bit(ir_texel_unit(l->texture->format)));
}

static bool has_axis(const sample_texture *texture, unsigned axis)
{
    return axis < sample_axes(texture) || (axis == 2 && texture->info.is_arrayed);
}

sample_level gll_sample_level(const sample_lookup *l, ir_value *number)
{
    ir_builder *b = l->b;
    const sample_texture *texture = l->texture;
    number = ir_and_imm(b, number, GLL_MAX_TEXTURE_LEVELS - 1); /* spares a check of the index */
    sample_level level = {.start = level_field(l, number, OFFSET)};
    for (unsigned axis = 0; axis < 3; axis++) {
        if (!has_axis(texture, axis))
            continue;
        ir_value *size = gll_sample_field(l, SAMPLE_WIDTH + axis);
        level.size[axis] =
            axis < sample_filtered_axes(texture) ? ir_max_imm(b, ir_shr(b, size, number), 1) : size;
        level.pitch[axis] =
            axis > 0 ? level_field(l, number, axis == 1 ? ROW_PITCH : LAYER_PITCH)
                     : ir_uint(b, ir_texel_bytes(texture->format) / ir_texel_unit(texture->format));
    }
    return level;
}

ir_value *gll_sample_texel(const sample_lookup *l, ir_value *address)
{
    ir_builder *b = l->b;
    if (gll_ir_texel_type(l->texture->format)->rows != 3)
        return element_of(b, l->texture->texels, address);
    ir_value *channels[3];
    for (unsigned i = 0; i < 3; i++)
        channels[i] = element_of(b, l->texture->texels, ir_add_imm(b, address, i));
    return ir_vector(b, 3, channels);
}

static ir_value *has_level(const sample_lookup *l, ir_value *number)
{
    return ir_less(l->b, number, gll_sample_field(l, SAMPLE_LEVEL_COUNT));
}

static ir_value *fetched_address(const sample_lookup *l, ir_value **is_there)
{
    ir_builder *b = l->b;
    ir_value *coordinate = l->operands[SAMPLE_COORDINATE], *number = l->operands[SAMPLE_NUMBER];
    if (l->operands[SAMPLE_OFFSET])
        coordinate = ir_add(b, coordinate, l->operands[SAMPLE_OFFSET]);
    bool is_multisampled = l->texture->info.is_multisampled;
    ir_value *level_number = is_multisampled ? ir_uint(b, 0) : number;
    sample_level level = gll_sample_level(l, level_number);

    ir_value *address = level.start, *exists = has_level(l, level_number);
    if (is_multisampled) {
        ir_value *samples = gll_sample_field(l, SAMPLE_SAMPLES);
        address = ir_add(b, address, ir_mul(b, number, level.pitch[0]));
        exists = ir_logic_and(b, exists, ir_less(b, number, samples));
        level.pitch[0] = ir_mul(b, level.pitch[0], samples);
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        if (!level.size[axis])
            continue;
        ir_value *along =
            ir_as_unsigned(b, axis < coordinate->type->rows ? ir_component(b, coordinate, axis)
                                                            : l->operands[SAMPLE_LAYER]);
        address = ir_add(b, address, ir_mul(b, along, level.pitch[axis]));
        exists = ir_logic_and(b, exists, ir_less(b, along, level.size[axis]));
    }
    *is_there = exists;
    return address;
}

ir_value *gll_sample_fetched_address(const sample_lookup *l)
{
    ir_value *exists, *address = fetched_address(l, &exists);
    return ir_select(l->b, exists, address, ir_uint(l->b, INT32_MAX));
}

ir_value *gll_sample_fetched_texel(const sample_lookup *l)
{
    ir_builder *b = l->b;
    ir_value *exists, *address = fetched_address(l, &exists);
    ir_value *texel = gll_sample_texel(l, ir_select(b, exists, address, ir_uint(b, 0)));
    return ir_select(b, exists, texel, ir_imm(b, texel, 0));
}

ir_value *gll_sample_size(const sample_lookup *l, ir_value *number)
{
    ir_builder *b = l->b;
    sample_level level = gll_sample_level(l, number);
    unsigned count = sample_filtered_axes(l->texture);
    if (l->texture->info.is_arrayed && count < 3)
        level.size[count++] = ir_div_imm(b, level.size[2], sample_is_cube(l->texture) ? 6 : 1);
    return ir_as_signed(
        b, ir_select(b, has_level(l, number), ir_vector(b, count, level.size), ir_uint(b, 0)));
}
