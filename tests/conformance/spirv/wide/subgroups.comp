#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#include "common.glsl"

#define SCANS(op, x) put(subgroup##op(x)); put(subgroupInclusive##op(x)); put(subgroupExclusive##op(x))

void main()
{
    double d = real(0);
    uint64_t u = natural(1);
    int64_t i = integer(2);
    put(subgroupShuffle(dvec3(d, u, i), gl_SubgroupInvocationID ^ 1));
    if (gl_LocalInvocationIndex % 5 == 0)
        return;

    SCANS(Add, d);
    SCANS(Mul, d);
    SCANS(Add, u64vec2(u, ~0ul));
    SCANS(Mul, (i | 1l));
    SCANS(Xor, u);
    put(subgroupAnd(u));
    put(subgroupInclusiveOr(i));
    put(subgroupMin(dvec3(d, -d, 1)));
    put(subgroupInclusiveMax(d));
    put(subgroupInclusiveMin(i));
    put(subgroupMax(i));
    put(subgroupMin(u));
    put(subgroupInclusiveMax(u));
    put(subgroupBroadcastFirst(d));
    put(subgroupAllEqual(u));
    put(subgroupAllEqual(u << 32));
    put(subgroupAllEqual(u64vec2(subgroupMax(u), u >> 32)));
    put(subgroupAllEqual(subgroupMax(u)));
    put(subgroupAllEqual(d * 0));
}
