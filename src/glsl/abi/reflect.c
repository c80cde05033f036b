/* Takes a variable apart into the numbers and arrays of numbers that a host knows by name:
 *
 *     uniform struct { vec3 colour; float cone[2]; } lights[2];
 * gives
 *     lights[0].colour    lights[0].cone    lights[1].colour    lights[1].cone
 */
#include "glsl/abi/passes.h"
#include "util/text.h"

enum {
    MAX_VARIABLES = 1 << 16,
    MAX_NAME_LENGTH = 1 << 11,
    /* A larger array of aggregates in a storage buffer shows only its first element, as in GL. */
    MAX_LISTED_COMPONENTS = 1 << 12,
    HOLD_NO_VARIABLES = 1 << GLL_SLOT_IMAGE | 1 << GLL_SLOT_DISCARDED | 1 << GLL_SLOT_TEXELS |
                        1 << GLL_SLOT_TEXTURE_LAYOUT,
};

typedef struct reflector {
    ir_interface *interface;
    gll_job *job;
    const ir_var *var;
    util_text name;       /* of the part in hand */
    const char *instance; /* null outside a block */
    size_t block_length;  /* of the block's name, with which `name` starts */
    uint32_t unsized_stride;
    int64_t location; /* of the next part; negative for none */
    uint32_t component;
    gll_built_in built_in;
    uint32_t stream;
    int32_t xfb_buffer;
    int64_t xfb_offset; /* of the next part, before it is aligned; negative if it is not captured */
    uint32_t xfb_stride;
} reflector;

/* ---- Inputs and outputs ---- */

static bool is_input_or_output(const ir_var *var)
{
    return var->mode == IR_MODE_INPUT || var->mode == IR_MODE_OUTPUT;
}

/* Each column of each element takes a location, or two if it is wider than 16 bytes. */
static void take_location(reflector *r, gll_variable *variable)
{
    bool is_wide = variable->rows * ir_bit_width((ir_base)variable->scalar) > 128;
    bool is_varying = is_input_or_output(r->var);
    variable->location = is_varying && r->location <= INT32_MAX ? (int32_t)r->location : -1;
    variable->component = r->component;
    if (is_varying)
        variable->index = (uint32_t)UTIL_MAX(ir_var_extras(r->var)->layout[IR_LAYOUT_INDEX], 0);
    if (r->location >= 0)
        r->location += (int64_t)variable->length * variable->columns * (1 + is_wide);
}

/* Built-ins match by their own names, in whatever block. */
static const char *link_name(const reflector *r, const char *name)
{
    const ir_type *block = ir_without_arrays(r->var->type);
    if (!is_input_or_output(r->var))
        return NULL;
    if (!block->is_block)
        return name;
    if (r->var->qualifiers & IR_ANONYMOUS)
        return r->built_in ? name : gll_arena_format(r->job->arena, "%s.%s", r->instance, name);
    return r->built_in && name[r->block_length] == '.' ? name + r->block_length + 1 : name;
}

/* Whatever holds a 64-bit number starts and ends at a multiple of 8 when it is captured. */
static void align_capture(reflector *r, const ir_type *type)
{
    if (r->xfb_offset >= 0 && type->contains & (IR_TYPES_INT64 | IR_TYPES_DOUBLE))
        r->xfb_offset = (int64_t)util_align_up((uint64_t)r->xfb_offset, 8);
}

static void take_capture(reflector *r, gll_variable *variable)
{
    bool is_output = r->var->mode == IR_MODE_OUTPUT;
    variable->stream = r->stream & GLL_EMITTED_STREAM;
    variable->xfb_offset = is_output && r->xfb_offset <= INT32_MAX ? (int32_t)r->xfb_offset : -1;
    variable->xfb_buffer = variable->xfb_offset >= 0 ? UTIL_MAX(r->xfb_buffer, 0) : r->xfb_buffer;
    variable->xfb_stride = r->xfb_stride;
    if (r->xfb_offset >= 0)
        r->xfb_offset += (int64_t)variable->length * variable->columns * variable->rows *
                         ir_scalar_type((ir_base)variable->scalar)->size;
}

/* What a member states replaces what its block does. A block's member is captured only if it or
 * the block has an offset. */
static void enter_member(reflector *r, const ir_type *whole, const ir_member *member)
{
    const uint32_t *layout = member->layout;
    if (layout[IR_LAYOUT_LOCATION])
        r->location = layout[IR_LAYOUT_LOCATION] - 1;
    r->component = UTIL_MAX(layout[IR_LAYOUT_COMPONENT], 1) - 1;
    if (!whole->is_block)
        return;
    if (layout[IR_LAYOUT_STREAM])
        r->stream = layout[IR_LAYOUT_STREAM] - 1;
    if (layout[IR_LAYOUT_XFB_BUFFER] && r->xfb_buffer < 0)
        r->xfb_buffer = (int32_t)layout[IR_LAYOUT_XFB_BUFFER] - 1;
    if (layout[IR_LAYOUT_XFB_STRIDE])
        r->xfb_stride = layout[IR_LAYOUT_XFB_STRIDE] - 1;
    if (layout[IR_LAYOUT_XFB_OFFSET] ||
        ir_var_extras(r->var)->layout[IR_LAYOUT_XFB_OFFSET] == IR_ABSENT)
        r->xfb_offset = (int64_t)layout[IR_LAYOUT_XFB_OFFSET] - 1;
}

/* Each block of an array is captured in a buffer of its own. */
static void leave_block(reflector *r)
{
    r->xfb_buffer += r->xfb_buffer >= 0 && r->xfb_buffer < INT32_MAX;
    r->xfb_offset = ir_var_extras(r->var)->layout[IR_LAYOUT_XFB_OFFSET];
}

/* ---- Parts ---- */

static void add_variable(reflector *r, ir_place place, gll_interpolation interpolation)
{
    if (r->interface->variables.count == MAX_VARIABLES)
        gll_fail(r->job, GLL_ERROR_LIMIT, r->var->at,
                 "with '%s', the shader's interface has more than %d named parts", r->var->name,
                 MAX_VARIABLES);
    if (r->name.size > MAX_NAME_LENGTH)
        gll_fail(r->job, GLL_ERROR_LIMIT, r->var->at,
                 "a name in the shader's interface is longer than %d bytes", MAX_NAME_LENGTH);
    gll_variable variable = {
        .size = sizeof variable,
        .name = gll_arena_string(r->job->arena, r->name.bytes, r->name.size),
        .slot = ir_storage_of(r->var).slot,
        .offset = place.offset,
        .length = 1,
        .interpolation = interpolation,
        .instance = r->instance,
        .unsized_stride = r->unsized_stride,
        .built_in =
            r->built_in == GLL_BUILT_IN_PrimitiveIDIn ? GLL_BUILT_IN_PrimitiveID : r->built_in,
    };
    variable.member = r->instance ? variable.name + r->block_length : NULL;
    if (place.type->base == IR_ARRAY) {
        variable.length = place.type->length;
        place = gll_ir_place_element(place, &variable.array_stride);
    }
    variable.scalar = (gll_scalar)place.type->base;
    variable.rows = place.type->rows;
    variable.columns = place.type->columns;
    if (ir_is_matrix(place.type))
        place = gll_ir_place_element(place, &variable.column_stride);
    if (!ir_is_scalar(place.type))
        gll_ir_place_element(place, &variable.row_stride);
    variable.link_name = link_name(r, variable.name);
    take_location(r, &variable);
    take_capture(r, &variable);
    util_push(r->job->arena, &r->interface->variables, variable);
}

static void reflect_place(reflector *r, ir_place place, gll_interpolation interpolation);

static void reflect_members(reflector *r, ir_place place, gll_interpolation interpolation)
{
    size_t prefix = r->name.size;
    gll_built_in whole = r->built_in;
    for (uint32_t i = 0; i < place.type->length; i++) {
        const ir_member *member = &place.type->members[i];
        r->name.size = prefix;
        if (prefix > 0)
            util_put_char(&r->name, '.');
        util_put(&r->name, member->name);
        enter_member(r, place.type, member);
        r->built_in = member->built_in ? (gll_built_in)member->built_in : whole;
        reflect_place(r, gll_ir_place_member(place, i),
                      member->interpolation ? member->interpolation : interpolation);
    }
    r->built_in = whole;
    if (place.type->is_block)
        leave_block(r);
}

static void reflect_elements(reflector *r, ir_place place, gll_interpolation interpolation)
{
    bool is_long =
        r->var->mode == IR_MODE_STORAGE && place.type->components > MAX_LISTED_COMPONENTS;
    uint32_t count = is_long || place.type->length == 0 ? 1 : place.type->length;
    size_t prefix = r->name.size;
    uint32_t stride;
    ir_place element = gll_ir_place_element(place, &stride);
    if (place.type->length == 0)
        r->unsized_stride = stride; /* nothing follows such an array */
    for (uint32_t i = 0; i < count; i++, element.offset += stride) {
        r->name.size = prefix;
        util_put_char(&r->name, '[');
        gll_text_unsigned(&r->name, i);
        util_put_char(&r->name, ']');
        reflect_place(r, element, interpolation);
    }
}

static void reflect_place(reflector *r, ir_place place, gll_interpolation interpolation)
{
    const ir_type *type = place.type;
    if ((type->components == 0 && type->is_concrete) || ir_is_empty_struct(type))
        return;
    align_capture(r, type);
    if (type->base == IR_STRUCT)
        reflect_members(r, place, interpolation);
    else if (type->base == IR_ARRAY && !ir_is_numeric(type->element))
        reflect_elements(r, place, interpolation);
    else
        add_variable(r, place, interpolation);
    align_capture(r, type);
}

static void reflect_variable(const ir_shader *shader, ir_interface *interface, const ir_var *var)
{
    gll_job *job = shader->job;
    const ir_var_extra *extras = ir_var_extras(var);
    const ir_type *type = abi_element_type(shader, var), *block = ir_without_arrays(type);
    reflector r = {interface, job, var, .name.arena = job->scratch};
    r.built_in = extras->built_in;
    r.location = extras->layout[IR_LAYOUT_LOCATION];
    r.component = (uint32_t)UTIL_MAX(extras->layout[IR_LAYOUT_COMPONENT], 0);
    r.stream = (uint32_t)UTIL_MAX(extras->layout[IR_LAYOUT_STREAM], 0);
    r.xfb_buffer = extras->layout[IR_LAYOUT_XFB_BUFFER];
    r.xfb_offset = extras->layout[IR_LAYOUT_XFB_OFFSET];
    r.xfb_stride = (uint32_t)UTIL_MAX(extras->layout[IR_LAYOUT_XFB_STRIDE], 0);

    /* GL knows a block's members by the block's name, not by its instance's. */
    if (!block->is_block) {
        util_put(&r.name, var->name);
    } else if (var->qualifiers & IR_ANONYMOUS) {
        r.instance = gll_arena_string(job->arena, block->name, strlen(block->name));
    } else {
        util_put(&r.name, block->name);
        if (var->mode == IR_MODE_STORAGE && extras->layout[ABI_LAYOUT_ELEMENT] != IR_ABSENT)
            gll_text_format(&r.name, "[%d]", extras->layout[ABI_LAYOUT_ELEMENT]);
        r.block_length = r.name.size;
        r.instance = gll_arena_string(job->arena, var->name, strlen(var->name));
    }
    reflect_place(&r, (ir_place){.type = type, .offset = extras->storage.offset},
                  extras->interpolation);
}

void gll_abi_reflect(const ir_shader *shader, ir_interface *interface)
{
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_DECLARE || ir_storage_of(stmt->var).kind != IR_STORAGE_BUFFER)
            continue;
        gll_slot_kind kind = interface->slots.items[ir_storage_of(stmt->var).slot].kind;
        if (!(HOLD_NO_VARIABLES >> kind & 1))
            reflect_variable(shader, interface, stmt->var);
    }
}

/* ---- Textures ---- */

static uint32_t claim_slot(ir_interface *interface, const ir_var *block, gll_slot_kind kind,
                           const gll_texture_info *texture)
{
    uint32_t index = ir_storage_of(block).slot;
    gll_slot *slot = &interface->slots.items[index];
    slot->kind = kind;
    slot->name = texture->name;
    slot->set = texture->set;
    slot->binding = UTIL_MAX(texture->binding, 0);
    return index;
}

void gll_abi_reflect_textures(gll_job *job, const sample_textures *textures,
                              ir_interface *interface)
{
    util_for_each (item, textures) {
        const sample_texture *texture = *item;
        gll_texture_info info = texture->info;
        info.name = gll_arena_string(job->arena, info.name, strlen(info.name));
        if (texture->format) {
            info.format = texture->format->name;
            info.texel_slot = claim_slot(interface, texture->texels, GLL_SLOT_TEXELS, &info);
            info.layout_slot =
                claim_slot(interface, texture->layouts, GLL_SLOT_TEXTURE_LAYOUT, &info);
        }
        util_push(job->arena, &interface->textures, info);
    }
}
