#version 450
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
layout(binding = 0) buffer Results { uint64_t sum; };

void main()
{
    atomicAdd(sum, 1ul);
}
