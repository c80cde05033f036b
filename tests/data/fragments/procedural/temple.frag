#version 450
// A ray-marched temple: distance fields, materials, soft shadows, occlusion and a reflection.
uniform vec3 iResolution;
uniform float iTime;
out vec4 fragColor;

#define PI 3.14159265
#define MAX_STEPS 90
#define FAR 40.0
#define TIME (iTime + 3.0)

#define FLOOR 1.0
#define STONE 2.0
#define GOLD 3.0
#define JADE 4.0
#define ROOF 5.0

const vec3 SUN_DIR = normalize(vec3(0.7, 0.55, 0.45));
const vec3 SUN_COL = vec3(2.6, 2.1, 1.5);

// ---- Helpers ----

float saturate(float x) { return clamp(x, 0.0, 1.0); }

mat2 rot(float a)
{
    float c = cos(a), s = sin(a);
    return mat2(c, -s, s, c);
}

float hash(vec2 p)
{
    uvec2 q = uvec2(ivec2(p) + 1000);
    uint n = q.x * 0x8da6b343u + q.y * 0xd8163841u;
    n ^= n >> 15;
    return float(n * 0x2c1b3c6du) / float(0xffffffffu);
}

float noise(vec2 p)
{
    vec2 i = floor(p), f = fract(p);
    f = f * f * (3.0 - 2.0 * f);
    return mix(mix(hash(i), hash(i + vec2(1, 0)), f.x),
               mix(hash(i + vec2(0, 1)), hash(i + vec2(1, 1)), f.x), f.y);
}

float fbm(vec2 p)
{
    float f = 0.5 * noise(p);
    f += 0.25 * noise(p * 2.02);
    f += 0.125 * noise(p * 4.07);
    f += 0.0625 * noise(p * 8.11);
    return f / 0.9375;
}

// ---- Shapes ----

float sdBox(vec3 p, vec3 size)
{
    vec3 d = abs(p) - size;
    return length(max(d, 0.0)) + min(max(d.x, max(d.y, d.z)), 0.0);
}

float sdCylinder(vec3 p, float radius, float height)
{
    vec2 d = vec2(length(p.xz) - radius, abs(p.y) - height);
    return length(max(d, 0.0)) + min(max(d.x, d.y), 0.0);
}

float sdTorus(vec3 p, float major, float minor)
{
    return length(vec2(length(p.xz) - major, p.y)) - minor;
}

float sdCapsule(vec3 p, vec3 a, vec3 b, float radius)
{
    vec3 pa = p - a, ba = b - a;
    return length(pa - ba * saturate(dot(pa, ba) / dot(ba, ba))) - radius;
}

float smin(float a, float b, float k)
{
    float h = saturate(0.5 + 0.5 * (b - a) / k);
    return mix(b, a, h) - k * h * (1.0 - h);
}

vec2 nearer(vec2 a, vec2 b) { return a.x < b.x ? a : b; }

// Repeats space around the vertical axis.
vec2 around(vec2 p, float count)
{
    float sector = 2.0 * PI / count;
    float a = mod(atan(p.y, p.x) + 0.5 * sector, sector) - 0.5 * sector;
    return length(p) * vec2(cos(a), sin(a));
}

// ---- The scene ----

float column(vec3 p)
{
    float shaft = sdCylinder(p - vec3(0, 1.7, 0), 0.21 - 0.015 * p.y, 1.2);
    float base = sdTorus(p - vec3(0, 0.62, 0), 0.22, 0.07);
    float capital = sdBox(p - vec3(0, 2.88, 0), vec3(0.26, 0.05, 0.26)) - 0.02;
    return min(smin(shaft, base, 0.06), capital);
}

float stairs(vec3 p)
{
    float d = 1e5;
    for (int i = 0; i < 3; i++)
        d = min(d, sdCylinder(p - vec3(0, 0.08 + 0.18 * float(i), 0), 3.3 - 0.3 * float(i), 0.07));
    return d - 0.02;
}

float dome(vec3 p)
{
    p.y -= 3.1;
    float ring = max(sdCylinder(p, 2.55, 0.15), 1.8 - length(p.xz));
    float shell = max(abs(length(p + vec3(0, 1.3, 0)) - 2.6) - 0.05, -p.y);
    return min(ring, max(shell, 0.5 - length(p.xz)));
}

vec2 idol(vec3 p)
{
    float plinth = sdCapsule(p, vec3(0, 0.4, 0), vec3(0, 0.8, 0), 0.25);
    p.y -= 1.75 + 0.1 * sin(TIME);
    float orb = length(p) - 0.38 + 0.02 * sin(14.0 * p.x) * sin(14.0 * p.y) * sin(14.0 * p.z);
    p.xy *= rot(0.7 * TIME);
    float rings = sdTorus(p, 0.62, 0.04);
    p.yz *= rot(0.4 * TIME);
    rings = min(rings, sdTorus(p, 0.78, 0.04));
    return nearer(vec2(orb, JADE), vec2(min(rings, plinth), GOLD));
}

vec2 map(vec3 p)
{
    vec2 res = vec2(p.y, FLOOR);
    res = nearer(res, vec2(stairs(p), STONE));

    vec3 q = p;
    q.xz = around(q.xz, 10.0);
    q.x -= 2.2;
    res = nearer(res, vec2(column(q), STONE));
    res = nearer(res, vec2(dome(p), ROOF));

    // The idol is only worth its price from nearby.
    float bound = length(p - vec3(0, 1.4, 0)) - 1.4;
    if (bound < res.x) res = nearer(res, idol(p));
    return res;
}

// ---- Marching ----

vec2 march(vec3 ro, vec3 rd)
{
    float t = 0.02;
    for (int i = 0; i < MAX_STEPS; i++) {
        vec2 h = map(ro + rd * t);
        if (abs(h.x) < 0.001 * t) return vec2(t, h.y);
        t += h.x;
        if (t > FAR) break;
    }
    return vec2(FAR, 0.0);
}

vec3 calcNormal(vec3 p)
{
    const vec2 k = vec2(1, -1) * 0.003;
    return normalize(k.xyy * map(p + k.xyy).x + k.yyx * map(p + k.yyx).x +
                     k.yxy * map(p + k.yxy).x + k.xxx * map(p + k.xxx).x);
}

float softShadow(vec3 ro, vec3 rd)
{
    float res = 1.0, t = 0.04;
    for (int i = 0; i < 28; i++) {
        float h = map(ro + rd * t).x;
        res = min(res, 10.0 * h / t);
        t += clamp(h, 0.04, 0.5);
        if (res < 0.005 || t > 9.0) break;
    }
    return smoothstep(0.0, 1.0, res);
}

float occlusion(vec3 p, vec3 n)
{
    float sum = 0.0, weight = 1.0;
    for (int i = 1; i <= 4; i++) {
        float h = 0.07 * float(i);
        sum += (h - map(p + n * h).x) * weight;
        weight *= 0.75;
    }
    return saturate(1.0 - 2.0 * sum);
}

// ---- Shading ----

struct Material {
    vec3 albedo;
    float roughness;
    float metal;
};

Material materialAt(vec3 p, float id)
{
    if (id == FLOOR) {
        vec2 tile = abs(fract(0.5 * p.xz) - 0.5);
        float joint = smoothstep(0.46, 0.5, max(tile.x, tile.y));
        vec3 col = mix(vec3(0.16, 0.13, 0.11), vec3(0.3, 0.26, 0.2), fbm(1.5 * p.xz));
        return Material(col * (1.0 - 0.6 * joint), 0.25, 0.0);
    } else if (id == STONE) {
        float vein = abs(sin(3.0 * p.y + 7.0 * fbm(2.0 * p.xz + p.y)));
        return Material(mix(vec3(0.4, 0.37, 0.35), vec3(0.65, 0.6, 0.52), sqrt(vein)), 0.7, 0.0);
    } else if (id == GOLD) {
        return Material(vec3(1.0, 0.7, 0.25), 0.28, 1.0);
    } else if (id == JADE) {
        return Material(vec3(0.05, 0.5, 0.25), 0.2, 0.0);
    }
    return Material(vec3(0.15, 0.35, 0.33) * (0.7 + 0.5 * fbm(4.0 * p.xz)), 0.5, 0.2);
}

vec3 skyColour(vec3 rd)
{
    vec3 col = mix(vec3(0.8, 0.7, 0.6), vec3(0.15, 0.32, 0.75), pow(saturate(rd.y), 0.45));
    if (rd.y > 0.0) {
        float cloud = smoothstep(0.5, 0.85, fbm(1.5 * rd.xz / (rd.y + 0.15) + 0.05 * TIME));
        col = mix(col, vec3(1.0), cloud * saturate(5.0 * rd.y));
    }
    return col + SUN_COL * pow(saturate(dot(rd, SUN_DIR)), 64.0);
}

vec3 fresnel(vec3 f0, float cosine)
{
    return f0 + (1.0 - f0) * pow(1.0 - saturate(cosine), 5.0);
}

vec3 brdf(Material m, vec3 f0, vec3 n, vec3 v, vec3 l)
{
    vec3 h = normalize(v + l);
    float nl = saturate(dot(n, l)), nv = saturate(dot(n, v)), nh = saturate(dot(n, h));
    float a2 = pow(m.roughness, 4.0), k = 0.5 * m.roughness * m.roughness;
    float d = nh * nh * (a2 - 1.0) + 1.0;
    float visibility = 0.25 / (mix(nl, 1.0, k) * mix(nv, 1.0, k));
    vec3 specular = fresnel(f0, dot(v, h)) * visibility * a2 / (PI * d * d);
    return (m.albedo * (1.0 - m.metal) / PI + specular) * nl * PI;
}

vec3 render(vec3 ro, vec3 rd)
{
    vec3 total = vec3(0), carried = vec3(1);
    for (int bounce = 0; bounce < 2; bounce++) {
        vec2 hit = march(ro, rd);
        if (hit.y == 0.0) {
            total += carried * skyColour(rd);
            break;
        }
        vec3 p = ro + rd * hit.x, n = calcNormal(p);
        Material m = materialAt(p, hit.y);
        vec3 f0 = mix(vec3(0.04), m.albedo, m.metal);

        vec3 col = m.albedo * vec3(0.3, 0.38, 0.5) * (0.65 + 0.35 * n.y) * occlusion(p, n);
        if (dot(n, SUN_DIR) > 0.0)
            col += SUN_COL * brdf(m, f0, n, -rd, SUN_DIR) * softShadow(p + 0.01 * n, SUN_DIR);
        float fog = smoothstep(8.0, 30.0, hit.x);
        total += carried * mix(col, vec3(0.8, 0.7, 0.6), fog);

        if (m.roughness > 0.3) break;
        carried *= fresnel(f0, dot(n, -rd)) * (1.0 - fog);
        ro = p + 0.02 * n;
        rd = reflect(rd, n);
    }
    return total;
}

mat3 lookAt(vec3 eye, vec3 target)
{
    vec3 forward = normalize(target - eye), right = normalize(cross(forward, vec3(0, 1, 0)));
    return mat3(right, cross(right, forward), forward);
}

void main()
{
    vec2 q = gl_FragCoord.xy / iResolution.xy;
    vec2 p = (2.0 * gl_FragCoord.xy - iResolution.xy) / iResolution.y;
    vec3 eye = vec3(7.0 * sin(0.02 * TIME), 2.1, 7.0 * cos(0.02 * TIME));
    float focal = 1.0 / tan(radians(25.0));
    vec3 col = render(eye, lookAt(eye, vec3(0, 1.8, 0)) * normalize(vec3(p, focal)));

    col = col / (1.0 + 0.6 * col);
    col *= 0.6 + 0.4 * pow(16.0 * q.x * q.y * (1.0 - q.x) * (1.0 - q.y), 0.2);
    fragColor = vec4(pow(col, vec3(1.0 / 2.2)), 1.0);
}
