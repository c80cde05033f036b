#version 410
// The Mandelbrot set. REAL is float or double.

uniform dvec2 center;
uniform double pixel_size;
uniform vec2 middle;
uniform int most_steps;

out vec4 color;

void main()
{
    dvec2 point = center + dvec2(gl_FragCoord.xy - middle) * pixel_size;
    REAL cx = REAL(point.x), cy = REAL(point.y), x = REAL(0), y = REAL(0);
    color = vec4(0.02, 0.02, 0.06, 1.0);

    for (int steps = 0; steps < most_steps; steps++) {
        REAL next_x = (x + y) * (x - y) + cx;
        y = (x + x) * y + cy;
        x = next_x;

        float square = dot(vec2(x, y), vec2(x, y));
        if (square > 256.0) {
            float smooth_steps = float(steps) - log2(log2(square));
            color.rgb = 0.5 + 0.5 * cos(sqrt(smooth_steps) * 0.9 + vec3(3.0, 3.6, 4.2));
            break;
        }
    }
}
