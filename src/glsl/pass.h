/* What a pass is, and the driver that runs a set of them. */
#ifndef GLL_GLSL_PASS_H
#define GLL_GLSL_PASS_H

#include "ir/build.h"

/* An operation on some scalar types, as gll_ir_operation_base names them. */
typedef struct lower_op {
    ir_op op;
    ir_type_set types;
} lower_op;

/* A list of those; its end has no types. */
#define LOWER_OPS(...) ((const lower_op[]){__VA_ARGS__, {0}})

/* Gives what stands in for `expr`, built from its operands, which may each be used any number of
 * times and whose types are all known. If it gives a scalar for a vector, the driver repeats it.
 * It may use operations that other passes remove, as long as no cycle results. */
typedef ir_value *lower_fn(ir_builder *b, ir_value *expr);

struct lower_plan;

typedef struct lower_pass {
    const char *name;
    const char *summary; /* what it removes, for --list-passes */
    gll_accuracy accuracy;
    bool needs_tree;   /* the SPIR-V patcher cannot apply it; tidying passes need not say so */
    bool runs_late;    /* a tidying pass that waits until the others have nothing left to do */
    bool only_by_name; /* it is exact, but `exact` leaves it out */

    /* A lowering gives these; `portable` only if it differs under GLL_PORTABLE. */
    const lower_op *removes;
    lower_fn *lower;
    lower_fn *portable;

    /* A pass on the whole shader gives `run` instead, which returns whether it changed anything. */
    bool (*run)(ir_shader *shader);
    bool (*run_with_plan)(ir_shader *shader, const struct lower_plan *plan); /* or this */
    ir_type_set removes_types; /* if set, it runs only while the shader may have these */

    /* What such a pass leaves to the ordinary lowerings; may be null. An operation that has none is
     * offered to the pass's own `lower`, which may give null to keep it for `run`. */
    const lower_op *lowers_first;
} lower_pass;

/* The passes, in the order of passes.def. */
typedef enum lower_pass_id {
#define LOWER_PASS(name) LOWER_##name,
#include "glsl/passes.def"
#undef LOWER_PASS
    LOWER_PASS_COUNT
} lower_pass_id;

#define LOWER_PASS(name) extern const lower_pass gll_pass_##name;
#include "glsl/passes.def"
#undef LOWER_PASS

extern const lower_pass *const gll_passes[LOWER_PASS_COUNT];

static inline bool lower_is_in_exact(const lower_pass *pass)
{
    return pass->accuracy == GLL_EXACT && !pass->only_by_name;
}

/* What to remove from a shader. A zeroed plan does nothing. */
typedef struct lower_plan {
    ir_type_set operations[IR_OP_COUNT];
    bool whole_passes[LOWER_PASS_COUNT];
    const lower_pass *fallback;        /* may be null; lowers the operations that no pass removes */
    uint32_t flags;                    /* GLL_PORTABLE, GLL_SELF_CHECK */
    const gll_texture_state *textures; /* checked, and of this release's size */
    size_t texture_count;
    bool blends_bytes; /* the target has the intrinsics that do */
} lower_plan;

void gll_plan_add_pass(lower_plan *plan, lower_pass_id id);

/* Adds a list as --passes takes it, or null. Fails with the nearest name for an unknown one. */
void gll_plan_add_names(gll_job *job, lower_plan *plan, const char *names);

/* Checks and copies what gll_options says of textures. */
void gll_plan_add_textures(gll_job *job, lower_plan *plan, const gll_texture_state *states,
                           size_t count);

/* Adds operations that some hardware lacks. Each must have a lowering. */
void gll_plan_add_operations(lower_plan *plan, const lower_op *operations);

/* Adds those on bits that GLSL and Vulkan have for 32-bit integers alone, at other widths. */
void gll_plan_add_odd_bit_operations(lower_plan *plan);

/* Adds a caller's description of hardware, or fails where no passes can meet it. It comes last,
 * since it is checked together with the rest of the plan. */
void gll_plan_add_lacks(gll_job *job, lower_plan *plan, const gll_lack *lacks, size_t count);

ir_type_set gll_plan_removed_types(const lower_plan *plan);

/* The lowerings that have no name. */
extern const lower_pass gll_synonyms;

/* The first lowering that removes an operation, or null. */
const lower_pass *gll_find_lowering(ir_op op, ir_base base);

/* The SPIR-V patcher changes single operations and types. Whether the plan asks for more. */
bool gll_plan_needs_tree(const lower_plan *plan);

/* Afterwards nothing that the plan removes is left. Returns whether anything changed. */
bool gll_plan_run(ir_shader *shader, const lower_plan *plan);

#endif
