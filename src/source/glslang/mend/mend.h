/* Mends the SPIR-V that glslang makes. The steps run in this order, and replace the module. */
#ifndef GLL_SOURCE_GLSLANG_MEND_MEND_H
#define GLL_SOURCE_GLSLANG_MEND_MEND_H

#include "source/glslang/files.h"
#include "spirv/read/stream.h"

/* Reads glslang's words, with the source's own names and paths. */
spirv_module gll_mend_read(const front_files *files, const uint32_t *words, size_t count);

/* For a step that adds decorations: copies all up to their end, and returns what follows. */
const uint32_t *gll_mend_copy_decorations(const spirv_module *module, spirv_stream *out);

/* Leaves the loads of those uniforms ill-typed, for the next step. */
void gll_mend_bool_uniforms(spirv_module *module);

/* `bool_members` has "struct.member" for the bools that a block's types do not show. */
void gll_mend_types(spirv_module *module, const util_map *bool_members);

/* For a module with GLSLANG_NO_BINDING. Only Vulkan's shaders have sets. */
void gll_mend_bindings(spirv_module *module, bool has_sets);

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
void gll_mend_find_globals(front_files *files, const scan_token *tokens, util_map *globals);

void gll_mend_lines(spirv_module *module, const front_files *files, const util_map *globals);

#endif
