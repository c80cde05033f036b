#version 450
#extension GL_ARB_gpu_shader_int64 : require
layout(constant_id = 0) const double scale = 0.1lf;
layout(constant_id = 1) const uint64_t salt = 0x100000001ul;
layout(constant_id = 2) const int count = 2;
layout(constant_id = 3) const bool negates = false;
layout(binding = 0) buffer Results { double real; uint64_t whole; };
layout(binding = 1) uniform Given { double x; uint64_t n; };
layout(push_constant) uniform Pushed { dvec3 pushed; };

void main()
{
    uint64_t powers[count];
    powers[0] = n;
    for (int i = 1; i < count; i++)
        powers[i] = powers[i - 1] * n;
    whole = powers[count - 1] ^ salt;
    precise double sum = x * scale + pushed.z;
    real = negates ? -sum : sum;
}
