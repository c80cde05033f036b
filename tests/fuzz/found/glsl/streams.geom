#version 400

layout(lines, invocations = 2) in;
layout(points, max_vertices = 3) out;
subroutine float Pick(int i);
subroutine uniform Pick pick;
invariant in float height[];
layout(stream = 1) smooth out float level;
subroutine(Pick) float height_of(int i) { return height[i]; }
void main() {
    for (int i = 0; i < 4; i++) { level = pick(i + gl_InvocationID); EmitStreamVertex(1); }
    gl_Position = gl_in[1].gl_Position;
    EmitStreamVertex(0);
}
