/* Writes instructions. */
#include "spirv/read/stream.h"

void gll_emit_words(spirv_stream *to, uint32_t count, const uint32_t *words)
{
    if (count == 0)
        return;
    util_reserve(to->job->scratch, &to->words, (size_t)to->words.count + count);
    memcpy(to->words.items + to->words.count, words, count * sizeof *words);
    to->words.count += count;
}

void gll_emit_more(spirv_stream *to, uint32_t count, const uint32_t *operands)
{
    gll_emit_words(to, count, operands);
    uint32_t *instruction = to->words.items + to->newest;
    uint32_t length = to->words.count - to->newest;
    if (length > UINT16_MAX)
        spirv_past_limit(to, "the output needs an instruction of %u words", length);
    *instruction = length << SpvWordCountShift | spirv_op(instruction);
}

void gll_emit_string(spirv_stream *to, const char *text)
{
    size_t length = strlen(text);
    uint32_t *words = UTIL_NEW_ARRAY(to->job->scratch, uint32_t, length / 4 + 1);
    memcpy(words, text, length + 1);
    gll_emit_more(to, (uint32_t)length / 4 + 1, words);
}

void gll_emit(spirv_stream *to, SpvOp op, uint32_t count, const uint32_t *operands)
{
    to->newest = to->words.count;
    util_push(to->job->scratch, &to->words, op);
    gll_emit_more(to, count, operands);
}

uint32_t *gll_emit_copy(spirv_stream *to, const uint32_t *instruction)
{
    to->newest = to->words.count;
    gll_emit_words(to, spirv_length(instruction), instruction);
    return to->words.items + to->newest;
}
