// The shaders here read doubles of moderate size, also as integers, and write 64 bits at a time.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 16) in;
layout(std430, binding = 1) readonly buffer In { double reals[]; };
layout(std430, binding = 2) writeonly buffer Out { uint64_t results[]; };

uint written = 0;

void put(uint64_t x) { results[16 * written++ + gl_LocalInvocationIndex] = x; }
void put(int64_t x) { put(uint64_t(x)); }
void put(double x) { put(doubleBitsToUint64(x)); }
void put(bool x) { put(uint64_t(x)); }
void put(dvec3 x) { put(x.x); put(x.y); put(x.z); }
void put(u64vec2 x) { put(x.x); put(x.y); }

double real(uint n) { return reals[16 * n + gl_LocalInvocationIndex]; }
uint64_t natural(uint n) { return doubleBitsToUint64(real(n)); }
int64_t integer(uint n) { return doubleBitsToInt64(real(n)); }
