/* Imports pointers, loads and stores, and notes on each variable how it is accessed. */
#include "spirv/import/declarations.h"
#include "spirv/import/instructions.h"

/* What the memory operands say of the instruction's reading, or of its writing. */
static inline uint32_t access_qualifiers(importer *in, const uint32_t *instruction,
                                         bool for_reading)
{
    if (spirv_length(instruction) == (spirv_op(instruction) == SpvOpLoad ? 4 : 3))
        return 0;
    uint32_t allowed = SPIRV_ACCESS_KNOWN & ~SPIRV_ACCESS_ALIASING;
    uint32_t mask = gll_spirv_memory_operands(in->module, instruction, for_reading, allowed).mask;
    return (mask & SpvMemoryAccessVolatileMask ? IR_VOLATILE : 0) |
           (mask & (SPIRV_ACCESS_SCOPED | SpvMemoryAccessNonPrivatePointerMask) ? IR_COHERENT : 0);
}

void gll_import_access_chain(importer *in, const uint32_t *instruction)
{
    uint32_t word = 4;
    ir_value *place;
    if (in->items[instruction[3]].kind == IMPORT_BUILT_INS) {
        uint64_t member = gll_import_integer(in, spirv_word(in->module, instruction, word++));
        place = ir_load(&in->b, gll_import_built_in_member(in, instruction[3], member));
    } else {
        place = gll_import_place(in, instruction[3]);
    }
    for (; word < spirv_length(instruction); word++) {
        if (place->type->base == IR_STRUCT) {
            place = gll_import_part(in, place, gll_import_integer(in, instruction[word]));
            continue;
        }
        ir_value *index = gll_import_value(in, instruction[word]);
        if (ir_is_scalar(place->type) || !ir_is_integer(index->type->base))
            gll_spirv_wrong_type(&in->b, "something to index, and an integer",
                                 ir_is_scalar(place->type) ? place->type : index->type);
        if (ir_bit_width(index->type->base) != 32)
            index = ir_convert(&in->b, index, IR_INT);
        place = gll_ir_array_ref(&in->b, place, index);
    }
    gll_import_define_pointer(in, instruction, place);
}

static bool is_constant_component(const ir_value *place)
{
    return place->kind == IR_ARRAY_REF && ir_is_scalar_or_vector(place->src[0]->type) &&
           ir_is_constant(place->src[1]) && place->src[1]->bits[0] < place->src[0]->type->rows;
}

/* ---- Loads ---- */

/* A coherent or volatile load is a statement of its own, so it is made once, whole and in turn. */
ir_value *gll_import_read(importer *in, const uint32_t *instruction, uint32_t pointer)
{
    uint32_t qualifiers = access_qualifiers(in, instruction, true);
    ir_value *place = gll_import_place(in, pointer);
    const ir_var *root = ir_root_var(place);
    gll_import_note_access(place, qualifiers);
    if (ir_is_coherent(root) && place->type->is_concrete)
        return gll_import_spill(in, 0, place);

    /* A constant component becomes a swizzle, unless its neighbours would be read from memory. */
    if (is_constant_component(place) && !ir_is_memory(root))
        return gll_ir_swizzle(&in->b, place->src[0], (unsigned)place->src[1]->bits[0], 1);
    return place;
}

/* ---- Stores ---- */

void gll_import_store(importer *in, ir_value *place, ir_value *value)
{
    value = gll_spirv_coerce(&in->b, value, place->type);
    if (!value->type->is_concrete)
        spirv_unsupported(in->module, "a %s cannot be stored",
                          gll_ir_type_name(in->arena, value->type));
    gll_import_effect(
        in, is_constant_component(place)
                ? gll_ir_assign_masked(&in->b, place->src[0], 1u << place->src[1]->bits[0], value)
                : gll_ir_assign(&in->b, place, value));
}

/* An empty struct's placeholder lies on bytes that are not its own, so it is left out. */
static void store_around_placeholders(importer *in, const ir_value *place, const ir_value *value)
{
    const ir_type *type = place->type;
    spirv_spend(in->module, 16 * place->height);
    if (ir_is_numeric(type)) {
        gll_import_store(in, gll_import_copy_tree(in, place), gll_import_copy_tree(in, value));
    } else if (!ir_is_empty_struct(type)) {
        for (uint32_t i = 0; i < type->length; i++)
            store_around_placeholders(in, gll_import_part(in, gll_import_copy_tree(in, place), i),
                                      gll_import_part(in, gll_import_copy_tree(in, value), i));
    }
}

/* A parameter that is overwritten before all else needs nothing from the caller. */
static void note_overwrite(importer *in, uint32_t pointer)
{
    if (in->scope->parent || in->function->may_have_returned)
        return;
    const ir_value *place = import_item_of(in, pointer, IMPORT_POINTER)->value;
    if (place->kind == IR_VAR_REF && place->var->mode == IR_MODE_IN &&
        !gll_import_variable_info(in, place->var)->is_mentioned)
        place->var->mode = IR_MODE_OUT;
}

void gll_import_store_or_copy(importer *in, const uint32_t *instruction)
{
    if (spirv_op(instruction) == SpvOpStore)
        note_overwrite(in, instruction[1]);
    uint32_t qualifiers = access_qualifiers(in, instruction, false);
    bool holds_empty_struct =
        in->items[spirv_type_of(in->module, instruction[1])].holds_empty_struct;
    if (holds_empty_struct)
        gll_import_flush(in);

    ir_value *place = gll_import_target(in, instruction[1]);
    gll_import_note_access(place, qualifiers);
    ir_value *value = spirv_op(instruction) == SpvOpStore
                          ? gll_import_value(in, instruction[2])
                          : gll_import_read(in, instruction, instruction[2]);
    if (holds_empty_struct && ir_root_var(place)->mode == IR_MODE_STORAGE &&
        place->type->is_concrete) {
        ir_value *saved = gll_import_spill(in, 0, gll_spirv_coerce(&in->b, value, place->type));
        store_around_placeholders(in, place, saved);
    } else {
        gll_import_store(in, place, value);
    }
}

/* ---- The rest ---- */

void gll_import_array_length(importer *in, const uint32_t *instruction)
{
    ir_value *array = gll_import_part(in, gll_import_place(in, instruction[3]), instruction[4]);
    gll_import_define(in, instruction, ir_op1(&in->b, IR_unsized_array_length, array));
}

void gll_import_copy_object(importer *in, const uint32_t *instruction)
{
    if (in->items[instruction[3]].kind == IMPORT_POINTER)
        gll_import_define_pointer(in, instruction, gll_import_place(in, instruction[3]));
    else
        gll_import_define(in, instruction, gll_import_value(in, instruction[3]));
}
