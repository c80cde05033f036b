/* The state that the patcher's files share.
 *
 * The module is copied instruction by instruction. An operation that the plan removes becomes a
 * call to its recipe, with the same result id. A type is "wide" if it holds a 64-bit scalar that
 * the plan removes; values of such types keep their ids too, and get new types:
 *
 *     scalar   uvec2, low word first        2-vector   uvec4
 *     matrix   an array of its columns      3, 4       struct { uvec4 words[2]; }
 *
 * The struct spares GLSL ES the arrays of arrays that it lacks. Where a host or another stage sees
 * the data, its type follows the original's names and bytes instead: see patch_shape.
 */
#ifndef GLL_SPIRV_PATCH_PATCHER_H
#define GLL_SPIRV_PATCH_PATCHER_H

#include "spirv/operation.h"
#include "spirv/spirv.h"
#include "util/map.h"

typedef UTIL_ARRAY(uint32_t) patch_words;

/* What is known of an id of the input. */
typedef struct patch_item {
    const ir_type *numeric;          /* of a scalar, vector or matrix type */
    const struct patch_place *place; /* of a pointer to something wide */
    uint32_t value_type;             /* of a wide type, once that is made */
    uint32_t foreign_type;           /* of a number that an unknown instruction gives */
    uint32_t sibling;                /* of a variable that is split: the second one */
    uint8_t depth;                   /* of a type */
    bool is_wide;                    /* a type, which is left out with its names and decorations */
    bool is_written;                 /* a type, which may have been needed ahead of its turn */
    bool is_forward;                 /* a pointer type, which may be used ahead of its definition */
    bool is_replaced;                /* a result, which another instruction now gives */
    bool is_dropped; /* another entry point's, or a pointer that lives on only in its `place` */
    bool has_fast_math_default; /* an entry point, in the output */
} patch_item;

/* Float types, by what the execution modes ask of them. */
typedef struct patch_float_modes {
    ir_type_set flushed;   /* DenormFlushToZero */
    ir_type_set unflushed; /* not that, for some entry point that reaches the function */
    ir_type_set truncated; /* RoundingModeRTZ */
} patch_float_modes;

typedef struct patcher {
    spirv_module *module;
    util_arena *arena;
    lower_plan plan;
    ir_type_set wide_types;
    patch_item *items; /* by the input's ids */
    uint32_t bound;
    uint32_t glsl_set;          /* 0 until it is needed */
    uint32_t function;          /* in hand */
    const uint32_t *only_entry; /* the OpEntryPoint that stays, if others go */
    ir_type_set enabled_types;  /* those with a capability for arithmetic, in the output */
    bool has_wide_types;
    bool has_fragment_stage;
    bool changed;

    patch_float_modes *float_modes; /* by function; null unless a mode flushes or truncates */
    uint32_t kept_controls;         /* a bit for each kind of mode that takes a width */
    uint32_t dropped_controls;
    bool has_float_controls_2;

    /* What is added to the input's preamble, and all that follows it. */
    patch_words capabilities;
    patch_words names;
    patch_words annotations;
    patch_words declarations;
    patch_words code;
    uint32_t newest_value; /* where in `code` the last gll_patch_value starts */

    util_map interned;
    util_map shapes;
    util_map recipes;
    util_map split_vectors;
    const ir_type *long_vector; /* the tree's type for 3 and 4 wide components */
    ir_builder b;               /* of the scratch shader that holds the recipes */
    patch_words function_ids;   /* by the ids of its functions; 0 until one is called */
    UTIL_ARRAY(ir_function *) unexported;
} patcher;

/* A count and an array, for the calls below. C does not order the evaluation of arguments, so to
 * keep the output's ids the same everywhere, at most one argument of a call may make anything. */
#define PATCH_LIST(...)                                                                            \
    (uint32_t) UTIL_COUNT(((const uint32_t[]){__VA_ARGS__})), ((const uint32_t[]){__VA_ARGS__})

/* Any word of an unknown instruction may be an id. Such a word may be past the bound. */
static inline bool patch_may_be_id(const uint32_t *instruction, uint32_t word)
{
    const spirv_opcode *row = spirv_describe(spirv_op(instruction));
    return spirv_word_is_id(row, word) || !row->name ||
           (spirv_op(instruction) == SpvOpPhi && word > 2);
}

/* 0 for none. An unknown instruction has its result in the second word, after a type. */
static inline uint32_t patch_result_of(const spirv_module *module, const uint32_t *instruction)
{
    const spirv_opcode *row = spirv_describe(spirv_op(instruction));
    if (row->name)
        return row->result_word ? instruction[row->result_word] : 0;
    bool has_result = spirv_length(instruction) > 2 && instruction[1] < module->bound &&
                      instruction[2] < module->bound && !module->ids[instruction[2]].definition &&
                      !spirv_value_or_null(module, instruction[1]);
    return has_result ? instruction[2] : 0;
}

/* ---- emit.c ---- */

uint32_t gll_patch_new_id(patcher *p);
void gll_patch_append(patcher *p, patch_words *to, uint32_t count, const uint32_t *words);
void gll_patch_put(patcher *p, patch_words *to, SpvOp op, uint32_t count, const uint32_t *operands);

/* Adds operands to the instruction that starts at `start` and ends the section. */
void gll_patch_extend(patcher *p, patch_words *to, uint32_t start, uint32_t count,
                      const uint32_t *operands);
void gll_patch_extend_by_string(patcher *p, patch_words *to, uint32_t start, const char *text);

/* Copies an instruction, and returns the copy, which is valid until the section grows. */
uint32_t *gll_patch_copy(patcher *p, patch_words *to, const uint32_t *instruction);

/* Appends an instruction with a new result to the code. */
uint32_t gll_patch_value(patcher *p, SpvOp op, uint32_t type, uint32_t count,
                         const uint32_t *operands);

/* Makes a value the result of an instruction of the input. */
void gll_patch_finish(patcher *p, const uint32_t *instruction, uint32_t value);

/* `member` may be SPIRV_WHOLE. */
void gll_patch_name(patcher *p, uint32_t id, uint32_t member, const char *name);

/* Notes a type of the input that must not be declared twice. */
void gll_patch_register_type(patcher *p, const uint32_t *instruction);

/* Notes a capability of the input, which need not be added for a recipe. */
void gll_patch_register_capability(patcher *p, uint32_t capability);

/* Types and constants, each declared once. */
uint32_t gll_patch_intern_type(patcher *p, SpvOp op, uint32_t count, const uint32_t *operands);
uint32_t gll_patch_type(patcher *p, const ir_type *type);
uint32_t gll_patch_pointer_type(patcher *p, uint32_t storage_class, uint32_t pointee);
uint32_t gll_patch_intern_constant(patcher *p, SpvOp op, uint32_t type, uint32_t count,
                                   const uint32_t *operands);
uint32_t gll_patch_constant(patcher *p, const ir_type *type, const uint64_t *bits);
uint32_t gll_patch_uint(patcher *p, uint32_t value);

/* `length` is a constant's id, or 0 for a run-time array; a stride of 0 is not declared. */
uint32_t gll_patch_array_type(patcher *p, uint32_t element, uint32_t length, uint32_t stride);

static inline uint32_t patch_words_type(patcher *p, unsigned count)
{
    return gll_patch_type(p, ir_vector_type(IR_UINT, count));
}

/* ---- shapes.c ---- */

enum { PATCH_QUAD_SIZE = 16 };

/* Who sees the data. */
typedef enum patch_rules {
    PATCH_PRIVATE,
    PATCH_LOOSE,   /* a uniform outside any block */
    PATCH_STAGE,   /* an input or an output */
    PATCH_UNIFORM, /* a uniform block */
    PATCH_STORAGE, /* any other block */
} patch_rules;

typedef enum patch_form {
    PATCH_UNCHANGED,
    PATCH_SCALAR,
    PATCH_ARRAY,
    PATCH_STRUCT,
    PATCH_COLUMNS,  /* a matrix */
    PATCH_ROWS,     /* a row-major one */
    PATCH_QUAD,     /* vectors: uvec4 */
    PATCH_QUADS,    /* uvec4[2] */
    PATCH_WRAPPED,  /* that, in a struct */
    PATCH_PAIRS,    /* uvec2[3], where only 24 bytes are free */
    PATCH_SIBLINGS, /* a uvec4 and a uvec2, members or variables, where that array cannot stand */
} patch_form;

typedef struct patch_member {
    const struct patch_shape *shape;
    uint32_t index; /* in the new struct */
} patch_member;

/* How a type of the input is held. */
typedef struct patch_shape {
    patch_form form;
    uint32_t original; /* 0 for a matrix's row */
    uint32_t type;
    const ir_type *numeric; /* the original, if it is that */
    uint32_t length;        /* members or elements; 0 unless that is a plain constant */
    const struct patch_shape *element;
    const patch_member *members;
    bool is_aligned_to_32; /* the original, in std140 */
} patch_shape;

const patch_shape *gll_patch_shape(patcher *p, uint32_t type, patch_rules rules);

/* PATCH_SIBLINGS for an input or an output, or an array of that with one for each vertex. */
const patch_shape *gll_patch_split_shape(patcher *p, uint32_t type);

/* The new type of values, as a tree's type: of a scalar, a vector, a matrix or a pair of those. */
const ir_type *gll_patch_value_tree_type(patcher *p, const ir_type *type);

static inline bool patch_is_wide_value(const patcher *p, uint32_t id)
{
    const uint32_t *definition = spirv_value_or_null(p->module, id);
    return definition && p->items[definition[1]].is_wide;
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

/* ---- entries.c ---- */

/* Sets `only_entry` if the options choose one of several, and checks their work group. */
void gll_patch_choose_entry(patcher *p, const gll_options *options);

/* Whether this is an entry point that goes, or an execution mode of one. */
bool gll_patch_drops_entry(const patcher *p, const uint32_t *instruction);

/* Hands the entry points' float modes down to their callees, and drops what only others need. */
void gll_patch_follow_entries(patcher *p);

/* Drops all that a function defines, and returns its OpFunctionEnd. */
const uint32_t *gll_patch_drop_function(patcher *p, const uint32_t *function);

/* ---- float_modes.c ---- */

void gll_patch_survey_mode(patcher *p, const uint32_t *mode);

/* Whether this is a mode for a wide type, or a capability or an extension that only those need. */
bool gll_patch_drops_float_control(const patcher *p, const uint32_t *instruction);

/* Writes what must stand in for a mode that is dropped, if anything. */
void gll_patch_replace_mode(patcher *p, patch_words *to, const uint32_t *mode);

/* The float types on which a recipe works out of the driver's sight. */
typedef struct patch_float_use {
    ir_type_set computed; /* operands and results */
    ir_type_set rounded;
    ir_type_set packed; /* inside an integer */
} patch_float_use;

/* Adds an expression that is about to be lowered. */
void gll_patch_note_floats(patch_float_use *use, const ir_value *expression, bool is_wide);

/* Fails if the recipe for a result cannot obey its modes. Gives the types that it must flush. */
ir_type_set gll_patch_check_float_modes(patcher *p, uint32_t result, patch_float_use use);

/* Subnormals become zeros of their sign. */
ir_value *gll_patch_flush(ir_builder *b, ir_value *x);

/* Doubles that are exact as floats, and that round to the same halves as `x` in every mode. */
ir_value *gll_patch_shorten_for_half(ir_builder *b, ir_value *x);

/* ---- decorations.c ---- */

/* An id's name, or else its number, for a message. */
const char *gll_patch_label(patcher *p, uint32_t id);
const char *gll_patch_member_name(patcher *p, uint32_t type, uint32_t member);

/* In these, `member` may be SPIRV_WHOLE. The last is for the second of PATCH_SIBLINGS, and takes a
 * decoration of the original. */
void gll_patch_decorate(patcher *p, uint32_t id, uint32_t member, SpvDecoration kind);
void gll_patch_copy_decoration(patcher *p, const spirv_decoration *decoration, uint32_t id,
                               uint32_t member);
void gll_patch_decorate_sibling(patcher *p, const spirv_decoration *decoration, uint32_t id,
                                uint32_t member);

/* Whether a decoration of an id of the input still holds. */
bool gll_patch_keeps_decoration(const patcher *p, uint32_t id, uint32_t kind);

/* ---- declarations.c, variables.c, locations.c, preamble.c ---- */

/* Notes which types are wide, ahead of all else. */
void gll_patch_survey_type(patcher *p, const uint32_t *instruction);
void gll_patch_survey_forward_pointer(patcher *p, const uint32_t *instruction);
patch_rules gll_patch_rules(uint32_t storage_class);

/* The new type of values of a type of the input. */
uint32_t gll_patch_value_type(patcher *p, uint32_t type);

/* A constant of the input, as a variable of that shape holds it. */
uint32_t gll_patch_constant_in_shape(patcher *p, const uint32_t *constant,
                                     const patch_shape *shape);

void gll_patch_declaration(patcher *p, const uint32_t *instruction);
void gll_patch_variable(patcher *p, const uint32_t *instruction, patch_words *to);

/* Copies an instruction with its result type replaced. */
uint32_t *gll_patch_retype(patcher *p, patch_words *to, const uint32_t *instruction);

/* Fails where a variable would outgrow its locations, unless splitting it helps. */
void gll_patch_check_locations(patcher *p);

/* Whether that found that a variable, or a member of a block's type, must be split. */
bool gll_patch_is_split(const patcher *p, uint32_t id, uint32_t member);

/* The first instruction after the annotations. */
const uint32_t *gll_patch_preamble_end(const spirv_module *module);

/* Whether this is a capability, an extension, a set or a mode that the output does without. */
bool gll_patch_drops_feature(const patcher *p, const uint32_t *instruction);
void gll_patch_write_preamble(patcher *p, patch_words *to);

/* ---- vectors.c ---- */

/* An index, as an int: SPIRV-Cross multiplies it by one when it flattens an array of arrays. */
typedef struct patch_index {
    uint32_t id; /* 0 for none */
    uint32_t value;
    bool is_constant;
} patch_index;

patch_index gll_patch_index(patcher *p, uint32_t id);
patch_index gll_patch_constant_index(patcher *p, uint32_t value);

/* These take the original's type, and work on the new values. */
uint32_t gll_patch_component(patcher *p, const ir_type *type, uint32_t vector, uint32_t index);
uint32_t gll_patch_dynamic_component(patcher *p, const ir_type *type, uint32_t vector,
                                     uint32_t index);
uint32_t gll_patch_join(patcher *p, const ir_type *type, const uint32_t *components);

/* Rewrites an instruction that moves wide values without looking at them; false for others. */
bool gll_patch_move_values(patcher *p, const uint32_t *instruction);

/* Emits an OpSwitch on a wide selector, with the merge instruction that precedes it. */
void gll_patch_switch(patcher *p, const uint32_t *merge, const uint32_t *instruction);

/* ---- memory.c ---- */

void gll_patch_note_variable(patcher *p, const uint32_t *instruction, const patch_shape *shape);

/* Rewrites an access chain, a load or a store that involves a wide type; false for others. */
bool gll_patch_access(patcher *p, const uint32_t *instruction);

/* Stores a scalar or a vector through a pointer of the input. */
void gll_patch_store(patcher *p, uint32_t pointer, uint32_t value);

/* ---- recipes.c, export.c, export_operations.c ---- */

/* Emits a call if the instruction is an operation that must go; otherwise returns false. */
bool gll_patch_operation(patcher *p, const uint32_t *instruction, bool is_wide);

/* The id of a function of the scratch shader, which will be exported. */
uint32_t gll_patch_function_id(patcher *p, ir_function *function);
void gll_patch_export_functions(patcher *p);

/* Emits an expression whose operands have these ids. */
uint32_t gll_patch_export_operation(patcher *p, const ir_value *expression, uint32_t *operands);

#endif
