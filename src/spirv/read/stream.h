/* Growing runs of instructions, for whatever writes a module or a changed copy of one. */
#ifndef GLL_SPIRV_READ_STREAM_H
#define GLL_SPIRV_READ_STREAM_H

#include "spirv/read/module.h"

typedef UTIL_ARRAY(uint32_t) spirv_words;

typedef struct spirv_stream {
    gll_job *job;
    spirv_words words;
    uint32_t newest; /* where the last one starts */
} spirv_stream;

/* As many as the instruction that makes a composite has room for. */
enum { SPIRV_MAX_CONSTITUENTS = UINT16_MAX - 3 };

/* A count and an array. C does not order the evaluation of arguments, so to keep the output's ids
 * the same everywhere, at most one argument of a call may make anything. */
#define EMIT_LIST(...)                                                                             \
    (uint32_t) UTIL_COUNT(((const uint32_t[]){__VA_ARGS__})), ((const uint32_t[]){__VA_ARGS__})

void gll_emit(spirv_stream *to, SpvOp op, uint32_t count, const uint32_t *operands);
#define EMIT(to, op, ...) gll_emit(to, op, EMIT_LIST(__VA_ARGS__))

/* These add operands to the newest instruction. */
void gll_emit_more(spirv_stream *to, uint32_t count, const uint32_t *operands);
void gll_emit_string(spirv_stream *to, const char *text);

/* Returns the copy, which is valid until the stream grows. */
uint32_t *gll_emit_copy(spirv_stream *to, const uint32_t *instruction);

/* Appends whole instructions. */
void gll_emit_words(spirv_stream *to, uint32_t count, const uint32_t *words);

/* ---- A copy of a module ---- */

static inline spirv_stream emit_header(const spirv_module *module)
{
    spirv_stream copy = {.job = module->job};
    gll_emit_words(&copy, SPIRV_HEADER_WORDS, module->words);
    return copy;
}

/* Returns a new id. */
static inline uint32_t emit_raise_bound(spirv_stream *copy)
{
    return copy->words.items[SPIRV_BOUND_WORD]++;
}

static inline spirv_module emit_read_back(const spirv_stream *copy)
{
    return gll_spirv_read(copy->job, copy->words.items, copy->words.count * sizeof(uint32_t));
}

#endif
