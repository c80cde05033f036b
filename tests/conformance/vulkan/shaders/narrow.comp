#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const float16_t step = 1.0hf;
layout(constant_id = 1) const int8_t bias = int8_t(0);
layout(constant_id = 2) const double tail = 0.5lf;
layout(binding = 0) buffer Results { double real; float16_t half_sum; int16_t product; uint8_t bytes[]; };
layout(binding = 1) uniform Given { float16_t h; int16_t s; uint8_t b; };
layout(push_constant) uniform Pushed { uint8_t first; int16_t factor; };

void main()
{
    half_sum = float16_t(double(h + step) + tail);
    real = double(half_sum) + tail;
    product = s * factor;
    for (int i = 0; i < 3; i++)
        bytes[i] = b + first + uint8_t(bias) + uint8_t(i);
}
