/* The public structs that start with their size, on their way into and out of the library. */
#ifndef GLL_UTIL_SIZED_H
#define GLL_UTIL_SIZED_H

#include "glsl-lower/adapters.h"
#include "glsl-lower/link.h"
#include "glsl-lower/pass.h"
#include "glsl-lower/tile.h"
#include "util/job.h"

typedef struct util_sized {
    const char *name;
    size_t size;
    size_t released_end; /* where its fields end in the first release */
} util_sized;

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression) */
#define UTIL_SIZED_ROW(type, last)                                                                 \
    type: (util_sized){#type, sizeof(type), offsetof(type, last) + sizeof ((type *)0)->last}

/* Each struct, with the last field that its first release gave it. */
#define UTIL_SIZED(object) _Generic((object),                                                      \
    UTIL_SIZED_ROW(gll_error,        message),                                                     \
    UTIL_SIZED_ROW(gll_options,      lack_count),                                                  \
    UTIL_SIZED_ROW(gll_pass_info,    accuracy),                                                    \
    UTIL_SIZED_ROW(gll_target_info,  kind),                                                        \
    UTIL_SIZED_ROW(gll_program_info, scratch_bytes),                                               \
    UTIL_SIZED_ROW(gll_slot,         is_written),                                                  \
    UTIL_SIZED_ROW(gll_variable,     interpolation),                                               \
    UTIL_SIZED_ROW(gll_dispatch,     loop_budget),                                                 \
    UTIL_SIZED_ROW(gll_texture_state, sampler),                                                    \
    UTIL_SIZED_ROW(gll_texture_info, layout_slot),                                                 \
    UTIL_SIZED_ROW(gll_tile_state,   skips_to_first_output),                                       \
    UTIL_SIZED_ROW(gll_draw,         loop_budget),                                                 \
    UTIL_SIZED_ROW(gll_type_info,    is_block),                                                    \
    UTIL_SIZED_ROW(gll_member,       row_major),                                                   \
    UTIL_SIZED_ROW(gll_opaque_info,  is_shadow),                                                   \
    UTIL_SIZED_ROW(gll_var_info,     id),                                                          \
    UTIL_SIZED_ROW(gll_visitor,      context),                                                     \
    UTIL_SIZED_ROW(gll_link_request, reflection_context),                                          \
    UTIL_SIZED_ROW(gll_glsl_input,   include_folder_count))
/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */
/* clang-format on */

/* Whether a caller's struct is null, or has a size that an earlier or a later release can give. */
bool gll_sized_is_valid(util_sized kind, const void *theirs);
#define UTIL_HAS_VALID_SIZE(theirs) gll_sized_is_valid(UTIL_SIZED(*(theirs)), theirs)

/* Copies a caller's struct, which may be null, over a zeroed one. Gives false and
 * GLL_ERROR_ARGUMENT if its size is not valid, or if it sets a field of a later release. */
__attribute__((warn_unused_result)) bool gll_sized_read(util_sized kind, void *ours,
                                                        const void *theirs, gll_error *error);
#define UTIL_READ_SIZED(ours, theirs, error)                                                       \
    gll_sized_read(UTIL_SIZED(*(ours)), ours, theirs, error)

/* The same within a job, which it fails. */
void gll_sized_take(gll_job *job, util_sized kind, void *ours, const void *theirs);
#define UTIL_TAKE_SIZED(job, ours, theirs) gll_sized_take(job, UTIL_SIZED(*(ours)), ours, theirs)

/* Copies as much as fits into a caller's struct, which may be null, and keeps its size. Writes
 * nothing and gives false if that is not valid. */
bool gll_sized_write(util_sized kind, void *theirs, const void *ours);
#define UTIL_WRITE_SIZED(theirs, ours) gll_sized_write(UTIL_SIZED(*(theirs)), theirs, ours)

#endif
