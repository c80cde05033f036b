/* The patcher's lowest layer: what is known of the input. Above it lie shapes.h, values.h and
 * phases.h, in that order.
 *
 * A type is "wide" if it holds a 64-bit scalar that the plan removes.
 */
#ifndef GLL_SPIRV_PATCH_PATCHER_H
#define GLL_SPIRV_PATCH_PATCHER_H

#include "spirv/common.h"
#include "spirv/spirv.h"
#include "spirv/write/emit.h"

/* Float types, by what the execution modes ask of them. */
typedef struct patch_float_modes {
    ir_type_set flushed;   /* DenormFlushToZero */
    ir_type_set unflushed; /* not that, for some entry point that reaches the function */
    ir_type_set truncated; /* RoundingModeRTZ */
} patch_float_modes;

/* What is known of an id of the input. */
typedef struct patch_item {
    const ir_type *numeric;          /* of a scalar, vector or matrix type */
    const struct patch_place *place; /* of a pointer to something wide: see memory.c */
    bool *is_split;                  /* null, or by member: see locations.c. A variable has one. */
    uint32_t value_type;             /* of a wide type, once that is made */
    uint32_t foreign_type;           /* of a number that an unknown instruction gives */
    uint32_t sibling;                /* of a variable that is split: the second one */
    patch_float_modes modes;         /* of a function */
    uint8_t alignment;               /* of a type: the size of its largest scalar */
    uint8_t depth;                   /* of a type */
    bool is_wide;                    /* a type, which is left out with its names and decorations */
    bool refers_to_wide; /* a buffer reference's type, which stays and gets a new pointee */
    bool is_forward;     /* a pointer type, which may be used ahead of its definition */
    bool is_replaced;    /* a result, which another instruction now gives */
    bool is_dropped;     /* another entry point's, or a pointer that lives on only in its `place` */
} patch_item;

typedef struct patcher {
    spirv_module *module;
    util_arena *arena;
    const lower_plan *plan;
    ir_type_set wide_types;
    patch_item *items;          /* by the input's ids */
    const uint32_t *only_entry; /* the OpEntryPoint that stays, if others go */
    bool has_fragment_stage;
    bool has_subgroup_arithmetic; /* the capability, in the output */
    bool casts_addresses;         /* between pointers and uvec2 */
    spirv_emitter *out;
    spirv_stream helpers;            /* functions from helpers.h, which follow the code */
    uint32_t function;               /* the one that is being patched */
    util_map recipes;                /* these two are recipes.c's */
    struct spirv_exporter *exporter; /* null until a recipe is called */
    ir_builder b;                    /* of the scratch shader that holds the recipes */
    util_map shapes;                 /* these two hold what shapes.c has made */
    const ir_type *vector_types[4];  /* the tree's types of wide values, by their rows less one */
} patcher;

/* Any word of an unknown instruction may be an id. Such a word may be past the bound. */
static inline bool patch_may_be_id(const uint32_t *instruction, uint32_t word)
{
    const spirv_opcode *row = spirv_describe(spirv_op(instruction));
    return spirv_word_is_id(row, word) || !row->name ||
           (spirv_op(instruction) == SpvOpPhi && word > 2);
}

/* Whether this is an entry point that goes, or an execution mode of one. */
bool gll_patch_drops_entry(const patcher *p, const uint32_t *instruction);

/* ---- Types and values ---- */

/* Fills in the items of the types, ahead of all else. Returns whether any is wide. */
bool gll_patch_read_types(patcher *p);

static inline bool patch_is_type(SpvOp op)
{
    return op >= SpvOpTypeVoid && op <= SpvOpTypeFunction;
}

static inline bool patch_is_wide_value(const patcher *p, uint32_t id)
{
    const uint32_t *definition = spirv_value_or_null(p->module, id);
    return definition && p->items[definition[1]].is_wide;
}

static inline bool patch_refers_to_wide(const patcher *p, uint32_t id)
{
    const uint32_t *definition = spirv_value_or_null(p->module, id);
    return definition && p->items[definition[1]].refers_to_wide;
}

/* Whether a type is that of a buffer reference. */
static inline bool patch_is_reference(const patcher *p, uint32_t type)
{
    uint32_t at = p->module->ids[type].definition;
    const uint32_t *definition = p->module->words + at;
    return at && spirv_op(definition) == SpvOpTypePointer &&
           definition[2] == SpvStorageClassPhysicalStorageBuffer;
}

/* The type of a value, also of a number from an unknown instruction. */
static inline uint32_t patch_type_of(const patcher *p, uint32_t id)
{
    uint32_t type = id < p->module->bound ? p->items[id].foreign_type : 0;
    return type ? type : spirv_type_of(p->module, id);
}

/* Fails unless the type is a scalar, a vector or a matrix. */
const ir_type *gll_patch_numeric(patcher *p, uint32_t type);

/* False unless the id is an integer OpConstant. A value too large for 32 bits gives UINT32_MAX. */
bool gll_patch_read_integer(patcher *p, uint32_t id, uint32_t *value);

/* A length or a size. A specialisation constant gives its default, and a computed one 1. */
uint32_t gll_patch_default_value(patcher *p, uint32_t id);

static inline uint32_t patch_words_type(patcher *p, unsigned count)
{
    return gll_emit_type(p->out, ir_vector_type(IR_UINT, count));
}

static inline uint32_t patch_bools_type(patcher *p, unsigned count)
{
    return gll_emit_type(p->out, ir_vector_type(IR_BOOL, count));
}

/* An id's name, or else its number, for a message. */
const char *gll_patch_label(patcher *p, uint32_t id);
const char *gll_patch_member_name(patcher *p, uint32_t type, uint32_t member);

/* ---- decorations.c ---- */

enum { PATCH_QUAD_SIZE = 16 }; /* of a uvec4 */

/* `member` may be SPIRV_WHOLE. The second is for the latter of WIDE_SIBLINGS. */
void gll_patch_copy_decoration(patcher *p, const spirv_decoration *decoration, uint32_t id,
                               uint32_t member);
void gll_patch_decorate_sibling(patcher *p, const spirv_decoration *decoration, uint32_t id,
                                uint32_t member);

/* Whether a decoration of an id of the input still holds. */
bool gll_patch_keeps_decoration(const patcher *p, uint32_t id, uint32_t kind);

#endif
