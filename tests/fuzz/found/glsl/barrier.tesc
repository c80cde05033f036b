#version 400 compatibility
layout(vertices = 3) out;
patch out vec4 sum;
void main() {
    gl_out[gl_InvocationID].gl_FrontColor = gl_in[gl_PatchVerticesIn - 1].gl_FrontColor;
    barrier();
    sum = gl_out[0].gl_FrontColor + gl_out[2].gl_FrontColor;
    gl_TessLevelOuter[gl_InvocationID] = sum.x;
}
