#version 450
// Doubles in outputs that are read back, and shared by a patch.
layout(vertices = 2) out;
layout(location = 0) in dvec4 places[];
layout(location = 0) out dvec4 moved[];
layout(location = 2) patch out dvec2 middle;

void main()
{
    moved[gl_InvocationID] = places[gl_InvocationID] - 1.0;
    barrier();
    middle[gl_InvocationID] = moved[0].x + moved[1].z;
    gl_TessLevelOuter[gl_InvocationID] = ldexp(1.0, gl_PrimitiveID);
}
