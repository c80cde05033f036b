#version 450
// Doubles in the arrays and blocks that pass between stages.
layout(triangles) in;
layout(points, max_vertices = 3) out;
layout(location = 0) in Vertex { dvec3 place; float weight; dmat2 turn; } vertices[];
layout(location = 0) out Point { dvec3 place; float weight; } point;
layout(location = 4) out double size;

void main()
{
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position - 1.0;
        point.place = vertices[i].place * 0.5;
        point.weight = vertices[i].weight;
        size = determinant(vertices[i].turn);
        EmitVertex();
    }
    EndPrimitive();
}
