/* Random types and constants. */
#include "generator.h"

enum { ALWAYS_PRESENT = IR_TYPES_BOOL | IR_TYPES_INT32 };

/* Conditions and indices use the types that every shader has, so the others are favoured here. */
ir_base random_base(generator *g, ir_type_set allowed)
{
    unsigned left = g->types & allowed;
    if (left & ~ALWAYS_PRESENT && one_in(g, 2))
        left &= ~ALWAYS_PRESENT;
    if (left == 0)
        return IR_VOID;
    for (uint32_t skipped = pick(g, util_count_ones(left)); skipped > 0; skipped--)
        left &= left - 1;
    return (ir_base)util_lowest_bit(left);
}

const ir_type *random_vector_type(generator *g, ir_type_set allowed)
{
    ir_base base = random_base(g, allowed);
    return ir_vector_type(base, one_in(g, 3) ? 2 + pick(g, 3) : 1);
}

const ir_type *random_numeric_type(generator *g, ir_type_set allowed)
{
    const ir_type *type = random_vector_type(g, allowed);
    if (ir_is_float(type->base) && type->rows > 1 && one_in(g, 3))
        return ir_matrix_type(type->base, 2 + pick(g, 3), type->rows);
    return type;
}

const ir_type *random_type(generator *g)
{
    if (g->aggregates.count > 0 && one_in(g, 6))
        return g->aggregates.items[pick(g, g->aggregates.count)];
    return random_numeric_type(g, IR_TYPES_ALL);
}

const ir_type *array_of(generator *g, const ir_type *element, uint32_t length)
{
    return gll_ir_array_type(g->b->shader, GLL_NOWHERE, element, length, 0);
}

static const ir_type *random_part(generator *g)
{
    const ir_type *type = random_type(g);
    return type->components <= 8 ? type : ir_scalar_type(IR_UINT);
}

static const ir_type *random_aggregate(generator *g)
{
    if (one_in(g, 2)) {
        const ir_type *element = random_part(g);
        return array_of(g, element, 2 + pick(g, 4));
    }
    ir_member members[] = {{.name = "a"}, {.name = "b"}, {.name = "c"}};
    uint32_t count = 2 + pick(g, 2);
    for (uint32_t i = 0; i < count; i++)
        members[i].type = random_part(g);
    const char *name = gll_arena_format(g->arena, "Record%u", g->aggregates.count);
    return gll_ir_struct_type(g->b->shader, GLL_NOWHERE, name, members, count, 0);
}

/* Each shader has few types, so that its operations meet each other. */
void choose_types(generator *g)
{
    static const struct {
        ir_type_set types;
        uint32_t percent;
    } OPTIONAL[] = {{IR_TYPES_FLOAT32, 60}, {IR_TYPES_DOUBLE, 30}, {IR_TYPES_INT64, 30},
                    {IR_TYPES_INT16, 20},   {IR_TYPES_INT8, 15},   {IR_TYPES_FLOAT16, 12}};
    g->types = ALWAYS_PRESENT;
    for (size_t i = 0; i < UTIL_COUNT(OPTIONAL); i++)
        g->types |= pick(g, 100) < OPTIONAL[i].percent ? OPTIONAL[i].types : 0;
    for (uint32_t count = pick(g, 4); count > 0; count--)
        util_push(g->arena, &g->aggregates, random_aggregate(g));
}

typedef struct constant_writer {
    generator *g;
    uint64_t *next;
} constant_writer;

static void write_scalar(void *context, ir_base base, uint32_t offset)
{
    constant_writer *writer = context;
    (void)offset;
    *writer->next++ = writer->g->is_plain ? 0 : random_scalar(&writer->g->random, base);
}

ir_value *random_constant(generator *g, const ir_type *type)
{
    uint64_t *bits = UTIL_NEW_ARRAY(g->arena, uint64_t, type->components);
    gll_ir_place_scalars((ir_place){.type = type}, write_scalar, &(constant_writer){g, bits});
    return gll_ir_constant(g->b, type, bits);
}
