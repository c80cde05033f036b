/* Random shaders whose every result is defined.
 *
 * A shader is a function of its seed. Each statement and expression in it is a numbered choice,
 * which an edit can simplify without disturbing the others. Guards against undefined results are no
 * choices, so a shader stays defined however far it is shrunk.
 */
#ifndef GLL_TESTS_DIFFERENTIAL_GENERATE_H
#define GLL_TESTS_DIFFERENTIAL_GENERATE_H

#include "contract.h"
#include "util/job.h"
#include "util/text.h"

enum { MOST_CHOICES = 1 << 16 };

/* The first edit removes a statement, and makes an expression zero. */
enum { EDIT_REMOVES = 1 };

typedef struct choice {
    uint8_t edit;  /* 0 leaves it as it is */
    uint8_t edits; /* how many others there are; set by the generator, as is `end` */
    uint32_t end;  /* the choices up to this number lie inside it */
} choice;

typedef struct blueprint {
    uint64_t seed;
    unsigned size;       /* roughly the most statements */
    bool same_functions; /* both sides round fma and the bounded functions alike */
    bool is_relaxed;     /* one side has the latitude of GLL_RELAXED */
    bool is_for_driver;  /* it keeps to what either OpenGL or Vulkan has */
    bool is_for_glsl;    /* and to the strides and outputs that GLSL can declare */
    bool aligns_words;   /* on AMDGPU, the atomics that int16 and fp16 store with need that */
    uint32_t choice_count;
    choice choices[MOST_CHOICES];
} blueprint;

/* Writes the shader as IR text. */
void generate_shader(gll_job *job, blueprint *plan, util_text *out);

#endif
