/* Which names GLSL takes. */
#ifndef GLL_SOURCE_WRITE_NAMES_H
#define GLL_SOURCE_WRITE_NAMES_H

#include "source/language.h"

/* Whether a global may be called so: it is an identifier, not too long, with no reserved prefix
 * and no `__`, and neither a keyword nor a built-in function. */
bool gll_glsl_is_legal_name(const glsl_language *language, const char *name);

/* The same for a member of a struct or of a named block, which may be called as a function is. */
bool gll_glsl_is_legal_member(const glsl_language *language, const char *name);

/* `name` itself if a global may be called so, else the nearest that is legal: `type.Globals`
 * becomes `type_Globals`, and `input` becomes `input_`. Two names may become one. */
const char *gll_glsl_legal_name(util_arena *arena, const glsl_language *language, const char *name);

#endif
