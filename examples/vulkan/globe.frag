#version 450

layout(set = 0, binding = 0) uniform Camera {
    mat4 view_projection;
    vec3 sun;
} camera;

layout(set = 1, binding = 0) uniform texture2D map;
layout(set = 1, binding = 1) uniform sampler smoothing;

layout(push_constant) uniform Object {
    layout(offset = 64) vec3 night;
} object;

layout(location = 0) in vec3 in_normal;
layout(location = 1) in vec2 in_map_position;

layout(location = 0) out vec4 colour;

void main()
{
    vec3 ground = texture(sampler2D(map, smoothing), in_map_position).rgb;
    float daylight = smoothstep(-0.1, 0.3, dot(normalize(in_normal), camera.sun));
    colour = vec4(ground * mix(object.night, vec3(1.0), daylight), 1.0);
}
