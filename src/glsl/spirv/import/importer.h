/* The state that the importer's files share.
 *
 * The module's declarations are read in order, then each function that the entry point reaches.
 * flow.c walks a function's blocks and says where statements go; values.c turns SSA into trees.
 */
#ifndef GLL_GLSL_SPIRV_IMPORT_IMPORTER_H
#define GLL_GLSL_SPIRV_IMPORT_IMPORTER_H

#include "glsl/spirv/operation.h"
#include "glsl/spirv/specialize.h"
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
} import_item;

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

typedef struct importer {
    ir_builder b;
    spirv_module *module;
    util_arena *arena; /* for all but the shader */
    const gll_options *options;
    import_item *items; /* by id */
    UTIL_ARRAY(import_variable) variables;
    UTIL_ARRAY(import_function *) functions;
    util_map function_names;
    util_map prototypes;
    spirv_specializations specializations;
    uint32_t next_specialization;
    const uint32_t *entry_point;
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
enum { IMPORT_MAX_HEIGHT = 24, IMPORT_MAX_NESTING = GLL_MAX_NESTING - 4 * IMPORT_MAX_HEIGHT - 64 };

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

/* ---- Declarations: modes.c, types.c, constants.c, variables.c ---- */

/* Needs the constants. */
void gll_import_modes(importer *in);
void gll_import_group_size(importer *in, unsigned axis, uint64_t size);

void gll_import_type(importer *in, const uint32_t *instruction);
void gll_import_constant(importer *in, const uint32_t *instruction);

/* The value of a scalar integer constant. */
uint64_t gll_import_integer(importer *in, uint32_t id);

/* A component, a column, an element or a member of a constant, which must exist. */
ir_value *gll_import_constant_part(importer *in, const ir_value *constant, uint32_t index);

/* The constant that constant parts make up, or null if one is not. */
ir_value *gll_import_join_constants(importer *in, const ir_type *type, const uint32_t *ids,
                                    uint32_t count);

/* The number, which must fit a layout qualifier. */
int32_t gll_import_layout_number(importer *in, uint32_t number);

void gll_import_variable(importer *in, const uint32_t *instruction);
ir_var *gll_import_built_in_member(importer *in, uint32_t variable, uint64_t member);
const char *gll_import_built_in_name(importer *in, uint32_t built_in, bool is_output);

/* ---- Functions: calls.c, flow.c, instructions.c, composites.c, images.c, effects.c ---- */

/* Imports the entry point and all that it calls. */
void gll_import_functions(importer *in);
void gll_import_call(importer *in, const uint32_t *instruction);

/* Calls a function with no body, to carry what the tree cannot express. Null for a void result. */
ir_var *gll_import_call_prototype(importer *in, const char *name, const ir_type *result_type,
                                  uint32_t count, ir_value *const *arguments);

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
bool gll_import_synchronization(importer *in, const uint32_t *instruction);

/* A member, an element, a column or a component of a value or a place. */
ir_value *gll_import_part(importer *in, ir_value *whole, uint64_t index);

/* Appends the image, the coordinate and any sample of an OpImageTexelPointer; returns how many. */
uint32_t gll_import_texel_arguments(importer *in, uint32_t id, ir_value **arguments);

/* Calls an intrinsic. Gives the temporary with its result, or null for a null result type. */
ir_var *gll_import_call_intrinsic(importer *in, ir_intrinsic intrinsic, const ir_type *result_type,
                                  uint32_t count, ir_value *const *arguments);

#endif
