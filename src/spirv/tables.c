/* The tables that serve both the importer and the writer. */
#include "spirv/tables.h"

enum { SpvBuiltInNone = SPIRV_NONE };

const uint32_t gll_spirv_built_ins[IR_BUILT_IN_COUNT] = {
    SPIRV_NONE,
#define IR_BUILT_IN(name, spirv, flags) [GLL_BUILT_IN_##name] = SpvBuiltIn##spirv,
#include "ir/builtins.def"
#undef IR_BUILT_IN
};

const uint32_t gll_spirv_image_formats[IR_FORMAT_COUNT] = {
#define IR_FORMAT(name, spirv, ...) SpvImageFormat##spirv,
#include "ir/formats.def"
#undef IR_FORMAT
};

const uint32_t gll_spirv_dimensions[IR_DIMENSION_COUNT] = {
    [GLL_DIMENSION_NONE] = SpvDimSubpassData,
    [GLL_DIMENSION_1D] = SpvDim1D,
    [GLL_DIMENSION_2D] = SpvDim2D,
    [GLL_DIMENSION_3D] = SpvDim3D,
    [GLL_DIMENSION_CUBE] = SpvDimCube,
    [GLL_DIMENSION_RECT] = SpvDimRect,
    [GLL_DIMENSION_BUFFER] = SpvDimBuffer,
    [GLL_DIMENSION_EXTERNAL] = SPIRV_NONE,
};

const spirv_mode_row gll_spirv_modes[] = {
    {SpvExecutionModeInputPoints, IR_SETTING_points},
    {SpvExecutionModeInputLines, IR_SETTING_lines},
    {SpvExecutionModeInputLinesAdjacency, IR_SETTING_lines_adjacency},
    {SpvExecutionModeTriangles, IR_SETTING_triangles},
    {SpvExecutionModeInputTrianglesAdjacency, IR_SETTING_triangles_adjacency},
    {SpvExecutionModeQuads, IR_SETTING_quads},
    {SpvExecutionModeIsolines, IR_SETTING_isolines},
    {SpvExecutionModeSpacingEqual, IR_SETTING_equal_spacing},
    {SpvExecutionModeSpacingFractionalEven, IR_SETTING_fractional_even_spacing},
    {SpvExecutionModeSpacingFractionalOdd, IR_SETTING_fractional_odd_spacing},
    {SpvExecutionModeVertexOrderCw, IR_SETTING_cw},
    {SpvExecutionModeVertexOrderCcw, IR_SETTING_ccw},
    {SpvExecutionModePointMode, IR_SETTING_point_mode},
    {SpvExecutionModeOutputVertices, IR_SETTING_vertices},
    {SpvExecutionModeOutputPoints, IR_SETTING_output_points},
    {SpvExecutionModeOutputLineStrip, IR_SETTING_line_strip},
    {SpvExecutionModeOutputTriangleStrip, IR_SETTING_triangle_strip},
    {SpvExecutionModeInvocations, IR_SETTING_invocations},
    {SpvExecutionModeXfb, IR_SETTING_xfb},
    {SpvExecutionModeOriginUpperLeft, IR_SETTING_origin_upper_left},
    {SpvExecutionModePixelCenterInteger, IR_SETTING_pixel_center_integer},
    {SpvExecutionModeEarlyFragmentTests, IR_SETTING_early_fragment_tests},
    {SpvExecutionModePostDepthCoverage, IR_SETTING_post_depth_coverage},
    {SpvExecutionModeDepthGreater, IR_SETTING_depth_greater},
    {SpvExecutionModeDepthLess, IR_SETTING_depth_less},
    {SpvExecutionModeDepthUnchanged, IR_SETTING_depth_unchanged},
    {SpvExecutionModeDerivativeGroupQuadsNV, IR_SETTING_derivative_group_quads},
    {SpvExecutionModeDerivativeGroupLinearNV, IR_SETTING_derivative_group_linear},
    {SpvExecutionModeSubgroupUniformControlFlowKHR, IR_SETTING_subgroup_uniform_control_flow},
    {SPIRV_MODE_MAXIMALLY_RECONVERGES, IR_SETTING_maximally_reconverges},
    {SpvExecutionModeDenormPreserve, IR_SETTING_strict_floats},
    {SpvExecutionModeSignedZeroInfNanPreserve, IR_SETTING_strict_floats},
    {SPIRV_NONE, IR_SETTING_COUNT},
};

const spirv_decoration_row gll_spirv_decorations[] = {
    {SpvDecorationOffset, SPIRV_LAYOUT, IR_LAYOUT_XFB_OFFSET}, /* unless it is an address */
    {SpvDecorationDescriptorSet, SPIRV_LAYOUT, IR_LAYOUT_SET},
    {SpvDecorationBinding, SPIRV_LAYOUT, IR_LAYOUT_BINDING},
    {SpvDecorationLocation, SPIRV_LAYOUT, IR_LAYOUT_LOCATION},
    {SpvDecorationComponent, SPIRV_LAYOUT, IR_LAYOUT_COMPONENT},
    {SpvDecorationIndex, SPIRV_LAYOUT, IR_LAYOUT_INDEX},
    {SpvDecorationStream, SPIRV_LAYOUT, IR_LAYOUT_STREAM},
    {SpvDecorationXfbBuffer, SPIRV_LAYOUT, IR_LAYOUT_XFB_BUFFER},
    {SpvDecorationXfbStride, SPIRV_LAYOUT, IR_LAYOUT_XFB_STRIDE},
    {SpvDecorationInputAttachmentIndex, SPIRV_LAYOUT, IR_LAYOUT_INPUT_ATTACHMENT},

    {SpvDecorationRelaxedPrecision, SPIRV_QUALIFIER, IR_MEDIUMP},
    {SpvDecorationPatch, SPIRV_QUALIFIER, IR_PATCH},
    {SpvDecorationCentroid, SPIRV_QUALIFIER, IR_CENTROID},
    {SpvDecorationSample, SPIRV_QUALIFIER, IR_SAMPLE},
    {SpvDecorationInvariant, SPIRV_QUALIFIER, IR_INVARIANT},
    {SpvDecorationRestrict, SPIRV_QUALIFIER, IR_RESTRICT},
    {SpvDecorationVolatile, SPIRV_QUALIFIER, IR_VOLATILE},
    {SpvDecorationCoherent, SPIRV_QUALIFIER, IR_COHERENT},
    {SpvDecorationNonWritable, SPIRV_QUALIFIER, IR_READONLY},
    {SpvDecorationNonReadable, SPIRV_QUALIFIER, IR_WRITEONLY},

    {SpvDecorationFlat, SPIRV_INTERPOLATION, GLL_INTERPOLATION_FLAT},
    {SpvDecorationNoPerspective, SPIRV_INTERPOLATION, GLL_INTERPOLATION_NOPERSPECTIVE},
    {SpvDecorationExplicitInterpAMD, SPIRV_INTERPOLATION, GLL_INTERPOLATION_EXPLICIT},

    {.kind = SPIRV_NONE},
};

#define ATOMIC(op, name, operand)                                                                  \
    [SpvOpAtomic##op - SpvOpAtomicExchange] = {SpvOpAtomic##op, IR_INTRINSIC_atomic_##name,        \
                                               IR_INTRINSIC_image_atomic_##name, SPIRV_##operand}
const spirv_atomic_row gll_spirv_atomics[] = {
    ATOMIC(Exchange, exchange, GIVEN),
    ATOMIC(CompareExchange, comp_swap, GIVEN),
    ATOMIC(CompareExchangeWeak, comp_swap, GIVEN),
    ATOMIC(IIncrement, add, ONE),
    ATOMIC(IDecrement, add, MINUS_ONE),
    ATOMIC(IAdd, add, GIVEN),
    ATOMIC(ISub, add, NEGATED),
    ATOMIC(SMin, min, GIVEN_SIGNED),
    ATOMIC(UMin, min, GIVEN_UNSIGNED),
    ATOMIC(SMax, max, GIVEN_SIGNED),
    ATOMIC(UMax, max, GIVEN_UNSIGNED),
    ATOMIC(And, and, GIVEN),
    ATOMIC(Or, or, GIVEN),
    ATOMIC(Xor, xor, GIVEN),
    {.op = SpvOpNop},
};

/* clang-format off */
#define EXTENSION(op, kind, name)                                                                  \
    {SpvOpSubgroup##op##KHR, SpvCapabilitySubgroup##kind##KHR, IR_TYPES_ALL, {IR_INTRINSIC_##name}}
#define SCOPED(op, kind, types, ...)                                                               \
    {SpvOpGroupNonUniform##op, SpvCapabilityGroupNonUniform##kind, IR_TYPES_##types, {__VA_ARGS__}}
#define ONE(op, kind, name) SCOPED(op, kind, ALL, IR_INTRINSIC_##name)
#define REDUCTIONS(op, types, name)                                                                \
    SCOPED(op, Arithmetic, types, IR_INTRINSIC_subgroup_##name,                                    \
           IR_INTRINSIC_subgroup_inclusive_##name, IR_INTRINSIC_subgroup_exclusive_##name,         \
           IR_INTRINSIC_subgroup_clustered_##name)

const spirv_subgroup_row gll_spirv_subgroup_operations[] = {
    EXTENSION(Ballot,          Ballot, ballot),
    EXTENSION(FirstInvocation, Ballot, read_first_invocation),
    EXTENSION(ReadInvocation,  Ballot, read_invocation),
    EXTENSION(All,             Vote,   vote_all),
    EXTENSION(Any,             Vote,   vote_any),
    EXTENSION(AllEqual,        Vote,   vote_eq),
    ONE(Ballot,           Ballot,          ballot),
    ONE(BroadcastFirst,   Ballot,          read_first_invocation),
    ONE(Broadcast,        Ballot,          read_invocation),
    ONE(All,              Vote,            vote_all),
    ONE(Any,              Vote,            vote_any),
    ONE(AllEqual,         Vote,            vote_eq),
    ONE(Elect,            ,                subgroup_elect),
    ONE(InverseBallot,    Ballot,          subgroup_inverse_ballot),
    ONE(BallotBitExtract, Ballot,          subgroup_bit_extract),
    ONE(BallotFindLSB,    Ballot,          subgroup_find_lsb),
    ONE(BallotFindMSB,    Ballot,          subgroup_find_msb),
    ONE(Shuffle,          Shuffle,         subgroup_shuffle),
    ONE(ShuffleXor,       Shuffle,         subgroup_shuffle_xor),
    ONE(ShuffleUp,        ShuffleRelative, subgroup_shuffle_up),
    ONE(ShuffleDown,      ShuffleRelative, subgroup_shuffle_down),
    ONE(QuadBroadcast,    Quad,            subgroup_quad_broadcast),
    SCOPED(QuadSwap, Quad, ALL, IR_INTRINSIC_subgroup_quad_swap_horizontal,
           IR_INTRINSIC_subgroup_quad_swap_vertical, IR_INTRINSIC_subgroup_quad_swap_diagonal),
    SCOPED(BallotBitCount, Ballot, ALL, IR_INTRINSIC_subgroup_bit_count,
           IR_INTRINSIC_subgroup_inclusive_bit_count, IR_INTRINSIC_subgroup_exclusive_bit_count),
    REDUCTIONS(IAdd,       INTEGER,  add),
    REDUCTIONS(FAdd,       FLOAT,    add),
    REDUCTIONS(IMul,       INTEGER,  mul),
    REDUCTIONS(FMul,       FLOAT,    mul),
    REDUCTIONS(SMin,       SIGNED,   min),
    REDUCTIONS(UMin,       UNSIGNED, min),
    REDUCTIONS(FMin,       FLOAT,    min),
    REDUCTIONS(SMax,       SIGNED,   max),
    REDUCTIONS(UMax,       UNSIGNED, max),
    REDUCTIONS(FMax,       FLOAT,    max),
    REDUCTIONS(BitwiseAnd, INTEGER,  and),
    REDUCTIONS(BitwiseOr,  INTEGER,  or),
    REDUCTIONS(BitwiseXor, INTEGER,  xor),
    REDUCTIONS(LogicalAnd, BOOL,     and),
    REDUCTIONS(LogicalOr,  BOOL,     or),
    REDUCTIONS(LogicalXor, BOOL,     xor),
    {.op = SpvOpNop},
};
/* clang-format on */
