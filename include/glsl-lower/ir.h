/* Reading the tree IR. docs/ir-text.md describes what the nodes mean.
 *
 * Nodes belong to their shader and live as long as it does. These calls never fail: given a null,
 * a node of another kind, an index out of range or a wrong `size`, they return null, zero or false.
 */
#ifndef GLSL_LOWER_IR_H
#define GLSL_LOWER_IR_H

#include "built_in.h"
#include "op.h"
#include "shader.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gll_type gll_type;
typedef struct gll_var gll_var;
typedef struct gll_value gll_value;
typedef struct gll_stmt gll_stmt;
typedef struct gll_block gll_block;
typedef struct gll_function gll_function;

/* ---- Types ---- */

typedef enum gll_type_kind {
    GLL_TYPE_NUMERIC, /* a scalar, vector or matrix; equal ones are one pointer */
    GLL_TYPE_VOID,
    GLL_TYPE_ARRAY,
    GLL_TYPE_STRUCT,
    GLL_TYPE_OPAQUE,    /* see gll_opaque_info */
    GLL_TYPE_UNDEFINED, /* a struct or block that a Mesa dump names but never defines */
    GLL_TYPE_UNKNOWN,   /* a member of one of those */
} gll_type_kind;

typedef struct gll_type_info {
    size_t size;
    gll_type_kind kind;
    const char *name; /* null for an array */
    gll_scalar scalar;
    uint32_t rows;
    uint32_t columns;
    uint32_t length; /* an array's elements, 0 if it is unsized; a struct's members */
    uint32_t stride; /* an array's */
    const gll_type *element;
    uint32_t components; /* all its scalars */
    uint32_t bytes;
    bool is_block;
} gll_type_info;

typedef struct gll_member {
    size_t size;
    const char *name;
    const gll_type *type;
    uint32_t offset;
    uint32_t matrix_stride; /* 0 for std430's */
    bool row_major;
    bool was_bool; /* the source has bools here; sure to be known only with GLL_GLSL_STRICT */
} gll_member;

typedef enum gll_opaque_kind {
    GLL_OPAQUE_COUNTER,       /* atomic_uint */
    GLL_OPAQUE_SAMPLER,       /* sampler: how to filter, with no texture */
    GLL_OPAQUE_TEXTURE,       /* texture2D */
    GLL_OPAQUE_COMBINED,      /* sampler2D: a texture with its sampler */
    GLL_OPAQUE_IMAGE,         /* image2D */
    GLL_OPAQUE_SUBPASS_INPUT, /* subpassInput */
} gll_opaque_kind;

typedef enum gll_dimension {
    GLL_DIMENSION_NONE, /* of a counter, a lone sampler or a subpass input */
    GLL_DIMENSION_1D,
    GLL_DIMENSION_2D,
    GLL_DIMENSION_3D,
    GLL_DIMENSION_CUBE,
    GLL_DIMENSION_RECT,
    GLL_DIMENSION_BUFFER,
    GLL_DIMENSION_EXTERNAL,
} gll_dimension;

/* Fields that do not apply to the kind are zero. An image's format is its variable's. */
typedef struct gll_opaque_info {
    size_t size;
    gll_opaque_kind kind;
    gll_dimension dimension;
    gll_scalar sampled; /* a texel's components, as the shader sees them */
    bool is_arrayed;
    bool is_multisampled;
    bool is_shadow;
} gll_opaque_info;

/* These two belong to no shader. The first is null for a shape that GLSL lacks. */
GLL_API const gll_type *gll_type_numeric(gll_scalar scalar, unsigned columns, unsigned rows);
GLL_API const gll_type *gll_type_void(void);

GLL_API bool gll_type_get_info(const gll_type *type, gll_type_info *info);
GLL_API bool gll_type_get_member(const gll_type *type, uint32_t index, gll_member *member);
GLL_API bool gll_type_get_opaque_info(const gll_type *type, gll_opaque_info *info);

/* ---- Variables ---- */

typedef enum gll_mode {
    GLL_MODE_AUTO,      /* an ordinary local or global */
    GLL_MODE_TEMPORARY, /* one that a compiler made */
    GLL_MODE_IN,        /* the four kinds of parameter */
    GLL_MODE_CONST_IN,
    GLL_MODE_OUT,
    GLL_MODE_INOUT,
    GLL_MODE_UNIFORM,
    GLL_MODE_STORAGE,
    GLL_MODE_SHARED,
    GLL_MODE_INPUT,
    GLL_MODE_OUTPUT,
    GLL_MODE_SYSTEM, /* a built-in such as gl_GlobalInvocationID, known by its name */
    GLL_MODE_TASK_PAYLOAD,
} gll_mode;

enum {
    GLL_VAR_PRECISE = 1 << 0,
    GLL_VAR_READONLY = 1 << 1,
    GLL_VAR_WRITEONLY = 1 << 2,
    GLL_VAR_ANONYMOUS = 1 << 3, /* a block with no instance name */
    GLL_VAR_HAS_SET = 1 << 4,
    GLL_VAR_HAS_BINDING = 1 << 5,
    GLL_VAR_HAS_LOCATION = 1 << 6,
    GLL_VAR_HAS_OFFSET = 1 << 7,
    GLL_VAR_COHERENT = 1 << 8,
    GLL_VAR_VOLATILE = 1 << 9,
    GLL_VAR_RESTRICT = 1 << 10,
};

typedef struct gll_var_info {
    size_t size;
    const char *name; /* need not be unique */
    const gll_type *type;
    gll_mode mode;
    uint32_t flags;
    uint32_t set;
    uint32_t binding;
    uint32_t location;
    uint32_t offset; /* an atomic counter's */
    gll_interpolation interpolation;
    const char *image_format; /* "rgba8" and the like, or null */
    gll_value *initializer;   /* a constant, or null */
    uint32_t id;              /* a small number, unique in the shader; the library sets it */
} gll_var_info;

GLL_API bool gll_var_get_info(const gll_var *var, gll_var_info *info);
GLL_API gll_built_in gll_var_built_in(const gll_var *var);

/* ---- Values ---- */

typedef enum gll_value_kind {
    GLL_VALUE_CONSTANT,
    GLL_VALUE_VAR_REF,
    GLL_VALUE_ARRAY_REF,  /* operands: an array, a matrix or a vector; an index */
    GLL_VALUE_RECORD_REF, /* operand: a struct */
    GLL_VALUE_SWIZZLE,    /* operand: a scalar or a vector */
    GLL_VALUE_EXPRESSION,
    GLL_VALUE_TEXTURE, /* operands by gll_texture_operand, null where absent */
} gll_value_kind;

typedef enum gll_texture_operand {
    GLL_TEXTURE_SAMPLER,
    GLL_TEXTURE_COORDINATE,
    GLL_TEXTURE_OFFSET,
    GLL_TEXTURE_PROJECTOR,
    GLL_TEXTURE_COMPARATOR,
    GLL_TEXTURE_CLAMP,
    GLL_TEXTURE_LEVEL, /* by the operation: the bias, level, sample, component or x gradient */
    GLL_TEXTURE_GRADIENT_Y,
} gll_texture_operand;

GLL_API gll_value_kind gll_value_get_kind(const gll_value *value);
GLL_API const gll_type *gll_value_type(const gll_value *value);
GLL_API unsigned gll_value_operand_count(const gll_value *value);
GLL_API gll_value *gll_value_operand(const gll_value *value, unsigned index);
GLL_API gll_op gll_value_op(const gll_value *value); /* GLL_OP_NONE unless it is an expression */
GLL_API gll_var *gll_value_var(const gll_value *value);

/* A constant's components, with arrays and structs flattened and matrices by column. Floats are
 * their bits, bools are 0 or 1, and signed integers are sign-extended. */
GLL_API const uint64_t *gll_value_bits(const gll_value *value);

/* The component of its operand that a swizzle has at `index`; or a record_ref's member. */
GLL_API uint32_t gll_value_selection(const gll_value *value, unsigned index);

/* A record_ref's member, or a texture's operation ("txl"). */
GLL_API const char *gll_value_name(const gll_value *value);

/* ---- Statements and functions ---- */

typedef enum gll_stmt_kind {
    GLL_STMT_DECLARE,
    GLL_STMT_FUNCTION,
    GLL_STMT_ASSIGN, /* operands: the target, the value */
    GLL_STMT_CALL,   /* operands: the result's target or null, then the arguments */
    GLL_STMT_IF,     /* operand: the condition. Blocks: then, else */
    GLL_STMT_LOOP,   /* one block */
    GLL_STMT_BREAK,
    GLL_STMT_CONTINUE,
    GLL_STMT_RETURN,  /* operand: the value, if any */
    GLL_STMT_DISCARD, /* operand: a condition, if any */
    GLL_STMT_DEMOTE,
    GLL_STMT_BARRIER,
    GLL_STMT_EMIT_VERTEX,   /* operand: the stream */
    GLL_STMT_END_PRIMITIVE, /* operand: the stream */
} gll_stmt_kind;

/* Declarations, functions and the initialisers of globals. */
GLL_API gll_block *gll_shader_body(const gll_shader *shader);
GLL_API gll_stmt *gll_block_first(const gll_block *block);
GLL_API gll_stmt *gll_stmt_next(const gll_stmt *stmt);

GLL_API gll_stmt_kind gll_stmt_get_kind(const gll_stmt *stmt);
GLL_API unsigned gll_stmt_operand_count(const gll_stmt *stmt);
GLL_API gll_value *gll_stmt_operand(const gll_stmt *stmt, unsigned index);
GLL_API gll_block *gll_stmt_block(const gll_stmt *stmt, unsigned index);
GLL_API gll_var *gll_stmt_var(const gll_stmt *stmt);
GLL_API gll_function *gll_stmt_function(const gll_stmt *stmt); /* defined or called */

/* The components of a scalar or vector target that an assignment writes, x lowest; else 0. */
GLL_API unsigned gll_stmt_mask(const gll_stmt *stmt);

GLL_API const char *gll_function_name(const gll_function *function);
GLL_API const gll_type *gll_function_result_type(const gll_function *function);
GLL_API gll_var *gll_function_parameter(const gll_function *function, unsigned index);

/* Empty for a prototype, and null for an intrinsic. */
GLL_API gll_block *gll_function_body(const gll_function *function);

#ifdef __cplusplus
}
#endif

#endif
