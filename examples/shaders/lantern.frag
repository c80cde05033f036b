// A brass lantern carved with a gyroid, lit from inside. It is written as for Shadertoy:
//   glsl-lower render examples/shaders/lantern.frag --size=1200x500 --set iTime=0 -o lantern.png

const uint SAMPLES = 4u;
const vec3 CENTRE = vec3(0.0, 1.04, 0.0);
const vec3 FLAME = vec3(1.0, 0.52, 0.18);
const vec3 MOON = vec3(0.20, 0.42, 0.75);
const vec3 TO_MOON = vec3(-0.6, 0.64, 0.48);

// Below zero where the shell has metal, for a direction from the centre.
float carving(vec3 direction)
{
    float c = cos(0.2 * iTime + 0.5), s = sin(0.2 * iTime + 0.5);
    direction.xz = mat2(c, s, -s, c) * direction.xz;
    vec3 p = 13.0 * direction;
    return abs(dot(sin(p), cos(p.zxy))) - 0.62;
}

float distanceToLantern(vec3 p)
{
    float radius = length(p - CENTRE);
    vec2 outside = vec2(abs(radius - 1.0) - 0.012, carving((p - CENTRE) / radius) / 22.0) + 0.008;
    return length(max(outside, 0.0)) + min(max(outside.x, outside.y), 0.0) - 0.016;
}

vec3 normalAt(vec3 p)
{
    const vec2 e = vec2(0.001, -0.001);
    return normalize(e.xyy * distanceToLantern(p + e.xyy) + e.yyx * distanceToLantern(p + e.yyx) +
                     e.yxy * distanceToLantern(p + e.yxy) + e.xxx * distanceToLantern(p + e.xxx));
}

// How far a ray goes before it meets the lantern; -1 if it never does.
float march(vec3 origin, vec3 ray)
{
    float nearest = dot(CENTRE - origin, ray);
    vec3 miss = origin + nearest * ray - CENTRE;
    float chord = 1.1 - dot(miss, miss);
    if (chord < 0.0 || nearest < 0.0)
        return -1.0;
    float t = max(nearest - sqrt(chord), 0.0);
    for (int i = 0; i < 80 && t < nearest + sqrt(chord); i++) {
        float step = distanceToLantern(origin + t * ray);
        if (step < 0.0008)
            return t;
        t += step;
    }
    return -1.0;
}

// The flame's light at a point outside, which the carving cuts into rays.
vec3 flameLight(vec3 p, float blur)
{
    vec3 away = p - CENTRE;
    return FLAME * smoothstep(0.0, blur, carving(normalize(away))) / dot(away, away);
}

vec3 shadeLantern(vec3 p, vec3 ray)
{
    vec3 normal = normalAt(p);
    vec3 mirrored = reflect(ray, normal);
    float inward = dot(normal, normalize(CENTRE - p));
    vec3 brass = vec3(0.85, 0.55, 0.22);
    vec3 colour = brass * FLAME * (2.6 * pow(max(inward * 0.6 + 0.4, 0.0), 1.4) + 0.02);
    colour += brass * MOON * 0.30 * max(dot(normal, TO_MOON), 0.0);
    colour += MOON * 1.6 * pow(max(dot(mirrored, TO_MOON), 0.0), 24.0);
    colour += brass * FLAME * 0.25 * smoothstep(0.1, -0.9, mirrored.y);
    return colour;
}

vec3 sky(vec3 ray)
{
    return MOON * (0.012 + 0.05 * exp(-7.0 * abs(ray.y)));
}

vec3 shadeFloor(vec3 p, vec3 ray)
{
    float slant = normalize(CENTRE - p).y;
    float open = smoothstep(0.2, 2.6, length(p.xz));
    vec3 colour = 3.6 * flameLight(p, 0.35) * slant + MOON * 0.03 * open;

    vec3 mirrored = reflect(ray, vec3(0.0, 1.0, 0.0));
    float t = march(p, mirrored);
    return colour + 0.10 * (t < 0.0 ? sky(mirrored) : shadeLantern(p + t * mirrored, mirrored));
}

// The flame itself, and the shafts that it draws in the haze, up to a distance.
vec3 glow(vec3 origin, vec3 ray, float reach, float jitter)
{
    float nearest = dot(CENTRE - origin, ray);
    vec3 miss = origin + nearest * ray - CENTRE;
    vec3 sum = reach > nearest ? FLAME * 0.11 / (dot(miss, miss) + 0.004) * exp(-3.0 * length(miss))
                               : vec3(0.0);
    for (float i = 0.0; i < 48.0; i++) {
        float t = nearest + (i + jitter - 24.0) * 0.14;
        if (t < reach)
            sum += 0.009 * flameLight(origin + t * ray, 0.15);
    }
    return sum;
}

vec3 trace(vec2 screen, float jitter)
{
    vec3 origin = vec3(0.0, 2.3, 5.4);
    vec3 forward = normalize(vec3(0.0, 0.78, 0.0) - origin);
    vec3 right = vec3(1.0, 0.0, 0.0);
    vec3 ray = normalize(1.72 * forward + screen.x * right + screen.y * cross(right, forward));

    float t = march(origin, ray);
    if (t > 0.0)
        return shadeLantern(origin + t * ray, ray) + glow(origin, ray, t, jitter);
    t = ray.y < 0.0 ? -origin.y / ray.y : 1e3;
    vec3 colour = sky(ray);
    if (t < 1e3)
        colour = mix(colour, shadeFloor(origin + t * ray, ray), exp(-0.004 * t * t));
    return colour + glow(origin, ray, t, jitter);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord)
{
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < SAMPLES; i++) {
        // Hammersley's points, which spread the samples evenly over a pixel.
        vec2 offset = vec2(float(i) / float(SAMPLES), ldexp(float(bitfieldReverse(i)), -32));
        vec2 screen = (fragCoord + offset - 0.5 * iResolution.xy) / iResolution.y;
        sum += 1.0 - exp(-1.7 * trace(screen, offset.x));
    }
    fragColor = vec4(pow(sum / float(SAMPLES), vec3(1.0 / 2.2)), 1.0);
}
