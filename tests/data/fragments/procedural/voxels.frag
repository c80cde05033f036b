#version 450
// A landscape of blocks, walked cell by cell, with a second walk for shadows.
uniform vec3 iResolution;
uniform float iTime;
out vec4 fragColor;

float hash(ivec3 c)
{
    int n = c.x * 1619 + c.y * 31337 + c.z * 6971;
    n = (n << 13) ^ n;
    return float((n * (n * n * 15731 + 789221) + 1376312589) & 0x7fffffff) / 2147483647.0;
}

// 0 is air, 1 earth, 2 a trunk, 3 leaves.
int block(ivec3 c)
{
    vec3 p = vec3(c);
    float ground = 3.0 * sin(0.17 * p.x) * cos(0.13 * p.z) + 1.5 * sin(0.31 * p.z + 0.11 * p.x);
    if (p.y < ground + 0.037) return 1;
    vec3 q = vec3(mod(p.x, 16.0) - 8.0, p.y - 7.0, mod(p.z, 16.0) - 8.0);
    if (length(q) < 2.9) return 3;
    return q.x == 0.0 && q.z == 0.0 && q.y < 0.0 ? 2 : 0;
}

int walk(vec3 ro, vec3 rd, int steps, out ivec3 cell, out vec3 normal, out float t)
{
    cell = ivec3(floor(ro));
    vec3 delta = abs(1.0 / rd), dir = sign(rd);
    vec3 side = (dir * (vec3(cell) - ro + 0.5) + 0.5) * delta;
    for (int i = 0; i < steps; i++) {
        vec3 mask = step(side, side.yzx) * step(side, side.zxy);
        t = dot(mask, side);
        side += mask * delta;
        cell += ivec3(mask * dir);
        normal = -mask * dir;
        if (cell.y > 13) break;
        int kind = block(cell);
        if (kind != 0) return kind;
    }
    return 0;
}

void main()
{
    vec2 p = (2.0 * gl_FragCoord.xy - iResolution.xy) / iResolution.y;
    vec3 ro = vec3(1.37, 11.21, 2.0 * iTime + 0.63), rd = normalize(vec3(p.x, p.y - 0.63, 1.5));
    float a = 0.3 + 0.2 * sin(iTime);
    rd.xz = mat2(cos(a), -sin(a), sin(a), cos(a)) * rd.xz;

    vec3 sky = vec3(0.6, 0.75, 0.95) - 0.6 * rd.y, col = sky, n;
    ivec3 cell;
    float t;
    int kind = walk(ro, rd, 96, cell, n, t);
    if (kind > 0) {
        vec3 pos = ro + t * rd, sun = normalize(vec3(-0.53, 0.71, -0.37));
        switch (kind) {
        case 1: col = n.y > 0.5 ? vec3(0.25, 0.5, 0.1) : vec3(0.4, 0.25, 0.12); break;
        case 2: col = vec3(0.25, 0.15, 0.07); break;
        default: col = vec3(0.08, 0.3, 0.08);
        }
        col *= 0.75 + 0.25 * hash(cell);
        vec3 edge = abs(fract(pos) - 0.5) * (1.0 - abs(n));
        col *= 1.0 - 0.3 * smoothstep(0.35, 0.5, max(edge.x, max(edge.y, edge.z)));

        float light = max(dot(n, sun), 0.0), unusedT;
        vec3 unusedNormal;
        if (light > 0.0 && walk(pos + 0.01 * n, sun, 24, cell, unusedNormal, unusedT) > 0)
            light = 0.0;
        col *= vec3(0.3, 0.35, 0.45) + vec3(1.2, 1.1, 0.9) * light;
        col = mix(col, sky, smoothstep(15.0, 58.0, t));
    }
    fragColor = vec4(sqrt(col), 1.0);
}
