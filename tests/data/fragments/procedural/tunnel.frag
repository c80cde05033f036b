#version 450
// A glowing gyroid tunnel, in the terse style of shaders that fit in a message.
uniform vec3 iResolution;
uniform float iTime;
out vec4 fragColor;

#define R(a) mat2(cos(a + vec4(0, 11, 33, 0)))

void main()
{
    vec3 c = vec3(0), d = normalize(vec3(2. * gl_FragCoord.xy - iResolution.xy, iResolution.y)), p;
    for (float i = 0., z = 0., s; i++ < 48.;) {
        p = z * d;
        p.z += iTime + 4.;
        p.xy *= R(.2 * p.z);
        s = 1.6 - length(p.xy) + .25 * dot(sin(2. * p), cos(2. * p.yzx));
        z += s = .02 + .35 * abs(s);
        c += (1.1 + sin(.7 * p.z + vec3(0, 1, 2.5))) / s * exp(-.25 * z);
    }
    fragColor = vec4(tanh(c * c / 8e4), 1);
}
