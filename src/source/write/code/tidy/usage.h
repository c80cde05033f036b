/* How often each variable is used, and what evaluating a value may do. */
#ifndef GLL_SOURCE_WRITE_CODE_TIDY_USAGE_H
#define GLL_SOURCE_WRITE_CODE_TIDY_USAGE_H

#include "source/write/code/tidy/nodes.h"
#include "source/write/writer.h"

typedef struct tidy_variable {
    /* Whoever changes the code keeps these right. An out argument counts as both. */
    uint32_t reads;
    uint32_t writes;
    uint16_t loop_depth; /* of its declaration */
    uint8_t traits;      /* of reading it; 0 until they are known */
    bool is_local;       /* or a parameter */
    bool is_temporary;   /* a local whose name a compiler made up, so that no reader misses it */
} tidy_variable;

typedef struct tidy_usage {
    ir_builder b;
    util_arena *arena;
    glsl_writer *writer;
    bool is_declared[GLSL_OP_COUNT]; /* a variable has the name of this built-in */
    tidy_variable *variables;
    uint8_t *function_traits;
    bool has_inout;
    bool writes_memory; /* without which uniform blocks and textures cannot change */
} tidy_usage;

/* Counts, and removes the declarations of all locals. */
tidy_usage *gll_tidy_count_usage(glsl_writer *w);

static inline tidy_variable *tidy_variable_of(const tidy_usage *usage, const ir_var *var)
{
    return &usage->variables[var->id];
}

/* Whether a variable or a block has the name of this built-in, which then cannot be called. */
bool gll_tidy_is_hidden(const tidy_usage *usage, unsigned op);

/* For a value without effects that has been copied (1) or dropped (-1). */
void gll_tidy_count_reads(tidy_usage *usage, const ir_value *value, int change);

enum {
    TIDY_READS_LOCAL = 1 << 0,
    TIDY_READS_FIXED = 1 << 1,  /* what nothing changes, such as an input */
    TIDY_READS_SHARED = 1 << 2, /* what a call, or a store to something else, may change */
    TIDY_DERIVATIVE = 1 << 3,   /* it needs the neighbouring invocations to evaluate it too */
    TIDY_EFFECT = 1 << 4,       /* it must be evaluated once, in its turn */
    TIDY_RELAXED = 1 << 5,      /* it reads something of less than high precision */
};

/* Those of the node alone, without its operands. */
unsigned gll_tidy_traits(tidy_usage *usage, const ir_value *value);

typedef struct tidy_summary {
    uint32_t size; /* in nodes */
    unsigned traits;
} tidy_summary;

/* Adds a whole value to a summary. */
void gll_tidy_summarise(tidy_usage *usage, const ir_value *value, tidy_summary *summary);

static inline bool tidy_is_relaxed(const ir_var *var)
{
    return var->qualifiers & (IR_MEDIUMP | IR_LOWP);
}

static inline bool tidy_is_derivative(const ir_value *value)
{
    if (value->kind == IR_TEXTURE)
        return value->texture_op == IR_TEXTURE_TEX || value->texture_op == IR_TEXTURE_TXB ||
               value->texture_op == IR_TEXTURE_LOD;
    if (value->kind != IR_EXPRESSION || value->op >= IR_OP_COUNT)
        return value->kind == IR_EXPRESSION && value->op == GLSL_fwidth;
    return gll_ir_ops[value->op].flags & IR_OP_CONTEXT &&
           gll_ir_ops[value->op].signature != IR_SIG_LENGTH;
}

/* glslang gets these wrong for constant operands. */
static inline bool tidy_is_misfolded(const ir_value *value)
{
    if (ir_is_op(value, IR_abs) || ir_is_op(value, IR_sign))
        return ir_base_in(value->type->base, IR_TYPES_INTEGER & ~IR_TYPES_INT32);
    return ir_is_op(value, IR_round_even) ||
           (ir_is_op(value, IR_mod) && ir_is_float(value->type->base));
}

/* Whether the statement itself, apart from its values and its target, has an effect. */
static inline bool tidy_is_action(const ir_stmt *stmt)
{
    return stmt->kind == IR_DISCARD || stmt->kind == IR_DEMOTE || stmt->kind == IR_BARRIER ||
           stmt->kind == IR_EMIT_VERTEX || stmt->kind == IR_END_PRIMITIVE;
}

#endif
