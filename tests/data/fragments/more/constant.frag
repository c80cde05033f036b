#version 450
// The pixel loop alone.
out vec4 colour;

void main()
{
    colour = vec4(0.2, 0.4, 0.6, 1.0);
}
