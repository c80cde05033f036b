#version 450
// Colour grading: a pixel's colour is its place in a 3-D table.
in vec2 uv;
out vec4 colour;
uniform sampler2D scene;
uniform sampler3D table;

void main()
{
    colour = texture(table, 0.125 + texture(scene, uv).rgb * vec3(0.1, 0.1, 0.75));
}
