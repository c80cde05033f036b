/* What OpenGL's linker does with the sources of one stage, and glslang's does not. Each function
 * takes preprocessed source. The rules that the tree can show are in src/link. */
#ifndef GLL_SOURCE_GLSLANG_LINK_LINK_H
#define GLL_SOURCE_GLSLANG_LINK_LINK_H

#include "source/glslang/files.h"

/* layouts.c. Checks the redeclarations of gl_FragCoord and gl_FragDepth, removes them from the
 * texts, and returns a bit for each SpvExecutionMode that they state. */
uint32_t gll_front_take_fragment_modes(front_files *files, const char **texts);

/* Gives each text the layout that sizes a primitive, a patch or a work group, such as
 * `layout(vertices = 3) out;`. Null if none of them has it. */
const char **gll_front_share_size(const front_files *files, const char *const *texts);

/* initializers.c. Gives each source with a constant beside each global that several initialise, for
 * glslang to compare. Null if there is no such global. */
const char **gll_front_repeat_initializers(util_arena *arena, const char *const *texts,
                                           size_t count);

/* mentions.c. Gives sources whose module keeps what only one of them says of a global; or null, if
 * that needs no change. */
const char **gll_front_mention_fullest(util_arena *arena, const char *const *texts, size_t count);

/* lengths.c. Sizes the unsized arrays whose length() is called, and returns whether there is one.
 */
bool gll_front_size_by_use(util_arena *arena, const char **texts, size_t count);

/* strict.c. Fails for what GLL_GLSL_STRICT and GLL_GLSL_SEPARABLE demand and the sources lack. */
void gll_front_check_declared(front_files *files, scan_version version,
                              const scan_token *const *sources);

/* Fails with a link error, at a token unless that is null. */
__attribute__((noreturn)) void gll_front_fail_link(front_files *files, const scan_token *token,
                                                   const char *cause);

#endif
