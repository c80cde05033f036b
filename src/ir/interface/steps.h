/* The steps of gll_ir_build_interface: survey, rewrite, lay out and reflect. */
#ifndef GLL_IR_INTERFACE_STEPS_H
#define GLL_IR_INTERFACE_STEPS_H

#include "ir/interface.h"
#include "ir/interface/texel.h"

/* What main, and all that it reaches, does with one variable. */
typedef struct ir_usage {
    bool used;
    bool written;
    bool beyond_x;                 /* something reads more of it than its first component */
    bool is_counter;               /* it was an atomic_uint, or an array of them */
    const ir_texel_format *format; /* it was an image */
    ir_var *image_size;            /* the uniform that holds that image's size */
    bool is_cube_array;
} ir_usage;

typedef struct ir_survey {
    ir_usage *usage; /* by id, for the variables that were there before the rewrite */
    uint32_t var_count;
    bool discards;
    bool has_barrier;
    bool needs_rewrite;
} ir_survey;

static inline ir_usage ir_usage_of(const ir_survey *survey, const ir_var *var)
{
    return var->id < survey->var_count ? survey->usage[var->id] : (ir_usage){0};
}

static inline bool ir_is_counter_type(const ir_type *type)
{
    return ir_is_opaque(ir_without_arrays(type), GLL_OPAQUE_COUNTER);
}

/* Blocks or images that state one set and binding are one buffer. */
static inline bool ir_share_binding(const ir_var *a, const ir_var *b)
{
    const int32_t *first = ir_var_extras(a)->layout, *second = ir_var_extras(b)->layout;
    return first[IR_LAYOUT_BINDING] != IR_ABSENT &&
           first[IR_LAYOUT_BINDING] == second[IR_LAYOUT_BINDING] &&
           UTIL_MAX(first[IR_LAYOUT_SET], 0) == UTIL_MAX(second[IR_LAYOUT_SET], 0);
}

/* Whether a variable has a layout in bytes; only a buffer may end in an unsized array. */
bool gll_ir_has_layout(const ir_var *var);

/* Refuses what no target runs, and drops the functions that main does not reach. */
ir_survey gll_ir_survey(ir_shader *shader);

/* Turns images and counters into buffers, and removes what else interface.h says is absent. */
void gll_ir_rewrite_resources(ir_shader *shader, ir_survey *survey);

/* Refuses a storage variable that stands for a member of a block whose layout is not stated. */
void gll_ir_refuse_guessed_layouts(const ir_shader *shader, const ir_survey *survey);

/* Fills in the interface's group size, once it has its homes. Refuses a shader that states none
 * and could tell one size from another. */
void gll_ir_choose_group_size(const ir_shader *shader, const ir_survey *survey,
                              ir_interface *interface);

/* Adds the gll_variables of a variable whose home is in a slot. */
void gll_ir_reflect(ir_interface *interface, const ir_var *var, ir_home home, util_arena *arena,
                    gll_job *job);

#endif
