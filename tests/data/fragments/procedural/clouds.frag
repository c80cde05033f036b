#version 450
// Clouds: a march through a volume of fractal value noise, lit from one more sample.
uniform vec3 iResolution;
uniform float iTime;
out vec4 fragColor;

const vec3 SUN = vec3(-0.62, 0.3, 0.72);

float hash(vec3 p)
{
    uvec3 q = uvec3(ivec3(p) + 4096);
    uint n = q.x * 73856093u ^ q.y * 19349663u ^ q.z * 83492791u;
    n *= n >> 11 | 1u;
    return float(n >> 8) / 16777216.0;
}

float noise(vec3 x)
{
    vec3 p = floor(x), f = smoothstep(0.0, 1.0, fract(x));
    const vec2 o = vec2(0, 1);
    return mix(mix(mix(hash(p + o.xxx), hash(p + o.yxx), f.x),
                   mix(hash(p + o.xyx), hash(p + o.yyx), f.x), f.y),
               mix(mix(hash(p + o.xxy), hash(p + o.yxy), f.x),
                   mix(hash(p + o.xyy), hash(p + o.yyy), f.x), f.y), f.z);
}

float density(vec3 p, int octaves)
{
    vec3 q = p + vec3(0.3, 0.0, 0.8) * iTime;
    float f = 0.0, a = 0.5;
    for (int i = 0; i < octaves; i++, a *= 0.5, q *= 2.03)
        f += a * noise(q);
    return clamp(3.2 * f - 1.7 - p.y, 0.0, 1.0);
}

void main()
{
    vec2 p = (gl_FragCoord.xy - 0.5 * iResolution.xy) / iResolution.y;
    vec3 ro = vec3(0.0, 1.4, 0.0), rd = normalize(vec3(p.x, p.y - 0.25, 0.9));
    float sun = max(dot(rd, SUN), 0.0);
    vec3 sky = vec3(0.55, 0.68, 0.85) - 0.5 * rd.y * vec3(1.0, 0.6, 0.2);
    sky += vec3(1.0, 0.6, 0.3) * 0.5 * pow(sun, 12.0);

    vec4 sum = vec4(0);
    float t = 0.5;
    for (int i = 0; i < 40; i++) {
        vec3 pos = ro + t * rd;
        if (pos.y < -2.0 || pos.y > 1.6 || sum.a > 0.99) break;
        float den = density(pos, 4);
        if (den > 0.01) {
            float light = clamp((den - density(pos + 0.3 * SUN, 2)) * 1.5, 0.0, 1.0);
            vec3 col = mix(vec3(1.0, 0.96, 0.9), vec3(0.3, 0.35, 0.45), den);
            col *= vec3(0.75, 0.8, 0.9) + vec3(0.9, 0.55, 0.3) * light;
            col = mix(col, sky, 1.0 - exp(-0.01 * t * t));
            sum += vec4(col, 1.0) * 0.6 * den * (1.0 - sum.a);
        }
        t += max(0.12, 0.07 * t);
    }
    fragColor = vec4(sky * (1.0 - sum.a) + sum.rgb, 1.0);
}
