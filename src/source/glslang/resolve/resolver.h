/* What the parts of the resolver share. It reads a source once, and builds no tree. */
#ifndef GLL_SOURCE_GLSLANG_RESOLVE_RESOLVER_H
#define GLL_SOURCE_GLSLANG_RESOLVE_RESOLVER_H

#include "source/glslang/calls.h"
#include "source/glslang/edits.h"
#include "source/glslang/link/declarations.h"
#include "source/glslang/resolve/constants.h"
#include "source/glslang/resolve/resolve.h"

/* A constant of ours, whose product with another is highp. */
#define RESOLVE_HIGH_ONE FRONT_RENAMED "high_one"

/* What is known of an expression. */
typedef struct resolve_value {
    const resolve_type *type;         /* or null */
    const resolve_constant *constant; /* or null */
    const scan_token *first;
    const scan_token *last;
    bool is_rounded;  /* glslang would get another constant */
    bool is_estimate; /* good for costs alone: glslang has no constant, or may have another */
    bool is_high;     /* a constant that has the precision highp, as no literal has */
    bool is_in_block;
} resolve_value;

typedef UTIL_ARRAY(resolve_value) resolve_values;

typedef struct resolve_parameter {
    const resolve_type *type;
    bool is_out;
} resolve_parameter;

typedef struct resolve_overload {
    const resolve_type *result;
    UTIL_ARRAY(resolve_parameter) parameters;
} resolve_overload;

typedef struct resolve_symbol {
    const scan_token *name;
    struct resolve_symbol *hidden; /* of the same name, in an outer scope */
    enum { SYMBOL_VARIABLE, SYMBOL_TYPE, SYMBOL_FUNCTION } kind;
    resolve_value value;                    /* of a type, only its `type` */
    UTIL_ARRAY(resolve_overload) overloads; /* one for each declaration */
} resolve_symbol;

/* See costs.c. */
typedef struct resolve_costs {
    util_map scalars, composites, types;
    double search_steps;
    double copying;
    double interface_elements;
    size_t interface_variables;
} resolve_costs;

typedef struct resolver {
    front_files *files;
    util_arena *arena;
    resolve_rules rules;
    util_map *globals;
    front_edits edits;

    const scan_token *at;
    const scan_token *last; /* that was read */
    unsigned depth;

    resolve_types types;
    resolve_folder folder;
    util_map symbols;                      /* by name */
    UTIL_ARRAY(resolve_symbol *) in_scope; /* in the order of their declarations */
    unsigned scopes;                       /* that are open */
    resolve_constant *work_group_size;
    bool has_work_group; /* this source has stated it */
    bool has_unsure_work_group;
    bool has_low_floats;     /* by default, in GLSL ES */
    resolve_values operands; /* a stack */
    resolve_costs costs;
    bool needs_high_one;
} resolver;

/* ---- Tokens ---- */

static inline const scan_token *resolve_advance(resolver *r)
{
    r->last = r->at;
    r->at = front_after(r->at);
    return r->last;
}

static inline bool resolve_accept(resolver *r, const char *text)
{
    return scan_is(r->at, text) && resolve_advance(r);
}

/* Pairs with `r->depth--`. Nesting has been measured, but what is malformed may recurse here in
 * other ways than it did there. */
static inline void resolve_enter(resolver *r)
{
    if (++r->depth > 5 * GLL_MAX_NESTING) {
        gll_front_go_to(r->files, r->at);
        gll_front_fail_nesting(r->files);
    }
}

/* ---- scopes.c ---- */

/* Returns what closes the scope. */
uint32_t gll_resolve_open_scope(resolver *r);
void gll_resolve_close_scope(resolver *r, uint32_t opened);

/* Returns a variable of no known type. */
resolve_symbol *gll_resolve_declare(resolver *r, const scan_token *name);

/* The numeric type or the struct that a word names, or null. */
const resolve_type *gll_resolve_named_type(resolver *r, const scan_token *word);

/* A variable, be it built in or unknown. */
resolve_value gll_resolve_variable(resolver *r, const scan_token *name);

/* ---- declarations.c ---- */

bool gll_resolve_is_at_declaration(resolver *r);

/* Reads it with any semicolon, or all of a function. */
void gll_resolve_declaration(resolver *r);

/* Reads any lengths in brackets. */
const resolve_type *gll_resolve_dimensions(resolver *r, const resolve_type *element);

/* ---- statements.c ---- */

void gll_resolve_statement(resolver *r);

/* ---- expressions.c ---- */

resolve_value gll_resolve_expression(resolver *r);

/* One with no comma at its top. */
resolve_value gll_resolve_assignment(resolver *r);

/* That, or a list in braces, converted to a type. */
resolve_value gll_resolve_initializer(resolver *r, const resolve_type *type);

/* ---- values.c ---- */

/* Has glslang get the value's constant, where it would get another. */
void gll_resolve_settle(resolver *r, resolve_value *value);

/* For a value that code will be written for. It is settled too. */
void gll_resolve_use(resolver *r, resolve_value *value);

/* The operands as constants, or null unless they all are. */
const resolve_constant *const *gll_resolve_constants(resolver *r, const resolve_value *operands,
                                                     size_t count);

/* The result of an operation. `folded` is the folder's latest work, or null. */
resolve_value gll_resolve_result(resolver *r, const resolve_type *type,
                                 const resolve_constant *folded, resolve_value *operands,
                                 size_t count);

/* After the implicit conversion, if there is one. */
resolve_value gll_resolve_convert(resolver *r, resolve_value value, const resolve_type *type);

resolve_value gll_resolve_construct(resolver *r, const resolve_type *type, resolve_value *arguments,
                                    size_t count);

/* ---- calls.c ---- */

resolve_value gll_resolve_call(resolver *r, const scan_token *name, resolve_value *arguments,
                               size_t count);

/* ---- costs.c ---- */

void gll_resolve_count_constant(resolver *r, const resolve_value *value);
void gll_resolve_count_variable(resolver *r, const resolve_value *variable);
void gll_resolve_count_copy(resolver *r, const resolve_value *value);
void gll_resolve_count_interface(resolver *r, const scan_token *name, double elements);

#endif
