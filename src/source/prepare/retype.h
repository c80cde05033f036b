/* Changing types throughout a shader, for passes that keep its statements as they are. */
#ifndef GLL_SOURCE_PREPARE_RETYPE_H
#define GLL_SOURCE_PREPARE_RETYPE_H

#include "ir/build.h"
#include "util/map.h"

typedef struct prepare_retyper prepare_retyper;

/* A pass fills in all but the map. */
struct prepare_retyper {
    ir_builder b;
    /* The new form of a type that is no struct. Structs keep their layout. */
    const ir_type *(*new_type)(prepare_retyper *r, const ir_type *type);
    /* The new form of a value whose operands are still the old ones; or null, if only the types
     * change, in it and in its operands. */
    ir_value *(*new_value)(prepare_retyper *r, ir_value *value);
    /* May be null. The new type of a variable, if that is not what other values of its type get. */
    const ir_type *(*variable_type)(prepare_retyper *r, const ir_var *var);

    util_map known; /* by the address of an old type, or of an old constant */
};

const ir_type *gll_prepare_type(prepare_retyper *r, const ir_type *type);
ir_value *gll_prepare_value(prepare_retyper *r, ir_value *value);
void gll_prepare_retype(prepare_retyper *r);

#endif
