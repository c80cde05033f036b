/* The tree IR: variables, values, statements, functions and shaders.
 *
 * Values are pure and have no order among themselves; statements have effects. The stored IR is a
 * strict tree, but for its leaves: one constant or var_ref may stand in many places, so a leaf is
 * never edited. See build.h for making nodes, and iterate.h for changing a tree.
 */
#ifndef GLL_IR_IR_H
#define GLL_IR_IR_H

#include "ir/op.h"
#include "ir/type.h"

typedef struct gll_shader ir_shader;
typedef struct gll_function ir_function;
typedef struct gll_block ir_block;
typedef struct gll_stmt ir_stmt;
typedef struct gll_value ir_value;
typedef struct gll_var ir_var;

/* ---- Variables ---- */

typedef enum ir_mode {
    IR_MODE_AUTO, /* an ordinary local or global */
    IR_MODE_TEMPORARY,
    IR_MODE_IN, /* the four kinds of parameter; all are passed by copying */
    IR_MODE_CONST_IN,
    IR_MODE_OUT,
    IR_MODE_INOUT,
    IR_MODE_UNIFORM, /* loose, a block, a sampler, an image or an atomic counter */
    IR_MODE_STORAGE,
    IR_MODE_SHARED,
    IR_MODE_INPUT,
    IR_MODE_OUTPUT,
    IR_MODE_SYSTEM, /* a built-in that is neither an input nor an output */
    IR_MODE_TASK_PAYLOAD,
    IR_MODE_COUNT
} ir_mode;

/* Qualifiers that are present or absent. qualifiers.c spells them. */
enum {
    IR_PRECISE = 1 << 0, /* nothing that is assigned to it may be rewritten */
    IR_INVARIANT = 1 << 1,
    IR_EXPLICIT_INVARIANT = 1 << 2,
    IR_CENTROID = 1 << 3,
    IR_SAMPLE = 1 << 4,
    IR_PATCH = 1 << 5,
    IR_PER_PRIMITIVE = 1 << 6,
    IR_READONLY = 1 << 7,
    IR_WRITEONLY = 1 << 8,
    IR_COHERENT = 1 << 9,
    IR_VOLATILE = 1 << 10,
    IR_RESTRICT = 1 << 11,
    IR_BINDLESS = 1 << 12,
    IR_BOUND = 1 << 13,
    IR_PUSH_CONSTANT = 1 << 14,
    IR_ANONYMOUS = 1 << 15, /* a block with no instance name: hosts know its members bare */
    IR_HIGHP = 1 << 16,
    IR_MEDIUMP = 1 << 17,
    IR_LOWP = 1 << 18,
    IR_UNKNOWN_LAYOUT = 1 << 19, /* a log's source shows that it may not lie as in std430 */

    IR_MEMBER_QUALIFIERS = IR_INVARIANT | IR_CENTROID | IR_SAMPLE | IR_PATCH,
};

enum {
#define IR_BUILT_IN(...) +1 /* NOLINT(bugprone-macro-parentheses) */
    IR_BUILT_IN_COUNT = 1
#include "ir/builtins.def"
#undef IR_BUILT_IN
};

enum {
    IR_BUILT_IN_GRID = 1 << 0,     /* it follows from the launch of a compute shader */
    IR_BUILT_IN_SUBGROUP = 1 << 1, /* it follows from how invocations are put into subgroups */
};

typedef struct ir_built_in_info {
    const char *name; /* with its prefix */
    uint8_t flags;
} ir_built_in_info;

extern const ir_built_in_info gll_ir_built_ins[IR_BUILT_IN_COUNT];

/* The row that a variable of this name has. For whatever makes a tree from names. */
gll_built_in gll_ir_find_built_in(const char *name);

enum { IR_ABSENT = -1, IR_STREAM_BY_COMPONENT = 1 << 8 };

typedef enum ir_storage_kind {
    IR_STORAGE_PRIVATE, /* each invocation's own; starts as its initializer, or as zeros */
    IR_STORAGE_BUFFER,  /* at `offset` in the buffer of `slot` */
    IR_STORAGE_SHARED,  /* at `offset` in the group's shared memory */
    IR_STORAGE_LAUNCH,  /* a built-in that tells an invocation its position in the grid */
} ir_storage_kind;

/* Where a variable lies when the shader runs. Within that, its type gives the layout. */
typedef struct ir_storage {
    ir_storage_kind kind;
    uint32_t slot;
    uint32_t offset;
} ir_storage;

/* What few variables have. ir_var_extras reads it and gll_ir_edit_extras changes it. */
typedef struct ir_var_extra {
    int32_t layout[IR_LAYOUT_COUNT]; /* IR_ABSENT unless given */
    gll_interpolation interpolation;
    gll_built_in built_in;
    const struct ir_format *image_format; /* a row of formats.def, or null */
    ir_value *initializer;        /* a constant: a uniform's default, or a variable's first value */
    ir_value *constant_value;     /* a constant that Mesa noted; kept, but it means nothing */
    const ir_type *declared_type; /* set by a pass that retypes it, for the host's sake */
    ir_storage storage;           /* set by the ABI passes: see interface.h */
} ir_var_extra;

struct gll_var {
    const char *name; /* need not be unique, and may be any text */
    const ir_type *type;
    ir_var_extra *extra;
    ir_value *read; /* the var_ref that gll_ir_load hands out */
    uint32_t id;    /* below the shader's var_count, for side tables */
    uint32_t qualifiers;
    gll_location at;
    uint8_t mode;
    bool numbered;           /* always printed as name@N */
    bool out_of_scope;       /* scratch for share.c */
    bool awaits_declaration; /* a temporary that share.c has yet to declare */
};

extern const ir_var_extra gll_ir_no_extras;

static inline const ir_var_extra *ir_var_extras(const ir_var *var)
{
    return var->extra ? var->extra : &gll_ir_no_extras;
}

ir_var_extra *gll_ir_edit_extras(ir_shader *shader, ir_var *var);

static inline gll_built_in ir_built_in_of(const ir_var *var)
{
    return ir_var_extras(var)->built_in;
}

static inline ir_storage ir_storage_of(const ir_var *var)
{
    return ir_var_extras(var)->storage;
}

/* Whether only one invocation knows of it: it is no resource, input or output. */
static inline bool ir_is_private(const ir_var *var)
{
    return var->mode < IR_MODE_UNIFORM;
}

/* Whether the host supplies it: a uniform of any kind, or a buffer. */
static inline bool ir_is_resource(const ir_var *var)
{
    return var->mode == IR_MODE_UNIFORM || var->mode == IR_MODE_STORAGE;
}

/* Whether it passes between two stages. */
static inline bool ir_is_varying(gll_stage stage, const ir_var *var)
{
    return (var->mode == IR_MODE_INPUT && stage != GLL_STAGE_VERTEX) ||
           (var->mode == IR_MODE_OUTPUT && stage != GLL_STAGE_FRAGMENT);
}

/* Whether other invocations may see or change it. */
static inline bool ir_is_memory(const ir_var *var)
{
    return var->mode == IR_MODE_STORAGE || var->mode == IR_MODE_SHARED;
}

/* Whether each read of it must be made anew, in its place, to see what others have written. */
static inline bool ir_is_coherent(const ir_var *var)
{
    return var->qualifiers & (IR_COHERENT | IR_VOLATILE);
}

/* ---- Values ---- */

typedef enum ir_value_kind {
    IR_CONSTANT,   /* bits */
    IR_VAR_REF,    /* var */
    IR_ARRAY_REF,  /* src: an array, a matrix or a vector; an index */
    IR_RECORD_REF, /* src: a struct. `member` indexes its type's, and `name` names it */
    IR_SWIZZLE,    /* src: a scalar or a vector. See ir_swizzle_component */
    IR_EXPRESSION, /* op, src */
    IR_TEXTURE,    /* texture_op; src by ir_texture_operand, null where absent */
} ir_value_kind;

typedef enum ir_texture_op {
    IR_TEXTURE_TEX,
    IR_TEXTURE_TXB,
    IR_TEXTURE_TXL,
    IR_TEXTURE_TXD,
    IR_TEXTURE_TXF,
    IR_TEXTURE_TXF_MS,
    IR_TEXTURE_TG4,
    IR_TEXTURE_LOD,
    IR_TEXTURE_TXS,
    IR_TEXTURE_QUERY_LEVELS,
    IR_TEXTURE_SAMPLES,
    IR_TEXTURE_SAMPLES_IDENTICAL,
    IR_TEXTURE_OP_COUNT
} ir_texture_op;

typedef enum ir_texture_operand {
    IR_TEXTURE_SAMPLER,
    IR_TEXTURE_COORDINATE,
    IR_TEXTURE_OFFSET,
    IR_TEXTURE_PROJECTOR,
    IR_TEXTURE_COMPARATOR,
    IR_TEXTURE_CLAMP,
    IR_TEXTURE_LEVEL, /* by the op: the bias, level, sample, component or x gradient */
    IR_TEXTURE_GRADIENT_Y,
    IR_TEXTURE_OPERAND_COUNT
} ir_texture_operand;

enum {
    IR_VALUE_SPARSE = 1 << 0,  /* a texture operation that also reports residency */
    IR_VALUE_NAMED = 1 << 1,   /* see ir_named */
    IR_VALUE_PRECISE = 1 << 2, /* see ir_precise */
    IR_VALUE_SEEN = 1 << 3,    /* scratch for share.c, as are the rest */
    IR_VALUE_SHARED = 1 << 4,
    IR_VALUE_FOR_PRECISE = 1 << 5,
    IR_VALUE_MOVED = 1 << 6,
};

/* The swizzle that picks the first `count` components in their order. */
static inline unsigned ir_leading_swizzle(unsigned count)
{
    return 0xe4u & ((1u << 2 * count) - 1);
}

/* Operands follow their node. `__extension__` lets C++ tests include this header. */
struct gll_value {
    const ir_type *type;
    union {
        /* A component in each word, arrays and structs flattened, matrices by column. Floats are
         * their bits, bools 0 or 1, and signed integers are sign-extended. Never changed. */
        const uint64_t *bits;
        ir_var *var;
        const char *name;          /* a record_ref's member; for other kinds, see ir_named */
        const ir_function *callee; /* in the GLSL writer, where calls are values */
    };
    gll_location at;
    union {
        uint32_t op;         /* an ir_op */
        uint32_t texture_op; /* an ir_texture_op */
        uint32_t member;
        uint32_t swizzle; /* two bits for each component, the first lowest */
    };
    uint16_t height; /* 1 for a leaf */
    uint8_t kind;
    uint8_t flags;
    uint8_t count; /* of src */
    __extension__ ir_value *src[];
};

static inline void ir_measure_height(ir_value *value)
{
    unsigned tallest = 0;
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i] && value->src[i]->height > tallest)
            tallest = value->src[i]->height;
    }
    value->height = (uint16_t)(tallest + 1);
}

static inline unsigned ir_swizzle_component(const ir_value *swizzle, unsigned index)
{
    return (swizzle->swizzle >> (2 * index)) & 3;
}

/* Turns up to four of the letters xyzw into a swizzle; false for anything else. */
static inline bool ir_read_swizzle(const char *letters, size_t count, unsigned *swizzle)
{
    *swizzle = 0;
    for (size_t i = 0; i < count; i++) {
        if (letters[i] < 'w' || letters[i] > 'z' || i == 4)
            return false;
        *swizzle |= (unsigned)((letters[i] - 'x') & 3) << (2 * i);
    }
    return true;
}

static inline bool ir_is_constant(const ir_value *value)
{
    return value->kind == IR_CONSTANT;
}

static inline bool ir_is_op(const ir_value *value, ir_op op)
{
    return value->kind == IR_EXPRESSION && value->op == op;
}

/* Whether it is an operation whose result depends on more than its operands. */
static inline bool ir_needs_context(const ir_value *value)
{
    return value->kind == IR_EXPRESSION && gll_ir_ops[value->op].flags & IR_OP_CONTEXT;
}

/* A constant's component; a scalar stands for every one. */
static inline uint64_t ir_constant_bits(const ir_value *constant, unsigned index)
{
    return constant->bits[constant->type->components == 1 ? 0 : index];
}

/* The variable that a chain of array_ref and record_ref starts at, or null if it is no such. */
static inline ir_var *ir_root_var(const ir_value *value)
{
    while (value->kind == IR_ARRAY_REF || value->kind == IR_RECORD_REF)
        value = value->src[0];
    return value->kind == IR_VAR_REF ? value->var : NULL;
}

/* The scalar type that an expression works on, by which passes and targets name it: its first
 * operand's, or for csel its second's. If that is unknown, other operands and the result tell. */
ir_base gll_ir_operation_base(const ir_value *expression);

/* The same as a set. A comparison of arrays or structs works on all the types that they hold. */
static inline ir_type_set ir_operation_types(const ir_value *expression, ir_base base)
{
    if (base <= IR_DOUBLE)
        return IR_TYPE_BIT(base);
    bool compares = expression->op == IR_all_equal || expression->op == IR_any_nequal;
    return compares ? expression->src[0]->type->contains & IR_TYPES_ALL : 0;
}

/* The width at which add_sat or sub_sat saturates. Below the type's own, only the operands' low
 * bits count, and the result is extended by the type's sign. */
static inline unsigned ir_saturation_width(const ir_value *expression)
{
    return expression->count == 3 ? (unsigned)expression->src[2]->bits[0]
                                  : ir_bit_width(expression->type->base);
}

/* ---- Statements ---- */

typedef enum ir_stmt_kind {
    IR_DECLARE,  /* var */
    IR_FUNCTION, /* function; at the top level only */
    IR_ASSIGN,   /* src: target, value. mask */
    IR_CALL,     /* function; src: the result's target or null, then the arguments */
    IR_IF,       /* src: condition. blocks: then, else */
    IR_LOOP,     /* blocks: body. Repeats until a break, a return or a discard */
    IR_BREAK,
    IR_CONTINUE,
    IR_RETURN,  /* src: the value, if any */
    IR_DISCARD, /* src: a condition, if any */
    IR_DEMOTE,
    IR_BARRIER,
    IR_EMIT_VERTEX,   /* src: stream */
    IR_END_PRIMITIVE, /* src: stream */
} ir_stmt_kind;

struct gll_block {
    ir_stmt *first;
    ir_stmt *last;
};

/* A statement evaluates all its values, the indices in targets too, before it has any effect. */
struct gll_stmt {
    ir_stmt *previous;
    ir_stmt *next;
    union {
        ir_var *var;
        ir_function *function;
        ir_block *blocks;
    };
    gll_location at;
    uint8_t kind;
    /* The components of a scalar or vector target that the value's components go to, in order.
     * 0 for other targets, which are written whole. */
    uint8_t mask;
    uint8_t count;  /* of src */
    bool is_linked; /* into a block */
    __extension__ ir_value *src[];
};

static inline unsigned ir_block_count(const ir_stmt *stmt)
{
    return stmt->kind == IR_IF ? 2 : stmt->kind == IR_LOOP;
}

/* For the kinds from IR_IF on, which have one operand at most. */
static inline bool ir_needs_operand(ir_stmt_kind kind)
{
    return kind == IR_IF || kind == IR_EMIT_VERTEX || kind == IR_END_PRIMITIVE;
}

static inline bool ir_takes_operand(ir_stmt_kind kind)
{
    return ir_needs_operand(kind) || kind == IR_RETURN || kind == IR_DISCARD;
}

static inline bool ir_assigns_precise(const ir_stmt *stmt)
{
    return stmt->kind == IR_ASSIGN && ir_root_var(stmt->src[0])->qualifiers & IR_PRECISE;
}

/* Whether src[index] names a place, not a value: a target, an out argument, an atomic's operand. */
bool gll_ir_is_place(const ir_stmt *stmt, unsigned index);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ir_for_each_stmt(stmt, block) for (ir_stmt *stmt = (block)->first; stmt; stmt = stmt->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Plain list operations; a null `before` means the end. New nodes go through share.h instead. */
static inline void gll_ir_link(ir_block *block, ir_stmt *before, ir_stmt *stmt)
{
    stmt->next = before;
    stmt->previous = before ? before->previous : block->last;
    *(stmt->previous ? &stmt->previous->next : &block->first) = stmt;
    *(before ? &before->previous : &block->last) = stmt;
    stmt->is_linked = true;
}

static inline void gll_ir_unlink(ir_block *block, ir_stmt *stmt)
{
    *(stmt->previous ? &stmt->previous->next : &block->first) = stmt->next;
    *(stmt->next ? &stmt->next->previous : &block->last) = stmt->previous;
    stmt->is_linked = false;
}

/* ---- Functions ---- */

typedef enum ir_intrinsic {
    IR_NOT_INTRINSIC,
#define IR_INTRINSIC(name, ...) IR_INTRINSIC_##name,
#include "ir/intrinsics.def"
#undef IR_INTRINSIC
    IR_INTRINSIC_COUNT
} ir_intrinsic;

typedef enum ir_intrinsic_family {
    IR_FAMILY_NONE,
    IR_FAMILY_ATOMIC,
    IR_FAMILY_IMAGE,
    IR_FAMILY_SAMPLER,
    IR_FAMILY_FENCE,
    IR_FAMILY_SUBGROUP,
    IR_FAMILY_LANES,
    IR_FAMILY_BLEND,
    IR_FAMILY_OTHER,
} ir_intrinsic_family;

enum {
    IR_CALL_READS = 1 << 0,      /* memory or other state, so two equal calls may differ */
    IR_CALL_WRITES = 1 << 1,     /* memory, so the call stays even if its result is unused */
    IR_CALL_CONVERGENT = 1 << 2, /* it depends on which invocations make it together */
    IR_CALL_COMPUTES = 1 << 3,   /* it needs its values whole, and would be wrong on their words */
    IR_CALL_SHORTHAND = 1 << 4,  /* a load or another intrinsic can stand for it */
};

typedef struct ir_intrinsic_info {
    const char *name; /* with its prefix */
    uint8_t fewest_arguments;
    uint8_t most_arguments;
    ir_intrinsic_family family;
    const char *types;
    uint8_t flags;
} ir_intrinsic_info;

extern const ir_intrinsic_info gll_ir_intrinsics[IR_INTRINSIC_COUNT];

static inline bool ir_intrinsic_has(ir_intrinsic intrinsic, unsigned flag)
{
    return gll_ir_intrinsics[intrinsic].flags & flag;
}

/* By its name with the prefix; IR_INTRINSIC_other if it is unknown. */
ir_intrinsic gll_ir_find_intrinsic(const char *name);

enum { IR_MAX_ARGUMENTS = 254 };

/* One signature. An intrinsic has only a name and its enum, and stands in no block. */
struct gll_function {
    const char *name;
    const ir_type *result_type;
    UTIL_ARRAY(ir_var *) parameters;
    ir_block body; /* empty in a prototype: calls to it are kept, and cannot be run */
    uint32_t id;   /* below the shader's function_count, for side tables */
    gll_location at;
    ir_intrinsic intrinsic;
    bool is_subroutine_type;
};

/* ---- Shaders ---- */

typedef enum ir_setting {
#define IR_SETTING(name, has_number) IR_SETTING_##name,
#include "ir/settings.def"
#undef IR_SETTING
    IR_SETTING_COUNT
} ir_setting;

typedef struct ir_setting_info {
    const char *name;
    bool has_number;
} ir_setting_info;

extern const ir_setting_info gll_ir_settings[IR_SETTING_COUNT];

/* IR_SETTING_COUNT for an unknown name. */
ir_setting gll_ir_find_setting(const char *name, size_t length);

typedef struct ir_setting_value {
    bool is_set;
    int32_t number;
} ir_setting_value;

static inline bool ir_has_derivative_group(const ir_setting_value *settings)
{
    return settings[IR_SETTING_derivative_group_quads].is_set ||
           settings[IR_SETTING_derivative_group_linear].is_set;
}

/* In nodes: what passes have added in this run, and their limit, which is 0 until it is needed. */
typedef struct ir_growth {
    uint64_t added;
    uint64_t limit;
} ir_growth;

struct gll_shader {
    gll_job *job;
    util_arena *arena; /* one of the job's, which holds the nodes */

    /* Declarations, functions, and the initialisers of globals, which run before main. A global or
     * a function may be used above its declaration. */
    ir_block body;

    gll_stage stage;
    uint32_t group_size[3]; /* zeros if the shader states none */
    const char *origin;     /* "shader" or "program" for one from a Mesa log, else null */
    uint32_t origin_number;
    gll_dialect dialect;
    uint32_t redeclared[2]; /* of gl_PerVertex, in and out: a bit for each gll_built_in listed */
    ir_setting_value settings[IR_SETTING_COUNT];

    uint32_t var_count;
    uint32_t function_count;
    bool has_structs;
    bool has_nested_arrays;
    bool is_deep; /* it was read with so much nesting that passes could take it past the limit */

    /* What may be present: building a node sets its bits, and only a pass that removes all of a
     * kind clears them. So passes with nothing to do cost nothing. */
    ir_type_set operations[IR_OP_COUNT]; /* by gll_ir_operation_base */
    ir_type_set scalar_types;            /* in any variable, constant or result */

    ir_growth growth;
    ir_value *recent_constants[64]; /* that gll_ir_splat hands out again */

    /* For the public API. */
    bool is_unfinished; /* it is being built, so it may not be a tree yet */
    bool is_being_visited;
    ir_block appended;     /* by a visitor: it joins `body` when the walk is over */
    gll_error first_error; /* that left it good only for freeing */
};

static inline void ir_note_nesting(ir_shader *shader, uint32_t depth)
{
    shader->is_deep = depth > GLL_MAX_NESTING / 4;
}

static inline bool ir_has_derivatives(const ir_shader *shader)
{
    return shader->stage == GLL_STAGE_FRAGMENT || ir_has_derivative_group(shader->settings);
}

/* Whether it is an array with an element for each vertex, all at the same locations. */
bool gll_ir_is_per_vertex(const ir_shader *shader, const ir_var *var);

/* An empty shader in the job's arena. The public one owns its job; internal ones may share one. */
ir_shader *gll_ir_shader_create(gll_job *job);

/* A deep copy, locations included, in the job's arena. */
ir_shader *gll_ir_clone(gll_job *job, const ir_shader *shader);

/* A cheaper copy in `arena`, for passes to work on. It shares what no pass edits (types, names and
 * constants), so the original must outlive it. Its locations are those of the original's job. */
ir_shader *gll_ir_working_copy(util_arena *arena, const ir_shader *shader);

/* The function `main` that has a body, or else one that has none, or null. */
ir_function *gll_ir_find_main(const ir_shader *shader);

/* Makes the statements that stand among the globals the first of main. */
void gll_ir_move_into_main(ir_shader *shader, ir_function *main);

/* As messages and Mesa's logs have it: "tessellation control". */
const char *gll_ir_stage_in_words(gll_stage stage);

/* Fails in `job` unless the shader is a well-typed tree within the limits, with every variable
 * and function declared, and no recursion. */
void gll_ir_validate(gll_job *job, const ir_shader *shader);

/* The part of that which looks at control flow: jumps, returns, recursion and nesting. Returns
 * how deep the shader nests. */
uint32_t gll_ir_check_control_flow(gll_job *job, const ir_shader *shader);

__attribute__((noreturn, cold)) void gll_ir_fail_nesting(gll_job *job, gll_location at);

#endif
