#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { double wide; uvec2 words[]; };
shared uint total;
void main() {
    uvec2 own = words[gl_LocalInvocationIndex];
    if (subgroupAny(own.x > 2)) own = subgroupExclusiveAdd(own);
    own.y += subgroupBallotBitCount(subgroupBallot(own.x < 8));
    for (int i = 0; i < own.y; i++) own ^= subgroupShuffleXor(own, 1);
    if (subgroupElect()) atomicAdd(total, subgroupClusteredMax(own.x, 4));
    barrier();
    wide = subgroupMul(wide);
    words[gl_SubgroupInvocationID] = subgroupQuadSwapDiagonal(own) + total;
}
