#version 450
// A curved mirror: a sharp lookup in a cube, and a blurred one at a level of its own.
in vec2 uv;
out vec4 colour;
uniform samplerCube sky;

void main()
{
    vec3 normal = normalize(vec3(2.0 * uv - 1.0, 0.7)), view = normalize(vec3(uv - 0.5, -2.0));
    float grazing = 1.0 + dot(view, normal);
    colour = vec4(mix(textureLod(sky, normal, 2.5).rgb, texture(sky, reflect(view, normal)).rgb, 0.4 + 0.6 * grazing * grazing), 1.0);
}
