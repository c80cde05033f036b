/* Spells the calls of intrinsics. */
#include "source/write/code/spelling.h"

typedef struct built_in {
    const char *name;
    glsl_feature_id feature;
} built_in;

/* clang-format off */
#define ROW(intrinsic, name, feature) [IR_INTRINSIC_##intrinsic] = {name, GLSL_##feature}
#define ATOMICS(intrinsic, stem, feature)                                                          \
    ROW(intrinsic##_add,       stem "Add",      feature),                                          \
    ROW(intrinsic##_and,       stem "And",      feature),                                          \
    ROW(intrinsic##_or,        stem "Or",       feature),                                          \
    ROW(intrinsic##_xor,       stem "Xor",      feature),                                          \
    ROW(intrinsic##_min,       stem "Min",      feature),                                          \
    ROW(intrinsic##_max,       stem "Max",      feature),                                          \
    ROW(intrinsic##_exchange,  stem "Exchange", feature),                                          \
    ROW(intrinsic##_comp_swap, stem "CompSwap", feature)
#define REDUCTIONS(op, name)                                                                       \
    ROW(subgroup_##op,           "subgroup" name,          SUBGROUP_ARITHMETIC),                   \
    ROW(subgroup_inclusive_##op, "subgroupInclusive" name, SUBGROUP_ARITHMETIC),                   \
    ROW(subgroup_exclusive_##op, "subgroupExclusive" name, SUBGROUP_ARITHMETIC),                   \
    ROW(subgroup_clustered_##op, "subgroupClustered" name, SUBGROUP_CLUSTERED)

static const built_in INTRINSICS[IR_INTRINSIC_COUNT] = {
    ATOMICS(atomic,       "atomic",      ATOMICS),
    ATOMICS(image_atomic, "imageAtomic", IMAGE_ATOMICS),
    ROW(image_load,    "imageLoad",    IMAGES),
    ROW(image_store,   "imageStore",   IMAGES),
    ROW(image_size,    "imageSize",    IMAGE_SIZE),
    ROW(image_samples, "imageSamples", QUERY_SAMPLES),

    ROW(memory_barrier,                "memoryBarrier",              IMAGES),
    ROW(memory_barrier_atomic_counter, "memoryBarrierAtomicCounter", COMPUTE),
    ROW(memory_barrier_buffer,         "memoryBarrierBuffer",        COMPUTE),
    ROW(memory_barrier_image,          "memoryBarrierImage",         COMPUTE),
    ROW(memory_barrier_shared,         "memoryBarrierShared",        COMPUTE),
    ROW(group_memory_barrier,          "groupMemoryBarrier",         COMPUTE),

    ROW(subgroup_barrier,              "subgroupBarrier",                 SUBGROUP_BASIC),
    ROW(subgroup_elect,                "subgroupElect",                   SUBGROUP_BASIC),
    ROW(vote_all,                      "subgroupAll",                     SUBGROUP_VOTE),
    ROW(vote_any,                      "subgroupAny",                     SUBGROUP_VOTE),
    ROW(vote_eq,                       "subgroupAllEqual",                SUBGROUP_VOTE),
    ROW(ballot,                        "subgroupBallot",                  SUBGROUP_BALLOT),
    ROW(read_first_invocation,         "subgroupBroadcastFirst",          SUBGROUP_BALLOT),
    ROW(read_invocation,               "subgroupBroadcast",               SUBGROUP_BALLOT),
    ROW(subgroup_inverse_ballot,       "subgroupInverseBallot",           SUBGROUP_BALLOT),
    ROW(subgroup_bit_extract,          "subgroupBallotBitExtract",        SUBGROUP_BALLOT),
    ROW(subgroup_bit_count,            "subgroupBallotBitCount",          SUBGROUP_BALLOT),
    ROW(subgroup_inclusive_bit_count,  "subgroupBallotInclusiveBitCount", SUBGROUP_BALLOT),
    ROW(subgroup_exclusive_bit_count,  "subgroupBallotExclusiveBitCount", SUBGROUP_BALLOT),
    ROW(subgroup_find_lsb,             "subgroupBallotFindLSB",           SUBGROUP_BALLOT),
    ROW(subgroup_find_msb,             "subgroupBallotFindMSB",           SUBGROUP_BALLOT),
    ROW(subgroup_shuffle,              "subgroupShuffle",                 SUBGROUP_SHUFFLE),
    ROW(subgroup_shuffle_xor,          "subgroupShuffleXor",              SUBGROUP_SHUFFLE),
    ROW(subgroup_shuffle_up,           "subgroupShuffleUp",               SUBGROUP_RELATIVE),
    ROW(subgroup_shuffle_down,         "subgroupShuffleDown",             SUBGROUP_RELATIVE),
    ROW(subgroup_quad_broadcast,       "subgroupQuadBroadcast",           SUBGROUP_QUAD),
    ROW(subgroup_quad_swap_horizontal, "subgroupQuadSwapHorizontal",      SUBGROUP_QUAD),
    ROW(subgroup_quad_swap_vertical,   "subgroupQuadSwapVertical",        SUBGROUP_QUAD),
    ROW(subgroup_quad_swap_diagonal,   "subgroupQuadSwapDiagonal",        SUBGROUP_QUAD),
    REDUCTIONS(add, "Add"), REDUCTIONS(mul, "Mul"), REDUCTIONS(min, "Min"), REDUCTIONS(max, "Max"),
    REDUCTIONS(and, "And"), REDUCTIONS(or,  "Or"),  REDUCTIONS(xor, "Xor"),

    ROW(shader_clock,         "clock2x32ARB",         CLOCK),
    ROW(device_clock,         "clockRealtime2x32EXT", DEVICE_CLOCK),
    ROW(is_helper_invocation, "helperInvocationEXT",  DEMOTE),
};

static const built_in ON_COUNTERS[IR_INTRINSIC_COUNT] = {
    ATOMICS(atomic,          "atomicCounter",          COUNTER_OPERATIONS),
    ROW(atomic_read,         "atomicCounter",          COUNTERS),
    ROW(atomic_increment,    "atomicCounterIncrement", COUNTERS),
    ROW(atomic_predecrement, "atomicCounterDecrement", COUNTERS),
};

/* Those that give a uint64_t, and not its words. */
static const built_in WIDE[IR_INTRINSIC_COUNT] = {
    ROW(ballot,       "ballotARB",        ARB_BALLOT),
    ROW(shader_clock, "clockARB",         CLOCK),
    ROW(device_clock, "clockRealtimeEXT", DEVICE_CLOCK),
};

/* More OpenGL drivers have these than have subgroups. Votes take bools, and the others numbers. */
static const built_in IN_OPENGL[IR_INTRINSIC_COUNT] = {
    ROW(vote_all,              "allInvocationsARB",      ARB_VOTE),
    ROW(vote_any,              "anyInvocationARB",       ARB_VOTE),
    ROW(vote_eq,               "allInvocationsEqualARB", ARB_VOTE),
    ROW(read_first_invocation, "readFirstInvocationARB", ARB_BALLOT),
    ROW(read_invocation,       "readInvocationARB",      ARB_BALLOT),
};

static const glsl_feature_id SUBGROUP_TYPES[IR_SCALAR_COUNT] = {
    [IR_INT8] = GLSL_SUBGROUP_INT8,   [IR_UINT8] = GLSL_SUBGROUP_INT8,
    [IR_INT16] = GLSL_SUBGROUP_INT16, [IR_UINT16] = GLSL_SUBGROUP_INT16,
    [IR_INT64] = GLSL_SUBGROUP_INT64, [IR_UINT64] = GLSL_SUBGROUP_INT64,
    [IR_FLOAT16] = GLSL_SUBGROUP_FLOAT16,
};
/* clang-format on */

static bool suits_opengl(const glsl_language *language, const ir_value *call, built_in row)
{
    if (!row.name || language->vulkan || language->es)
        return false;
    const ir_type *type = call->src[0]->type;
    return row.feature == GLSL_ARB_VOTE ? type == ir_scalar_type(IR_BOOL)
                                        : ir_base_in(type->base, IR_TYPES_INT32 | IR_TYPES_FLOAT32);
}

static built_in choose_built_in(const glsl_language *language, const ir_value *call)
{
    ir_intrinsic intrinsic = call->callee->intrinsic;
    if (call->count && ir_is_opaque(call->src[0]->type, GLL_OPAQUE_COUNTER))
        return ON_COUNTERS[intrinsic];
    if (call->count && ir_is_opaque(call->src[0]->type, GLL_OPAQUE_SUBPASS_INPUT))
        return (built_in){intrinsic == IR_INTRINSIC_image_load ? "subpassLoad" : NULL, GLSL_CORE};
    if (WIDE[intrinsic].name && call->type->base == IR_UINT64)
        return WIDE[intrinsic];
    if (suits_opengl(language, call, IN_OPENGL[intrinsic]))
        return IN_OPENGL[intrinsic];
    /* A broadcast takes only a constant. */
    if (intrinsic == IR_INTRINSIC_read_invocation && !ir_is_constant(call->src[1]))
        return INTRINSICS[IR_INTRINSIC_subgroup_shuffle];
    return INTRINSICS[intrinsic];
}

static glsl_feature_id atomic_feature(ir_intrinsic intrinsic, ir_base base)
{
    if (!ir_is_float(base))
        return ir_bit_width(base) == 32   ? GLSL_CORE
               : ir_bit_width(base) == 64 ? GLSL_INT64_ATOMICS
                                          : GLSL_MISSING;
    switch (intrinsic) {
    case IR_INTRINSIC_image_atomic_exchange: return GLSL_CORE;
    case IR_INTRINSIC_atomic_add:
    case IR_INTRINSIC_atomic_exchange:
    case IR_INTRINSIC_image_atomic_add:
        return base == IR_FLOAT16 ? GLSL_FLOAT_ATOMICS2 : GLSL_FLOAT_ATOMICS;
    case IR_INTRINSIC_atomic_min:
    case IR_INTRINSIC_atomic_max:
    case IR_INTRINSIC_image_atomic_min:
    case IR_INTRINSIC_image_atomic_max: return GLSL_FLOAT_ATOMICS2;
    default: return GLSL_MISSING;
    }
}

/* What the type of the operands needs, beyond the function itself. */
static void need_overload(glsl_writer *w, const ir_value *call, built_in row)
{
    ir_intrinsic intrinsic = call->callee->intrinsic;
    const ir_type *type = call->count ? call->src[0]->type : &gll_ir_void_type;
    glsl_feature_id feature = GLSL_CORE;
    if (row.feature == GLSL_ATOMICS || row.feature == GLSL_IMAGE_ATOMICS) {
        type = call->src[call->count - 1]->type;
        feature = ir_is_numeric(type) ? atomic_feature(intrinsic, type->base) : GLSL_MISSING;
    } else if (gll_ir_intrinsics[intrinsic].family == IR_FAMILY_SUBGROUP && call->count) {
        feature = ir_is_scalar_or_vector(type) ? SUBGROUP_TYPES[type->base] : GLSL_MISSING;
    }
    if (feature == GLSL_CORE)
        return;
    const char *what =
        gll_arena_format(w->arena, "%s of %s", row.name, gll_ir_type_name(w->arena, type));
    gll_glsl_need_feature(w, call->at, what, feature);
}

void gll_glsl_put_intrinsic(glsl_writer *w, const ir_value *call)
{
    const ir_function *callee = call->callee;
    if (callee->intrinsic == IR_INTRINSIC_combine_sampler) {
        if (!w->language->vulkan)
            gll_glsl_need_feature(w, call->at, "samplers apart from textures", GLSL_MISSING);
        gll_glsl_put_type(w, call->type, call->at);
    } else {
        built_in row = choose_built_in(w->language, call);
        if (!row.name)
            row = (built_in){callee->name, GLSL_MISSING};
        gll_glsl_need_feature(w, call->at, row.name, row.feature);
        need_overload(w, call, row);
        util_put(w->out, row.name);
        if (row.feature == GLSL_COUNTER_OPERATIONS && !glsl_has(w->language, 460, 0))
            util_put(w->out, "ARB");
    }
    gll_glsl_put_arguments(w, call);
}
