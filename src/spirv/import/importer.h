/* The importer's lowest layer: what each id has become, and where the work stands. Above it lie
 * values.h, and above that declarations.h and instructions.h. */
#ifndef GLL_SPIRV_IMPORT_IMPORTER_H
#define GLL_SPIRV_IMPORT_IMPORTER_H

#include "spirv/common.h"
#include "spirv/operation.h"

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
    IMPORT_FUNCTION,     /* callee */
} import_kind;

/* What an id has become. */
typedef struct import_item {
    union {
        const ir_type *type;
        ir_value *value;
        ir_var **members;
        struct import_label *label;
        struct import_callee *callee;
    };
    uint8_t kind;
    bool pending; /* the tree waits for its one user; otherwise each user gets a copy */
    bool precise;

    /* Of a constant; see specialization.c. */
    bool is_open : 1;  /* it depends on the host, so code reads it from a variable */
    bool is_fixed : 1; /* its default was taken where the tree cannot hold a variable */

    /* Of a type, or of a pointer to it. */
    bool holds_empty_struct : 1;
    unsigned holders : 2; /* see types.c */
    uint32_t qualifiers;  /* the memory qualifiers that its members give to a variable */
} import_item;

typedef struct import_function {
    const uint32_t *definition;
    const uint32_t *end;
    ir_function *function;
    uint32_t nesting; /* of its statements, and once it is checked, through its calls */
    bool uses_private;
    bool may_have_returned; /* before the statement in hand */
} import_function;

typedef struct importer {
    ir_builder b;
    spirv_module *module;
    util_arena *arena;         /* for all but the shader */
    import_item *items;        /* by id */
    import_function *function; /* in hand */
    import_scope *scope;       /* statements go at its end; null among the declarations */
    bool precise;              /* the instruction in hand is */
    bool initializes_shared;   /* some shared variable has an initialiser */
    bool has_non_uniform;      /* the module has the capability ShaderNonUniform */
    bool has_open_constants;
    ir_var **open_constants; /* by id; null without GLL_KEEP_CONSTANT_IDS */
    struct import_values *values;
    struct import_call_graph *calls;
} importer;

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

/* "member2", for what has no name. It lives as long as the shader. */
const char *gll_import_numbered_name(importer *in, const char *stem, uint32_t number);

/* Whether the instruction is a line number or other debug information. */
static inline bool import_is_remark(importer *in, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    return op == SpvOpNop || op == SpvOpLine || op == SpvOpNoLine ||
           spirv_is_non_semantic(in->module, instruction);
}

__attribute__((noreturn)) void gll_import_fail_kind(importer *in, uint32_t id, import_kind kind);

/* Takes any number. Fails unless it is of that kind, and is visible from the function in hand. */
static inline import_item *import_item_of(importer *in, uint32_t id, import_kind kind)
{
    const spirv_module *module = in->module;
    if (id >= module->bound || in->items[id].kind != kind)
        gll_import_fail_kind(in, id, kind);
    const uint32_t *definition = module->words + module->ids[id].definition;
    if (definition >= module->functions &&
        (definition < in->function->definition || definition > in->function->end))
        gll_import_fail_kind(in, id, kind);
    return &in->items[id];
}

static inline const ir_type *import_type(importer *in, uint32_t id)
{
    return import_item_of(in, id, IMPORT_TYPE)->type;
}

/* Whether a variable or a constant can have the type. */
static inline bool import_is_data(const ir_type *type)
{
    return type->is_concrete && type->base != IR_VOID;
}

/* Gives the type, and fails unless it is a scalar or a vector. */
const ir_type *gll_import_check_vector(importer *in, const ir_type *type);

/* The value of a scalar integer constant, which is then fixed. */
uint64_t gll_import_integer(importer *in, uint32_t id);

/* As gll_ir_constant, for a type that is not yet trusted. */
ir_value *gll_import_make_constant(importer *in, const ir_type *type, const uint64_t *bits);

#endif
