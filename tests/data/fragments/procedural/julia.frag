#version 450
// A Julia set with smooth iteration counts, an orbit trap and four samples a pixel.
uniform vec3 iResolution;
uniform float iTime;
out vec4 fragColor;

const int AA = 2;
const int MAX_ITER = 160;

vec3 shade(vec2 z, vec2 c)
{
    float trap = 1e9;
    int n = 0;
    for (; n < MAX_ITER; n++) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        trap = min(trap, length(z - vec2(0.2, 0.3)));
        if (dot(z, z) > 256.0) break;
    }
    if (n == MAX_ITER) return vec3(0.9, 0.5, 0.2) * trap;
    float smoothed = float(n) - log2(log2(dot(z, z))) + 4.0;
    return (0.5 + 0.5 * cos(3.0 + 0.9 * sqrt(smoothed) + vec3(0.0, 0.6, 1.0))) * min(1.0, 0.4 + trap);
}

void main()
{
    vec2 c = vec2(-0.765, 0.085) + 0.02 * vec2(cos(iTime), sin(iTime));
    vec3 col = vec3(0);
    for (int j = 0; j < AA; j++)
        for (int i = 0; i < AA; i++) {
            vec2 p = gl_FragCoord.xy + vec2(i, j) / float(AA);
            col += shade((2.0 * p - iResolution.xy) / iResolution.y * 0.95, c);
        }
    fragColor = vec4(pow(col / float(AA * AA), vec3(0.8)), 1.0);
}
