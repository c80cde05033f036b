/* Which texture and which sampler an opaque value stands for. */
#ifndef GLL_GLSL_ABI_SAMPLE_REFERENCES_H
#define GLL_GLSL_ABI_SAMPLE_REFERENCES_H

#include "ir/iterate.h"

/* A part of a uniform. If any index into that uniform varies, the reference is to all elements:
 *
 *                        path               element   length   index
 *     maps[2]            "maps[2]"          2         1        null
 *     lights[i].shadow   "lights[8].shadow" 0         8        i
 */
typedef struct sample_reference {
    const ir_var *root;
    const ir_type *type;
    const char *path;
    uint32_t element;
    uint32_t length; /* 0 if it is unsized */
    ir_value *index; /* a uint */
} sample_reference;

/* For a combined sampler the two are the same. */
typedef struct sample_handle {
    sample_reference texture;
    sample_reference sampler;
} sample_handle;

typedef struct sample_references {
    struct sample_variable *variables; /* by id */
    bool has_copies;                   /* some private variable has stood for a uniform */
} sample_references;

/* Whether a texture, a sampler or a subpass input is in the type, or else perhaps an image. */
static inline bool sample_holds_textures(const ir_type *type, bool or_images)
{
    return type->opaque_kinds &
           ~(1u << GLL_OPAQUE_COUNTER | (unsigned)!or_images << GLL_OPAQUE_IMAGE);
}

sample_references gll_sample_find_references(ir_shader *shader, bool with_images);

/* Call it on each statement in order. It follows the copies of opaque values, and removes those
 * statements that do nothing else. */
void gll_sample_follow_copies(sample_references *references, ir_iter *it, ir_stmt *stmt);

/* Fails unless the value is known to be a part of a uniform. It takes over the value's indices. */
sample_handle gll_sample_resolve(const sample_references *references, ir_builder *b,
                                 const ir_value *value);

#endif
