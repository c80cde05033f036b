#version 450
// Shared memory, atomics, calls, specialisation and small types, beside 64-bit values.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int COUNT = 3;
const int TWICE = COUNT * 2 % 5 + 1;
struct Body { dvec3 place; double mass; int16_t kind; };
layout(binding = 0) buffer Bodies { uint taken; f16vec2 tint; Body bodies[]; };
layout(binding = 1) uniform View { float zoom; layout(row_major) dmat3x2 turn; dvec3 eye; float near; };
shared dvec4 sums[TWICE];
const dvec3 corners[2] = dvec3[](dvec3(1.0, 2.0, 3.0), dvec3(-0.5));
int64_t steps = -5l;

void move(inout dvec3 place, out double whole, const uint64_t by)
{
    place = reflect(place, normalize(eye)) + modf(double(by) / 3.0, whole);
    steps++;
}

void main()
{
    uint i = atomicAdd(taken, 1u) % uint(bodies.length());
    Body body = bodies[i];
    int exponent;
    switch (int(body.kind)) {
    case 1: body.place = corners[i & 1u];
    default: move(body.place, body.mass, uint64_t(i) << 35); break;
    case 2: body.mass = frexp(body.mass, exponent) + exponent;
    }
    sums[uint(uint64_t(i) % 2ul)][i % 4u] = i > 3u ? body.mass : double(steps);
    barrier();
    body.place.zx = turn * mix(body.place, sums[0].xyz, lessThan(body.place, eye));
    body.kind = int16_t(unpack8(i).y) + int16_t(pack64(unpack16(steps).wzyx));
    tint *= float16_t(zoom + near);
    bodies[i] = body;
}
