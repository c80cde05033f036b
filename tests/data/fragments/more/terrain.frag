#version 450
// Four layers of an array, trilinear, mixed by a map of weights.
in vec2 uv;
out vec4 colour;
uniform sampler2DArray layers;
uniform sampler2D weights;

void main()
{
    vec2 place = vec2(uv.x - 0.5, 1.0) / (1.6 - uv.y);
    vec4 share = texture(weights, uv) + 0.05, sum = vec4(0.0);
    for (int i = 0; i < 4; i++)
        sum += share[i] * texture(layers, vec3(place * float(3 + i), i));
    colour = sum / dot(share, vec4(1.0));
}
