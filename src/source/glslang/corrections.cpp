// Corrects two rules of glslang's parser, for which it has no setting. The linker's --wrap sends
// the parser's calls of a few TIntermediate methods here; meson.build lists the same symbols.
//
// glslang holds every constant as a double, so it would fold int(0.7 * 10.0) to 6. Here each result
// is rounded to its own type, as it is at run time.
//
// It sees every source as the newest version, in which an integer argument matches a parameter of
// another integer type. That would change which overload an older source calls.
#include "source/glslang/glslang_tree.h"

#include <algorithm>

using namespace glslang;

extern "C" {
uint16_t gll_half_from_double(double value);
double gll_half_to_double(uint16_t bits);
}

namespace
{

constexpr char older_overloading[] = "older-overloading";

TIntermTyped *rounded(TIntermTyped *node)
{
    const TIntermConstantUnion *constant = node ? node->getAsConstantUnion() : nullptr;
    if (!constant || node->isArray() ||
        (node->getBasicType() != EbtFloat && node->getBasicType() != EbtFloat16))
        return node;
    TConstUnionArray values = constant->getConstArray(); // shares the node's values
    for (int i = 0; i < values.size(); i++) {
        double value = values[i].getDConst();
        values[i].setDConst(node->getBasicType() == EbtFloat
                                ? static_cast<float>(value)
                                : gll_half_to_double(gll_half_from_double(value)));
    }
    return node;
}

} // namespace

void gll_glslang_keep_older_overloading(TShader &shader)
{
    shader.addProcesses({older_overloading});
}

// Declares glslang's method as `real_NAME`, and starts the definition of what stands in for it.
#define WRAP(symbol, result, name, ...)                                                            \
    result real_##name(__VA_ARGS__) __asm__("__real_" symbol);                                     \
    result gll_wrap_##name(__VA_ARGS__) __asm__("__wrap_" symbol);                                 \
    result gll_wrap_##name(__VA_ARGS__)

WRAP("_ZN7glslang13TIntermediate12addUnaryMathENS_9TOperatorEPNS_12TIntermTypedERKNS_10TSourceLocE",
     TIntermTyped *, unary, TIntermediate *tree, TOperator op, TIntermTyped *operand,
     const TSourceLoc &location)
{
    return rounded(real_unary(tree, op, operand, location));
}

WRAP("_ZN7glslang13TIntermediate13addBinaryMathENS_9TOperatorEPNS_12TIntermTypedES3_RKNS_"
     "10TSourceLocE",
     TIntermTyped *, binary, TIntermediate *tree, TOperator op, TIntermTyped *left,
     TIntermTyped *right, const TSourceLoc &location)
{
    // An integer beside a float is rounded before the operation.
    if (left->getAsConstantUnion() && right->getAsConstantUnion()) {
        auto [first, second] = tree->addPairConversion(op, left, right);
        if (first && second)
            return rounded(real_binary(tree, op, rounded(first), rounded(second), location));
    }
    return real_binary(tree, op, left, right, location);
}

WRAP("_ZN7glslang13TIntermediate22addBuiltInFunctionCallERKNS_10TSourceLocENS_"
     "9TOperatorEbP11TIntermNodeRKNS_5TTypeE",
     TIntermTyped *, call, TIntermediate *tree, const TSourceLoc &location, TOperator op,
     bool is_unary, TIntermNode *arguments, const TType &type)
{
    return rounded(real_call(tree, location, op, is_unary, arguments, type));
}

WRAP("_ZN7glslang13TIntermediate13addConversionENS_9TOperatorERKNS_5TTypeEPNS_12TIntermTypedE",
     TIntermTyped *, conversion, TIntermediate *tree, TOperator op, const TType &type,
     TIntermTyped *operand)
{
    return rounded(real_conversion(tree, op, type, operand));
}

WRAP("_ZNK7glslang13TIntermediate20canImplicitlyPromoteENS_10TBasicTypeES1_NS_9TOperatorE", bool,
     converts, const TIntermediate *tree, TBasicType from, TBasicType to, TOperator op)
{
    const std::vector<std::string> &notes = tree->getProcesses();
    if (from != to && isTypeInt(to) &&
        std::find(notes.begin(), notes.end(), older_overloading) != notes.end())
        return false;
    return real_converts(tree, from, to, op);
}
