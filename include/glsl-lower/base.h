/* What every call shares: statuses, errors, options, output and limits.
 *
 * Conventions
 * - A struct that starts with `size` may grow in later releases. Zero it, and set `size` to its
 *   sizeof; zero always means the default.
 * - A size that no release gives its struct is GLL_ERROR_ARGUMENT, in a gll_error too, which is
 *   then left as it is. So is a flag, a value of an enum or a field that this release does not
 *   know. A call that returns a bool gives false for these.
 * - The library never prints, exits, starts a thread or keeps global state. Calls on different
 *   objects may run at once, and so may calls that take one object as const.
 * - Calls work in the default floating-point environment and give the caller's back.
 */
#ifndef GLSL_LOWER_BASE_H
#define GLSL_LOWER_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GLL_API __attribute__((visibility("default")))

/* The largest input, in bytes. */
#define GLL_MAX_INPUT_SIZE ((size_t)256 << 20)
/* How deep statements and expressions may nest, counted together and through calls. */
#define GLL_MAX_NESTING 1000
/* A thread with this much free stack can make any call on any input. */
#define GLL_STACK_SIZE ((size_t)1 << 20)

/* The numbers are stable. */
typedef enum gll_status {
    GLL_OK = 0,
    GLL_ERROR_ARGUMENT = 1,      /* a wrong call: a null, an unknown name, another shader's node */
    GLL_ERROR_INVALID = 2,       /* the input is malformed or ill-typed */
    GLL_ERROR_UNSUPPORTED = 3,   /* the input is valid, but the target or the library lacks it */
    GLL_ERROR_LIMIT = 4,         /* a stated limit was passed */
    GLL_ERROR_OUT_OF_MEMORY = 5, /* an allocation failed, or passed the memory cap */
    GLL_ERROR_LOOP_BUDGET = 6,   /* a running shader outran its loop budget */
    GLL_ERROR_CALLBACK = 7,      /* a callback asked to stop */
    GLL_ERROR_INTERNAL = 8,      /* a self-check failed: a bug in the library */
} gll_status;

/* Why a call failed. Every `error` argument may be null. */
typedef struct gll_error {
    size_t size;
    gll_status status;
    uint32_t line;   /* from 1; 0 if the error has no place in text */
    uint32_t column; /* in bytes, from 1; 0 if unknown */
    char file[256];  /* empty, unless the input names its own files, as GLSL's #include does */
    char message[512];
} gll_error;

enum {
    /* Use GLSL's float latitude: flushed subnormals and, outside `precise`, contraction and
     * reciprocal division. */
    GLL_RELAXED = 1 << 0,
    /* Use only sequences that stay exact on a driver that flushes subnormals or reassociates. */
    GLL_PORTABLE = 1 << 1,
    /* Run the library's slow self-checks: the validators of IR and DAG, the allocation checker.
     * A program then finds garbage in fresh shared memory, and errors in the simulator's
     * approximate instructions. */
    GLL_SELF_CHECK = 1 << 2,
    /* In SPIR-V for a lone stage, number the varyings that have no location in their order. */
    GLL_AUTO_LOCATIONS = 1 << 3,
    /* In reading, keep specialisation constants as variables, so that a host can still set them in
     * SPIR-V that is written from the shader. Anywhere else they have their defaults. */
    GLL_KEEP_CONSTANT_IDS = 1 << 4,
};

/* The value of a SPIR-V specialisation constant. */
typedef struct gll_specialization {
    uint32_t id;
    uint64_t bits;
} gll_specialization;

typedef enum gll_stage {
    GLL_STAGE_UNKNOWN, /* Mesa's dumps do not say */
    GLL_STAGE_VERTEX,
    GLL_STAGE_TESS_CONTROL,
    GLL_STAGE_TESS_EVALUATION,
    GLL_STAGE_GEOMETRY,
    GLL_STAGE_FRAGMENT,
    GLL_STAGE_COMPUTE,
} gll_stage;

/* The GLSL that a shader was written in. */
typedef struct gll_dialect {
    uint32_t version; /* 0 if it is unknown, and then so is the rest */
    bool es;
    bool vulkan; /* by Vulkan's rules, and not OpenGL's */
} gll_dialect;

typedef struct gll_lack gll_lack;                   /* see op.h */
typedef struct gll_texture_state gll_texture_state; /* see texture.h */
typedef struct gll_tile_state gll_tile_state;       /* see tile.h */

/* Each call reads the fields that concern it. Every `options` argument may be null. */
typedef struct gll_options {
    size_t size;
    const char *passes;      /* pass names with commas between, as for --passes */
    const char *target;      /* a target's name; adds the passes that it needs */
    uint32_t flags;          /* GLL_RELAXED and the like */
    uint32_t register_limit; /* use at most this many vector registers */
    size_t memory_limit;     /* bytes that each new shader or program may allocate */
    const gll_specialization *specializations;
    size_t specialization_count;
    const gll_lack *lacks; /* describes hardware; adds the passes that it needs */
    size_t lack_count;

    /* These concern reading. The first two choose among a module's entry points. IR text that
     * states no stage or no work group is given these; an input that states others is an error. */
    const char *entry;
    gll_stage stage;
    uint32_t group_size[3];
    /* Specialisation constants as text, "ID=VALUE" with commas between, as for --specialize. Each
     * value is read by its constant's type, and an id that no constant has is an error. */
    const char *constants;
    /* What a module was compiled from. The shader keeps it, as the default for writing. */
    gll_dialect dialect;

    /* These concern writing. "opengl", or "vulkan1.0" to "vulkan1.3": whose rules SPIR-V and GLSL
     * follow. By default it is the lowest that the shader needs. */
    const char *target_env;
    /* For GLSL with no target, as after #version: "330", "310 es". The default is the shader's
     * own, raised to 330 or ES 3.00, or else "450". */
    const char *glsl_version;

    /* For the interpreter, which can take on any target's: 4, 8, 16, 32 or 64. The default is 8.
     * Any other target refuses all but its own. */
    uint32_t subgroup_size;

    /* How textures are read, for compiling and for the pass `sample`. The first with a name counts,
     * and one that the shader lacks is ignored. */
    const gll_texture_state *textures;
    size_t texture_count;

    /* For compiling a fragment shader to shade tiles of a picture: see tile.h. */
    const gll_tile_state *tiles;

    /* On x86, how many vectors of lanes run in step: 1, 2 or 4, or fewer if so many do not divide
     * the group. By default it is chosen for each shader. Other targets ignore it. */
    uint32_t interleave;
} gll_options;

/* Receives output piece by piece. Returning false stops the call with GLL_ERROR_CALLBACK. */
typedef bool gll_write_fn(void *context, const void *bytes, size_t size);

/* The library's release, as "major.minor.patch". */
GLL_API const char *gll_version(void);

#ifdef __cplusplus
}
#endif

#endif
