/* The public view of the tree. Public enums have the numbers of the internal ones. */
#include "api/api.h"
#include "glsl-lower/ir.h"
#include "ir/format.h"
#include "ir/texture.h"

#define SAME_NUMBER(public, internal) _Static_assert((int)(public) == (int)(internal), #public)

#define IR_OP(name, ...) SAME_NUMBER(GLL_OP_##name, IR_##name);
#include "ir/ops.def"
#undef IR_OP
SAME_NUMBER(GLL_DOUBLE, IR_DOUBLE);
SAME_NUMBER(GLL_TYPE_UNKNOWN, IR_UNKNOWN - IR_DOUBLE);
SAME_NUMBER(GLL_MODE_TASK_PAYLOAD, IR_MODE_TASK_PAYLOAD);
SAME_NUMBER(GLL_VALUE_TEXTURE, IR_TEXTURE);
SAME_NUMBER(GLL_TEXTURE_GRADIENT_Y, IR_TEXTURE_GRADIENT_Y);
SAME_NUMBER(GLL_STMT_END_PRIMITIVE, IR_END_PRIMITIVE);

const api_flag gll_api_qualifiers[API_QUALIFIER_COUNT] = {
    {GLL_VAR_PRECISE, IR_PRECISE},     {GLL_VAR_READONLY, IR_READONLY},
    {GLL_VAR_WRITEONLY, IR_WRITEONLY}, {GLL_VAR_ANONYMOUS, IR_ANONYMOUS},
    {GLL_VAR_COHERENT, IR_COHERENT},   {GLL_VAR_VOLATILE, IR_VOLATILE},
    {GLL_VAR_RESTRICT, IR_RESTRICT},
};

const api_flag gll_api_layouts[API_LAYOUT_COUNT] = {
    {GLL_VAR_HAS_SET, IR_LAYOUT_SET},
    {GLL_VAR_HAS_BINDING, IR_LAYOUT_BINDING},
    {GLL_VAR_HAS_LOCATION, IR_LAYOUT_LOCATION},
    {GLL_VAR_HAS_OFFSET, IR_LAYOUT_OFFSET},
};

const char *gll_op_name(gll_op op)
{
    return api_is_op(op) ? gll_ir_ops[op].name : NULL;
}

unsigned gll_op_operand_count(gll_op op)
{
    return api_is_op(op) ? gll_ir_ops[op].operand_count : 0;
}

/* ---- Types and variables ---- */

const gll_type *gll_type_numeric(gll_scalar scalar, unsigned columns, unsigned rows)
{
    if ((unsigned)scalar > GLL_DOUBLE || columns - 1 > 3 || rows - 1 > 3)
        return NULL;
    const ir_type *type = ir_matrix_type((ir_base)scalar, columns, rows);
    return type->name ? type : NULL;
}

const gll_type *gll_type_void(void)
{
    return &gll_ir_void_type;
}

bool gll_type_get_info(const gll_type *type, gll_type_info *info)
{
    if (!type)
        return false;
    bool is_numeric = ir_is_numeric(type);
    gll_type_info ours = {
        .kind = is_numeric ? GLL_TYPE_NUMERIC : (gll_type_kind)(type->base - IR_DOUBLE),
        .name = type->name,
        .scalar = is_numeric ? (gll_scalar)type->base : GLL_BOOL,
        .rows = type->rows,
        .columns = type->columns,
        .length = type->length,
        .stride = type->stride,
        .element = type->element,
        .components = type->components,
        .bytes = type->size,
        .is_block = type->is_block,
    };
    return UTIL_WRITE_SIZED(info, &ours);
}

bool gll_type_get_member(const gll_type *type, uint32_t index, gll_member *member)
{
    if (!type || type->base != IR_STRUCT || index >= type->length)
        return false;
    const ir_member *m = &type->members[index];
    gll_member ours = {sizeof ours,      m->name,      m->type,    m->offset,
                       m->matrix_stride, m->row_major, m->was_bool};
    return UTIL_WRITE_SIZED(member, &ours);
}

bool gll_type_get_opaque_info(const gll_type *type, gll_opaque_info *info)
{
    if (!type || type->base != IR_OPAQUE)
        return false;
    gll_opaque_info ours = {
        .kind = type->opaque.kind,
        .dimension = type->opaque.dimension,
        .sampled = (gll_scalar)type->opaque.sampled,
        .is_arrayed = type->opaque.is_arrayed,
        .is_multisampled = type->opaque.is_multisampled,
        .is_shadow = type->opaque.is_shadow,
    };
    return UTIL_WRITE_SIZED(info, &ours);
}

bool gll_var_get_info(const gll_var *var, gll_var_info *info)
{
    if (!var)
        return false;
    const ir_var_extra *extra = ir_var_extras(var);
    const ir_format *format = gll_ir_image_format(var);
    gll_var_info ours = {
        .name = var->name,
        .type = var->type,
        .mode = var->mode,
        .interpolation = extra->interpolation,
        .image_format = format ? format->name : NULL,
        .initializer = extra->initializer,
        .id = var->id,
    };
    for (size_t i = 0; i < API_QUALIFIER_COUNT; i++) {
        if (var->qualifiers & gll_api_qualifiers[i].internal)
            ours.flags |= gll_api_qualifiers[i].flag;
    }
    uint32_t *const numbers[] = {&ours.set, &ours.binding, &ours.location, &ours.offset};
    for (size_t i = 0; i < API_LAYOUT_COUNT; i++) {
        int32_t number = extra->layout[gll_api_layouts[i].internal];
        if (number != IR_ABSENT) {
            ours.flags |= gll_api_layouts[i].flag;
            *numbers[i] = (uint32_t)number;
        }
    }
    return UTIL_WRITE_SIZED(info, &ours);
}

gll_built_in gll_var_built_in(const gll_var *var)
{
    return var ? ir_built_in_of(var) : GLL_NOT_BUILT_IN;
}

const char *gll_built_in_name(gll_built_in built_in)
{
    bool has_name = built_in > GLL_BUILT_IN_other && (unsigned)built_in < IR_BUILT_IN_COUNT;
    return has_name ? gll_ir_built_ins[built_in].name : NULL;
}

/* ---- Values ---- */

static bool value_is(const gll_value *value, ir_value_kind kind)
{
    return value && value->kind == kind;
}

gll_value_kind gll_value_get_kind(const gll_value *value)
{
    return value ? value->kind : 0;
}

const gll_type *gll_value_type(const gll_value *value)
{
    return value ? value->type : NULL;
}

unsigned gll_value_operand_count(const gll_value *value)
{
    return value ? value->count : 0;
}

gll_value *gll_value_operand(const gll_value *value, unsigned index)
{
    return index < gll_value_operand_count(value) ? value->src[index] : NULL;
}

gll_op gll_value_op(const gll_value *value)
{
    return value_is(value, IR_EXPRESSION) ? (gll_op)value->op : GLL_OP_NONE;
}

gll_var *gll_value_var(const gll_value *value)
{
    return value_is(value, IR_VAR_REF) ? value->var : NULL;
}

const uint64_t *gll_value_bits(const gll_value *value)
{
    return value_is(value, IR_CONSTANT) ? value->bits : NULL;
}

uint32_t gll_value_selection(const gll_value *value, unsigned index)
{
    if (value_is(value, IR_SWIZZLE) && index < value->type->rows)
        return ir_swizzle_component(value, index);
    return value_is(value, IR_RECORD_REF) ? value->member : 0;
}

const char *gll_value_name(const gll_value *value)
{
    if (value_is(value, IR_TEXTURE))
        return gll_ir_texture_forms[value->texture_op].name;
    if (!value_is(value, IR_RECORD_REF))
        return NULL;
    const ir_type *record = value->src[0]->type;
    return record->base == IR_STRUCT ? record->members[value->member].name : value->name;
}

/* ---- Statements and functions ---- */

gll_block *gll_shader_body(const gll_shader *shader)
{
    return shader ? (gll_block *)&shader->body : NULL;
}

gll_stmt *gll_block_first(const gll_block *block)
{
    return block ? block->first : NULL;
}

gll_stmt *gll_stmt_next(const gll_stmt *stmt)
{
    return stmt ? stmt->next : NULL;
}

gll_stmt_kind gll_stmt_get_kind(const gll_stmt *stmt)
{
    return stmt ? stmt->kind : 0;
}

unsigned gll_stmt_operand_count(const gll_stmt *stmt)
{
    return stmt ? stmt->count : 0;
}

gll_value *gll_stmt_operand(const gll_stmt *stmt, unsigned index)
{
    return index < gll_stmt_operand_count(stmt) ? stmt->src[index] : NULL;
}

gll_block *gll_stmt_block(const gll_stmt *stmt, unsigned index)
{
    return stmt && index < ir_block_count(stmt) ? &stmt->blocks[index] : NULL;
}

gll_var *gll_stmt_var(const gll_stmt *stmt)
{
    return stmt && stmt->kind == IR_DECLARE ? stmt->var : NULL;
}

gll_function *gll_stmt_function(const gll_stmt *stmt)
{
    return stmt && (stmt->kind == IR_FUNCTION || stmt->kind == IR_CALL) ? stmt->function : NULL;
}

unsigned gll_stmt_mask(const gll_stmt *stmt)
{
    return stmt ? stmt->mask : 0;
}

const char *gll_function_name(const gll_function *function)
{
    return function ? function->name : NULL;
}

const gll_type *gll_function_result_type(const gll_function *function)
{
    return function ? function->result_type : NULL;
}

gll_var *gll_function_parameter(const gll_function *function, unsigned index)
{
    return function && index < function->parameters.count ? function->parameters.items[index]
                                                          : NULL;
}

gll_block *gll_function_body(const gll_function *function)
{
    return function && !function->intrinsic ? (gll_block *)&function->body : NULL;
}
