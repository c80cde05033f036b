#version 450
layout(quads, fractional_odd_spacing, cw) in;
in Corner { vec3 normal; dvec2 place; } corners[];
patch in mat2 turn;
layout(xfb_offset = 0) out vec2 place;
out float gl_ClipDistance[2];
void main() {
    place = turn * vec2(mix(corners[0].place, corners[3].place, gl_TessCoord.x));
    gl_ClipDistance[1] = corners[gl_PrimitiveID].normal.y + gl_TessLevelInner[1];
    gl_Position = gl_in[gl_PatchVerticesIn - 1].gl_Position;
}
