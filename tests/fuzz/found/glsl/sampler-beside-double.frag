#version 450
struct M { sampler2D map; float f; dvec4 gain; };
uniform M m;
out vec4 o;
void main() { o = texture(m.map, vec2(0)) + vec4(m.gain) + m.f; }
