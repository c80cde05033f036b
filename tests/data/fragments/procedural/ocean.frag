#version 450
// A sea of summed waves that drag one another, traced between two planes.
uniform vec3 iResolution;
uniform float iTime;
out vec4 fragColor;

const float DEPTH = 0.9;

float waves(vec2 p, int count)
{
    float angle = 0.0, frequency = 0.9, speed = 1.6, weight = 1.0, sum = 0.0, total = 0.0;
    for (int i = 0; i < count; i++) {
        vec2 dir = vec2(cos(angle), sin(angle));
        float phase = dot(dir, p) * frequency + (iTime + 20.0) * speed;
        float wave = exp(sin(phase) - 1.0);
        p -= 0.3 * weight * dir * wave * cos(phase);
        sum += wave * weight;
        total += weight;
        weight *= 0.78;
        frequency *= 1.2;
        speed *= 1.06;
        angle += 2.39996;
    }
    return DEPTH * (sum / total - 1.0);
}

vec3 sky(vec3 rd)
{
    float sun = max(dot(rd, normalize(vec3(0.35, 0.2, 1.0))), 0.0);
    vec3 col = mix(vec3(1.0, 0.7, 0.5), vec3(0.15, 0.35, 0.8), sqrt(clamp(rd.y, 0.0, 1.0)));
    return col + vec3(1.0, 0.8, 0.5) * (0.4 * pow(sun, 10.0) + 3.0 * pow(sun, 300.0));
}

void main()
{
    vec2 p = (2.0 * gl_FragCoord.xy - iResolution.xy) / iResolution.y;
    vec3 ro = vec3(0.0, 1.6, 0.0), rd = normalize(vec3(p.x, p.y - 0.45, 1.6));
    vec3 col = sky(rd);
    if (rd.y < -0.01) {
        float t = -ro.y / rd.y;
        for (int i = 0; i < 32; i++) {
            vec3 pos = ro + t * rd;
            float above = pos.y - waves(pos.xz, 8);
            t += above;
            if (above < 0.01) break;
        }
        vec2 at = (ro + t * rd).xz, e = vec2(0.05, 0.0);
        float h = waves(at, 18);
        vec3 n = normalize(vec3(h - waves(at + e.xy, 18), e.x, h - waves(at + e.yx, 18)));
        n = normalize(mix(n, vec3(0, 1, 0), min(0.9, 0.12 * sqrt(t))));
        float fresnel = 0.03 + 0.97 * pow(1.0 - max(dot(n, -rd), 0.0), 5.0);
        vec3 r = reflect(rd, n);
        r.y = abs(r.y);
        vec3 water = fresnel * sky(r) + vec3(0.02, 0.12, 0.16) * (1.2 + h / DEPTH);
        col = mix(col, water, exp(-0.012 * t));
    }
    fragColor = vec4(pow(1.0 - exp(-1.4 * col), vec3(1.0 / 2.2)), 1.0);
}
