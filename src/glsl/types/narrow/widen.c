/* Replaces narrow types by 32-bit ones, in every declaration and value:
 *
 *     int16_t h = int16_t(x) + 2s;  y = int(h);    becomes    int h = x + 2;  y = h;
 */
#include "glsl/types/narrow/widen.h"

#include "glsl/retype.h"
#include "glsl/types/emit.h"

static ir_type_set types_of(const code_retyper *r)
{
    return *(const ir_type_set *)r->context;
}

static const ir_type *wide_type(code_retyper *r, const ir_type *type)
{
    if (type->base == IR_ARRAY) {
        const ir_type *element = gll_retype_type(r, type->element);
        return element == type->element
                   ? type
                   : gll_ir_array_type(r->b.shader, r->b.at, element, type->length, 0);
    }
    if (type->base == IR_OPAQUE && ir_base_in(type->opaque.sampled, types_of(r))) {
        ir_opaque opaque = type->opaque;
        opaque.sampled = narrow_wide_base(opaque.sampled);
        return gll_ir_opaque_type(r->b.shader, r->b.at, opaque);
    }
    return type->contains & types_of(r) ? ir_with_base(type, narrow_wide_base(type->base)) : type;
}

static void widen_next_half(void *cursor, ir_base base, uint32_t offset)
{
    uint64_t *word = (*(uint64_t **)cursor)++;
    (void)offset;
    if (base == IR_FLOAT16)
        *word = util_float_round(util_float_value(*word, 16), 32);
}

/* Integers are held extended already. */
static ir_value *wide_constant(code_retyper *r, const ir_value *constant)
{
    uint64_t *bits = util_duplicate(r->b.shader->job->scratch, constant->bits,
                                    constant->type->components * sizeof *bits);
    if (types_of(r) & IR_TYPES_FLOAT16)
        gll_ir_place_scalars((ir_place){.type = constant->type}, widen_next_half,
                             &(uint64_t *){bits});
    return gll_ir_constant(&r->b, gll_retype_type(r, constant->type), bits);
}

/* Expressions are made anew, so that the shader notes the operations on their new types. */
static ir_value *wide_value(code_retyper *r, ir_value *value)
{
    if (ir_is_constant(value))
        return wide_constant(r, value);
    if (value->kind != IR_EXPRESSION)
        return NULL;
    const ir_type *type = gll_retype_type(r, value->type);
    for (unsigned i = 0; i < value->count; i++)
        value->src[i] = gll_retype_value(r, value->src[i]);
    r->b.at = value->at;
    if ((value->op == IR_to_mediump || value->op == IR_convert) && value->src[0]->type == type)
        return value->src[0];
    return gll_ir_expression(&r->b, value->op, type, value->count, value->src);
}

/* By function id: whether a parameter is about to change. */
static const bool *find_retyped_functions(code_retyper *r)
{
    ir_shader *shader = r->b.shader;
    bool *retyped = UTIL_NEW_ARRAY(shader->job->scratch, bool, shader->function_count);
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind != IR_FUNCTION)
            continue;
        r->b.at = stmt->at;
        util_for_each (parameter, &stmt->function->parameters) {
            const ir_type *type = (*parameter)->type;
            retyped[stmt->function->id] |= gll_retype_type(r, type) != type;
        }
    }
    return retyped;
}

void gll_widen_types(ir_shader *shader, ir_type_set types)
{
    code_retyper r = {.b = {.shader = shader},
                      .new_type = wide_type,
                      .new_value = wide_value,
                      .moves_members = true,
                      .context = &types};
    const bool *retyped = find_retyped_functions(&r);
    gll_retype_shader(&r);

    wide_library names;
    gll_wide_library_open(&names, shader);
    gll_wide_separate_overloads(&names, shader, retyped);
}
