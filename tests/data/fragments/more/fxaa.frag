#version 450
// Smooths edges: five lookups with offsets find a direction, and four more follow it.
in vec2 uv;
out vec4 colour;
uniform sampler2D scene;

float luma(vec4 c) { return dot(c.rgb, vec3(0.299, 0.587, 0.114)); }

void main()
{
    float nw = luma(textureOffset(scene, uv, ivec2(-1, 1))), ne = luma(textureOffset(scene, uv, ivec2(1, 1)));
    float sw = luma(textureOffset(scene, uv, ivec2(-1, -1))), se = luma(textureOffset(scene, uv, ivec2(1, -1)));
    vec2 along = vec2(sw + se - nw - ne, nw + sw - ne - se);
    along = clamp(along / (min(abs(along.x), abs(along.y)) + 0.1), -4.0, 4.0) / vec2(textureSize(scene, 0));
    vec4 inner = texture(scene, uv - along / 6.0) + texture(scene, uv + along / 6.0);
    vec4 outer = texture(scene, uv - along / 2.0) + texture(scene, uv + along / 2.0);
    colour = vec4(0.2 * (inner + outer + texture(scene, uv)).rgb, 1.0);
}
