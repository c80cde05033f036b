/* The built-in variables. */
#ifndef GLSL_LOWER_BUILT_IN_H
#define GLSL_LOWER_BUILT_IN_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers are stable; later releases add at the end. */
typedef enum gll_built_in {
    GLL_NOT_BUILT_IN,
    GLL_BUILT_IN_other, /* its name starts with `gl_`, but is none of these */
    GLL_BUILT_IN_Position,
    GLL_BUILT_IN_PointSize,
    GLL_BUILT_IN_ClipDistance,
    GLL_BUILT_IN_CullDistance,
    GLL_BUILT_IN_VertexID,
    GLL_BUILT_IN_InstanceID,
    GLL_BUILT_IN_VertexIndex,
    GLL_BUILT_IN_InstanceIndex,
    GLL_BUILT_IN_BaseVertex,
    GLL_BUILT_IN_BaseInstance,
    GLL_BUILT_IN_DrawID,
    GLL_BUILT_IN_PrimitiveID,
    GLL_BUILT_IN_PrimitiveIDIn,
    GLL_BUILT_IN_InvocationID,
    GLL_BUILT_IN_Layer,
    GLL_BUILT_IN_ViewportIndex,
    GLL_BUILT_IN_ViewIndex,
    GLL_BUILT_IN_DeviceIndex,
    GLL_BUILT_IN_TessLevelOuter,
    GLL_BUILT_IN_TessLevelInner,
    GLL_BUILT_IN_TessCoord,
    GLL_BUILT_IN_PatchVerticesIn,
    GLL_BUILT_IN_FragCoord,
    GLL_BUILT_IN_PointCoord,
    GLL_BUILT_IN_FrontFacing,
    GLL_BUILT_IN_SampleID,
    GLL_BUILT_IN_SamplePosition,
    GLL_BUILT_IN_SampleMask,
    GLL_BUILT_IN_SampleMaskIn,
    GLL_BUILT_IN_FragDepth,
    GLL_BUILT_IN_HelperInvocation,
    GLL_BUILT_IN_GlobalInvocationID,
    GLL_BUILT_IN_LocalInvocationID,
    GLL_BUILT_IN_LocalInvocationIndex,
    GLL_BUILT_IN_WorkGroupID,
    GLL_BUILT_IN_NumWorkGroups,
    GLL_BUILT_IN_WorkGroupSize,
    GLL_BUILT_IN_LocalGroupSizeARB,
    GLL_BUILT_IN_SubgroupSize,
    GLL_BUILT_IN_NumSubgroups,
    GLL_BUILT_IN_SubgroupID,
    GLL_BUILT_IN_SubgroupInvocationID,
    GLL_BUILT_IN_SubgroupEqMask,
    GLL_BUILT_IN_SubgroupGeMask,
    GLL_BUILT_IN_SubgroupGtMask,
    GLL_BUILT_IN_SubgroupLeMask,
    GLL_BUILT_IN_SubgroupLtMask,
    GLL_BUILT_IN_SubGroupSizeARB,
    GLL_BUILT_IN_SubGroupInvocationARB,
    GLL_BUILT_IN_SubGroupEqMaskARB,
    GLL_BUILT_IN_SubGroupGeMaskARB,
    GLL_BUILT_IN_SubGroupGtMaskARB,
    GLL_BUILT_IN_SubGroupLeMaskARB,
    GLL_BUILT_IN_SubGroupLtMaskARB,
    GLL_BUILT_IN_Vertex,
    GLL_BUILT_IN_Normal,
    GLL_BUILT_IN_Color,
    GLL_BUILT_IN_SecondaryColor,
    GLL_BUILT_IN_FrontColor,
    GLL_BUILT_IN_FrontSecondaryColor,
    GLL_BUILT_IN_FragColor,
    GLL_BUILT_IN_FragData,
} gll_built_in;

/* "gl_Position" and the like, which is the name to build it by; null unless it has one. */
GLL_API const char *gll_built_in_name(gll_built_in built_in);

#ifdef __cplusplus
}
#endif

#endif
