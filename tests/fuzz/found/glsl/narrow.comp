#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 4) in;
layout(constant_id = 0) const int COUNT = 3;
layout(constant_id = 1) const double GAIN = 2.5;
struct Item { uint8_t tag; f16vec3 place; i16vec2 steps; };
layout(binding = 0) buffer Data { f16mat2 turn; int64_t sum; Item items[]; };
layout(push_constant) uniform Push { uint16_t first; };
void main() {
    Item item = items[first + gl_GlobalInvocationID.x];
    for (int i = 0; i < COUNT; i++) {
        item.place.xy = turn * item.place.zx;
        if (item.tag++ == uint8_t(5)) break;
        sum += item.steps[i] / int64_t(GAIN);
    }
    items[gl_GlobalInvocationID.x] = item;
}
