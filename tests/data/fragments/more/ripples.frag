#version 450
// A chain of lookups, each placed by the last; the final one is mirrored at the edges.
in vec2 uv;
out vec4 colour;
uniform sampler2D flow, scene;

void main()
{
    vec2 drift = texture(flow, 0.3 * uv).xy - 0.5;
    vec2 bend = texture(flow, 0.2 * uv + 0.02 * drift).zw - 0.5;
    colour = texture(scene, 0.8 * uv - 0.3 + 0.005 * bend);
}
