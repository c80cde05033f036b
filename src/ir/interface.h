/* What the targets are given: a shader as the ABI passes (glsl/abi) leave it, its interface, and
 * at run time a launch.
 *
 * An invocation runs the statements of the shader's top level, one of which calls main. There is
 * nothing of a stage left in them:
 * - Each variable lies where ir_storage_of says, and no value is opaque or of an undefined type.
 * - Each function that is called has a body. The only intrinsics are the fences, the atomics
 *   that are no shorthand, on 32-bit scalars, the four on lanes below, and those that blend bytes.
 * - The only IR_OP_CONTEXT operation is unsized_array_length, on an array in a buffer.
 * - There is no IR_TEXTURE, IR_DISCARD, IR_DEMOTE, IR_EMIT_VERTEX or IR_END_PRIMITIVE.
 *
 * An index outside a sized array, a matrix or a vector reads zero and drops a write, as does an
 * address outside a buffer. But see ir_texture_is_sampled.
 *
 * A group is cut into subgroups by local index, and an invocation's place in one is its lane, which
 * the launch gives as gl_SubgroupInvocationID. Four lanes in a row are a quad. A lane is idle where
 * it has no invocation, or that has taken another way. Idle lanes compute too: a variable that is
 * set and used within one block has its value in all, unless a branch in the block decides it.
 *
 *     lane_is_running()               false in idle lanes
 *     lane_ballot(b)                  a uvec2 with a bit for b in each lane, idle or not
 *     lane_any(b)                     true if b holds in a lane that runs, and maybe otherwise too:
 *                                     for choosing between two ways to one result
 *     lane_shuffle(x, i)              x in lane i, which is below the subgroup's size
 *     lane_swizzle(x, keep, flip)     x in lane (lane & keep) ^ flip, for constants that change
 *                                     only the five lowest bits
 */
#ifndef GLL_IR_INTERFACE_H
#define GLL_IR_INTERFACE_H

#include "glsl-lower/tile.h"
#include "ir/ir.h"

enum { IR_DEFAULT_GROUP_SIZE = 64, IR_QUAD_SIZE = 4, IR_WIDEST_SWIZZLE = 32 };

/* The colours, and then depth. */
enum { IR_DEPTH_SURFACE = GLL_MAX_COLOURS, IR_SURFACE_COUNT };

/* What the code is told of a tile, besides its coverage and its planes. */
typedef struct ir_tile {
    uint32_t x, y;
    uint32_t width;   /* its height is that of the coverage, outside which reads give zero */
    uint32_t is_full; /* it covers every pixel of its blocks */
    uint32_t picture_height;
    uint32_t pitches[IR_SURFACE_COUNT]; /* in ir_texel_unit */
} ir_tile;

/* A tile is a launch of whole groups along x and y. A group is one subgroup, and shades a block of
 * pixels, in which the quads lie row by row. With eight lanes:
 *
 *     2 3 6 7
 *     0 1 4 5
 *
 * Code that interleaves takes that many blocks, one above the other, for each group of its launch.
 * Each lane of an access to a GLL_SLOT_SURFACE is at its own pixel, and targets may rely on it. */
typedef struct ir_tiling {
    uint32_t block_width;
    uint32_t block_height;
    uint32_t tile_slot;
    uint32_t coverage_slot;
    uint32_t plane_slot;
} ir_tiling;

/* What a shader takes from its host: the slots and variables of program.h. */
typedef struct ir_interface {
    UTIL_ARRAY(gll_slot) slots;
    UTIL_ARRAY(gll_variable) variables;
    UTIL_ARRAY(gll_texture_info) textures;
    UTIL_ARRAY(uint32_t) word_slots; /* whose narrow types a pass has made words of */
    uint32_t group_size[3];
    uint32_t shared_bytes;
    uint32_t subgroup_size;
    uint32_t primitive_invocations;
    uint32_t output_vertices;
    ir_setting_value settings[IR_SETTING_COUNT];
    ir_tiling *tiling;   /* null unless the shader shades tiles */
    bool uses_quads;     /* lanes read their neighbours', so a fragment needs its whole quad */
    bool uses_subgroups; /* the shader has subgroup operations or their built-ins */
    bool writes_memory;
    bool works_together; /* a group has a barrier, shared memory or quads */
} ir_interface;

/* Loose uniforms, push constants and inputs are values and not memory: no store changes them. Any
 * two other slots may overlap, unless one's variable is IR_RESTRICT. */
static inline bool ir_slot_holds_values(const gll_slot *slot)
{
    return slot->kind == GLL_SLOT_UNIFORMS || slot->kind == GLL_SLOT_INPUT ||
           (slot->kind == GLL_SLOT_UNIFORM_BLOCK && slot->binding < 0);
}

/* Whether it has texels, and is no image. Then no result depends on what a load gives from outside
 * them, or from a first layout that is not there, beyond its level_count. */
static inline bool ir_texture_is_sampled(const gll_texture_info *texture)
{
    return texture->format && texture->kind != GLL_OPAQUE_IMAGE;
}

/* A gll_dispatch that has been checked, with the defaults filled in. */
typedef struct ir_launch {
    const gll_buffer *buffers;
    uint32_t groups[3];
    uint32_t invocations; /* only those whose global x is below this run */
    uint64_t first_group;
    uint64_t group_count;
    uint32_t loop_budget;
    bool is_hostile; /* for self-checks: the machine is as unkind as a real one may be */
} ir_launch;

ir_launch gll_ir_resolve_dispatch(gll_job *job, const ir_interface *interface,
                                  const gll_dispatch *dispatch);

/* Checks the layouts of textures among a launch's buffers. */
void gll_ir_check_textures(gll_job *job, const ir_interface *interface, const gll_buffer *buffers);

/* The same bytes every time, with no pattern that code could get right by luck. */
void gll_ir_fill_with_garbage(gll_buffer memory);

/* Readies memory that a shader must write before it reads: zeros, or garbage if it is hostile. */
void gll_ir_refresh(const ir_launch *launch, gll_buffer memory);

/* Fails with GLL_ERROR_LOOP_BUDGET, in the same words for every target. */
__attribute__((noreturn)) void gll_ir_fail_loop_budget(gll_job *job, const ir_launch *launch);

#endif
