/* Turns the words of --sampler into a texture's state. */
#include "cli/execute/samplers.h"

#include "cli/message.h"

#include <string.h>

typedef struct word {
    const char *spelling;
    unsigned topic;
    gll_filter filter;
    gll_mipmap mipmap;
    gll_wrap wrap;
    const char *format;
} word;

static const word WORDS[] = {
    {"nearest", SAMPLER_FILTER, .filter = GLL_FILTER_NEAREST, .mipmap = GLL_MIPMAP_NONE},
    {"linear", SAMPLER_FILTER, .filter = GLL_FILTER_LINEAR, .mipmap = GLL_MIPMAP_NONE},
    {"mipmap", SAMPLER_FILTER, .filter = GLL_FILTER_LINEAR, .mipmap = GLL_MIPMAP_LINEAR},
    {"repeat", SAMPLER_WRAP, .wrap = GLL_WRAP_REPEAT},
    {"clamp", SAMPLER_WRAP, .wrap = GLL_WRAP_CLAMP},
    {"mirror", SAMPLER_WRAP, .wrap = GLL_WRAP_MIRROR},
    {"srgb", SAMPLER_FORMAT, .format = "srgb8_alpha8"},
};

static const word *find_word(const char *text, size_t length)
{
    for (const word *w = WORDS; w < WORDS + sizeof WORDS / sizeof *WORDS; w++)
        if (strlen(w->spelling) == length && !strncmp(w->spelling, text, length))
            return w;
    return NULL;
}

static void apply(const word *w, gll_texture_state *state)
{
    gll_sampler *sampler = &state->sampler;
    if (w->topic == SAMPLER_FILTER) {
        sampler->magnify = sampler->minify = w->filter;
        sampler->mipmap = w->mipmap;
    } else if (w->topic == SAMPLER_WRAP) {
        sampler->wrap[0] = sampler->wrap[1] = sampler->wrap[2] = w->wrap;
    } else {
        state->format = w->format;
    }
}

int sampler_parse(const char *words, gll_texture_state *state, unsigned *topics)
{
    do {
        size_t length = strcspn(words, ",");
        const word *w = find_word(words, length);
        if (!w)
            return cli_error(CLI_WRONG_CALL,
                             "--sampler: unknown word '%.*s'; expected nearest, linear, mipmap, "
                             "repeat, clamp, mirror or srgb",
                             (int)length, words);
        if (*topics & w->topic)
            return cli_error(CLI_WRONG_CALL, "--sampler: '%s' would undo an earlier word for '%s'",
                             w->spelling, state->name);
        *topics |= w->topic;
        apply(w, state);
        words += length;
    } while (*words++);
    return CLI_SUCCESS;
}
