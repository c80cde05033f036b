#version 450
// An ordered dither. ../CMakeLists.txt and ../meson.build lower it as part of a build.
#include "bayer.glsl"

layout(location = 0) in float brightness;
layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(vec3(step(bayer(uvec2(gl_FragCoord.xy)), brightness)), 1.0);
}
