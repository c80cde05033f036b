#version 450

layout(std140, binding = 0) uniform Scene {
    mat4 world_to_clip;
    vec3 eye;
    vec3 sun;
};
layout(binding = 1) uniform sampler2D glaze;

layout(location = 0) in vec3 surface_to_eye;
layout(location = 1) in vec3 surface_normal;
layout(location = 2) in vec2 surface_place;

layout(location = 0) out vec4 colour;

void main()
{
    vec3 normal = normalize(surface_normal);
    vec3 halfway = normalize(normalize(surface_to_eye) + sun);
    float diffuse = 0.25 + 0.8 * max(dot(normal, sun), 0.0);
    float highlight = 0.6 * pow(max(dot(normal, halfway), 0.0), 80.0);
    vec3 lit = texture(glaze, surface_place).rgb * diffuse + highlight;

    const vec3 haze = vec3(16.0, 20.0, 32.0) / 255.0;
    colour = vec4(mix(lit, haze, smoothstep(3.0, 22.0, length(surface_to_eye))), 1.0);
}
