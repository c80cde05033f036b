/* The state that the importer's files share.
 *
 * The module's declarations are read in order, then each function that the entry point reaches.
 * flow.c walks a function's blocks and says where statements go; values.c turns SSA into trees.
 */
#ifndef GLL_SPIRV_IMPORT_IMPORTER_H
#define GLL_SPIRV_IMPORT_IMPORTER_H

#include "spirv/operation.h"
#include "spirv/read/specialize.h"
#include "util/map.h"

/* A block of the tree. Those of a function form a tree themselves. */
typedef struct import_scope {
    ir_block *block;
    struct import_scope *parent;
    uint32_t depth;
} import_scope;

typedef enum import_kind {
    IMPORT_NOTHING,
    IMPORT_TYPE,         /* type */
    IMPORT_POINTER_TYPE, /* type: the pointee */
    IMPORT_VALUE,        /* value */
    IMPORT_POINTER,      /* value: the place */
    IMPORT_BUILT_INS,    /* members: gl_PerVertex, whose members are variables of their own */
    IMPORT_TEXEL,        /* an OpImageTexelPointer, whose operands are read by its user */
    IMPORT_LABEL,        /* label */
    IMPORT_FUNCTION,     /* function */
} import_kind;

/* What an id has become. */
typedef struct import_item {
    union {
        const ir_type *type;
        ir_value *value;
        ir_var **members;
        struct import_label *label;
        struct import_function *function;
    };
    uint8_t kind;
    bool pending; /* the tree waits for its one user; otherwise each user gets a copy */
    bool precise;

    /* Of a type, or of a pointer to it. */
    bool holds_empty_struct;
    uint32_t qualifiers; /* the memory qualifiers that its members give to a variable */
} import_item;

enum {
    /* What a variable has as soon as any part of it, or any access to it, has. */
    IMPORT_ACCESS_QUALIFIERS = IR_VOLATILE | IR_COHERENT,
    IMPORT_ALIASED = 1 << 30, /* cancels IR_RESTRICT, and is then dropped */
};

/* What is known of a variable, by its id. */
typedef struct import_variable {
    ir_stmt *declaration; /* of a temporary, once it has one */
    import_scope *scope;  /* where that stands */
    bool is_stable;       /* every use that its definition dominates reads the same value */
    bool is_private;
} import_variable;

typedef struct import_call {
    const uint32_t *instruction;
    ir_stmt *stmt;
    struct import_function *callee;
    uint32_t depth;
    struct import_call *next;
} import_call;

typedef struct import_function {
    const uint32_t *definition;
    ir_function *function;
    import_call *calls;
    uint32_t nesting; /* of its statements, and once it is checked, through its calls */
    enum { IMPORT_UNCHECKED, IMPORT_BEING_CHECKED, IMPORT_CHECKED } state;
    bool uses_private;
} import_function;

enum { IMPORT_OUTPUT_HOLDS = 1, IMPORT_OTHER_HOLDS = 2 };

typedef struct importer {
    ir_builder b;
    spirv_module *module;
    util_arena *arena; /* for all but the shader */
    const gll_options *options;
    import_item *items; /* by id */
    UTIL_ARRAY(import_variable) variables;
    UTIL_ARRAY(import_function *) functions;
    util_map function_names;
    spirv_specializations specializations;
    uint32_t next_specialization;
    const uint32_t *entry_point;
    UTIL_ARRAY(const uint32_t *) initialized_shared; /* their OpVariables */
    uint8_t *holders; /* by the id of a type: which variables are of it, or arrays of it */
    bool has_other_entry_points;
    bool has_group_size_constant;

    /* The function in hand. */
    import_function *function;
    const uint32_t *function_end;
    import_scope *scope; /* statements go at its end; null among the declarations */
    UTIL_ARRAY(uint32_t) pending;
    bool precise; /* the instruction in hand is */
} importer;

/* Taller trees are cut by a temporary. No tree is much taller than two of these and a type. */
enum { IMPORT_MAX_HEIGHT = 24 };

static inline void import_focus(importer *in, const uint32_t *instruction)
{
    in->module->current = instruction;
    in->b.at = spirv_offset(in->module, instruction);
}

static inline void import_emit(importer *in, ir_stmt *stmt)
{
    gll_ir_link(in->scope->block, NULL, stmt);
}

/* A copy that lives as long as the shader. */
static inline const char *import_string(importer *in, const char *text)
{
    return gll_arena_string(in->b.shader->arena, text, strlen(text));
}

/* Refuses, by name, a bit of the mask that is not among those `known`. */
static inline void import_check_mask(importer *in, const char *what, const spirv_name *names,
                                     uint32_t mask, uint32_t known)
{
    if (mask & ~known)
        gll_spirv_refuse(in->module, what, names, 1u << util_lowest_bit(mask & ~known));
}

/* Whether the instruction is a line number or other debug information. */
bool gll_import_is_remark(importer *in, const uint32_t *instruction);

/* ---- values.c ---- */

/* Takes any number. Fails unless it is of that kind, and is visible from the function in hand. */
import_item *gll_import_item(importer *in, uint32_t id, import_kind kind);

static inline const ir_type *import_type(importer *in, uint32_t id)
{
    return gll_import_item(in, id, IMPORT_TYPE)->type;
}

/* A tree of its own for one use of a value or of a pointer. */
ir_value *gll_import_value(importer *in, uint32_t id);
ir_value *gll_import_place(importer *in, uint32_t id);

/* For a tree that reads only what does not change. */
ir_value *gll_import_copy_tree(importer *in, const ir_value *value);

/* As gll_import_place, for a store. */
ir_value *gll_import_target(importer *in, uint32_t id);
void gll_import_note_store(importer *in, ir_var *var);

/* Gives an instruction's result its tree, after checking it against the result type. */
void gll_import_define(importer *in, const uint32_t *instruction, ir_value *value);
void gll_import_define_pointer(importer *in, const uint32_t *instruction, ir_value *place);

/* Evaluates a value now, so that it may be asked for any number of times. */
void gll_import_settle(importer *in, uint32_t id);

/* Evaluates all pending values, as it must be before an effect and at the end of a block. */
void gll_import_flush(importer *in);

/* Appends a statement with an effect, whose operands have been taken already. */
void gll_import_effect(importer *in, ir_stmt *stmt);

import_variable *gll_import_variable_info(importer *in, const ir_var *var);

/* A stable temporary, named after an id if that is not 0. Its first use declares it. */
ir_var *gll_import_temporary(importer *in, uint32_t id, const ir_type *type);

/* Mentions a variable in the scope in hand, and sees that a temporary's declaration covers it. */
ir_value *gll_import_load(importer *in, ir_var *var);

/* Assigns a value to a new temporary now. */
ir_var *gll_import_spill(importer *in, uint32_t id, ir_value *value);

/* ---- capabilities.c, modes.c, decorations.c ---- */

void gll_import_capability(importer *in, uint32_t capability);

/* Needs the constants. */
void gll_import_modes(importer *in);
void gll_import_group_size(importer *in, unsigned axis, uint64_t size);

/* Takes note of a mask of FPFastMathMode. */
void gll_import_fast_math(importer *in, uint64_t mask);

/* Takes an OpDecorate or one of its kin, and refuses a decoration that would be lost. */
void gll_import_check_decoration(importer *in, const uint32_t *instruction);

/* Gives a variable the decorations of an id, or of one member of it. */
void gll_import_decorate_variable(importer *in, ir_var *var, uint32_t id, uint32_t member);

/* This leaves memory qualifiers on the member too, for the caller to take off. */
void gll_import_decorate_member(importer *in, ir_member *member,
                                const spirv_decoration *decoration);

/* The number, which must fit a layout qualifier. */
int32_t gll_import_layout_number(importer *in, uint32_t number);

/* ---- types.c, constants.c, variables.c, shared.c ---- */

void gll_import_type(importer *in, const uint32_t *instruction);
void gll_import_constant(importer *in, const uint32_t *instruction);

/* The value of a scalar integer constant. */
uint64_t gll_import_integer(importer *in, uint32_t id);

/* A component, a column, an element or a member of a constant, which must exist. */
ir_value *gll_import_constant_part(importer *in, const ir_value *constant, uint32_t index);

/* The constant that constant parts make up, or null if one is not. */
ir_value *gll_import_join_constants(importer *in, const ir_type *type, const uint32_t *ids,
                                    uint32_t count);

void gll_import_variable(importer *in, const uint32_t *instruction);
ir_var *gll_import_built_in_member(importer *in, uint32_t variable, uint64_t member);
const char *gll_import_built_in_name(importer *in, uint32_t built_in, bool is_output);

/* Puts the initialisers of shared variables ahead of the entry point's statements. */
void gll_import_initialize_shared(importer *in, ir_function *entry);

/* ---- memory.c ---- */

void gll_import_access_chain(importer *in, const uint32_t *instruction);
void gll_import_load_instruction(importer *in, const uint32_t *instruction);

/* An OpStore or an OpCopyMemory. */
void gll_import_store_instruction(importer *in, const uint32_t *instruction);
void gll_import_store(importer *in, ir_value *place, ir_value *value);

/* Makes the variable of a place volatile or coherent, if `qualifiers` say that an access is. */
void gll_import_note_access(const ir_value *place, uint32_t qualifiers);

/* ---- calls.c, flow.c, instructions.c, composites.c, images.c, atomics.c, effects.c ---- */

/* Imports the entry point and all that it calls. */
void gll_import_functions(importer *in);
void gll_import_call(importer *in, const uint32_t *instruction);

/* Imports the blocks that start with this OpLabel into the function in hand. */
void gll_import_body(importer *in, const uint32_t *first_label);

/* The variable of an OpPhi. */
ir_var *gll_import_phi(importer *in, const uint32_t *instruction);

/* Any instruction of a block but its label, its merge and its terminator. */
void gll_import_instruction(importer *in, const uint32_t *instruction);

/* Each of these returns false if the instruction is not of its kind. */
bool gll_import_operation(importer *in, const uint32_t *instruction);
bool gll_import_composite(importer *in, const uint32_t *instruction);
bool gll_import_image_operation(importer *in, const uint32_t *instruction);
bool gll_import_atomic(importer *in, const uint32_t *instruction);
bool gll_import_synchronization(importer *in, const uint32_t *instruction);
bool gll_import_subgroup_operation(importer *in, const uint32_t *instruction);

/* The mask of memory semantics that a constant holds. */
uint32_t gll_import_semantics(importer *in, uint32_t id);

/* A memory barrier at the scope that a constant holds. Semantics that name one kind of memory
 * narrow it to that. */
void gll_import_fence(importer *in, uint32_t scope, uint32_t semantics);

/* A member, an element, a column or a component of a value or a place. */
ir_value *gll_import_part(importer *in, ir_value *whole, uint64_t index);

/* Appends the image, the coordinate and any sample of an OpImageTexelPointer; returns how many. */
uint32_t gll_import_texel_arguments(importer *in, uint32_t id, ir_value **arguments);

/* Calls an intrinsic. Gives the temporary with its result, or null for a null result type. */
ir_var *gll_import_call_intrinsic(importer *in, ir_intrinsic intrinsic, const ir_type *result_type,
                                  uint32_t count, ir_value *const *arguments);

#endif
