/* A fragment stage's inputs, as the planes that its tiles take. */
#ifndef GLL_PIPELINE_INTERPOLATE_H
#define GLL_PIPELINE_INTERPOLATE_H

#include "pipeline/raster.h"
#include "pipeline/varyings.h"

/* What a shape is drawn for. */
typedef struct shape_source {
    uint32_t vertices[3]; /* one for each weight */
    uint32_t provoking;
    uint32_t id;
    uint32_t layer;
    bool is_front;
    bool is_point;
} shape_source;

typedef struct interpolator {
    varyings faces[2]; /* front and back */
    const gll_variable *front_facing;
    const gll_variable *primitive_id;
    const gll_variable *point_coordinate;
    struct slope *slopes; /* the scalars that vary across the shape in hand */
    size_t slope_count;
} interpolator;

/* A zeroed one may be freed. */
interpolator interpolator_link(const stage *from, stage *fragment);
void interpolator_free(interpolator *in);

/* Takes a shape in hand, and sets the inputs that are the same all over it. */
void interpolator_load(interpolator *in, const draw_state *state, const shape_source *source);

/* Sets the others, from a pixel that the shape covers, since a corner may lie behind the eye. */
void interpolator_set_planes(const interpolator *in, const raster_shape *shape, uint32_t column,
                             uint32_t row);

#endif
