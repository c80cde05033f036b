#version 450
// Stained glass: Voronoi cells, with a second pass for the distance to their borders.
uniform vec3 iResolution;
uniform float iTime;
out vec4 fragColor;

vec2 hash2(vec2 p)
{
    uvec2 q = uvec2(ivec2(p)) * uvec2(0x9e3779b1u, 0x85ebca6bu);
    q = (q.x ^ q.y ^ q.yx >> 15) * uvec2(0xc2b2ae35u, 0x27d4eb2fu);
    return vec2(q) / 4294967296.0;
}

vec2 site(vec2 cell)
{
    return 0.5 + 0.42 * sin(iTime + 6.2831 * hash2(cell));
}

void main()
{
    vec2 p = 5.0 * gl_FragCoord.xy / iResolution.y;
    vec2 cell = floor(p), f = fract(p), bestCell, bestOffset;
    float best = 9.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) {
            vec2 g = vec2(x, y), offset = g + site(cell + g) - f;
            if (dot(offset, offset) < best) {
                best = dot(offset, offset);
                bestCell = g;
                bestOffset = offset;
            }
        }

    float border = 9.0;
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++) {
            if (x == 0 && y == 0) continue;
            vec2 g = bestCell + vec2(x, y), offset = g + site(cell + g) - f;
            border = min(border, dot(0.5 * (offset + bestOffset), normalize(offset - bestOffset)));
        }

    vec2 id = hash2(cell + bestCell + 31.0);
    vec3 glass = 0.55 + 0.45 * cos(6.0 * id.x + vec3(0, 2, 4));
    glass *= 0.5 + 0.8 * exp(-4.0 * best) * (0.6 + 0.4 * id.y);
    fragColor = vec4(mix(vec3(0.04), glass, smoothstep(0.02, 0.06, border)), 1.0);
}
