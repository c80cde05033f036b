/* Mends the SPIR-V that glslang makes. The steps run in this order, and replace the module. */
#ifndef GLL_SOURCE_GLSLANG_MEND_MEND_H
#define GLL_SOURCE_GLSLANG_MEND_MEND_H

#include "source/glslang/files.h"
#include "spirv/read/stream.h"

/* Reads glslang's words, with the source's own names and paths. */
spirv_module gll_mend_read(const front_files *files, const uint32_t *words, size_t count);

/* For a step that adds decorations: the instruction after the last. The second copies all before.
 */
const uint32_t *gll_mend_end_of_decorations(const spirv_module *module);
const uint32_t *gll_mend_copy_decorations(const spirv_module *module, spirv_stream *out);

/* Leaves the loads of those uniforms ill-typed, for the next step. */
void gll_mend_bool_uniforms(spirv_module *module);

/* `bool_members` has "struct.member" for the bools that a block's types do not show. */
void gll_mend_types(spirv_module *module, const util_map *bool_members);

/* `globals` is from gll_front_resolve. Fails if several varyings of one direction have no location.
 */
void gll_mend_check_own_locations(spirv_module *module, front_files *files,
                                  const util_map *globals);

/* Either these two, which give the first free numbers in the order of the source, ... */
void gll_mend_assign_locations(spirv_module *module, const gll_glsl_input *input,
                               const util_map *globals, bool is_vulkan);
void gll_mend_assign_bindings(spirv_module *module, const util_map *globals, bool is_vulkan);

/* ... or these, which leave the interface as the source states it. */
void gll_mend_keep_stated_bindings(spirv_module *module, const util_map *globals, bool is_vulkan);
void gll_mend_order(spirv_module *module, const util_map *globals);

/* `modes` has a bit for each SpvExecutionMode. */
void gll_mend_modes(spirv_module *module, uint32_t modes);

/* For a shader that has the word `precise`. */
void gll_mend_precise(spirv_module *module);

/* Which of these kinds of call preprocessed source has. */
enum { MEND_OLD_SHADOWS = 1, MEND_NEW_LOOKUPS = 2 };
unsigned gll_mend_find_lookups(const scan_token *tokens);

/* For a stage that has only the first kind. No reader but the importer takes the result. */
void gll_mend_shadows(spirv_module *module);

/* Notes what preprocessed source declares `smooth` or `invariant`, and whether it redeclares
 * gl_PerVertex, for the next step. */
void gll_mend_find_qualifiers(util_arena *arena, const scan_token *tokens, util_map *stated);

void gll_mend_qualifiers(spirv_module *module, const util_map *stated,
                         const util_map *bool_members);

/* Adds a front_position for each global name in preprocessed source, for the next step. */
void gll_mend_find_lines(front_files *files, const scan_token *tokens, util_map *lines);

void gll_mend_lines(spirv_module *module, const front_files *files, const util_map *lines);

#endif
