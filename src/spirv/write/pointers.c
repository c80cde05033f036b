/* Pointers, loads and stores. A value has one type wherever it came from, but what lies in the
 * interface has decorated types of its own, and uints for its bools. So a whole that lies there is
 * moved part by part:
 *
 *     s = block.s;
 * becomes
 *     s = S(block.s.count, block.s.is_on != 0);
 */
#include "spirv/write/exporter.h"

/* A longer array is moved by a loop. */
enum { MOST_UNROLLED = 64 };

export_pointer gll_export_local(spirv_exporter *to, const ir_type *type, uint32_t initializer)
{
    uint32_t pointer_type =
        emit_pointer_type(to->out, SpvStorageClassFunction, gll_emit_type(to->out, type));
    uint32_t id = gll_emit_new_id(to->out);
    const uint32_t operands[] = {pointer_type, id, SpvStorageClassFunction, initializer};
    gll_emit(&to->locals, SpvOpVariable, initializer ? 4 : 3, operands);
    return (export_pointer){type, .storage_class = SpvStorageClassFunction, .base = id};
}

/* ---- Addresses ---- */

static export_pointer step(spirv_exporter *to, export_pointer pointer, uint32_t index,
                           const ir_type *type)
{
    const struct export_step next = {pointer.last, index};
    pointer.last = util_duplicate(to->out->arena, &next, sizeof next);
    pointer.type = type;
    return pointer;
}

export_pointer gll_export_member(spirv_exporter *to, export_pointer whole, uint32_t member)
{
    if (export_is_laid_out(whole.storage_class) && ir_is_empty_struct(whole.type))
        EXPORT_REFUSE(to, "'%s': an empty struct has no members", whole.root->name);
    return step(to, whole, emit_uint(to->out, member), whole.type->members[member].type);
}

export_pointer gll_export_element(spirv_exporter *to, export_pointer whole, uint32_t index_id)
{
    export_pointer element = step(to, whole, index_id, gll_ir_element_type(whole.type));
    if (emit_is_wrapped(to->out, element.type))
        return step(to, element, emit_uint(to->out, 0), element.type);
    return element;
}

uint32_t gll_export_mark_non_uniform(spirv_exporter *to, bool is_non_uniform, uint32_t id)
{
    if (is_non_uniform)
        gll_emit_decoration(to->out, id, SPIRV_WHOLE, SpvDecorationNonUniform);
    return id;
}

static void emit_steps(spirv_exporter *to, const struct export_step *last)
{
    if (last->previous)
        emit_steps(to, last->previous);
    gll_emit_more(&to->out->code, 1, &last->index);
}

uint32_t gll_export_address(spirv_exporter *to, const export_pointer *pointer)
{
    if (!pointer->last)
        return pointer->base;
    uint32_t type =
        emit_pointer_type(to->out, pointer->storage_class, gll_export_stored_type(to, pointer));
    uint32_t id = EMIT_VALUE(to->out, SpvOpAccessChain, type, pointer->base);
    emit_steps(to, pointer->last);
    return gll_export_mark_non_uniform(to, pointer->is_non_uniform, id);
}

/* ---- Loads and stores ---- */

static export_pointer part_of(spirv_exporter *to, const export_pointer *whole, uint32_t index)
{
    return whole->type->base == IR_STRUCT
               ? gll_export_member(to, *whole, index)
               : gll_export_element(to, *whole, emit_uint(to->out, index));
}

/* i = 0;  do { target[i] = source[i]; } while (++i < length); */
static void copy_elements(spirv_exporter *to, const export_pointer *target,
                          const export_pointer *source)
{
    spirv_emitter *out = to->out;
    export_pointer counter = gll_export_local(to, ir_scalar_type(IR_UINT), 0);
    gll_export_store(to, &counter, emit_uint(out, 0));
    emit_loop loop = gll_emit_start_loop(out);
    uint32_t index = gll_export_load(to, &counter);
    export_pointer from = gll_export_element(to, *source, index);
    export_pointer into = gll_export_element(to, *target, index);
    gll_export_store(to, &into, gll_export_load(to, &from));
    EMIT(&out->code, SpvOpBranch, loop.next);

    EMIT(&out->code, SpvOpLabel, loop.next);
    uint32_t one = emit_uint(out, 1), length = emit_uint(out, source->type->length);
    uint32_t next = EMIT_VALUE(out, SpvOpIAdd, gll_emit_type(out, counter.type), index, one);
    gll_export_store(to, &counter, next);
    uint32_t has_more =
        EMIT_VALUE(out, SpvOpULessThan, gll_emit_type(out, ir_scalar_type(IR_BOOL)), next, length);
    EMIT(&out->code, SpvOpBranchConditional, has_more, loop.header, loop.merge);
    EMIT(&out->code, SpvOpLabel, loop.merge);
}

static bool is_long_array(const ir_type *type)
{
    return type->base == IR_ARRAY && type->components > MOST_UNROLLED;
}

static uint32_t load_parts(spirv_exporter *to, const export_pointer *pointer)
{
    const ir_type *type = pointer->type;
    if (is_long_array(type)) {
        export_pointer copy = gll_export_local(to, type, 0);
        copy_elements(to, &copy, pointer);
        return gll_export_load(to, &copy);
    }
    if (ir_is_empty_struct(type))
        return emit_null(to->out, type);
    uint32_t count = ir_part_count(type);
    uint32_t *parts = UTIL_NEW_ARRAY(to->out->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        export_pointer part = part_of(to, pointer, i);
        parts[i] = gll_export_load(to, &part);
    }
    return gll_emit_value(to->out, SpvOpCompositeConstruct, gll_emit_type(to->out, type), count,
                          parts);
}

static void store_parts(spirv_exporter *to, const export_pointer *pointer, uint32_t value)
{
    const ir_type *type = pointer->type;
    if (is_long_array(type)) {
        export_pointer copy = gll_export_local(to, type, 0);
        gll_export_store(to, &copy, value);
        copy_elements(to, pointer, &copy);
        return;
    }
    for (uint32_t i = 0; i < ir_part_count(type) && !ir_is_empty_struct(type); i++) {
        export_pointer part = part_of(to, pointer, i);
        gll_export_store(to, &part, gll_export_extract(to, value, type, i));
    }
}

static uint32_t value_type(spirv_exporter *to, const export_pointer *pointer)
{
    if (!pointer->type->is_concrete)
        EXPORT_REFUSE(to, "'%s': a value of type %s cannot be used whole", pointer->root->name,
                      gll_ir_type_name(to->out->arena, pointer->type));
    return gll_emit_type(to->out, pointer->type);
}

uint32_t gll_export_load(spirv_exporter *to, const export_pointer *pointer)
{
    const ir_type *type = pointer->type;
    uint32_t wanted = value_type(to, pointer);
    uint32_t stored = gll_export_stored_type(to, pointer);
    if (stored != wanted && type->base != IR_BOOL)
        return load_parts(to, pointer);
    uint32_t id = EMIT_VALUE(to->out, SpvOpLoad, stored, gll_export_address(to, pointer));
    return stored == wanted ? id : gll_export_convert(to, id, ir_with_base(type, IR_UINT), type);
}

void gll_export_store(spirv_exporter *to, const export_pointer *pointer, uint32_t value)
{
    const ir_type *type = pointer->type;
    uint32_t given = value_type(to, pointer);
    bool is_alike = gll_export_stored_type(to, pointer) == given;
    if (!is_alike && type->base != IR_BOOL) {
        store_parts(to, pointer, value);
        return;
    }
    if (!is_alike)
        value = gll_export_convert(to, value, type, ir_with_base(type, IR_UINT));
    EMIT(&to->out->code, SpvOpStore, gll_export_address(to, pointer), value);
}
