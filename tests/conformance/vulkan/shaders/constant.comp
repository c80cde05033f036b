#version 450
// With -DTYPE and -DVALUE: one entry point of several, or a module that needs no lowering.
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(binding = 0) buffer Results { uint result; };

void main()
{
    result = uint(TYPE(result) + TYPE(VALUE));
}
