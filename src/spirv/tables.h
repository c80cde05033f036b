/* SPIR-V's words for the tree's, apart from arithmetic. The importer reads each table one way, and
 * the writer the other: where several rows have one meaning, it takes the first that fits. */
#ifndef GLL_SPIRV_TABLES_H
#define GLL_SPIRV_TABLES_H

#include "ir/format.h"
#include "spirv/read/grammar.h"

enum { SPIRV_NONE = INT32_MAX };

/* By the tree's numbers; SPIRV_NONE where SPIR-V has nothing of its own. */
extern const uint32_t gll_spirv_built_ins[IR_BUILT_IN_COUNT];
extern const uint32_t gll_spirv_image_formats[IR_FORMAT_COUNT];
extern const uint32_t gll_spirv_dimensions[IR_DIMENSION_COUNT];

/* ---- Execution modes. The list ends with IR_SETTING_COUNT. ---- */

typedef struct spirv_mode_row {
    uint32_t mode;
    ir_setting setting;
} spirv_mode_row;

extern const spirv_mode_row gll_spirv_modes[];

/* ---- Decorations that a variable or a member carries. The list ends with SPIRV_NONE. ---- */

typedef enum spirv_carrier { SPIRV_QUALIFIER, SPIRV_LAYOUT, SPIRV_INTERPOLATION } spirv_carrier;

typedef struct spirv_decoration_row {
    uint32_t kind;
    spirv_carrier carrier;
    uint32_t meaning; /* a qualifier's bit, an ir_layout or a gll_interpolation */
} spirv_decoration_row;

extern const spirv_decoration_row gll_spirv_decorations[];

/* ---- Atomics and subgroups. The lists end with OpNop. ---- */

typedef enum spirv_atomic_operand {
    SPIRV_GIVEN,
    SPIRV_GIVEN_SIGNED,
    SPIRV_GIVEN_UNSIGNED,
    SPIRV_NEGATED,
    SPIRV_ONE,
    SPIRV_MINUS_ONE,
} spirv_atomic_operand;

typedef struct spirv_atomic_row {
    SpvOp op;
    ir_intrinsic in_memory;
    ir_intrinsic in_image;
    spirv_atomic_operand operand;
} spirv_atomic_row;

extern const spirv_atomic_row gll_spirv_atomics[];

/* For the opcodes from OpAtomicExchange to OpAtomicXor. */
static inline const spirv_atomic_row *spirv_atomic_of(SpvOp op)
{
    return &gll_spirv_atomics[op - SpvOpAtomicExchange];
}

typedef struct spirv_subgroup_row {
    SpvOp op;
    SpvCapability capability;
    ir_type_set types;        /* of the first operand */
    ir_intrinsic variants[4]; /* by the GroupOperation or the direction, if there is one */
} spirv_subgroup_row;

extern const spirv_subgroup_row gll_spirv_subgroup_operations[];

/* Whether it is one of SPIR-V 1.3's, whose first operand is a scope. */
static inline bool spirv_is_scoped(SpvOp op)
{
    return op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap;
}

#endif
