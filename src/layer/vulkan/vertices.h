/* 64-bit vertex formats. */
#ifndef GLL_LAYER_VULKAN_VERTICES_H
#define GLL_LAYER_VULKAN_VERTICES_H

#include "layer/vulkan/copies.h"
#include "layer/vulkan/objects.h"

/* What a shader needs to read an attribute of this format: a 64-bit type, or nothing. */
feature_set gll_vulkan_feature_of_format(VkFormat format);

/* Points `*state` at a copy that suits lowered shaders. */
VkResult gll_vulkan_map_vertex_input(const vulkan_device *device, vulkan_copies *copies,
                                     const VkPipelineVertexInputStateCreateInfo **state);

#endif
