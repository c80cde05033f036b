/* The words that GLSL has taken, from sections 3.6 and 8 of its specifications. */
#include "source/write/words.h"

#include <stdlib.h>

/* These four lists are in strcmp's order. */
/* clang-format off */
static const char *const keywords[] = {
    "VULKAN", "active", "asm", "atomic_uint", "attribute", "bool", "break", "case", "cast",
    "centroid", "class", "common", "const", "continue", "default", "discard", "do", "double",
    "else", "enum", "extern", "external", "false", "filter", "fixed", "flat", "float", "float16_t",
    "float32_t", "float64_t", "for", "goto", "half", "highp", "if", "in", "inline", "inout",
    "input", "int", "int16_t", "int32_t", "int64_t", "int8_t", "interface", "invariant", "layout",
    "long", "lowp", "main", "mediump", "namespace", "noinline", "nonuniformEXT", "noperspective",
    "out", "output", "packed", "partition", "precision", "public", "return", "row_major", "shared",
    "short", "sizeof", "smooth", "static", "struct", "superp", "switch", "template", "this", "true",
    "typedef", "uint", "uint16_t", "uint32_t", "uint64_t", "uint8_t", "uniform", "union",
    "unsigned", "using", "varying", "void", "volatile", "while",
};

static const char *const basic_functions[] = {
    "EmitStreamVertex", "EmitVertex", "EndPrimitive", "EndStreamPrimitive", "abs", "acos", "acosh",
    "all", "allInvocations", "allInvocationsARB", "allInvocationsEqual", "allInvocationsEqualARB",
    "any", "anyInvocation", "anyInvocationARB", "asin", "asinh", "atan", "atanh", "atomicAdd",
    "atomicAnd", "atomicCompSwap", "atomicCounter", "atomicCounterAdd", "atomicCounterAnd",
    "atomicCounterCompSwap", "atomicCounterDecrement", "atomicCounterExchange",
    "atomicCounterIncrement", "atomicCounterMax", "atomicCounterMin", "atomicCounterOr",
    "atomicCounterSubtract", "atomicCounterXor", "atomicExchange", "atomicLoad", "atomicMax",
    "atomicMin", "atomicOr", "atomicStore", "atomicXor", "ballotARB", "barrier", "bitCount",
    "bitfieldExtract", "bitfieldInsert", "bitfieldReverse", "ceil", "clamp", "clock2x32ARB",
    "clockARB", "controlBarrier", "cos", "cosh", "dFdx", "dFdxCoarse", "dFdxFine", "dFdy",
    "dFdyCoarse", "dFdyFine", "dot", "doubleBitsToInt64", "doubleBitsToUint64", "equal", "exp",
    "exp2", "findLSB", "findMSB", "float16BitsToInt16", "float16BitsToUint16", "floatBitsToInt",
    "floatBitsToUint", "floor", "fma", "fract", "frexp", "fwidth", "fwidthCoarse", "fwidthFine",
    "greaterThan", "greaterThanEqual", "groupMemoryBarrier", "helperInvocationEXT",
    "imageAtomicAdd", "imageAtomicAnd", "imageAtomicCompSwap", "imageAtomicExchange",
    "imageAtomicMax", "imageAtomicMin", "imageAtomicOr", "imageAtomicXor", "imageLoad",
    "imageSamples", "imageSize", "imageStore", "imulExtended", "int16BitsToFloat16",
    "int64BitsToDouble", "intBitsToFloat", "interpolateAtCentroid", "interpolateAtOffset",
    "interpolateAtSample", "inversesqrt", "isinf", "isnan", "ldexp", "lessThan", "lessThanEqual",
    "log", "log2", "matrixCompMult", "max", "memoryBarrier", "memoryBarrierAtomicCounter",
    "memoryBarrierBuffer", "memoryBarrierImage", "memoryBarrierShared", "min", "mix", "mod", "modf",
    "not", "notEqual", "pack16", "pack32", "pack64", "packDouble2x32", "packFloat2x16",
    "packHalf2x16", "packInt2x16", "packInt2x32", "packSnorm2x16", "packSnorm4x8", "packUint2x16",
    "packUint2x32", "packUnorm2x16", "packUnorm4x8", "pow", "readFirstInvocationARB",
    "readInvocationARB", "round", "roundEven", "sign", "sin", "sinh", "sqrt", "subpassLoad", "tan",
    "tanh", "texelFetch", "texelFetchOffset", "texture", "textureGather", "textureGatherOffset",
    "textureGatherOffsets", "textureGrad", "textureGradOffset", "textureLod", "textureLodOffset",
    "textureOffset", "textureProj", "textureProjGrad", "textureProjGradOffset", "textureProjLod",
    "textureProjLodOffset", "textureProjOffset", "textureQueryLevels", "textureQueryLod",
    "textureSamples", "textureSize", "trunc", "uaddCarry", "uint16BitsToFloat16",
    "uint64BitsToDouble", "uintBitsToFloat", "umulExtended", "unpack16", "unpack32", "unpack8",
    "unpackDouble2x32", "unpackFloat2x16", "unpackHalf2x16", "unpackInt2x16", "unpackInt2x32",
    "unpackSnorm2x16", "unpackSnorm4x8", "unpackUint2x16", "unpackUint2x32", "unpackUnorm2x16",
    "unpackUnorm4x8", "usubBorrow",
};

static const char *const derived_functions[] = {
    "cross", "degrees", "determinant", "distance", "faceforward", "ftransform", "inverse", "length",
    "noise1", "noise2", "noise3", "noise4", "normalize", "outerProduct", "radians", "reflect",
    "refract", "shadow1D", "shadow2D", "smoothstep", "step", "transpose",
};

static const char *const vendor_functions[] = {
    "absoluteDifference", "addSaturate", "average", "averageRounded", "countLeadingZeros",
    "countTrailingZeros", "debugPrintfEXT", "max3", "mid3", "min3", "multiply32x16", "rgb_2_yuv",
    "subtractSaturate", "yuv_2_rgb",
};
/* clang-format on */

/* Keywords from these versions on; 0 stands for Vulkan alone. */
static const struct {
    const char *word;
    unsigned desktop;
    unsigned es;
} later_keywords[] = {
    {"buffer", 430, 310},    {"coherent", 420, 300},  {"demote", 460, 320},
    {"patch", 400, 300},     {"precise", 400, 310},   {"readonly", 420, 300},
    {"resource", 420, 300},  {"restrict", 420, 300},  {"sample", 400, 300},
    {"sampler", 0, 0},       {"samplerShadow", 0, 0}, {"subroutine", 400, 300},
    {"writeonly", 420, 300},
};

static int compare_words(const void *word, const void *item)
{
    const char *a = word, *b = *(const char *const *)item;
    return *a != *b ? *a - *b : strcmp(a, b);
}

#define IS_AMONG(word, list)                                                                       \
    (bsearch(word, list, UTIL_COUNT(list), sizeof *(list), compare_words) != NULL)

/* Steps over the first of the choices that the text starts with, if there is one. */
static bool skip_any(const char **text, const char *const *choices)
{
    for (; *choices; choices++) {
        if (**text == **choices && !strncmp(*text, *choices, strlen(*choices))) {
            *text += strlen(*choices);
            return true;
        }
    }
    return false;
}

#define SKIP(text, ...) skip_any(text, (const char *const[]){__VA_ARGS__, NULL})

/* What follows the prefix in `u` `vec3` or `i` `sampler2DArray`. The old functions such as
 * texture2DLod are spelt like Vulkan's types. */
static bool is_type_stem(const char *rest)
{
    if (SKIP(&rest, "vec"))
        return SKIP(&rest, "2", "3", "4") && !*rest;
    if (SKIP(&rest, "mat"))
        return SKIP(&rest, "2", "3", "4") && (SKIP(&rest, "x2", "x3", "x4"), !*rest);
    if (!SKIP(&rest, "subpassInput") &&
        !(SKIP(&rest, "sampler", "image", "texture") &&
          SKIP(&rest, "1D", "2D", "3D", "Cube", "Buffer", "ExternalOES")))
        return false;
    while (SKIP(&rest, "Rect", "MS", "Array", "Shadow", "Proj", "Lod"))
        continue;
    return !*rest;
}

static bool is_type(const char *word)
{
    if (!strpbrk(word, "1234BCEI")) /* most names end here */
        return false;
    return is_type_stem(word) || (SKIP(&word, "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64",
                                       "f16", "f32", "f64", "i", "u", "b", "d", "f", "h") &&
                                  is_type_stem(word));
}

static bool is_subgroup_function(const char *word)
{
    return SKIP(&word, "subgroup") && *word >= 'A' && *word <= 'Z' && !strchr(word, '_');
}

glsl_word gll_glsl_classify_word(const glsl_language *language, const char *word)
{
    if (IS_AMONG(word, keywords) || is_type(word))
        return GLSL_KEYWORD;
    for (size_t i = 0; i < UTIL_COUNT(later_keywords); i++) {
        if (!compare_words(word, &later_keywords[i].word))
            return language->vulkan ||
                           glsl_has(language, later_keywords[i].desktop, later_keywords[i].es)
                       ? GLSL_KEYWORD
                       : GLSL_FREE_WORD;
    }
    if (IS_AMONG(word, basic_functions) || is_subgroup_function(word))
        return GLSL_BASIC_FUNCTION;
    if (IS_AMONG(word, vendor_functions))
        return GLSL_VENDOR_FUNCTION;
    return IS_AMONG(word, derived_functions) ? GLSL_DERIVED_FUNCTION : GLSL_FREE_WORD;
}
