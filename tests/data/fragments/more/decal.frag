#version 450
// A slanted picture in sRGB, whose eight texels are each decoded before they are blended.
in vec2 uv;
out vec4 colour;
uniform sampler2D albedo_map;

void main()
{
    colour = vec4(sqrt(texture(albedo_map, uv * vec2(2.0, 1.2) / (1.0 + 0.3 * uv.x)).rgb), 1.0);
}
