/* DXC's packing and Vulkan's scalar layout put members where std140 cannot. Such a uniform block
 * becomes an array of words, so that the host fills its buffer as before:
 *
 *     uniform U { float a; vec2 b; };   ... b        with b at offset 4
 * becomes
 *     uniform U { uvec4 U_words[1]; };  ... uintBitsToFloat(uvec2(U_words[0].y, U_words[0].z))
 */
#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "link/adapt/adapt.h"
#include "link/edit.h"
#include "source/write/layout.h"

enum { WORD = 4, ROW = 16, LARGEST_BLOCK = 1 << 16 };

/* A part of a block: it lies `varying` words, if that is not null, past the offset of `place`. */
typedef struct address {
    ir_value *block;
    ir_value *varying;
    ir_place place;
} address;

static address element_at(address a, uint32_t index)
{
    uint32_t stride;
    a.place = gll_ir_place_element(a.place, &stride);
    a.place.offset += index * stride;
    return a;
}

/* The chain still has the old types. */
static address address_of(ir_builder *b, const ir_value *chain)
{
    if (ir_without_arrays(chain->type)->is_block) {
        ir_value *block = gll_link_index_like(b, ir_load(b, gll_link_indexed_var(chain)), chain);
        return (address){block, NULL, {.type = chain->type}};
    }
    address a = address_of(b, chain->src[0]);
    if (chain->kind == IR_RECORD_REF) {
        a.place = gll_ir_place_member(a.place, chain->member);
        return a;
    }
    ir_value *index = chain->src[1];
    if (ir_is_constant(index) && index->bits[0] < a.place.type->length)
        return element_at(a, (uint32_t)index->bits[0]);
    uint32_t stride;
    a.place = gll_ir_place_element(a.place, &stride);
    ir_value *words = ir_mul_imm(b, ir_convert(b, index, IR_INT), stride / WORD);
    a.varying = a.varying ? ir_add(b, a.varying, words) : words;
    return a;
}

static ir_value *load_word(ir_builder *b, address a)
{
    ir_value *rows = gll_ir_record_ref(b, a.block, 0);
    uint32_t offset = a.place.offset;
    if (!a.varying)
        return ir_component(b, gll_ir_array_ref(b, rows, ir_int(b, (int32_t)(offset / ROW))),
                            offset % ROW / WORD);
    ir_value *word = ir_named("word", ir_add_imm(b, a.varying, offset / WORD));
    return gll_ir_array_ref(b, gll_ir_array_ref(b, rows, ir_shr_imm(b, word, 2)),
                            ir_and_imm(b, word, 3));
}

static ir_value *load_vector(ir_builder *b, address a)
{
    const ir_type *type = a.place.type;
    ir_value *words[4];
    for (unsigned i = 0; i < type->rows; i++)
        words[i] = load_word(b, type->rows == 1 ? a : element_at(a, i));
    ir_value *vector = ir_vector(b, type->rows, words);
    return type->base == IR_BOOL ? ir_nequal_imm(b, vector, 0) : ir_bitcast(b, vector, type->base);
}

static void fill(ir_iter *it, ir_value *target, address a)
{
    ir_builder *b = &it->builder;
    const ir_type *type = a.place.type;
    if (ir_is_scalar_or_vector(type)) {
        gll_ir_insert_before(it, gll_ir_assign(b, target, load_vector(b, a)));
    } else if (type->base == IR_STRUCT) {
        for (uint32_t i = 0; i < type->length && !ir_is_empty_struct(type); i++)
            fill(it, gll_ir_record_ref(b, target, i),
                 (address){a.block, a.varying, gll_ir_place_member(a.place, i)});
    } else {
        for (uint32_t i = 0; i < gll_ir_element_count(type); i++)
            fill(it, gll_ir_array_ref(b, target, ir_int(b, (int32_t)i)), element_at(a, i));
    }
}

static ir_value *load(ir_iter *it, const ir_value *chain)
{
    ir_builder *b = &it->builder;
    address a = address_of(b, chain);
    if (ir_is_scalar_or_vector(chain->type))
        return load_vector(b, a);
    ir_var *copy = gll_ir_variable(b, chain->kind == IR_RECORD_REF ? chain->name : "element",
                                   chain->type, IR_MODE_AUTO);
    gll_ir_insert_before(it, gll_ir_declare(b, copy));
    fill(it, ir_load(b, copy), a);
    return ir_load(b, copy);
}

static bool lies_in_words(const ir_iter *it, const ir_value *value)
{
    const link_item *item = value ? link_item_of(it->context, ir_root_var(value)) : NULL;
    return item && item->is_words;
}

/* Only what uses an array or a struct can tell that it is wanted whole. */
static void load_aggregates(ir_iter *it, ir_value **operands, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (lies_in_words(it, operands[i]) && !ir_is_numeric(operands[i]->type))
            operands[i] = load(it, operands[i]);
    }
}

static void visit_value(ir_iter *it, ir_value *value)
{
    if (value->kind == IR_EXPRESSION)
        load_aggregates(it, value->src, value->count);
    else if (ir_is_numeric(value->type) && lies_in_words(it, value))
        gll_ir_replace(it, load(it, value));
}

static void visit_stmt(ir_iter *it, ir_stmt *stmt)
{
    load_aggregates(it, stmt->src, stmt->count);
}

static bool needs_words(const link_item *item)
{
    const ir_type *block = ir_without_arrays(item->var->type);
    ir_type_set of_one_word = 1 << IR_FLOAT | 1 << IR_INT | 1 << IR_UINT | 1 << IR_BOOL;
    return item->var->mode == IR_MODE_UNIFORM && block->is_block && block->base == IR_STRUCT &&
           block->is_concrete && block->size <= LARGEST_BLOCK &&
           !(block->contains & ~of_one_word) &&
           (item->var->type == block || item->var->type->element == block) &&
           !gll_glsl_can_be_std140(item->stage->program->arena, block);
}

static void retype(link_item *item)
{
    ir_builder b = gll_link_builder(item);
    const ir_type *block = ir_without_arrays(item->var->type);
    ir_member words = {
        .name = gll_arena_format(b.shader->arena, "%s_words", block->name),
        .type = gll_ir_array_type(b.shader, b.at, ir_vector_type(IR_UINT, 4),
                                  (block->size + ROW - 1) / ROW, ROW),
    };
    block = gll_link_record(&b, block->name, &words, 1, true);
    item->var->type = gll_link_arrays_like(&b, block, item->var->type);
    item->var->read = NULL; /* the code's references keep the old type */
    item->is_words = true;
    gll_link_note(item,
                  "is an array of words, as std140 cannot hold it; fill its buffer as before");
}

void gll_link_read_blocks_as_words(link_stage *stage)
{
    bool has_any = false;
    link_for_each_item (item, stage) {
        if (needs_words(item))
            retype(item);
        has_any |= item->is_words;
    }
    if (has_any)
        gll_ir_iterate(stage->shader, &(ir_visitor){visit_value, visit_stmt, stage});
}
