#version 450
// An old demo effect: a warped plasma, with a turning starburst and scan lines.
uniform vec3 iResolution;
uniform float iTime;
out vec4 fragColor;

vec3 palette(float t)
{
    return 0.5 + 0.5 * cos(6.28318 * (t + vec3(0.1, 0.35, 0.6)));
}

void main()
{
    vec2 p = (2.0 * gl_FragCoord.xy - iResolution.xy) / iResolution.y;
    float t = iTime + 7.0, r = length(p), a = atan(p.y, p.x);

    vec2 q = p;
    for (float i = 1.0; i < 7.0; i++) {
        q.x += 0.5 / i * sin(i * 1.7 * q.y + t + 0.3 * i);
        q.y += 0.4 / i * cos(i * 1.3 * q.x - 0.8 * t);
    }
    float v = sin(3.0 * q.x) + sin(2.0 * (q.x + q.y) + t) + sin(5.0 * length(q - 0.4));
    vec3 col = palette(0.17 * v + 0.05 * t);
    col += 0.5 * exp(-2.5 * r) * pow(abs(cos(6.0 * a + t)), 8.0);
    col *= 0.92 + 0.08 * sin(90.0 * p.y);
    col *= 1.0 - smoothstep(0.6, 2.4, r);
    fragColor = vec4(col, 1.0);
}
