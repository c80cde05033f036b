/* Reads a constant or the original in place of a private variable that holds a copy of it, whole or
 * component by component. What becomes constant is folded at once, so a chain takes one walk.
 *
 *     n = 2;  m = n * 3;                     n = 2;  m = 6;
 *     v = vec2(w.z, 1.0);       becomes      v = vec2(w.z, 1.0);
 *     f(m, v.x, v.y);                        f(6, w.z, 1.0);
 *
 * No computation and no load from memory moves. The copies stay, for `dce`.
 */
#include "glsl/lower.h"
#include "glsl/opt/fold.h"
#include "glsl/opt/versions.h"

/* Where one component came from. */
typedef struct origin {
    opt_moment since;
    ir_var *var;   /* null for a constant */
    uint64_t word; /* the variable's component, or the constant's bits */
} origin;

/* What a variable holds, unless it has changed since. */
typedef struct contents {
    opt_moment since;
    ir_value *whole; /* a constant, a var_ref or null */
    origin components[4];
} contents;

typedef struct propagator {
    ir_builder b;
    util_arena *scratch;
    const opt_walk *walk;
    contents **variables; /* by id; null until it is assigned */
    uint64_t replaced;
} propagator;

/* ---- What is known ---- */

static const contents *contents_of(const propagator *p, const ir_var *var)
{
    static const contents NOTHING;
    const contents *known = p->variables[var->id];
    return known && gll_opt_version(p->walk, var) <= known->since.time ? known : &NOTHING;
}

/* Whether a copy that was made then still equals its source: a variable, or null for a constant. */
static bool still_holds(const propagator *p, opt_moment then, const ir_var *source)
{
    if (!source)
        return gll_opt_has_passed(p->walk, then);
    return gll_opt_is_in_scope(p->walk, then) && gll_opt_version(p->walk, source) < then.time;
}

/* ---- Reading ---- */

/* `read` is a var_ref or a swizzle of one. Null unless its components have one source. */
static ir_value *read_components(propagator *p, const ir_value *read, const contents *known)
{
    unsigned rows = read->type->rows, swizzle = 0;
    uint64_t words[4];
    ir_var *source = NULL;
    bool is_in_order = true;
    for (unsigned i = 0; i < rows; i++) {
        const origin *from =
            &known->components[read->kind == IR_SWIZZLE ? ir_swizzle_component(read, i) : i];
        if (!still_holds(p, from->since, from->var) || (i > 0 && from->var != source))
            return NULL;
        source = from->var;
        words[i] = from->word;
        swizzle |= (unsigned)(from->word & 3) << (2 * i);
        is_in_order &= from->word == i;
    }
    if (!source)
        return gll_ir_constant(&p->b, read->type, words);
    ir_value *whole = ir_load(&p->b, source);
    return is_in_order && source->type == read->type ? whole
                                                     : gll_ir_swizzle(&p->b, whole, swizzle, rows);
}

static ir_value *read_whole(const propagator *p, const ir_var *var, const contents *known)
{
    if (known->whole && still_holds(p, known->since, ir_root_var(known->whole)))
        return known->whole;
    return ir_is_numeric(var->type) ? gll_opt_lasting_value(p->walk, var) : NULL;
}

/* What may stand for a read of a variable, or null. */
static ir_value *original_of(propagator *p, const ir_value *read)
{
    const ir_value *ref = read->kind == IR_SWIZZLE ? read->src[0] : read;
    if (ref->kind != IR_VAR_REF)
        return NULL;
    const contents *known = contents_of(p, ref->var);
    ir_value *original = ir_is_scalar_or_vector(ref->type) ? read_components(p, read, known) : NULL;
    return original || read != ref ? original : read_whole(p, ref->var, known);
}

/* Of a place, only the indices are read. */
static ir_value *follow(propagator *p, ir_value *value, bool is_place)
{
    p->b.at = value->at;
    ir_value *original = is_place ? NULL : original_of(p, value);
    if (original) {
        p->replaced++;
        return original;
    }

    uint64_t replaced_before = p->replaced;
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i])
            value->src[i] = follow(p, value->src[i], is_place && i == 0);
    }
    if (p->replaced == replaced_before)
        return value;
    ir_measure_height(value);
    p->b.at = value->at;
    return is_place ? value : gll_opt_fold(&p->b, value);
}

/* ---- Assigning ---- */

/* Whether `source` costs no more to read than `copy`, and means the same to a driver. In GLSL an
 * operand's precision decides the operation's, and `precise` reaches back through copies. */
static bool may_stand_for(const ir_var *source, const ir_var *copy)
{
    if (!source->type->is_concrete || (opt_may_round(source) && !opt_may_round(copy)))
        return false;
    if (ir_is_private(source))
        return !(copy->qualifiers & ~source->qualifiers & (IR_PRECISE | IR_INVARIANT));
    return ir_is_numeric(source->type) &&
           (source->mode == IR_MODE_INPUT || source->mode == IR_MODE_SYSTEM ||
            source->mode == IR_MODE_UNIFORM);
}

/* Where `copy` gets this component of `value` from; zeros if it is computed. */
static origin origin_of(const propagator *p, const ir_var *copy, const ir_value *value, unsigned i)
{
    opt_moment now = gll_opt_now(p->walk);
    if (!ir_is_scalar_or_vector(value->type))
        return (origin){0};
    if (ir_is_constant(value))
        return (origin){now, NULL, value->bits[i]};
    if (value->kind == IR_SWIZZLE)
        return origin_of(p, copy, value->src[0], ir_swizzle_component(value, i));
    if (ir_is_op(value, IR_vector))
        return origin_of(p, copy, value->src[i], 0);
    if (value->kind != IR_VAR_REF || !may_stand_for(value->var, copy))
        return (origin){0};

    const origin *earlier = &contents_of(p, value->var)->components[i];
    bool goes_further = still_holds(p, earlier->since, earlier->var) &&
                        (!earlier->var || may_stand_for(earlier->var, copy));
    return goes_further ? (origin){now, earlier->var, earlier->word} : (origin){now, value->var, i};
}

/* A constant array or struct would be spelt out at each use, so it is not followed. */
static bool is_whole_copy(const ir_var *var, unsigned mask, const ir_value *value)
{
    if (mask && mask != util_low_mask(var->type->rows))
        return false;
    if (ir_is_constant(value))
        return ir_is_numeric(value->type);
    return value->kind == IR_VAR_REF && may_stand_for(value->var, var);
}

static void learn(propagator *p, const ir_var *var, unsigned mask, ir_value *value)
{
    if (!ir_is_private(var) || !var->type->is_concrete)
        return;
    contents now = *contents_of(p, var);
    now.since = gll_opt_now(p->walk);
    now.whole = is_whole_copy(var, mask, value) ? value : NULL;
    for (unsigned i = 0, taken = 0; i < 4; i++) {
        if (mask >> i & 1)
            now.components[i] = origin_of(p, var, value, taken++);
    }
    if (!p->variables[var->id])
        p->variables[var->id] = UTIL_NEW(p->scratch, contents);
    *p->variables[var->id] = now;
}

static void visit(const opt_walk *walk, ir_block *block, ir_stmt *stmt, void *context)
{
    propagator *p = context;
    p->walk = walk;
    (void)block;
    for (unsigned i = 0; i < stmt->count; i++) {
        if (stmt->kind != IR_CALL || stmt->src[i])
            stmt->src[i] = follow(p, stmt->src[i], opt_may_write(stmt, i));
    }

    if (stmt->kind == IR_ASSIGN && stmt->src[0]->kind == IR_VAR_REF) {
        learn(p, stmt->src[0]->var, stmt->mask, stmt->src[1]);
    } else if (stmt->kind == IR_DECLARE && ir_var_extras(stmt->var)->initializer) {
        const ir_type *type = stmt->var->type;
        unsigned mask = ir_is_scalar_or_vector(type) ? (unsigned)util_low_mask(type->rows) : 0;
        learn(p, stmt->var, mask, ir_var_extras(stmt->var)->initializer);
    }
}

static bool run(ir_shader *shader)
{
    util_arena *scratch = gll_arena_create(shader->job->scratch);
    propagator p = {
        .b.shader = shader,
        .scratch = scratch,
        .variables = UTIL_NEW_ARRAY(scratch, contents *, shader->var_count),
    };
    gll_opt_walk(shader, scratch, visit, &p);
    gll_arena_destroy(scratch);
    return p.replaced > 0;
}

const lower_pass gll_pass_propagate = {
    .name = "propagate",
    .summary = "reads of a variable that holds a copy or a constant",
    .accuracy = GLL_TIDYING,
    .run = run,
};

/* Proof.
 * (check :test golden :how "the interpreter, before and after")
 */
