/* Which names GLSL takes. */
#ifndef GLL_SOURCE_WRITE_NAMES_H
#define GLL_SOURCE_WRITE_NAMES_H

#include "source/language.h"

typedef enum glsl_name_kind {
    GLSL_NAME_MEMBER,   /* of a struct, or of a block that has an instance name */
    GLSL_NAME_LOCAL,    /* it may hide a built-in function that is never written */
    GLSL_NAME_GLOBAL,   /* a variable or a block; so may these, but not in ES */
    GLSL_NAME_CALLABLE, /* a function or a struct */
} glsl_name_kind;

/* Whether it is an identifier, not too long, with no reserved prefix, and no word that the
 * language has taken. */
bool gll_glsl_is_legal(const glsl_language *language, const char *name, glsl_name_kind kind);

/* `name` itself if it is legal, else the nearest that is: `type.Globals` becomes `type_Globals`,
 * and `input` becomes `input_`. Two names may become one; there is room for a suffix. */
const char *gll_glsl_make_legal(util_arena *arena, const glsl_language *language, const char *name,
                                glsl_name_kind kind);

/* Whether the driver declares what has this name. */
static inline bool glsl_is_drivers(const char *name)
{
    return name[0] == 'g' && name[1] == 'l' && name[2] == '_';
}

#endif
