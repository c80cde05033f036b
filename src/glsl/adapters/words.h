/* Walking a SPIR-V module that is known to be well formed. */
#ifndef GLL_GLSL_ADAPTERS_WORDS_H
#define GLL_GLSL_ADAPTERS_WORDS_H

#include <spirv_cross_c.h>
#include <stdint.h>

enum { SPIRV_BOUND_WORD = 3, SPIRV_HEADER_WORDS = 5 };

typedef struct spirv_words {
    const uint32_t *words;
    size_t count;
} spirv_words;

/* SpvOpNop for null. */
static inline SpvOp op_of(const uint32_t *instruction)
{
    return instruction ? (SpvOp)(instruction[0] & SpvOpCodeMask) : SpvOpNop;
}

static inline uint32_t length_of(const uint32_t *instruction)
{
    return instruction[0] >> SpvWordCountShift;
}

static inline uint32_t first_word(SpvOp op, size_t length)
{
    return (uint32_t)length << SpvWordCountShift | op;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define for_each_instruction(instruction, module)                                                  \
    for (const uint32_t *instruction = (module).words + SPIRV_HEADER_WORDS;                        \
         instruction < (module).words + (module).count; instruction += length_of(instruction))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
