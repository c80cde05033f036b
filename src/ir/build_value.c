/* Making values. */
#include "ir/evaluate.h"
#include "ir/simplify.h"
#include "ir/typecheck.h"

static size_t node_size(unsigned count)
{
    return sizeof(ir_value) + count * sizeof(ir_value *);
}

static inline ir_value *new_value(ir_builder *b, ir_value_kind kind, const ir_type *type,
                                  unsigned count, ir_value *const *operands)
{
    ir_value *value = util_allocate(b->shader->arena, node_size(count));
    value->kind = (uint8_t)kind;
    value->type = type;
    value->at = b->at;
    value->count = (uint8_t)count;
    for (unsigned i = 0; i < count; i++)
        value->src[i] = operands[i];
    ir_measure_height(value);
    if (value->height > GLL_MAX_NESTING)
        gll_ir_fail_nesting(b->shader->job, b->at);
    return value;
}

static ir_value *checked(ir_builder *b, ir_value *value)
{
    value->type = gll_ir_check_value(b->shader->job, value);
    b->shader->scalar_types |= value->type->contains;
    return value;
}

static void normalize_next(void *cursor, ir_base base, uint32_t offset)
{
    uint64_t *word = (*(uint64_t **)cursor)++;
    *word = ir_normalize_bits(base, *word);
    (void)offset;
}

ir_value *gll_ir_constant(ir_builder *b, const ir_type *type, const uint64_t *bits)
{
    ir_value *constant = checked(b, new_value(b, IR_CONSTANT, type, 0, NULL));
    uint64_t *words = UTIL_NEW_ARRAY(b->shader->arena, uint64_t, type->components);
    constant->bits = words;
    if (bits && ir_is_numeric(type)) {
        for (uint32_t i = 0; i < type->components; i++)
            words[i] = ir_normalize_bits(type->base, bits[i]);
    } else if (bits) {
        memcpy(words, bits, type->components * sizeof *words);
        gll_ir_place_scalars((ir_place){.type = type}, normalize_next, &words);
    }
    return constant;
}

ir_value *gll_ir_splat(ir_builder *b, const ir_type *type, uint64_t bits)
{
    ir_shader *shader = b->shader;
    shader->scalar_types |= type->contains;
    bits = ir_normalize_bits(type->base, bits);
    size_t hash = (bits + type->base) * 0x9e3779b97f4a7c15u >> 32;
    ir_value **recent = &shader->recent_constants[hash % UTIL_COUNT(shader->recent_constants)];
    if (*recent && (*recent)->type == type && (*recent)->bits[0] == bits)
        return *recent;

    uint64_t *words = UTIL_NEW_ARRAY(shader->arena, uint64_t, type->components);
    for (uint32_t i = 0; i < type->components; i++)
        words[i] = bits;
    *recent = new_value(b, IR_CONSTANT, type, 0, NULL);
    (*recent)->bits = words;
    return *recent;
}

ir_value *gll_ir_new_read(ir_builder *b, ir_var *var)
{
    ir_value *read = new_value(b, IR_VAR_REF, var->type, 0, NULL);
    read->var = var;
    return read;
}

/* The type of a part of an unknown member: `rows` components of it, or 0 if that is unknown too. */
static const ir_type *unknown_part(ir_builder *b, const ir_type *whole, unsigned rows)
{
    ir_type *part = util_duplicate(b->shader->arena, whole, sizeof *whole);
    part->rows = (uint8_t)rows;
    return part;
}

ir_value *gll_ir_array_ref(ir_builder *b, ir_value *array, ir_value *index)
{
    const ir_type *type = ir_is_unknown(array) ? unknown_part(b, array->type, 0) : NULL;
    return checked(b, new_value(b, IR_ARRAY_REF, type, 2, (ir_value *[]){array, index}));
}

ir_value *gll_ir_record_ref(ir_builder *b, ir_value *record, uint32_t member)
{
    if (record->type->base != IR_STRUCT)
        gll_ir_fail_type(b->shader->job, b->at, "record_ref", "a struct", record->type);
    ir_value *ref = new_value(b, IR_RECORD_REF, NULL, 1, &record);
    ref->member = member;
    checked(b, ref);
    ref->name = record->type->members[member].name;
    return ref;
}

ir_value *gll_ir_record_ref_by_name(ir_builder *b, ir_value *record, const char *name)
{
    const ir_type *type = record->type;
    ir_value *ref = new_value(b, IR_RECORD_REF, NULL, 1, &record);
    ref->name = name;
    if (type->base == IR_STRUCT) {
        while (ref->member < type->length && strcmp(type->members[ref->member].name, name) != 0)
            ref->member++;
    } else if (type->base == IR_UNDEFINED || type->base == IR_UNKNOWN) {
        const char *path =
            gll_arena_format(b->shader->arena, "%.*s.%s",
                             (int)UTIL_MIN(strcspn(type->name, "@"), 200), type->name, name);
        ref->type = gll_ir_named_type(b->shader, IR_UNKNOWN, path);
    }
    return checked(b, ref);
}

ir_value *gll_ir_swizzle(ir_builder *b, ir_value *vector, unsigned swizzle, unsigned count)
{
    /* The check finds the scalar type; the stated type carries only the count. */
    const ir_type *type = ir_is_unknown(vector) ? unknown_part(b, vector->type, count)
                                                : ir_vector_type(IR_BOOL, count);
    ir_value *value = new_value(b, IR_SWIZZLE, type, 1, &vector);
    value->swizzle = swizzle & (unsigned)util_low_mask(2 * count);
    checked(b, value);
    return b->simplifies ? gll_ir_simplify(b, value) : value;
}

ir_value *gll_ir_expression(ir_builder *b, ir_op op, const ir_type *type, unsigned count,
                            ir_value *const *operands)
{
    ir_value *value = new_value(b, IR_EXPRESSION, type, count, operands);
    value->op = op;
    value->type = gll_ir_check_expression(b->shader->job, value);

    ir_base base = gll_ir_operation_base(value);
    b->shader->operations[op] |= ir_operation_types(value, base);
    b->shader->scalar_types |= value->type->contains | (IR_TYPE_BIT(base) & IR_TYPES_ALL);
    return b->simplifies ? gll_ir_simplify(b, value) : value;
}

ir_value *gll_ir_texture(ir_builder *b, ir_texture_op op, const ir_type *type,
                         ir_value *const operands[IR_TEXTURE_OPERAND_COUNT])
{
    ir_value *value = new_value(b, IR_TEXTURE, type, IR_TEXTURE_OPERAND_COUNT, operands);
    value->texture_op = op;
    return checked(b, value);
}

ir_value *gll_ir_copy_node(ir_builder *b, const ir_value *value)
{
    ir_value *copy = util_allocate(b->shader->arena, node_size(value->count));
    *copy = *value;
    for (unsigned i = 0; i < value->count; i++)
        copy->src[i] = value->src[i];
    copy->flags &= IR_VALUE_SPARSE;
    return copy;
}

ir_value *gll_ir_copy_tree(ir_builder *b, ir_value *value)
{
    if (!value || value->count == 0)
        return value && value->kind == IR_VAR_REF ? gll_ir_load(b, value->var) : value;
    ir_value *copy = gll_ir_copy_node(b, value);
    for (unsigned i = 0; i < value->count; i++)
        copy->src[i] = gll_ir_copy_tree(b, value->src[i]);
    return copy;
}

ir_value *gll_ir_part(ir_builder *b, ir_value *whole, uint32_t index)
{
    return whole->type->base == IR_STRUCT
               ? gll_ir_record_ref(b, whole, index)
               : gll_ir_array_ref(b, whole, gll_ir_splat(b, ir_scalar_type(IR_INT), index));
}

static ir_value *request_temporary(const char *name, ir_value *value, unsigned flags)
{
    ir_value *computation = value;
    while (computation->kind == IR_SWIZZLE)
        computation = computation->src[0];
    bool has_room_for_name = computation->kind == IR_EXPRESSION ||
                             computation->kind == IR_TEXTURE || computation->kind == IR_ARRAY_REF;
    if (has_room_for_name) {
        computation->name = name;
        computation->flags |= flags;
    }
    return value;
}

ir_value *gll_ir_named(const char *name, ir_value *value)
{
    return request_temporary(name, value, IR_VALUE_NAMED);
}

ir_value *gll_ir_precise(const char *name, ir_value *value)
{
    return request_temporary(name, value, IR_VALUE_NAMED | IR_VALUE_PRECISE);
}
