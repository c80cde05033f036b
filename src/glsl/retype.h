/* Changing types throughout a shader, for passes that keep its statements as they are. */
#ifndef GLL_GLSL_RETYPE_H
#define GLL_GLSL_RETYPE_H

#include "ir/build.h"
#include "util/map.h"

typedef struct code_retyper code_retyper;

/* A pass fills in all but the map. */
struct code_retyper {
    ir_builder b;
    /* The new form of a type that is no struct. */
    const ir_type *(*new_type)(code_retyper *r, const ir_type *type);
    /* The new form of a value whose operands are still the old ones; or null, if only the types
     * change, in it and in its operands. */
    ir_value *(*new_value)(code_retyper *r, ir_value *value);
    /* May be null. The new type of a variable, if that is not what other values of its type get. */
    const ir_type *(*variable_type)(code_retyper *r, const ir_var *var);
    bool moves_members; /* structs that change get std430's layout, in place of their own */
    const void *context;

    util_map known; /* by the address of an old type, or of an old constant */
};

const ir_type *gll_retype_type(code_retyper *r, const ir_type *type);
ir_value *gll_retype_value(code_retyper *r, ir_value *value);
void gll_retype_shader(code_retyper *r);

#endif
