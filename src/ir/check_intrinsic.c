/* The type rules of calls to intrinsics, which the rows of intrinsics.def state. */
#include "ir/typecheck.h"

static void check_atomic(gll_job *job, const ir_stmt *call)
{
    const char *name = call->function->name;
    const ir_type *type = call->src[1]->type;
    if (!ir_root_var(call->src[1]))
        gll_fail(job, GLL_ERROR_INVALID, call->at, "'%s' works on a variable or a part of one",
                 name);
    if (ir_is_opaque(type, GLL_OPAQUE_COUNTER))
        type = ir_scalar_type(IR_UINT);
    if (type->base != IR_UNKNOWN && !(ir_is_scalar(type) && type->base != IR_BOOL))
        gll_ir_fail_type(job, call->at, name, "a number or a counter", type);
    for (unsigned i = 0; i < call->count; i++) {
        if (i != 1 && call->src[i] && !gll_ir_same_type(type, call->src[i]->type))
            gll_ir_fail_type(job, call->at, name, type->name, call->src[i]->type);
    }
}

static bool has_components(const ir_type *type, ir_type_set set)
{
    return ir_is_scalar_or_vector(type) && ir_base_in(type->base, set);
}

static bool is_words(const ir_type *type)
{
    return type == ir_scalar_type(IR_UINT64) || type == ir_vector_type(IR_UINT, 2) ||
           type == ir_vector_type(IR_UINT, 4);
}

static bool is_image(const ir_type *type)
{
    return ir_is_opaque(type, GLL_OPAQUE_IMAGE) || ir_is_opaque(type, GLL_OPAQUE_SUBPASS_INPUT);
}

static bool is_combined_from(const ir_type *type, const ir_type *texture)
{
    return ir_is_opaque(type, GLL_OPAQUE_COMBINED) &&
           (texture->base == IR_UNKNOWN || ir_same_texels(type->opaque, texture->opaque));
}

/* What the letter asks for, or null if the type is such. */
static const char *unmet_demand(const ir_stmt *call, char letter, const ir_type *type)
{
    switch (letter) {
    case 'v': return "no result";
    case '=': return gll_ir_same_type(type, call->src[1]->type) ? NULL : "its argument's type";
    case 'b': return type == ir_scalar_type(IR_BOOL) ? NULL : "bool";
    case 'u': return ir_is_scalar(type) && ir_is_integer(type->base) ? NULL : "an integer";
    case 'w': return is_words(type) ? NULL : "uint64_t, uvec2 or uvec4";
    case 'n': return has_components(type, IR_TYPES_NUMBER) ? NULL : "numbers";
    case 'l':
        return has_components(type, IR_TYPES_INTEGER | IR_TYPES_BOOL) ? NULL : "integers or bools";
    case 'I': return is_image(type) ? NULL : "an image";
    case 'T': return ir_is_texture(type) ? NULL : "a texture";
    case 'S': return ir_is_opaque(type, GLL_OPAQUE_SAMPLER) ? NULL : "a lone sampler";
    case 'C': return is_combined_from(type, call->src[1]->type) ? NULL : "its texture's sampler";
    default: return NULL;
    }
}

void gll_ir_check_intrinsic(gll_job *job, const ir_stmt *call)
{
    const ir_intrinsic_info *row = &gll_ir_intrinsics[call->function->intrinsic];
    if (row->family == IR_FAMILY_ATOMIC)
        check_atomic(job, call);

    /* The result comes last, since its type may follow from an argument's. */
    for (size_t i = strlen(row->types); i-- > 0;) {
        const ir_value *value = call->src[i];
        if (!value || ir_is_unknown(value))
            continue;
        const char *demand = unmet_demand(call, row->types[i], value->type);
        if (demand)
            gll_ir_fail_type(job, call->at, call->function->name, demand, value->type);
    }
}
