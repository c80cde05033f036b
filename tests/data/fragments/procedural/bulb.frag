#version 450
// The Mandelbulb of power eight, marched by its distance estimate in polar form.
uniform vec3 iResolution;
uniform float iTime;
out vec4 fragColor;

float bulb(vec3 p, out float trap)
{
    vec3 z = p;
    float dr = 1.0, r = length(z);
    trap = r;
    for (int i = 0; i < 4 && r < 2.0; i++) {
        float theta = 8.0 * acos(clamp(z.y / r, -1.0, 1.0)), phi = 8.0 * atan(z.x, z.z);
        dr = 8.0 * pow(r, 7.0) * dr + 1.0;
        z = p + pow(r, 8.0) * vec3(sin(theta) * sin(phi), cos(theta), sin(theta) * cos(phi));
        r = length(z);
        trap = min(trap, r);
    }
    return 0.5 * log(r) * r / dr;
}

vec3 normalAt(vec3 p)
{
    vec2 e = vec2(0.012, 0.0);
    float t;
    return normalize(vec3(bulb(p + e.xyy, t) - bulb(p - e.xyy, t),
                          bulb(p + e.yxy, t) - bulb(p - e.yxy, t),
                          bulb(p + e.yyx, t) - bulb(p - e.yyx, t)));
}

void main()
{
    vec2 p = (2.0 * gl_FragCoord.xy - iResolution.xy) / iResolution.y;
    float turn = 0.2 * iTime + 0.5;
    vec3 ro = 2.3 * vec3(sin(turn), 0.5, cos(turn));
    vec3 w = normalize(-ro), u = normalize(cross(w, vec3(0, 1, 0))), v = cross(u, w);
    vec3 rd = normalize(p.x * u + p.y * v + 2.0 * w);

    float t = 1.0, trap, glow = 0.0;
    bool hit = false;
    for (int i = 0; i < 64; i++) {
        float d = bulb(ro + t * rd, trap);
        t += d;
        glow += 0.015 * exp(-6.0 * d) * min(1.0, 30.0 * d);
        if (d < 0.004) { hit = true; break; }
        if (t > 4.0) break;
    }
    vec3 col = vec3(0.02, 0.03, 0.06) * (1.5 - 0.5 * p.y);
    if (hit) {
        vec3 n = normalAt(ro + t * rd);
        vec3 base = mix(vec3(0.5, 0.1, 0.05), vec3(0.9, 0.7, 0.4), smoothstep(0.6, 1.1, trap));
        col = base * (0.2 + 0.1 * n.y + 0.8 * max(dot(n, normalize(vec3(0.8, 0.7, 0.4))), 0.0));
    }
    fragColor = vec4(pow(col + glow * vec3(0.2, 0.4, 0.9), vec3(0.4545)), 1.0);
}
