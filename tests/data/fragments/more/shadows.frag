#version 450
// A floor in soft shadow: nine comparisons with a shadow map, each of four texels.
in vec2 uv;
out vec4 colour;
uniform sampler2D albedo_map;
uniform sampler2DShadow shadow_map;

void main()
{
    vec3 place = vec3(0.1 + 0.4 * uv.x, 0.2 + 0.1 * uv.x + 0.3 * uv.y, 0.4 + 0.2 * uv.y) / (1.0 + 0.3 * uv.y);
    vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0));
    float lit = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            lit += texture(shadow_map, place + vec3(vec2(x, y) * texel, 0.0));
    colour = vec4(texture(albedo_map, 2.0 * place.xy).rgb * (0.25 + lit / 12.0), 1.0);
}
