#version 450
// Every kind of texture and image operation, beside arithmetic that the passes remove.
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) uniform sampler2D colours[2];
layout(binding = 1) uniform sampler2DShadow shadow;
layout(binding = 2) uniform isampler2DMS samples;
layout(binding = 3) uniform texture3D volume;
layout(binding = 4) uniform sampler linear;
layout(binding = 5, r32ui) uniform uimage2D counts;
layout(binding = 6, rgba8_snorm) uniform image2DArray layers;
layout(binding = 7) uniform samplerCubeArrayShadow sky;
layout(binding = 8) uniform samplerBuffer table;
layout(binding = 9, input_attachment_index = 0) uniform subpassInput previous;
layout(push_constant) uniform Push { dvec3 centre; double scale; uint64_t seed; int which; };
layout(location = 0) centroid in vec4 position;
layout(location = 1) flat in dvec4 exact;
layout(location = 0) out vec4 colour;

vec4 blurred(sampler2D image, vec2 at)
{
    return texture(image, at, 1.0) + textureOffset(image, at, ivec2(1, -1));
}

void main()
{
    ivec2 texel = ivec2(gl_FragCoord.xy);
    colour = blurred(colours[which], position.xy) + textureProj(colours[0], position);
    colour += textureGrad(colours[1], position.xy, dFdx(position.xy), dFdyFine(position.xy));
    colour += textureLod(sampler3D(volume, linear), position.xyz, fwidth(position.w));
    colour += textureGather(shadow, position.xy, 0.5) + textureGather(colours[0], position.xy, 2);
    colour += textureGatherOffsets(colours[0], position.xy,
                                   ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3)));
    colour += textureProj(shadow, position) + texture(sky, position, 0.25);
    colour += texelFetch(samples, texel, gl_SampleID) + texelFetch(table, 3);
    colour += texelFetch(volume, texel.xyx, 1) + subpassLoad(previous);
    colour.xy += textureSize(colours[0], 0) + textureQueryLod(colours[0], position.xy);
    colour.z += textureQueryLevels(shadow) + textureSamples(samples) + textureSize(table);
    colour += interpolateAtOffset(position, vec2(0.25)) + interpolateAtCentroid(position.y);
    colour.xyz += imageSize(layers) + imageLoad(layers, texel.xyx).xyz;
    imageStore(layers, texel.xyx, colour);
    uint before = imageAtomicCompSwap(counts, texel, 1u, uint(bitCount(texel.x)));
    colour.w = subgroupAdd(float(before)) + float(subgroupShuffleXor(seed, 1u) >> 40);
    colour.xyz *= vec3(subgroupShuffle(centre, 3u) * scale - exact.wzy);
    if (colour.x < 0.0)
        discard;
    if (colour.y < 0.0)
        demote;
}
