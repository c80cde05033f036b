/* What each version of GLSL lacks, from the version histories in the specifications. */
#include "source/polyfill/gl_targets.h"

#include "spirv/spirv.h"

#include <limits.h>

static const polyfill_target targets[] = {
    {"webgl2", 300, true, "int16,fp16,int64,fp64"},
    {"gl330", 330, false, "int16,fp16,int64,fp64"},
    {"gl410", 410, false, "int16,fp16,int64"},
};

#define NEVER UINT_MAX
#define BITS IR_TYPES_INTEGER
#define REALS (IR_TYPES_FLOAT32 | IR_TYPES_DOUBLE)

/* The first desktop and ES versions that have some operations. */
static const struct {
    unsigned desktop;
    unsigned es;
    const lower_op *operations;
} arrivals[] = {
    {400, 300,
     LOWER_OPS({IR_pack_unorm_2x16, IR_TYPES_FLOAT32}, {IR_unpack_unorm_2x16, IR_TYPES_INT32})},
    {420, 300,
     LOWER_OPS({IR_pack_snorm_2x16, IR_TYPES_FLOAT32}, {IR_unpack_snorm_2x16, IR_TYPES_INT32},
               {IR_pack_half_2x16, IR_TYPES_FLOAT32}, {IR_unpack_half_2x16, IR_TYPES_INT32})},
    {400, 310,
     LOWER_OPS({IR_pack_unorm_4x8, IR_TYPES_FLOAT32}, {IR_unpack_unorm_4x8, IR_TYPES_INT32},
               {IR_pack_snorm_4x8, IR_TYPES_FLOAT32}, {IR_unpack_snorm_4x8, IR_TYPES_INT32},
               {IR_ldexp, REALS}, {IR_frexp_sig, REALS}, {IR_frexp_exp, REALS},
               {IR_bit_count, IR_TYPES_INT32}, {IR_bitfield_reverse, IR_TYPES_INT32},
               {IR_bitfield_extract, IR_TYPES_INT32}, {IR_bitfield_insert, IR_TYPES_INT32},
               {IR_find_lsb, IR_TYPES_INT32}, {IR_find_msb, IR_TYPES_INT32},
               {IR_carry, IR_TYPE_BIT(IR_UINT)}, {IR_borrow, IR_TYPE_BIT(IR_UINT)},
               {IR_imul_high, IR_TYPES_INT32})},
    {NEVER, NEVER,
     LOWER_OPS({IR_clz, IR_TYPES_INT32}, {IR_add_sat, BITS}, {IR_sub_sat, BITS}, {IR_abs_sub, BITS},
               {IR_average, BITS}, {IR_average_rounded, BITS})},
};

const polyfill_target *gll_find_gl_target(const char *name)
{
    for (size_t i = 0; name && i < UTIL_COUNT(targets); i++) {
        if (strcmp(name, targets[i].name) == 0)
            return &targets[i];
    }
    return NULL;
}

void gll_plan_add_missing_builtins(lower_plan *plan, unsigned version, bool es)
{
    plan->flags |= GLL_PORTABLE;
    for (size_t i = 0; i < UTIL_COUNT(arrivals); i++) {
        if (version < (es ? arrivals[i].es : arrivals[i].desktop))
            gll_plan_add_operations(plan, arrivals[i].operations);
    }
}

void gll_plan_add_gl_target(gll_job *job, lower_plan *plan, const polyfill_target *target)
{
    gll_plan_add_missing_builtins(plan, target->version, target->es);
    gll_plan_add_names(job, plan, target->type_passes);
    plan->flags |= SPIRV_NO_VENDOR_FUNCTIONS;
}
