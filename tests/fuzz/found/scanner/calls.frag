#version 130
#extension GL_MESA_shader_integer_functions : require
uniform int a[bitCount(7)];
void main() { gl_FragColor = vec4(findMSB(a[0]), ldexp(1.0, a[1]), 0, 1); }
