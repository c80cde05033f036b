/* Types and their layout in memory.
 *
 * Numeric types are constants, so equal ones are the same pointer. The others belong to a shader
 * and are compared with gll_ir_same_type. Every type has a layout: std430's, unless it was given
 * one. Layout decides only where bytes lie; values of types that differ in nothing else mix freely.
 */
#ifndef GLL_IR_TYPE_H
#define GLL_IR_TYPE_H

#include "glsl-lower/ir.h"
#include "util/job.h"

/* Up to IR_DOUBLE, the numbers are those of gll_scalar. */
typedef enum ir_base {
    IR_BOOL,
    IR_INT8,
    IR_UINT8,
    IR_INT16,
    IR_UINT16,
    IR_INT,
    IR_UINT,
    IR_INT64,
    IR_UINT64,
    IR_FLOAT16,
    IR_FLOAT,
    IR_DOUBLE,
    IR_VOID,
    IR_ARRAY,
    IR_STRUCT,
    IR_OPAQUE,    /* a sampler, a texture, an image or a counter: see ir_opaque */
    IR_UNDEFINED, /* a struct, block or subroutine type that a Mesa dump names but never defines */
    IR_UNKNOWN,   /* a member of such a type, or a part of that; `name` says which member */
} ir_base;

enum { IR_SCALAR_COUNT = IR_DOUBLE + 1 };

/* A set of scalar types. */
typedef uint16_t ir_type_set;
#define IR_TYPE_BIT(base) (1u << (base))
enum {
    IR_TYPES_BOOL = IR_TYPE_BIT(IR_BOOL),
    IR_TYPES_INT8 = IR_TYPE_BIT(IR_INT8) | IR_TYPE_BIT(IR_UINT8),
    IR_TYPES_INT16 = IR_TYPE_BIT(IR_INT16) | IR_TYPE_BIT(IR_UINT16),
    IR_TYPES_INT32 = IR_TYPE_BIT(IR_INT) | IR_TYPE_BIT(IR_UINT),
    IR_TYPES_INT64 = IR_TYPE_BIT(IR_INT64) | IR_TYPE_BIT(IR_UINT64),
    IR_TYPES_FLOAT16 = IR_TYPE_BIT(IR_FLOAT16),
    IR_TYPES_FLOAT32 = IR_TYPE_BIT(IR_FLOAT),
    IR_TYPES_DOUBLE = IR_TYPE_BIT(IR_DOUBLE),
    IR_TYPES_SIGNED =
        IR_TYPE_BIT(IR_INT8) | IR_TYPE_BIT(IR_INT16) | IR_TYPE_BIT(IR_INT) | IR_TYPE_BIT(IR_INT64),
    IR_TYPES_UNSIGNED = IR_TYPES_SIGNED << 1,
    IR_TYPES_INTEGER = IR_TYPES_SIGNED | IR_TYPES_UNSIGNED,
    IR_TYPES_FLOAT = IR_TYPES_FLOAT16 | IR_TYPES_FLOAT32 | IR_TYPES_DOUBLE,
    IR_TYPES_NUMBER = IR_TYPES_INTEGER | IR_TYPES_FLOAT,
    IR_TYPES_ALL = IR_TYPES_NUMBER | IR_TYPES_BOOL,
};

enum {
    IR_MAX_TYPE_DEPTH = 64,
    IR_MAX_MEMBERS = 16383,
    IR_MAX_TYPE_COMPONENTS = 1 << 24,
    IR_MAX_TYPE_SIZE = 1 << 30,
};

typedef struct gll_type ir_type;

/* Qualifiers that carry a number. */
typedef enum ir_layout {
    IR_LAYOUT_SET,
    IR_LAYOUT_BINDING,
    IR_LAYOUT_LOCATION,
    IR_LAYOUT_COMPONENT,
    IR_LAYOUT_OFFSET, /* an atomic counter's */
    IR_LAYOUT_FORMAT, /* an image's, as Mesa 22 numbers them; see gll_ir_image_format */
    IR_LAYOUT_STREAM, /* with IR_STREAM_BY_COMPONENT, two bits for each of four components */
    IR_LAYOUT_INDEX,  /* which of a blend's two sources a fragment's output is */
    IR_LAYOUT_INPUT_ATTACHMENT,
    IR_LAYOUT_XFB_BUFFER,
    IR_LAYOUT_XFB_OFFSET,
    IR_LAYOUT_XFB_STRIDE,
    IR_LAYOUT_CONSTANT_ID, /* of a private scalar, whose initializer a host of SPIR-V may replace */
    IR_LAYOUT_FIXED_ID,    /* the same where it no longer may, since a type depends on the value */
    IR_LAYOUT_COUNT
} ir_layout;

/* Those that a member may have. */
enum {
    IR_MEMBER_LAYOUTS = 1 << IR_LAYOUT_LOCATION | 1 << IR_LAYOUT_COMPONENT | 1 << IR_LAYOUT_STREAM |
                        1 << IR_LAYOUT_XFB_BUFFER | 1 << IR_LAYOUT_XFB_OFFSET |
                        1 << IR_LAYOUT_XFB_STRIDE,
};

typedef struct ir_member {
    const char *name;
    const ir_type *type;
    uint32_t offset;
    uint32_t matrix_stride; /* of the matrices in it, through arrays; 0 for std430's */
    bool row_major;
    bool was_bool; /* the source has bools where this has uints */

    /* For a member of an input or output block. */
    uint8_t built_in;                 /* a gll_built_in; it follows from the name */
    uint8_t interpolation;            /* a gll_interpolation */
    uint32_t qualifiers;              /* among IR_MEMBER_QUALIFIERS */
    uint32_t layout[IR_LAYOUT_COUNT]; /* each number plus one, or 0 if it is not given */
} ir_member;

enum {
    IR_OPAQUE_KIND_COUNT = GLL_OPAQUE_SUBPASS_INPUT + 1,
    IR_DIMENSION_COUNT = GLL_DIMENSION_EXTERNAL + 1,
};

/* As gll_opaque_info. */
typedef struct ir_opaque {
    gll_opaque_kind kind;
    gll_dimension dimension;
    ir_base sampled;
    bool is_arrayed;
    bool is_multisampled;
    bool is_shadow;
} ir_opaque;

struct gll_type {
    const char *name; /* null for an array */
    ir_base base;
    uint8_t rows; /* of a numeric type, else 0; of IR_UNKNOWN, its components if those are known */
    uint8_t columns; /* of a numeric type, else 0 */
    uint8_t depth;   /* how deep arrays and structs nest in it */
    uint8_t alignment;
    uint32_t size;        /* in bytes, without an unsized array's elements */
    uint32_t components;  /* all its scalars, likewise */
    ir_type_set contains; /* the scalar types anywhere in it */
    uint8_t opaque_kinds; /* a bit for each gll_opaque_kind anywhere in it */
    bool is_concrete;     /* nothing in it is opaque, undefined, unknown or unsized */
    bool is_block;        /* an interface block: its members are the names that a host knows */
    bool is_implied;      /* a struct known only from a constant of an IR_UNDEFINED type */
    uint32_t length;      /* an array's elements, 0 if unsized; a struct's members */
    uint32_t stride;      /* an array's */
    ir_opaque opaque;
    const ir_type *element;
    const ir_member *members;
    const gll_shader *owner; /* null for the constants */
};

extern const ir_type gll_ir_numeric_types[IR_SCALAR_COUNT][4][4]; /* by columns - 1 and rows - 1 */
extern const ir_type gll_ir_void_type;

static inline const ir_type *ir_matrix_type(ir_base base, unsigned columns, unsigned rows)
{
    return &gll_ir_numeric_types[base][columns - 1][rows - 1];
}

static inline const ir_type *ir_vector_type(ir_base base, unsigned rows)
{
    return ir_matrix_type(base, 1, rows);
}

static inline const ir_type *ir_scalar_type(ir_base base)
{
    return ir_matrix_type(base, 1, 1);
}

/* The same shape with another scalar type. */
static inline const ir_type *ir_with_base(const ir_type *type, ir_base base)
{
    return ir_matrix_type(base, type->columns, type->rows);
}

static inline bool ir_base_in(ir_base base, ir_type_set set)
{
    return (set >> base) & 1;
}

static inline bool ir_is_integer(ir_base base)
{
    return ir_base_in(base, IR_TYPES_INTEGER);
}

static inline bool ir_is_signed(ir_base base)
{
    return ir_base_in(base, IR_TYPES_SIGNED);
}

static inline bool ir_is_float(ir_base base)
{
    return ir_base_in(base, IR_TYPES_FLOAT);
}

/* A scalar's width in memory; a bool's is 32. */
static inline unsigned ir_bit_width(ir_base base)
{
    return ir_scalar_type(base)->size * 8;
}

/* The integer type that is 8, 16, 32 or 64 bits wide. */
static inline ir_base ir_integer_base(unsigned width, bool is_signed)
{
    return (ir_base)(IR_INT8 + 2 * util_highest_bit(width / 8) + !is_signed);
}

/* A scalar, a vector or a matrix, of bools too. */
static inline bool ir_is_numeric(const ir_type *type)
{
    return type->base <= IR_DOUBLE;
}

static inline bool ir_is_scalar_or_vector(const ir_type *type)
{
    return type->columns == 1;
}

static inline bool ir_is_scalar(const ir_type *type)
{
    return type->columns == 1 && type->rows == 1;
}

static inline bool ir_is_matrix(const ir_type *type)
{
    return type->columns > 1;
}

static inline bool ir_is_opaque(const ir_type *type, gll_opaque_kind kind)
{
    return type->base == IR_OPAQUE && type->opaque.kind == kind;
}

/* With its sampler or without. */
static inline bool ir_is_texture(const ir_type *type)
{
    return ir_is_opaque(type, GLL_OPAQUE_TEXTURE) || ir_is_opaque(type, GLL_OPAQUE_COMBINED);
}

/* Whether the two are addressed alike, and give texels of one type. */
static inline bool ir_same_texels(ir_opaque a, ir_opaque b)
{
    return a.dimension == b.dimension && a.sampled == b.sampled && a.is_arrayed == b.is_arrayed &&
           a.is_multisampled == b.is_multisampled;
}

static inline const ir_type *ir_without_arrays(const ir_type *type)
{
    while (type->base == IR_ARRAY)
        type = type->element;
    return type;
}

/* A struct has at least one member. So one that is meant to be empty has a placeholder of this
 * name, which holds nothing of use and which hosts do not see. */
#define IR_PLACEHOLDER "gll_empty"

static inline bool ir_is_empty_struct(const ir_type *type)
{
    return type->base == IR_STRUCT && type->length == 1 &&
           !strcmp(type->members[0].name, IR_PLACEHOLDER);
}

/* The stride that std430 gives an array of this type. */
static inline uint32_t ir_natural_stride(const ir_type *element)
{
    return (uint32_t)util_align_up(element->size, element->alignment);
}

/* A stride of 0 asks for std430's. `at` places the error if a limit is passed. */
const ir_type *gll_ir_array_type(gll_shader *shader, gll_location at, const ir_type *element,
                                 uint32_t length, uint32_t stride);

enum { IR_STRUCT_BLOCK = 1, IR_STRUCT_EXPLICIT_LAYOUT = 2, IR_STRUCT_IMPLIED = 4 };

/* Copies its arguments. Without IR_STRUCT_EXPLICIT_LAYOUT the members get std430's offsets. */
const ir_type *gll_ir_struct_type(gll_shader *shader, gll_location at, const char *name,
                                  const ir_member *members, uint32_t count, unsigned flags);

/* Why no type has these properties, or null if one does. */
const char *gll_ir_opaque_problem(ir_opaque opaque);

/* Fails with that problem. The type's name is GLSL's. */
const ir_type *gll_ir_opaque_type(gll_shader *shader, gll_location at, ir_opaque opaque);

/* The first three parts of such a name: `u` `image` `2D`. Types that no texel has are null. */
extern const char *const gll_ir_sampled_prefixes[IR_SCALAR_COUNT];
extern const char *const gll_ir_opaque_stems[IR_OPAQUE_KIND_COUNT];
extern const char *const gll_ir_dimension_names[IR_DIMENSION_COUNT];

/* A type that is only a name: IR_UNDEFINED or IR_UNKNOWN. */
const ir_type *gll_ir_named_type(gll_shader *shader, ir_base base, const char *name);

/* Whether values of the two mix. An unknown type mixes with any. */
bool gll_ir_same_type(const ir_type *a, const ir_type *b);

/* What indexing gives: an element, a column or a component; null if it cannot be indexed. */
const ir_type *gll_ir_element_type(const ir_type *type);

/* How many there are of those; 0 for an unsized array. */
uint32_t gll_ir_element_count(const ir_type *type);

/* The same two, where a struct's members count as parts too. */
static inline uint32_t ir_part_count(const ir_type *type)
{
    return type->base == IR_STRUCT ? type->length : gll_ir_element_count(type);
}

static inline const ir_type *ir_part_type(const ir_type *type, uint32_t index)
{
    return type->base == IR_STRUCT ? type->members[index].type : gll_ir_element_type(type);
}

/* For messages: "vec3", "float[4]". The text is in the arena. */
const char *gll_ir_type_name(util_arena *arena, const ir_type *type);

/* Fails with "ROLE: expected WANTED, found TYPE". */
__attribute__((noreturn, cold)) void gll_ir_fail_type(gll_job *job, gll_location at,
                                                      const char *role, const char *wanted,
                                                      const ir_type *found);

/* Where a value lies in memory. Only a matrix's holder knows how it is laid out, so that travels
 * down from the struct member. Start with `(ir_place){.type = type}`. */
typedef struct ir_place {
    const ir_type *type;
    uint32_t offset;
    uint32_t matrix_stride;
    bool row_major;
} ir_place;

/* From one column of a matrix to the next; if it is row-major, from one row to the next. */
static inline uint32_t ir_matrix_stride(ir_place matrix)
{
    unsigned length = matrix.row_major ? matrix.type->columns : matrix.type->rows;
    return matrix.matrix_stride ? matrix.matrix_stride
                                : ir_vector_type(matrix.type->base, length)->alignment;
}

ir_place gll_ir_place_member(ir_place place, uint32_t member);

/* The first element, column or component; each further one lies `*stride` bytes on. */
ir_place gll_ir_place_element(ir_place place, uint32_t *stride);

/* Visits each scalar of a place, in the order of a constant's components. */
typedef void ir_scalar_visitor(void *context, ir_base base, uint32_t offset);
void gll_ir_place_scalars(ir_place place, ir_scalar_visitor *visit, void *context);

#endif
