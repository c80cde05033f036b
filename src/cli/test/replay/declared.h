/* What a shader declares of its loose uniforms that a compiled program does not tell. */
#ifndef GLL_CLI_REPLAY_DECLARED_H
#define GLL_CLI_REPLAY_DECLARED_H

#include "cli/test/program/program.h"
#include "glsl-lower/texture.h"

/* How a stage reads a texture, which is compiled into it. Zeros are the library's defaults. */
typedef struct texture_reading {
    const char *format;
    char swizzle[8];
    gll_sampler sampler;
} texture_reading;

/* A sampler, an image, or a uniform that has a location. Each element of an array is one. */
typedef struct declared_uniform {
    char *name;       /* "lights[2].shadow" */
    char *new_name;   /* in the shader that runs */
    char *stem;       /* of that: "lights.shadow" */
    int64_t location; /* or -1 */
    bool is_opaque;
    uint32_t unit;
    texture_reading reading;
} declared_uniform;

/* In the order of their declarations, and of an array's elements. */
typedef struct declared_list {
    declared_uniform *items;
    size_t count;
} declared_list;

declared_list declared_find(const test_program *program, gll_stage kind);
void declared_free(declared_list *list);

#endif
