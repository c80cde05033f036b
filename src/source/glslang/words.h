/* Walking a SPIR-V module that is known to be well formed, and writing one. */
#ifndef GLL_SOURCE_GLSLANG_WORDS_H
#define GLL_SOURCE_GLSLANG_WORDS_H

#include "util/text.h"

#include <spirv_cross_c.h>
#include <stdint.h>

enum { SPIRV_BOUND_WORD = 3, SPIRV_HEADER_WORDS = 5 };

/* As many as the instruction that makes a composite has room for. */
enum { SPIRV_MAX_CONSTITUENTS = UINT16_MAX - 3 };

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

/* Knows only the types of SPIR-V 1.0. */
static inline bool is_type(const uint32_t *instruction)
{
    return op_of(instruction) >= SpvOpTypeVoid && op_of(instruction) <= SpvOpTypePipe;
}

static inline void put_words(util_text *out, const uint32_t *words, size_t count)
{
    util_put_bytes(out, words, count * sizeof *words);
}

static inline void put_instruction(util_text *out, SpvOp op, const uint32_t *operands, size_t count)
{
    put_words(out, (uint32_t[]){first_word(op, count + 1)}, 1);
    put_words(out, operands, count);
}

#define PUT(out, op, ...)                                                                          \
    put_instruction(out, op, (uint32_t[]){__VA_ARGS__},                                            \
                    sizeof(uint32_t[]){__VA_ARGS__} / sizeof(uint32_t))

static inline spirv_words words_of(const util_text *text)
{
    return (spirv_words){(const uint32_t *)text->bytes, text->size / sizeof(uint32_t)};
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define for_each_instruction(instruction, module)                                                  \
    for (const uint32_t *instruction = (module).words + SPIRV_HEADER_WORDS;                        \
         instruction < (module).words + (module).count; instruction += length_of(instruction))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
