/* Mutations that mostly leave an input readable, and so reach what lies behind the parsers:
 *
 *     vec4 a = b * 2;    a word becomes another of the input    vec4 a = a * 2;
 *                        a number becomes an extreme one        vec4 a = b * 65536;
 *                        a line is dropped, or is copied
 *
 * In a binary a word has 32 bits. A third of the mutations stay libFuzzer's own. */
#include "fuzz.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

static const uint32_t NUMBERS[] = {0, 1, 2, 3, 4, 5, 8, 16, 31, 32, 64, 255, 65536, INT32_MAX, ~0u};

typedef struct span {
    size_t start, length;
} span;

static bool is_in_word(uint8_t c)
{
    return isalnum(c) || c == '_';
}

static bool is_in_line(uint8_t c)
{
    return c != '\n';
}

/* A run of such characters, anywhere. It is empty if the choice falls after the last. */
static span choose_span(const uint8_t *data, size_t size, bool (*belongs)(uint8_t))
{
    size_t start = fuzz_choose(size);
    while (start < size && !belongs(data[start]))
        start++;
    size_t end = start;
    while (start > 0 && belongs(data[start - 1]))
        start--;
    while (end < size && belongs(data[end]))
        end++;
    return (span){start, end - start};
}

static size_t mutate_text(uint8_t *data, size_t size, size_t most)
{
    bool takes_line = fuzz_choose(3) == 0;
    span old = choose_span(data, size, takes_line ? is_in_line : is_in_word);
    span other = choose_span(data, size, takes_line ? is_in_line : is_in_word);
    char text[256];
    snprintf(text, sizeof text, "%.*s%s", (int)other.length, data + other.start,
             takes_line ? "\n" : "");
    if (takes_line && fuzz_choose(2))
        old.length = 0;
    else if (takes_line)
        *text = '\0';
    else if (old.length && isdigit(data[old.start]))
        snprintf(text, sizeof text, "%u", FUZZ_PICK(NUMBERS));

    size_t length = strlen(text), rest = old.start + old.length;
    if (size - old.length + length > most)
        return size;
    memmove(data + old.start + length, data + rest, size - rest);
    memcpy(data + old.start, text, length); /* NOLINT(bugprone-not-null-terminated-result) */
    return size - old.length + length;
}

static void mutate_binary(uint8_t *data, size_t size)
{
    uint32_t word;
    size_t count = size / sizeof word, at = fuzz_choose(count), kind = fuzz_choose(3);
    memcpy(&word, data + (kind ? at : fuzz_choose(count)) * sizeof word, sizeof word);
    word = kind == 0 ? word : kind == 1 ? word + fuzz_choose(9) - 4 : FUZZ_PICK(NUMBERS);
    memcpy(data + at * sizeof word, &word, sizeof word);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    enum { HEADER = 20 };
    fuzz_start(&seed, sizeof seed);
    if (size < HEADER || fuzz_choose(3) == 0)
        return LLVMFuzzerMutate(data, size, most);
    if (!memchr(data, 0, HEADER))
        return mutate_text(data, size, most);
    mutate_binary(data, size);
    return size;
}
