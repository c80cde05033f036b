#version 450
// Fractal gradient noise, warped twice by itself, and lit as a relief.
uniform vec3 iResolution;
uniform float iTime;
out vec4 fragColor;

#define OCTAVES 5

vec2 gradient(vec2 p)
{
    ivec2 c = ivec2(p);
    int n = c.x * 374761393 + c.y * 668265263;
    n = (n ^ (n >> 13)) * 1274126177;
    return vec2(n & 0xffff, (n >> 16) & 0xffff) / 32767.5 - 1.0;
}

float noise(vec2 p)
{
    vec2 i = floor(p), f = fract(p);
    vec2 u = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    return mix(mix(dot(gradient(i), f), dot(gradient(i + vec2(1, 0)), f - vec2(1, 0)), u.x),
               mix(dot(gradient(i + vec2(0, 1)), f - vec2(0, 1)),
                   dot(gradient(i + vec2(1, 1)), f - vec2(1, 1)), u.x), u.y);
}

float fbm(vec2 p)
{
    float sum = 0.0, amplitude = 0.8;
    for (int i = 0; i < OCTAVES; i++) {
        sum += amplitude * noise(p);
        p = mat2(1.7, 1.1, -1.1, 1.7) * p + 3.7;
        amplitude *= 0.5;
    }
    return sum;
}

void main()
{
    vec2 p = 2.5 * gl_FragCoord.xy / iResolution.y;
    vec2 q = vec2(fbm(p + 0.1 * iTime), fbm(p + vec2(8.1, 2.7)));
    vec2 r = vec2(fbm(p + 1.5 * q + 4.4), fbm(p + 1.5 * q - 0.07 * iTime));
    float h = fbm(p + 1.8 * r), lit = fbm(p + 1.8 * r + 0.03);

    vec3 col = mix(vec3(0.05, 0.25, 0.35), vec3(0.9, 0.85, 0.75), smoothstep(-0.4, 0.4, h));
    col = mix(col, vec3(0.6, 0.25, 0.1), clamp(2.5 * dot(q, q), 0.0, 1.0));
    col *= 1.0 + 2.5 * (h - lit);
    fragColor = vec4(sqrt(max(col, 0.0)), 1.0);
}
