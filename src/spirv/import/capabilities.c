/* The capabilities that a module may declare. Any other is refused by name. */
#include "spirv/import/declarations.h"

/* clang-format off */
static const uint32_t supported[] = {
    /* Stages, and their built-ins. */
    SpvCapabilityShader, SpvCapabilityGeometry, SpvCapabilityTessellation,
    SpvCapabilityTessellationPointSize, SpvCapabilityGeometryPointSize,
    SpvCapabilityGeometryStreams, SpvCapabilityTransformFeedback, SpvCapabilityClipDistance,
    SpvCapabilityCullDistance, SpvCapabilitySampleRateShading, SpvCapabilityMultiViewport,
    SpvCapabilityShaderLayer, SpvCapabilityShaderViewportIndex,
    SpvCapabilityShaderViewportIndexLayerEXT, SpvCapabilityDrawParameters,
    SpvCapabilityDeviceGroup, SpvCapabilityMultiView, SpvCapabilitySampleMaskPostDepthCoverage,
    SpvCapabilityStencilExportEXT, SpvCapabilityDemoteToHelperInvocation,
    SpvCapabilityDerivativeControl, SpvCapabilityInterpolationFunction,
    SpvCapabilityComputeDerivativeGroupQuadsNV, SpvCapabilityComputeDerivativeGroupLinearNV,
    SpvCapabilityShaderClockKHR,

    /* Types and arithmetic. */
    SpvCapabilityMatrix, SpvCapabilityFloat16, SpvCapabilityFloat64, SpvCapabilityInt8,
    SpvCapabilityInt16, SpvCapabilityInt64, SpvCapabilityInt64Atomics, SpvCapabilityStorageBuffer16BitAccess,
    SpvCapabilityUniformAndStorageBuffer16BitAccess, SpvCapabilityStoragePushConstant16,
    SpvCapabilityStorageInputOutput16, SpvCapabilityStorageBuffer8BitAccess,
    SpvCapabilityUniformAndStorageBuffer8BitAccess, SpvCapabilityStoragePushConstant8,
    SpvCapabilityIntegerFunctions2INTEL,

    /* These only permit an execution mode, which is judged where an entry point has it. */
    SpvCapabilityDenormPreserve, SpvCapabilityDenormFlushToZero,
    SpvCapabilitySignedZeroInfNanPreserve, SpvCapabilityRoundingModeRTE,
    SpvCapabilityRoundingModeRTZ, SPIRV_CAPABILITY_FLOAT_CONTROLS_2,

    /* Memory. */
    SpvCapabilityAtomicStorage, SpvCapabilityAtomicStorageOps, SpvCapabilityVulkanMemoryModel,
    SpvCapabilityVulkanMemoryModelDeviceScope, SpvCapabilityAtomicFloat32AddEXT,
    SpvCapabilityAtomicFloat32MinMaxEXT,

    /* Images. */
    SpvCapabilityImageGatherExtended, SpvCapabilityStorageImageMultisample,
    SpvCapabilityImageCubeArray, SpvCapabilityImageRect, SpvCapabilitySampledRect,
    SpvCapabilityInputAttachment, SpvCapabilityMinLod, SpvCapabilitySampled1D,
    SpvCapabilityImage1D, SpvCapabilitySampledCubeArray, SpvCapabilitySampledBuffer,
    SpvCapabilityImageBuffer, SpvCapabilityImageMSArray, SpvCapabilityStorageImageExtendedFormats,
    SpvCapabilityImageQuery, SpvCapabilityStorageImageReadWithoutFormat,
    SpvCapabilityStorageImageWriteWithoutFormat,

    /* Arrays of resources. */
    SpvCapabilityShaderNonUniform, SpvCapabilityUniformDecoration,
    SpvCapabilityRuntimeDescriptorArray,
    SpvCapabilityUniformBufferArrayDynamicIndexing,
    SpvCapabilityUniformBufferArrayNonUniformIndexing,
    SpvCapabilitySampledImageArrayDynamicIndexing,
    SpvCapabilitySampledImageArrayNonUniformIndexing,
    SpvCapabilityStorageBufferArrayDynamicIndexing,
    SpvCapabilityStorageBufferArrayNonUniformIndexing,
    SpvCapabilityStorageImageArrayDynamicIndexing,
    SpvCapabilityStorageImageArrayNonUniformIndexing,
    SpvCapabilityInputAttachmentArrayDynamicIndexing,
    SpvCapabilityInputAttachmentArrayNonUniformIndexing,
    SpvCapabilityUniformTexelBufferArrayDynamicIndexing,
    SpvCapabilityUniformTexelBufferArrayNonUniformIndexing,
    SpvCapabilityStorageTexelBufferArrayDynamicIndexing,
    SpvCapabilityStorageTexelBufferArrayNonUniformIndexing,

    /* Subgroups. */
    SpvCapabilityGroupNonUniform, SpvCapabilityGroupNonUniformVote,
    SpvCapabilityGroupNonUniformArithmetic, SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformShuffle, SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilityGroupNonUniformClustered, SpvCapabilityGroupNonUniformQuad,
    SpvCapabilitySubgroupBallotKHR, SpvCapabilitySubgroupVoteKHR,
};
/* clang-format on */

void gll_import_capability(importer *in, uint32_t capability)
{
    in->has_non_uniform |= capability == SpvCapabilityShaderNonUniform;
    for (size_t i = 0; i < UTIL_COUNT(supported); i++) {
        if (supported[i] == capability)
            return;
    }
    gll_spirv_refuse(in->module, "capability", gll_spirv_capability_names, capability);
}
