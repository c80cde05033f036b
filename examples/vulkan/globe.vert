#version 450
// With globe.frag, a program that uses what only Vulkan has: sets, push constants, and a texture
// apart from its sampler.

layout(set = 0, binding = 0) uniform Camera {
    mat4 view_projection;
    vec3 sun;
} camera;

layout(push_constant) uniform Object {
    mat4 model;
} object;

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 map_position;

layout(location = 0) out vec3 out_normal;
layout(location = 1) out vec2 out_map_position;

void main()
{
    out_normal = mat3(object.model) * position;
    out_map_position = map_position;
    gl_Position = camera.view_projection * object.model * vec4(position, 1.0);
}
