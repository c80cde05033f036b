#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference2 : require
#include "common.glsl"

struct Pair { float f; dvec3 v; int64_t n; };
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 32) buffer Node {
    Node next;
    double d;
    Pair pair;
    layout(row_major) dmat2x3 m;
    dvec3 last;
};
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Real { double value; };
layout(push_constant) uniform P { uint64_t base; };

double sum(Node node) { return node.d + node.pair.v.z; }

void main()
{
    uint lane = gl_LocalInvocationIndex;
    Node node = Node(base + 1024ul * lane), other = node + 1;
    node.next = other;
    node.next.pair = node.pair;
    other.m[lane % 2] = node.last;
    other.last[lane % 3] = sum(natural(0) % 2 == 0 ? node : other);
    other.d = (Real(node) + 3).value;
    node.next = Node(0ul);
    put(uint64_t(other) - uint64_t(node));
    put(uint64_t(other) > base + 4096);
    put(node.m[1]);
}
