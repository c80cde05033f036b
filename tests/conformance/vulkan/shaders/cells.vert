#version 450
// With -DWORDS the same attributes arrive as words, for a driver that has no 64-bit formats.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#ifdef WORDS
layout(location = 0) in uvec4 words[7];
#define LOW(i) packDouble2x32(words[i].xy)
#define PAIR(i) dvec2(LOW(i), packDouble2x32(words[i].zw))
#define corner PAIR(0)
#define one LOW(1)
#define three dvec3(PAIR(2), LOW(3))
#define four dvec4(PAIR(4), PAIR(5))
#define whole packUint2x32(words[6].xy)
#else
layout(location = 0) in dvec2 corner;
layout(location = 1) in double one;
layout(location = 2) in dvec3 three;
layout(location = 4) in dvec4 four;
layout(location = 6) in uint64_t whole;
#endif
layout(binding = 1) uniform Given { dvec2 origin; dvec3 weights; double zoom; };
layout(location = 0) flat out dvec3 weighted;
layout(location = 1, component = 2) flat out double beside;
layout(location = 2) flat out dvec4 passed;
layout(location = 4) flat out uint64_t salt;

void main()
{
    gl_Position = vec4((corner - origin) * zoom, 0, 1);
    weighted = three * weights;
    beside = one;
    passed = four;
    salt = whole;
#ifdef NARROW
    // A stage with such a type is written anew, and must still fit one that is patched.
    salt += uint8_t(gl_InstanceIndex);
#endif
}
