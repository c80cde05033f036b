/* Questions about tidied values. */
#include "source/write/code/syntax.h"

bool gll_glsl_is_result(const ir_value *call, unsigned index)
{
    static const uint8_t FIRST_RESULT[GLSL_OP_COUNT] = {
        [GLSL_frexp] = 1, [GLSL_add_carry] = 2, [GLSL_sub_borrow] = 2, [GLSL_mul_extended] = 2};
    if (call->kind == IR_EXPRESSION)
        return FIRST_RESULT[call->op] && index >= FIRST_RESULT[call->op];
    const ir_function *callee = call->callee;
    if (callee->intrinsic)
        return index == 0 && gll_ir_intrinsics[callee->intrinsic].family == IR_FAMILY_ATOMIC;
    ir_mode mode = callee->parameters.items[index]->mode;
    return mode == IR_MODE_OUT || mode == IR_MODE_INOUT;
}

bool gll_glsl_same_value(const ir_value *a, const ir_value *b)
{
    if (a->kind != b->kind || a->type != b->type || a->count != b->count)
        return false;
    switch (a->kind) {
    case IR_CONSTANT: return !memcmp(a->bits, b->bits, a->type->components * sizeof *a->bits);
    case IR_VAR_REF: return a->var == b->var && !ir_is_coherent(a->var);
    case IR_TEXTURE:
    case GLSL_CALL: return false;
    default: break;
    }
    bool is_same = a->op == b->op; /* or the member, or the swizzle */
    for (unsigned i = 0; is_same && i < a->count; i++)
        is_same = gll_glsl_same_value(a->src[i], b->src[i]);
    return is_same;
}
