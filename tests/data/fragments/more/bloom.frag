#version 450
// The end of a frame: a scene, a tent filter over its glow, a tone curve and a vignette.
in vec2 uv;
out vec4 colour;
uniform sampler2D scene, glow;

void main()
{
    vec2 d = 1.0 / vec2(textureSize(glow, 0));
    vec3 halo = texture(glow, uv + d).rgb + texture(glow, uv - d).rgb +
                texture(glow, uv + vec2(d.x, -d.y)).rgb + texture(glow, uv + vec2(-d.x, d.y)).rgb;
    vec3 x = (texture(scene, uv).rgb + 0.1 * halo) * (1.0 - dot(uv - 0.5, uv - 0.5));
    colour = vec4(sqrt(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)), 1.0);
}
