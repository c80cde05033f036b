#version 450
// A night scene painted in layers of 2-D shapes: stars, a moon, a city, fireworks and water.
uniform vec3 iResolution;
uniform float iTime;
out vec4 fragColor;

#define S(a, b, x) smoothstep(a, b, x)
#define TAU 6.2831853
#define WATERLINE -0.2

float T;     // seconds
float pixel; // a pixel's size in the scene

vec3 hash3(vec2 p)
{
    uvec3 v = uvec3(ivec3(p, 7)) * 1664525u + 1013904223u;
    v += v.yzx * v.zxy;
    v ^= v >> 16u;
    v += v.yzx * v.zxy;
    return vec3(v >> 8u) / 16777216.0;
}

float noise(vec2 p)
{
    vec2 i = floor(p), f = S(0.0, 1.0, fract(p));
    float low = mix(hash3(i).x, hash3(i + vec2(1, 0)).x, f.x);
    float high = mix(hash3(i + vec2(0, 1)).x, hash3(i + 1.0).x, f.x);
    return mix(low, high, f.y);
}

vec3 hsv(float h, float s, float v)
{
    vec3 k = clamp(abs(mod(6.0 * h + vec3(0, 4, 2), 6.0) - 3.0) - 1.0, 0.0, 1.0);
    return v * mix(vec3(1), k, s);
}

vec2 rotate(vec2 p, float a)
{
    return cos(a) * p + sin(a) * vec2(-p.y, p.x);
}

// ---- Shapes ----

float fill(float d) { return 1.0 - S(-pixel, pixel, d); }

float box(vec2 p, vec2 size)
{
    p = abs(p) - size;
    return length(max(p, 0.0)) + min(max(p.x, p.y), 0.0);
}

float segment(vec2 p, vec2 a, vec2 b)
{
    p -= a;
    b -= a;
    return length(p - b * clamp(dot(p, b) / dot(b, b), 0.0, 1.0));
}

float triangle(vec2 p, vec2 a, vec2 b, vec2 c)
{
    vec2 corners[3] = vec2[](a, b, c);
    float d = -1e3;
    for (int i = 0; i < 3; i++) {
        vec2 edge = normalize(corners[(i + 1) % 3] - corners[i]);
        d = max(d, dot(p - corners[i], vec2(edge.y, -edge.x)));
    }
    return d;
}

// ---- The sky ----

vec3 stars(vec2 p)
{
    vec3 col = vec3(0);
    for (float layer = 1.0; layer <= 3.0; layer++) {
        vec2 q = rotate(p, 0.01 * T + layer) * 7.0 * layer;
        vec3 h = hash3(floor(q) + 50.0 * layer);
        float d = length(fract(q) - 0.2 - 0.6 * h.xy);
        float twinkle = 0.7 + 0.3 * sin(3.0 * T + TAU * h.z);
        col += hsv(h.z, 0.25, twinkle) * exp(-500.0 * d * d / layer) * step(0.5, h.z) / layer;
    }
    return col;
}

void moon(inout vec3 col, vec2 p)
{
    p -= vec2(-0.58, 0.32);
    float r = length(p) / 0.08;
    col += vec3(0.2, 0.22, 0.3) / (1.0 + r * r);
    if (r < 1.0) {
        vec3 n = vec3(p / 0.08, sqrt(1.0 - r * r));
        vec2 globe = vec2(atan(n.x, n.z), asin(n.y));
        float seas = 0.6 * noise(3.0 * globe + 9.0) + 0.4 * noise(8.0 * globe);
        float lit = S(-0.1, 0.4, dot(n, normalize(vec3(0.8, 0.2, 0.5))));
        col = mix(col, vec3(1.0, 0.97, 0.85) * (0.55 + 0.45 * seas), lit * S(0.0, 0.08, 1.0 - r));
    }
}

void haze(inout vec3 col, vec2 p)
{
    vec2 q = vec2(2.0, 7.0) * p + vec2(0.05 * T, 0.0);
    float f = 0.0;
    for (float a = 0.5; a > 0.05; a *= 0.5) {
        f += a * noise(q);
        q = 2.1 * q + 5.0;
    }
    col = mix(col, vec3(0.2, 0.15, 0.24), 0.7 * S(0.45, 0.8, f));
}

vec3 fireworks(vec2 p)
{
    vec3 col = vec3(0);
    for (int i = 0; i < 3; i++) {
        float clock = 0.35 * T + float(i) / 3.0, age = fract(clock);
        vec3 h = hash3(vec2(floor(clock), i));
        vec2 centre = vec2(0.35 * float(i) - 0.2 + 0.2 * h.x, 0.2 + 0.15 * h.y - 0.06 * age * age);
        float reach = 0.2 * (1.0 - exp(-5.0 * age)), sparks = 0.0;
        for (int j = 0; j < 20; j++) {
            vec3 g = hash3(vec2(j, 17 * i + 3));
            float angle = TAU * (float(j) + g.x) / 20.0;
            vec2 d = p - centre - reach * sqrt(g.y) * vec2(cos(angle), sin(angle));
            sparks += 4e-5 / (dot(d, d) + 2e-5);
        }
        col += hsv(h.z, 0.75, 1.0) * sparks * pow(1.0 - age, 1.5);
    }
    return col;
}

// ---- The shore ----

void skyline(inout vec3 col, vec2 p, float depth)
{
    float width = mix(0.11, 0.06, depth), x = p.x / width + 13.0 * depth + 0.02 * T;
    vec3 h = hash3(vec2(floor(x), 10.0 * depth));
    float height = mix(0.06, 0.2, h.x * h.x) + 0.1 * depth;
    vec2 q = vec2((fract(x) - 0.5) * width, p.y - WATERLINE);

    float d = box(q, vec2(width * (0.36 + 0.1 * h.y), height));
    if (h.z > 0.7) d = min(d, segment(q, vec2(0, height), vec2(0, height + 0.04)) - 0.001);
    vec3 wall = mix(vec3(0.01, 0.012, 0.025), vec3(0.07, 0.06, 0.13), depth);

    vec2 grid = q / vec2(0.16 * width, 0.018);
    vec3 room = hash3(floor(grid) + 40.0 * floor(x));
    vec2 pane = 1.0 - S(0.2, 0.4, abs(fract(grid) - 0.5));
    if (room.x > 0.6 && d < -0.005)
        wall += hsv(0.08 + 0.08 * room.y, 0.6, 0.9 - 0.6 * depth) * pane.x * pane.y;
    col = mix(col, wall, fill(d));
}

void wheel(inout vec3 col, vec2 p)
{
    p -= vec2(0.6, WATERLINE + 0.19);
    float r = length(p), sector = TAU / 14.0;
    if (r > 0.3) return;
    float a = atan(p.y, p.x) + 0.1 * T, index = floor(a / sector);
    a = mod(a, sector) - 0.5 * sector;
    vec2 q = r * vec2(cos(a), sin(a));

    float frame = min(abs(r - 0.15), segment(q, vec2(0), vec2(0.15, 0)));
    frame = min(frame, segment(vec2(abs(p.x), p.y), vec2(0), vec2(0.07, -0.19)) - 0.002);
    col = mix(col, vec3(0.35, 0.3, 0.4), fill(frame - 0.001));
    col += hsv(index / 14.0, 0.8, 1.2) * exp(-130.0 * distance(q, vec2(0.15, 0)));
}

vec3 scene(vec2 p)
{
    vec3 col = mix(vec3(0.25, 0.1, 0.16), vec3(0.005, 0.01, 0.05), S(-0.35, 0.35, p.y));
    col += stars(p) * S(-0.1, 0.3, p.y);
    moon(col, p);
    haze(col, p);
    col += fireworks(p);
    for (int i = 2; i >= 0; i--)
        skyline(col, p, 0.5 * float(i));
    wheel(col, p);
    return col;
}

// ---- The water ----

void boat(inout vec3 col, vec2 p)
{
    p = rotate(p - vec2(-0.3, -0.37 + 0.004 * sin(2.0 * T)), 0.06 * sin(1.3 * T));
    float hull = max(length(p * vec2(1.0, 3.0)) - 0.09, p.y);
    float mast = segment(p, vec2(0), vec2(0, 0.16)) - 0.001;
    float sail = min(triangle(p, vec2(0.006, 0.015), vec2(0.08, 0.015), vec2(0.006, 0.155)),
                     triangle(p, vec2(-0.06, 0.015), vec2(-0.006, 0.015), vec2(-0.006, 0.12)));
    col = mix(col, vec3(0.5, 0.45, 0.5) * (0.6 + 3.0 * p.y), fill(sail));
    col = mix(col, vec3(0.01), fill(min(hull, mast)));
}

void main()
{
    T = iTime + 12.3;
    pixel = 1.0 / iResolution.y;
    vec2 p = (gl_FragCoord.xy - 0.5 * iResolution.xy) * pixel, q = p;

    float below = WATERLINE - p.y;
    if (below > 0.0) {
        float ripple = noise(vec2(9.0 * p.x, 4.0 / (below + 0.08) + T)) - 0.5;
        q = vec2(p.x + 0.15 * below * ripple, WATERLINE + below * (1.6 + 0.2 * ripple));
    }
    vec3 col = scene(q);
    if (below > 0.0) col = col * vec3(0.4, 0.5, 0.6) + vec3(0.0, 0.006, 0.015);
    boat(col, p);

    col *= 1.0 - 0.4 * dot(p, p);
    fragColor = vec4(pow(col, vec3(0.4545)), 1.0);
}
