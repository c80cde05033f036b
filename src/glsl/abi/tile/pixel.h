/* What the parts of the pixel loop share: the pixel in hand. They only gather statements, which
 * tile.c inserts together. */
#ifndef GLL_GLSL_ABI_TILE_PIXEL_H
#define GLL_GLSL_ABI_TILE_PIXEL_H

#include "glsl/abi/calls.h"
#include "glsl/abi/tile/tile.h"
#include "ir/arithmetic.h"

typedef struct tile_pixel {
    ir_builder *b;
    const abi_usage *usage;
    const tile_state *state;
    ir_interface *interface;
    ir_var *tile; /* the words of the ir_tile */
    ir_var *surfaces[IR_SURFACE_COUNT];

    /* The pixel is the sum of these, along x and y. The first is uniform, and the second is the
     * same throughout a launch. */
    ir_value *block[2]; /* the corner of its block, in the picture */
    ir_value *lane[2];  /* its place in the block */
} tile_pixel;

/* Declares an array that lies at `offset` in a slot, which nothing else overlaps. */
static inline ir_var *tile_declare_array(const tile_pixel *p, uint32_t slot, uint32_t offset,
                                         const ir_type *element, uint32_t stride)
{
    ir_builder *b = p->b;
    const gll_slot *holder = &p->interface->slots.items[slot];
    ir_var *array =
        gll_ir_variable(b, holder->name, gll_ir_array_type(b->shader, b->at, element, 0, stride),
                        holder->is_written ? IR_MODE_STORAGE : IR_MODE_UNIFORM);
    array->qualifiers |= IR_RESTRICT;
    gll_ir_edit_extras(b->shader, array)->storage = (ir_storage){IR_STORAGE_BUFFER, slot, offset};
    return abi_declare_global(b, array);
}

static inline ir_value *tile_element(const tile_pixel *p, ir_var *array, uint32_t index)
{
    return gll_ir_array_ref(p->b, ir_load(p->b, array), ir_uint(p->b, index));
}

#define TILE_FIELD(p, field) tile_element(p, (p)->tile, offsetof(ir_tile, field) / sizeof(uint32_t))

/* ---- planes.c ---- */

/* (dx, dy, z, inverse_w), where dx and dy count from the point of the planes. */
ir_value *gll_tile_find_position(const tile_pixel *p, ir_block *block);

/* Makes the inputs private, and gives them their values. */
void gll_tile_set_inputs(const tile_pixel *p, ir_block *block, ir_value *position,
                         ir_value *is_covered);

/* ---- surfaces.c ---- */

/* What the shader leaves in its outputs: null where it has none. */
typedef struct tile_outputs {
    ir_value *channels[GLL_MAX_COLOURS][4];
    const char *names[GLL_MAX_COLOURS]; /* of the first output at each location */
    ir_value *depth;
} tile_outputs;

/* Makes the outputs private. */
tile_outputs gll_tile_take_outputs(const tile_pixel *p);

void gll_tile_declare_surface(tile_pixel *p, unsigned index, const char *name);

/* Declares the surfaces that it needs. */
void gll_tile_write_colours(tile_pixel *p, ir_block *block, const tile_outputs *outputs);

ir_value *gll_tile_test_depth(const tile_pixel *p, ir_value *depth);
void gll_tile_write_depth(const tile_pixel *p, ir_block *block, ir_value *depth);

#endif
