/* What the application asks of the driver: one draw, by OpenGL's conventions. */
#ifndef DRAW_H
#define DRAW_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_ATTRIBUTES = 4 };

typedef struct blob {
    void *data;
    size_t size;
} blob;

typedef struct colour {
    uint8_t channels[4];
} colour;

/* Its rows run from the bottom up. */
typedef struct image {
    uint32_t width, height;
    colour *pixels;
} image;

typedef struct vertex {
    float attributes[MOST_ATTRIBUTES][4]; /* by location */
} vertex;

typedef struct draw_call {
    blob vertex_shader, fragment_shader;
    blob uniforms; /* the shaders' one block */
    image texture; /* their one texture, trilinear and repeating; its sides are powers of 2 */
    const vertex *vertices;
    uint32_t vertex_count;
    const uint32_t *indices; /* three for each triangle, anticlockwise from the front */
    uint32_t triangle_count;
    colour background;
} draw_call;

/* Clears the picture, and draws the triangles' fronts with a depth test. Exits on an error. */
void draw(const draw_call *call, image picture);

#endif
