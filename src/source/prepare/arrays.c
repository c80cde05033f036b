/* Makes one flat array of an array of arrays, for languages without those:
 *
 *     float grid[2][3];                   float grid[6];
 *     x = grid[i][j];         becomes     x = grid[i * 3 + j];
 *     row = grid[1];                      row[0] = grid[3];  row[1] = grid[4];  row[2] = grid[5];
 *
 * An array with an element for each vertex keeps that dimension, which the stage gives it.
 */
#include "glsl/retype.h"
#include "glsl/split.h"
#include "ir/arithmetic.h"
#include "source/prepare/passes.h"

static bool is_nested(const ir_type *type)
{
    return type->base == IR_ARRAY && type->element->base == IR_ARRAY;
}

static bool holds_vertices(const ir_shader *shader, const ir_value *value)
{
    return value->kind == IR_VAR_REF && is_nested(value->type) &&
           gll_ir_is_per_vertex(shader, value->var);
}

/* Whether it will be a stretch of a longer array. */
static bool is_row(const ir_shader *shader, const ir_value *value)
{
    return value->kind == IR_ARRAY_REF && value->type->base == IR_ARRAY &&
           !holds_vertices(shader, value->src[0]);
}

static split_use allowed_use(void *shader, const ir_value *value)
{
    return is_row(shader, value) || holds_vertices(shader, value) ? SPLIT_BY_PARTS : SPLIT_FREELY;
}

/* ---- Types ---- */

static const ir_type *flat_type(code_retyper *r, const ir_type *type)
{
    if (type->base != IR_ARRAY)
        return type;
    const ir_type *element = gll_retype_type(r, type->element);
    if (element->base == IR_ARRAY) {
        uint64_t length = UTIL_MIN((uint64_t)type->length * element->length, UINT32_MAX);
        return gll_ir_array_type(r->b.shader, r->b.at, element->element, (uint32_t)length,
                                 element->stride);
    }
    return element == type->element
               ? type
               : gll_ir_array_type(r->b.shader, r->b.at, element, type->length, type->stride);
}

static bool has_gaps_between_rows(const ir_type *type)
{
    if (is_nested(type) && !ir_without_arrays(type)->is_block &&
        type->stride != (uint64_t)type->element->length * type->element->stride)
        return true;
    for (uint32_t i = 0; type->base == IR_STRUCT && type->depth > 2 && i < type->length; i++) {
        if (has_gaps_between_rows(type->members[i].type))
            return true;
    }
    return type->base == IR_ARRAY && has_gaps_between_rows(type->element);
}

static const ir_type *per_vertex_type(code_retyper *r, const ir_var *var)
{
    if (!is_nested(var->type) || !gll_ir_is_per_vertex(r->b.shader, var))
        return NULL;
    return gll_ir_array_type(r->b.shader, r->b.at, gll_retype_type(r, var->type->element),
                             var->type->length, 0);
}

static void check_declaration(const ir_shader *shader, const glsl_language *language,
                              const ir_var *var)
{
    bool is_buffer = (var->mode == IR_MODE_UNIFORM || var->mode == IR_MODE_STORAGE) &&
                     ir_without_arrays(var->type)->is_block;
    if (is_buffer && has_gaps_between_rows(var->type))
        gll_fail(shader->job, GLL_ERROR_UNSUPPORTED, var->at,
                 "'%s': %s has no arrays of arrays, and the rows of this one do not adjoin",
                 var->name, language->name);
}

/* ---- Values ---- */

static ir_value *flat_index(code_retyper *r, ir_value *index)
{
    index = gll_retype_value(r, index);
    return ir_convert(&r->b, index, IR_INT);
}

/* Only elements are left, and no rows. */
static ir_value *flat_element(code_retyper *r, ir_value *element)
{
    ir_builder *b = &r->b;
    ir_value *index = flat_index(r, element->src[1]), *array = element->src[0];
    for (int64_t stride = 1; is_row(b->shader, array); array = array->src[0]) {
        stride *= array->type->length;
        index = ir_add(b, ir_mul_imm(b, flat_index(r, array->src[1]), stride), index);
    }
    return gll_ir_array_ref(b, gll_retype_value(r, array), index);
}

static ir_value *flat_length(code_retyper *r, ir_value *length)
{
    const ir_type *type = length->src[0]->type;
    if (type->length)
        return ir_int(&r->b, (int32_t)type->length);
    if (!is_nested(type) || holds_vertices(r->b.shader, length->src[0]))
        return NULL;
    ir_value *all = ir_op1(&r->b, length->op, gll_retype_value(r, length->src[0]));
    return ir_div_imm(&r->b, all, gll_retype_type(r, type->element)->length);
}

static ir_value *flat_value(code_retyper *r, ir_value *value)
{
    if (value->kind == IR_ARRAY_REF && is_row(r->b.shader, value->src[0]))
        return flat_element(r, value);
    if (value->kind == IR_EXPRESSION && gll_ir_ops[value->op].signature == IR_SIG_LENGTH)
        return flat_length(r, value);
    return NULL;
}

/* No version of ES passes them from stage to stage. */
static bool may_keep_them(const ir_shader *shader, const glsl_language *language)
{
    ir_for_each_stmt (stmt, &shader->body) {
        const ir_var *var = stmt->kind == IR_DECLARE && language->es ? stmt->var : NULL;
        if (var && (var->mode == IR_MODE_INPUT || var->mode == IR_MODE_OUTPUT) &&
            is_nested(gll_ir_is_per_vertex(shader, var) ? var->type->element : var->type))
            return false;
    }
    return glsl_has(language, 430, 310);
}

void gll_prepare_arrays(ir_shader *shader, const glsl_language *language)
{
    if (!shader->has_nested_arrays || may_keep_them(shader, language))
        return;
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE)
            check_declaration(shader, language, stmt->var);
    }
    gll_split_uses(shader, allowed_use, shader);
    gll_retype_shader(&(code_retyper){
        .b = {.shader = shader, .simplifies = true},
        .new_type = flat_type,
        .new_value = flat_value,
        .variable_type = per_vertex_type,
    });
}
