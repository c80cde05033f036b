#version 450

layout(std140, binding = 0) uniform Scene {
    mat4 world_to_clip;
    vec3 eye;
    vec3 sun;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 place;

layout(location = 0) out vec3 surface_to_eye;
layout(location = 1) out vec3 surface_normal;
layout(location = 2) out vec2 surface_place;

void main()
{
    gl_Position = world_to_clip * vec4(position, 1.0);
    surface_to_eye = eye - position;
    surface_normal = normal;
    surface_place = place;
}
