/* The words that GLSL has taken. */
#ifndef GLL_SOURCE_WRITE_WORDS_H
#define GLL_SOURCE_WRITE_WORDS_H

#include "source/language.h"

/* From the least reserved to the most. */
typedef enum glsl_word {
    GLSL_FREE_WORD,
    GLSL_VENDOR_FUNCTION,  /* an extension's, which glslang declares even if that is off */
    GLSL_DERIVED_FUNCTION, /* a built-in that is spelt as its formula where a name hides it */
    GLSL_BASIC_FUNCTION,
    GLSL_KEYWORD,
} glsl_word;

glsl_word gll_glsl_classify_word(const glsl_language *language, const char *word);

#endif
