/* The passes that give the interface a form that the language has, in the order in which they run.
 * A pass on one stage counts on the earlier stages having had it. */
#ifndef GLL_LINK_ADAPT_ADAPT_H
#define GLL_LINK_ADAPT_ADAPT_H

#include "link/program.h"

/* Chooses between Vulkan and OpenGL for all stages. */
glsl_language gll_link_spirv_rules(link_program *program, const gll_options *options);

void gll_link_follow_passes(link_stage *stage);
void gll_link_drop_unused(link_stage *stage);
void gll_link_replace_legacy(link_stage *stage);
void gll_link_translate_built_ins(link_stage *stage);

/* For Vulkan. */
void gll_link_gather_uniforms(link_program *program);

/* For OpenGL. */
void gll_link_replace_subpass_inputs(link_stage *stage);
void gll_link_replace_push_constants(link_stage *stage);
void gll_link_combine_samplers(link_program *program);

void gll_link_shape_varyings(link_stage *stage);

/* For several stages: stand-ins for what the language lacks. */
void gll_link_read_blocks_as_words(link_stage *stage);
void gll_link_drop_captures(link_stage *stage);
void gll_link_split_attributes(link_stage *stage);
void gll_link_replace_1d_textures(link_stage *stage);
void gll_link_replace_initializers(link_stage *stage);
void gll_link_help_rasteriser(link_stage *stage);

void gll_link_match_interpolation(link_stage *stage);
void gll_link_name_by_location(link_stage *stage);
void gll_link_fit_locations(link_program *program);
void gll_link_fit_bindings(link_program *program);
void gll_link_choose_names(link_program *program);

#endif
