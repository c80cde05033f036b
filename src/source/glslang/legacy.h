/* Old GLSL in the words that glslang takes. */
#ifndef GLL_SOURCE_GLSLANG_LEGACY_H
#define GLL_SOURCE_GLSLANG_LEGACY_H

#include "source/glslang/files.h"

/* Lets glslang take a member named `length` and a variable named `average`, and changes nothing
 * else. */
const char *gll_front_rename_mistaken(util_arena *arena, const char *text);

/* Gives preprocessed source in the newest version's words, below the declarations that it needs. */
const char *gll_front_modernize(util_arena *arena, gll_stage stage, scan_version version,
                                const char *text, const scan_token *tokens);

/* legacy_blocks.c. Gives preprocessed source in which gl_PerVertex has no legacy members, or null
 * if that needs no change. */
const char *gll_front_split_per_vertex(util_arena *arena, const char *text,
                                       const scan_token *tokens);

/* subroutines.c. Likewise a source in which uniforms choose among the subroutines. */
const char *gll_front_replace_subroutines(front_files *files, const char *text,
                                          const scan_token *tokens);

/* literals.c. Writes a number that is no NaN so that glslang reads the same double. */
void gll_front_put_literal(util_text *text, double value);

/* Gives folded source in which such literals stand for the numbers that were spelt as bits. */
const char *gll_front_spell_bits(util_arena *arena, const char *text);

#define LEGACY_COLORS "gl_FrontColor gl_BackColor gl_FrontSecondaryColor gl_BackSecondaryColor"

/* limits.c. Gives modernised source in which the driver's limits are uniforms. */
const char *gll_front_leave_limits(util_arena *arena, const char *text, bool is_for_es);

/* legacy_words.c. Built-in variables of one kind, each declared as `type name suffix;`. */
typedef struct legacy_variables {
    unsigned stages; /* a bit for each gll_stage */
    const char *type;
    const char *suffix;
    const char *names;
    const char *members; /* of the struct that `type` ends in, if it does */
} legacy_variables;

/* The row for a word that starts with gl_, or null. */
const legacy_variables *gll_legacy_variable(const scan_token *word, gll_stage stage);

/* The newest name of a texture function such as texture2DProj, or null. */
const char *gll_legacy_texture_function(const scan_token *word);

/* The name that core GLSL has for an extension's, such as gl_InstanceIDARB, or null. */
const char *gll_legacy_core_name(util_arena *arena, const scan_token *word);

/* Whether a keyword or a built-in function came after this version, which may use the name. */
bool gll_legacy_is_later_word(const scan_token *word, scan_version version);

#endif
