#version 450
// Tiles from an atlas, not filtered, with the clear texels discarded.
in vec2 uv;
out vec4 colour;
uniform sampler2D atlas;

void main()
{
    vec2 cell = floor(gl_FragCoord.xy / 64.0), corner = fract(cell.yx * vec2(0.375, 0.625));
    vec4 texel = texture(atlas, corner + fract(gl_FragCoord.xy / 64.0) / 8.0);
    if (texel.a < 0.45)
        discard;
    colour = texel * vec4(uv, 1.0, 1.0);
}
