/* The tessellation primitive generator. It knows nothing of shaders. */
#ifndef GLL_PIPELINE_TESSELLATOR_H
#define GLL_PIPELINE_TESSELLATOR_H

#include <stdbool.h>
#include <stdint.h>

enum { TESS_MAX_LEVEL = 64 };

typedef enum tess_domain { TESS_TRIANGLES, TESS_QUADS, TESS_ISOLINES } tess_domain;
typedef enum tess_spacing { TESS_EQUAL, TESS_FRACTIONAL_EVEN, TESS_FRACTIONAL_ODD } tess_spacing;

typedef struct tess_mode {
    tess_domain domain;
    tess_spacing spacing;
    bool is_clockwise;
    bool makes_points;
} tess_mode;

typedef struct tess_mesh {
    uint32_t point_count;
    uint32_t index_count;
    float points[(TESS_MAX_LEVEL + 1) * (TESS_MAX_LEVEL + 1)][3]; /* gl_TessCoord */
    uint16_t indices[6 * TESS_MAX_LEVEL * TESS_MAX_LEVEL];        /* tess_primitive_size for each */
} tess_mesh;

uint32_t tess_primitive_size(tess_mode mode);

/* The levels may be any floats. A patch that they discard gives an empty mesh. */
void tessellate(tess_mode mode, const float outer[4], const float inner[2], tess_mesh *mesh);

#endif
