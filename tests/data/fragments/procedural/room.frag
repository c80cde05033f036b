#version 450
// A path tracer: a room with glass, metal and matt things, and a lamp that is sampled directly.
uniform vec3 iResolution;
uniform float iTime;
out vec4 fragColor;

const float PI = 3.14159265359;
const float EPSILON = 1e-3;
const float NO_HIT = 1e4;
const int SAMPLES = 4;
const int BOUNCES = 5;

const int MATT = 0;
const int METAL = 1;
const int GLASS = 2;
const int LAMP = 3;

struct Ray {
    vec3 origin;
    vec3 direction;
};

struct Material {
    int kind;
    vec3 colour;
    float parameter; // a metal's roughness, or glass's index of refraction
};

struct Sphere {
    vec3 centre;
    float radius;
    int material;
};

struct Hit {
    float t;
    vec3 normal;
    int material;
};

const Material materials[8] = Material[](
    Material(MATT, vec3(0.73), 0.0),
    Material(MATT, vec3(0.65, 0.08, 0.06), 0.0),
    Material(MATT, vec3(0.12, 0.45, 0.15), 0.0),
    Material(METAL, vec3(0.95, 0.75, 0.4), 0.15),
    Material(GLASS, vec3(0.95, 0.98, 1.0), 1.5),
    Material(METAL, vec3(0.9), 0.0),
    Material(MATT, vec3(0.15, 0.25, 0.7), 0.0),
    Material(LAMP, vec3(22.0, 19.0, 15.0), 0.0));

const int SPHERE_COUNT = 5;
const Sphere spheres[SPHERE_COUNT] = Sphere[](
    Sphere(vec3(0.0, 2.55, 0.0), 0.3, 7),
    Sphere(vec3(0.9, 0.55, 0.7), 0.55, 4),
    Sphere(vec3(-1.5, 0.4, 0.9), 0.4, 3),
    Sphere(vec3(1.4, 0.7, -1.0), 0.7, 5),
    Sphere(vec3(-0.3, 0.25, 1.2), 0.25, 6));

// ---- Random numbers ----

uint seed;

float random()
{
    seed = seed * 747796405u + 2891336453u;
    uint word = ((seed >> ((seed >> 28u) + 4u)) ^ seed) * 277803737u;
    return float((word >> 22u) ^ word) / 4294967296.0;
}

vec2 randomInDisc()
{
    float angle = 2.0 * PI * random();
    return sqrt(random()) * vec2(cos(angle), sin(angle));
}

mat3 basisAround(vec3 n)
{
    vec3 tangent = normalize(cross(abs(n.y) < 0.99 ? vec3(0, 1, 0) : vec3(1, 0, 0), n));
    return mat3(tangent, cross(n, tangent), n);
}

vec3 cosineDirection(vec3 n)
{
    vec2 d = randomInDisc();
    return basisAround(n) * vec3(d, sqrt(max(0.0, 1.0 - dot(d, d))));
}

vec3 coneDirection(vec3 axis, float cosMax)
{
    float cosTheta = mix(cosMax, 1.0, random());
    float sinTheta = sqrt(max(0.0, 1.0 - cosTheta * cosTheta)), phi = 2.0 * PI * random();
    return basisAround(axis) * vec3(cos(phi) * sinTheta, sin(phi) * sinTheta, cosTheta);
}

// ---- Intersections ----

void hitSphere(Ray ray, Sphere sphere, inout Hit hit)
{
    vec3 oc = ray.origin - sphere.centre;
    float b = dot(oc, ray.direction);
    float discriminant = b * b - dot(oc, oc) + sphere.radius * sphere.radius;
    if (discriminant < 0.0) return;
    float root = sqrt(discriminant), t = -b - root;
    if (t < EPSILON) t = -b + root;
    if (t > EPSILON && t < hit.t)
        hit = Hit(t, (oc + t * ray.direction) / sphere.radius, sphere.material);
}

void hitWall(Ray ray, vec3 normal, float offset, int material, inout Hit hit)
{
    float facing = dot(ray.direction, normal);
    if (facing >= 0.0) return;
    float t = -(dot(ray.origin, normal) + offset) / facing;
    if (t > EPSILON && t < hit.t) hit = Hit(t, normal, material);
}

void hitBox(Ray ray, vec3 centre, vec3 size, float angle, int material, inout Hit hit)
{
    float c = cos(angle), s = sin(angle);
    mat3 turn = mat3(c, 0, s, 0, 1, 0, -s, 0, c);
    vec3 o = turn * (ray.origin - centre), d = turn * ray.direction;
    vec3 t0 = (-size - o) / d, t1 = (size - o) / d;
    vec3 near = min(t0, t1), far = max(t0, t1);
    float enter = max(max(near.x, near.y), near.z), leave = min(min(far.x, far.y), far.z);
    if (enter > leave || enter < EPSILON || enter > hit.t) return;
    hit = Hit(enter, transpose(turn) * (-sign(d) * step(vec3(enter), near)), material);
}

Hit intersect(Ray ray)
{
    Hit hit = Hit(NO_HIT, vec3(0), 0);
    hitWall(ray, vec3(0, 1, 0), 0.0, 0, hit);
    hitWall(ray, vec3(0, -1, 0), 3.0, 0, hit);
    hitWall(ray, vec3(0, 0, 1), 2.0, 0, hit);
    hitWall(ray, vec3(1, 0, 0), 2.4, 1, hit);
    hitWall(ray, vec3(-1, 0, 0), 2.4, 2, hit);
    hitBox(ray, vec3(-0.9, 0.8, -0.7), vec3(0.5, 0.8, 0.5), 0.4 + 0.2 * iTime, 0, hit);
    for (int i = 0; i < SPHERE_COUNT; i++)
        hitSphere(ray, spheres[i], hit);
    return hit;
}

// ---- Light ----

float schlick(float cosine, float index)
{
    float r0 = (1.0 - index) / (1.0 + index);
    r0 *= r0;
    return r0 + (1.0 - r0) * pow(max(1.0 - cosine, 0.0), 5.0);
}

vec3 directLight(vec3 position, vec3 normal)
{
    Sphere lamp = spheres[0];
    vec3 toLamp = lamp.centre - position;
    float cosMax = sqrt(1.0 - clamp(lamp.radius * lamp.radius / dot(toLamp, toLamp), 0.0, 1.0));
    vec3 direction = coneDirection(normalize(toLamp), cosMax);
    float cosine = dot(direction, normal);
    if (cosine <= 0.0 || intersect(Ray(position, direction)).material != lamp.material)
        return vec3(0);
    return materials[lamp.material].colour * cosine * 2.0 * (1.0 - cosMax);
}

vec3 throughGlass(vec3 direction, vec3 normal, float index)
{
    bool inside = dot(direction, normal) > 0.0;
    vec3 n = inside ? -normal : normal;
    vec3 refracted = refract(direction, n, inside ? index : 1.0 / index);
    if (refracted == vec3(0) || random() < schlick(-dot(direction, n), index))
        return reflect(direction, n);
    return refracted;
}

vec3 trace(Ray ray)
{
    vec3 radiance = vec3(0), throughput = vec3(1);
    bool seesLamp = true;
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        Hit hit = intersect(ray);
        if (hit.t == NO_HIT) break;

        Material material = materials[hit.material];
        if (material.kind == LAMP) {
            if (seesLamp) radiance += throughput * material.colour;
            break;
        }
        vec3 position = ray.origin + hit.t * ray.direction, direction;
        throughput *= material.colour;
        if (material.kind == MATT) {
            if (hit.normal.y > 0.99 && position.y < 0.01)
                throughput *= 0.6 + 0.4 * mod(floor(position.x) + floor(position.z), 2.0);
            radiance += throughput * directLight(position + EPSILON * hit.normal, hit.normal);
            direction = cosineDirection(hit.normal);
            seesLamp = false;
        } else if (material.kind == METAL) {
            direction = reflect(ray.direction, hit.normal);
            direction += material.parameter * cosineDirection(hit.normal);
        } else {
            direction = throughGlass(ray.direction, hit.normal, material.parameter);
        }
        ray.direction = normalize(direction);
        ray.origin = position + 2.0 * EPSILON * ray.direction;

        // Russian roulette
        if (bounce > 1) {
            float survival = max(throughput.r, max(throughput.g, throughput.b));
            if (random() > survival) break;
            throughput /= survival;
        }
    }
    return radiance;
}

// ---- The camera ----

Ray cameraRay(vec2 pixel)
{
    const float focus = 4.6, aperture = 0.03;
    vec2 p = (2.0 * pixel - iResolution.xy) / iResolution.y;
    vec3 eye = vec3(0.3 * sin(iTime), 1.4, 5.2);
    vec3 target = eye + focus * vec3(p * tan(radians(20.0)), -1.0);
    eye.xy += aperture * randomInDisc();
    return Ray(eye, normalize(target - eye));
}

vec3 toSRGB(vec3 c)
{
    return mix(12.92 * c, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
}

void main()
{
    seed = uint(gl_FragCoord.x) * 1973u + uint(gl_FragCoord.y) * 9277u + uint(iTime * 60.0) * 26699u;
    vec3 sum = vec3(0);
    for (int i = 0; i < SAMPLES; i++) {
        vec2 jitter = vec2(random(), random()) - 0.5;
        sum += trace(cameraRay(gl_FragCoord.xy + jitter));
    }
    vec3 c = sum / float(SAMPLES);
    fragColor = vec4(toSRGB(c / (1.0 + c) * 1.3), 1.0);
}
