/* Puts a fragment shader into the body of the pixel loop. The loop itself is the launch, whose
 * groups are blocks of pixels (ir_tiling):
 *
 *     main();     =>      covered = this pixel's bit of the coverage;
 *                         if (covered) covered = the depth test passes;
 *                         if (covered, or with quads: any of its quad is) {
 *                             inputs = their planes here;  gl_HelperInvocation = !covered;
 *                             main();
 *                             if (covered && !discarded) surfaces[pixel] = packed outputs;
 *                         }
 *
 * The depth test comes after main instead where the shader could tell the difference.
 */
#include "glsl/abi/lanes.h"
#include "glsl/abi/tile/pixel.h"
#include "ir/share.h"

enum { ROW_BITS = 8 }; /* no block is wider */

static ir_var *declare_words(const tile_pixel *p, uint32_t *slot, const char *name)
{
    *slot = p->interface->slots.count;
    gll_abi_add_slot(p->b->shader->job, p->interface, GLL_SLOT_TILE, name);
    return tile_declare_array(p, *slot, 0, ir_scalar_type(IR_UINT), 0);
}

/* Appends an `if`, and returns its first arm. */
static ir_block *begin_if(const tile_pixel *p, ir_block *block, ir_value *condition)
{
    ir_stmt *branch = gll_ir_statement(p->b, IR_IF, condition);
    gll_ir_link(block, NULL, branch);
    return &branch->blocks[0];
}

/* ---- Which pixel, and whether it is covered ---- */

/* Returns the corner of the block in the tile. */
static ir_value *locate(tile_pixel *p, ir_block *block)
{
    ir_builder *b = p->b;
    const ir_tiling *tiling = p->interface->tiling;
    ir_var *group = gll_ir_built_in_variable(b, GLL_BUILT_IN_WorkGroupID,
                                             ir_vector_type(IR_UINT, 3), IR_MODE_SYSTEM);
    abi_declare_global(b, group);
    ir_value *lane = ir_load(b, abi_declare_lane(b)), *quad = ir_shr_imm(b, lane, 2);

    uint32_t quads_in_row = tiling->block_width / 2;
    ir_value *quads[] = {ir_and_imm(b, quad, quads_in_row - 1),
                         ir_shr_imm(b, quad, util_highest_bit(quads_in_row))};
    ir_value *origin[] = {TILE_FIELD(p, x), TILE_FIELD(p, y)}, *corner[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        corner[axis] = ir_mul_imm(b, ir_component(b, ir_load(b, group), axis),
                                  axis ? tiling->block_height : tiling->block_width);
        ir_value *in_quad = ir_and_imm(b, ir_shr_imm(b, lane, axis), 1);
        p->lane[axis] =
            gll_pin_value(b, block, "in_block", ir_or(b, ir_shl_imm(b, quads[axis], 1), in_quad));
        p->block[axis] = gll_pin_value(b, block, "block", ir_add(b, origin[axis], corner[axis]));
    }
    return ir_vector(b, 2, corner);
}

/* The bits of a quad's two rows go into a byte each. In a block of two rows all that is uniform. */
static ir_value *read_coverage(const tile_pixel *p, ir_value *corner)
{
    enum { WORDS_IN_ROW = GLL_MAX_TILE_SIZE / 32 };
    ir_builder *b = p->b;
    ir_tiling *tiling = p->interface->tiling;
    ir_value *words = ir_load(b, declare_words(p, &tiling->coverage_slot, "gll_coverage"));
    ir_value *x = ir_component(b, corner, 0), *y = ir_component(b, corner, 1);
    if (tiling->block_height > 2)
        y = ir_add(b, y, ir_and_imm(b, p->lane[1], ~1u));
    ir_value *first = ir_add(b, ir_mul_imm(b, y, WORDS_IN_ROW), ir_shr_imm(b, x, 5));
    first = ir_and_imm(b, first, 2 * GLL_MAX_TILE_SIZE - 1); /* so that no target clamps it */

    ir_value *columns = ir_min_imm(b, ir_sub(b, TILE_FIELD(p, width), x), tiling->block_width);
    ir_value *inside = ir_sub_imm(b, ir_shl(b, ir_uint(b, 1), columns), 1), *rows[2];
    for (unsigned i = 0; i < 2; i++) {
        ir_value *word = gll_ir_array_ref(b, words, ir_add_imm(b, first, i ? WORDS_IN_ROW : 0));
        rows[i] = ir_and(b, ir_shr(b, word, ir_and_imm(b, x, 31)), inside);
    }
    return ir_or(b, rows[0], ir_shl_imm(b, rows[1], ROW_BITS));
}

static ir_value *has_own_bit(const tile_pixel *p, ir_value *bits)
{
    ir_builder *b = p->b;
    ir_value *own = ir_add(b, p->lane[0], ir_mul_imm(b, ir_and_imm(b, p->lane[1], 1), ROW_BITS));
    own = ir_shl(b, ir_uint(b, 1), own);
    return ir_equal(b, ir_and(b, bits, own), own);
}

static ir_value *holds_in_quad(const tile_pixel *p, ir_block *block, ir_value *holds)
{
    ir_builder *b = p->b;
    ir_value *word = ir_select(b, holds, ir_uint(b, UINT32_MAX), ir_uint(b, 0));
    for (uint32_t flip = 1; flip < IR_QUAD_SIZE; flip *= 2) {
        ir_value *beside = ir_load(b, gll_ir_temporary(b, "beside", word->type));
        ir_value *arguments[] = {word, ir_uint(b, UINT32_MAX), ir_uint(b, flip)};
        ir_function *swizzle = gll_ir_intrinsic(b, IR_INTRINSIC_lane_swizzle);
        gll_ir_link(block, NULL, gll_ir_call(b, swizzle, beside, 3, arguments));
        word = ir_or(b, word, beside);
    }
    return ir_equal_imm(b, word, UINT32_MAX);
}

typedef struct coverage {
    ir_value *of_pixel;
    ir_value *of_quad;
} coverage;

static coverage find_coverage(const tile_pixel *p, ir_block *block, ir_value *corner)
{
    ir_builder *b = p->b;
    coverage c = {.of_pixel = gll_pin_value(b, block, "covered", ir_bool(b, true))};
    c.of_quad = gll_pin_value(b, block, "has_quad", ir_bool(b, true));
    block = begin_if(p, block, ir_equal_imm(b, TILE_FIELD(p, is_full), 0));
    gll_ir_link(block, NULL,
                gll_ir_assign(b, c.of_pixel, has_own_bit(p, read_coverage(p, corner))));
    if (p->interface->uses_quads)
        gll_ir_link(block, NULL, gll_ir_assign(b, c.of_quad, holds_in_quad(p, block, c.of_pixel)));
    return c;
}

/* ---- The body ---- */

static void test_depth(const tile_pixel *p, ir_block *block, ir_value *is_covered, ir_value *depth)
{
    gll_ir_link(begin_if(p, block, is_covered), NULL,
                gll_ir_assign(p->b, is_covered, gll_tile_test_depth(p, depth)));
}

static void shade(tile_pixel *p, ir_block *block, ir_function *invocation)
{
    ir_builder *b = p->b;
    tile_outputs outputs = gll_tile_take_outputs(p);
    bool has_depth = p->state->formats[IR_DEPTH_SURFACE];
    if (has_depth)
        gll_tile_declare_surface(p, IR_DEPTH_SURFACE, "gll_depth");
    bool writes_early = has_depth && b->shader->settings[IR_SETTING_early_fragment_tests].is_set;
    bool tests_early =
        writes_early || (has_depth && !outputs.depth && !p->interface->writes_memory);
    bool tests_late = has_depth && !tests_early;

    coverage covered = find_coverage(p, block, locate(p, block));
    ir_value *is_covered = covered.of_pixel;
    ir_value *position = gll_tile_find_position(p, block);
    ir_value *depth = outputs.depth && !writes_early ? outputs.depth : ir_component(b, position, 2);
    if (tests_early)
        test_depth(p, block, is_covered, depth);
    if (writes_early)
        gll_tile_write_depth(p, begin_if(p, block, is_covered), depth);

    ir_value *runs = !p->interface->uses_quads ? is_covered
                     : tests_early             ? holds_in_quad(p, block, is_covered)
                                               : covered.of_quad;
    block = begin_if(p, block, runs);
    gll_tile_set_inputs(p, block, position, is_covered);
    gll_ir_link(block, NULL, gll_ir_call(b, invocation, NULL, 0, NULL));
    if (p->usage->discarded) {
        ir_value *is_kept = ir_logic_not(b, ir_load(b, p->usage->discarded));
        gll_ir_link(block, NULL,
                    gll_ir_assign(b, is_covered, ir_logic_and(b, is_covered, is_kept)));
    }
    if (tests_late)
        test_depth(p, block, is_covered, depth);

    if (p->interface->uses_quads || p->usage->discarded || tests_late)
        block = begin_if(p, block, is_covered);
    gll_tile_write_colours(p, block, &outputs);
    if (has_depth && !writes_early)
        gll_tile_write_depth(p, block, depth);
}

void gll_abi_lower_tile(ir_shader *shader, const abi_usage *usage, const tile_state *state,
                        ir_interface *interface)
{
    ir_builder b = {.shader = shader, .at = gll_ir_find_main(shader)->at};
    tile_pixel p = {&b, usage, state, .interface = interface};
    p.tile = declare_words(&p, &interface->tiling->tile_slot, "gll_tile");
    ir_block body = {0};
    shade(&p, &body, gll_abi_gather_top_level(&b));
    gll_ir_insert(&b, &shader->body, NULL, &body);
}
