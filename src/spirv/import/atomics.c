/* Imports atomic operations. The tree's are relaxed, so a release becomes a memory barrier before
 * the operation, and an acquire one after it. */
#include "spirv/import/instructions.h"
#include "spirv/tables.h"

/* One operation's arguments: a place, or an image and where in it; and then the operands. */
typedef struct atomic_access {
    const ir_type *type;
    ir_value *arguments[5];
    uint32_t count;
    bool is_texel;
} atomic_access;

static atomic_access locate(importer *in, uint32_t pointer, const ir_type *type)
{
    if (!ir_is_scalar(type) || type->base == IR_BOOL)
        gll_spirv_wrong_type(&in->b, "a scalar number", type);
    atomic_access access = {type, .count = 1, .is_texel = in->items[pointer].kind == IMPORT_TEXEL};
    if (access.is_texel) {
        access.count = gll_import_texel_arguments(in, pointer, access.arguments);
        return access;
    }
    access.arguments[0] = gll_import_place(in, pointer);
    const ir_var *root = ir_root_var(access.arguments[0]);
    if (access.arguments[0]->type->base != IR_OPAQUE && !ir_is_memory(root))
        spirv_invalid(in->module, "'%s' is neither a buffer nor shared", root->name);
    return access;
}

static void add_operand(importer *in, atomic_access *access, ir_value *value)
{
    access->arguments[access->count++] = gll_spirv_coerce(&in->b, value, access->type);
}

static ir_value *perform(importer *in, const atomic_access *access, SpvOp op)
{
    const spirv_atomic_row *row = spirv_atomic_of(op);
    ir_intrinsic intrinsic = access->is_texel ? row->in_image : row->in_memory;
    return import_intrinsic(in, intrinsic, access->type, access->count, access->arguments);
}

static ir_value *read_atomically(importer *in, const atomic_access *access)
{
    if (!access->is_texel)
        return import_intrinsic(in, IR_INTRINSIC_atomic_read, access->type, 1, access->arguments);
    gll_import_note_access(access->arguments[0], IR_VOLATILE | IR_COHERENT);
    ir_value *texel =
        import_intrinsic(in, IR_INTRINSIC_image_load, ir_vector_type(access->type->base, 4),
                         access->count, access->arguments);
    return ir_component(&in->b, texel, 0);
}

/* The tree's minimum and maximum compare by the memory's sign, and SPIR-V's by the opcode's. Where
 * those differ:
 *
 *     expected = value;
 *     loop {
 *         old = comp_swap(place, expected, value);
 *         if (old == expected || value does not beat old) break;
 *         expected = old;
 *     }
 */
static ir_value *compare_by_other_sign(importer *in, atomic_access *access, bool is_minimum,
                                       ir_value *operand)
{
    ir_builder *b = &in->b;
    ir_base base = access->type->base;
    ir_base compared = ir_integer_base(ir_bit_width(base), !ir_is_signed(base));
    ir_value *value = gll_import_spill(in, 0, gll_spirv_coerce(b, operand, access->type));
    ir_var *expected = gll_import_spill(in, 0, value)->var;
    ir_var *old = gll_import_temporary(in, 0, access->type);
    add_operand(in, access, ir_load(b, expected));
    add_operand(in, access, value);
    ir_function *swap = gll_ir_intrinsic(b, access->is_texel ? IR_INTRINSIC_image_atomic_comp_swap
                                                             : IR_INTRINSIC_atomic_comp_swap);

    ir_value *sides[] = {ir_convert(b, gll_import_load(in, old), compared),
                         ir_convert(b, value, compared)};
    ir_value *is_done = ir_logic_or(b, ir_equal(b, ir_load(b, old), ir_load(b, expected)),
                                    ir_gequal(b, sides[is_minimum], sides[!is_minimum]));
    ir_stmt *test = gll_ir_statement(b, IR_IF, is_done);
    gll_ir_link(&test->blocks[0], NULL, gll_ir_statement(b, IR_BREAK, NULL));
    ir_stmt *loop = gll_ir_statement(b, IR_LOOP, NULL);
    gll_ir_link(&loop->blocks[0], NULL,
                gll_ir_call(b, swap, ir_load(b, old), access->count, access->arguments));
    gll_ir_link(&loop->blocks[0], NULL, test);
    gll_ir_link(&loop->blocks[0], NULL, ir_assign(b, expected, ir_load(b, old)));
    gll_import_effect(in, loop);
    return ir_load(b, old);
}

static bool is_compare_exchange(SpvOp op)
{
    return op == SpvOpAtomicCompareExchange || op == SpvOpAtomicCompareExchangeWeak;
}

static bool compares_by_other_sign(SpvOp op, const ir_type *type)
{
    return op >= SpvOpAtomicExchange && ir_is_integer(type->base) &&
           spirv_atomic_of(op)->operand ==
               (ir_is_signed(type->base) ? SPIRV_GIVEN_UNSIGNED : SPIRV_GIVEN_SIGNED);
}

/* In the tree, the type tells a float's atomic from an integer's. */
static SpvOp as_for_integers(SpvOp op)
{
    return op == SpvOpAtomicFAddEXT   ? SpvOpAtomicIAdd
           : op == SpvOpAtomicFMinEXT ? SpvOpAtomicSMin
           : op == SpvOpAtomicFMaxEXT ? SpvOpAtomicSMax
                                      : op;
}

static ir_value *modify(importer *in, const uint32_t *instruction, atomic_access *access)
{
    SpvOp op = as_for_integers(spirv_op(instruction));
    spirv_atomic_operand kind = spirv_atomic_of(op)->operand;
    if (compares_by_other_sign(op, access->type))
        return compare_by_other_sign(in, access, op == SpvOpAtomicSMin || op == SpvOpAtomicUMin,
                                     gll_import_value(in, instruction[6]));
    if (is_compare_exchange(op)) {
        add_operand(in, access, gll_import_value(in, instruction[8]));
        add_operand(in, access, gll_import_value(in, instruction[7]));
    } else if (kind == SPIRV_ONE || kind == SPIRV_MINUS_ONE) {
        add_operand(in, access,
                    gll_ir_splat(&in->b, access->type, kind == SPIRV_ONE ? 1 : UINT64_MAX));
    } else {
        ir_value *value = gll_import_value(in, instruction[6]);
        add_operand(in, access, kind == SPIRV_NEGATED ? ir_neg(&in->b, value) : value);
    }
    return perform(in, access, op);
}

bool gll_import_atomic(importer *in, const uint32_t *instruction)
{
    enum {
        BOTH = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask,
        RELEASES = BOTH | SpvMemorySemanticsReleaseMask,
        ACQUIRES = BOTH | SpvMemorySemanticsAcquireMask,
    };
    SpvOp op = as_for_integers(spirv_op(instruction));
    if (op < SpvOpAtomicLoad || op > SpvOpAtomicXor)
        return false;
    bool stores = op == SpvOpAtomicStore;
    const uint32_t *operands = instruction + (stores ? 1 : 3);
    uint32_t pointer = operands[0], scope = operands[1];
    uint32_t semantics = gll_import_semantics(in, operands[2]) |
                         (is_compare_exchange(op) ? gll_import_semantics(in, operands[3]) : 0);
    const ir_type *type =
        import_type(in, stores ? spirv_type_of(in->module, operands[3]) : instruction[1]);

    if (op != spirv_op(instruction) && !ir_is_float(type->base))
        gll_spirv_wrong_type(&in->b, "a float", type);

    if (semantics & RELEASES)
        gll_import_fence(in, scope, 0);
    if (compares_by_other_sign(op, type)) /* its loop repeats the place */
        gll_import_flush(in);
    atomic_access access = locate(in, pointer, type);
    if (semantics & SpvMemorySemanticsVolatileMask)
        gll_import_note_access(access.arguments[0], IR_VOLATILE);
    if (stores) {
        add_operand(in, &access, gll_import_value(in, operands[3]));
        perform(in, &access, SpvOpAtomicExchange);
    } else {
        gll_import_define(in, instruction,
                          op == SpvOpAtomicLoad ? read_atomically(in, &access)
                                                : modify(in, instruction, &access));
    }
    if (semantics & ACQUIRES)
        gll_import_fence(in, scope, 0);
    return true;
}
