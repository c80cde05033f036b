/* Computes equal expressions once. Values get numbers: equal operations on equal numbers get the
 * same one, and a variable has the number of what was last assigned to it. A value whose number has
 * been computed on every way here is read from a variable instead.
 *
 *     x = (a + b) * c;                       common = a + b;  x = common * c;
 *     if (p) y = (b + a) * c;    becomes     if (p) y = x;
 *     z = (a + b) * d;                       z = common * d;
 *
 * The first computation stays where it is, so nothing runs that did not.
 */
#include "glsl/lower.h"
#include "glsl/opt/versions.h"
#include "ir/iterate.h"
#include "util/map.h"

/* The first computation of a number, in the part of the code that it reaches. */
typedef struct computation {
    opt_moment at;
    ir_block *block;
    ir_stmt *stmt;
    ir_value **link;
    ir_var *temporary; /* null until it is needed again */
} computation;

/* Its address is the number. */
typedef struct number {
    computation *first;
} number;

typedef struct assignment {
    opt_moment at;
    number *value;
} assignment;

/* One for each node of the value in hand, parents first. */
typedef struct node {
    number *number;
    uint32_t end; /* the index after its operands' nodes */
    bool is_constant;
    bool reads_rounded; /* a variable for which opt_may_round holds */
} node;

typedef struct eliminator {
    ir_builder b;
    util_arena *scratch;
    util_map numbers;        /* by key */
    assignment *assignments; /* by variable id: the last */
    UTIL_ARRAY(computation *) computations;
    bool progress;

    const opt_walk *walk;
    ir_block *block;
    ir_stmt *stmt;
    UTIL_ARRAY(node) nodes;
} eliminator;

/* ---- Numbering ---- */

/* The kinds of key besides those of ir_value_kind. */
enum { KEY_DECLARED = IR_TEXTURE + 1, KEY_MASKED };

/* What makes values equal. The longest is a matrix constant's. */
typedef struct key {
    uint64_t words[2 + 16];
    unsigned count;
} key;

static void add_word(key *k, uint64_t word)
{
    k->words[k->count++] = word;
}

/* Other types follow from the operands, and equal ones need not be the same pointer. */
static void start_key(key *k, unsigned kind, uint32_t detail, const ir_type *type)
{
    k->count = 0;
    add_word(k, (uint64_t)kind << 32 | detail);
    add_word(k, ir_is_numeric(type) ? (uintptr_t)type : 0);
}

static number *unique_number(eliminator *e)
{
    return UTIL_NEW(e->scratch, number);
}

static number *number_for(eliminator *e, const key *k)
{
    size_t size = k->count * sizeof *k->words;
    number *found = gll_map_find(&e->numbers, k->words, size);
    if (found)
        return found;
    const void *kept = util_duplicate(e->scratch, k->words, size);
    return *gll_map_entry(e->scratch, &e->numbers, kept, size) = unique_number(e);
}

static number *number_of_variable(eliminator *e, const ir_var *var)
{
    uint32_t version = gll_opt_version(e->walk, var);
    const assignment *last = &e->assignments[var->id];
    if (version == OPT_VOLATILE)
        return unique_number(e);
    if (version <= last->at.time && gll_opt_has_passed(e->walk, last->at))
        return last->value;
    key k;
    start_key(&k, IR_VAR_REF, var->id, var->type);
    add_word(&k, version);
    return number_for(e, &k);
}

static number *number_of_constant(eliminator *e, const ir_value *constant)
{
    key k;
    start_key(&k, IR_CONSTANT, 0, constant->type);
    if (!ir_is_numeric(constant->type))
        add_word(&k, (uintptr_t)constant);
    else
        for (uint32_t i = 0; i < constant->type->components; i++)
            add_word(&k, constant->bits[i]);
    return number_for(e, &k);
}

/* Of two zeros, min and max may give either. */
static bool commutes(const ir_value *value)
{
    bool picks_float =
        ir_is_float(value->type->base) && (ir_is_op(value, IR_min) || ir_is_op(value, IR_max));
    return value->kind == IR_EXPRESSION && gll_ir_ops[value->op].flags & IR_OP_COMMUTES &&
           !picks_float;
}

static bool depends_on_context(const ir_value *value)
{
    return value->kind == IR_TEXTURE || ir_needs_context(value);
}

static bool may_be_rewritten(const ir_value *value)
{
    return value->kind == IR_EXPRESSION &&
           (value->type->contains | value->src[0]->type->contains) & IR_TYPES_FLOAT;
}

static number *number_of_operation(eliminator *e, const ir_value *value, number *const *operands)
{
    if (value->kind == IR_RECORD_REF && value->src[0]->type->base != IR_STRUCT)
        return unique_number(e);
    key k;
    start_key(&k, value->kind, value->kind == IR_ARRAY_REF ? 0 : value->op, value->type);
    bool swaps = commutes(value) && (uintptr_t)operands[0] > (uintptr_t)operands[1];
    for (unsigned i = 0; i < value->count; i++)
        add_word(&k, (uintptr_t)operands[i ^ swaps]);
    if (may_be_rewritten(value))
        add_word(&k, ir_assigns_precise(e->stmt));
    if (depends_on_context(value)) {
        add_word(&k, gll_opt_now(e->walk).block);
        add_word(&k, gll_opt_memory_version(e->walk));
    }
    return number_for(e, &k);
}

static node number_nodes(eliminator *e, const ir_value *value)
{
    uint32_t index = e->nodes.count;
    util_push(e->scratch, &e->nodes, (node){0});
    node own = {.is_constant = value->kind != IR_VAR_REF};
    own.reads_rounded = value->kind == IR_VAR_REF && opt_may_round(value->var);
    number *operands[IR_TEXTURE_OPERAND_COUNT] = {0};
    for (unsigned i = 0; i < value->count; i++) {
        node operand = value->src[i] ? number_nodes(e, value->src[i]) : (node){.is_constant = true};
        operands[i] = operand.number;
        own.is_constant &= operand.is_constant;
        own.reads_rounded |= operand.reads_rounded;
    }
    own.number = value->kind == IR_VAR_REF ? number_of_variable(e, value->var)
                 : ir_is_constant(value)   ? number_of_constant(e, value)
                                           : number_of_operation(e, value, operands);
    own.end = e->nodes.count;
    return e->nodes.items[index] = own;
}

/* The private variable that a statement assigns or declares, if it keeps every bit; or null. */
static ir_var *holder_of(const ir_stmt *stmt)
{
    ir_var *var = stmt->kind == IR_DECLARE                                      ? stmt->var
                  : stmt->kind == IR_ASSIGN && stmt->src[0]->kind == IR_VAR_REF ? stmt->src[0]->var
                                                                                : NULL;
    return var && ir_is_private(var) && ir_is_numeric(var->type) && !opt_may_round(var) ? var
                                                                                        : NULL;
}

/* What `var` holds after the statement in hand, whose last value is `assigned`. In GLSL a copy
 * of a `mediump` value raises the precision of what is computed from it. */
static number *number_afterwards(eliminator *e, const ir_var *var, node assigned)
{
    key k;
    if (assigned.reads_rounded)
        return unique_number(e);
    if (e->stmt->kind == IR_DECLARE) {
        const ir_value *initializer = ir_var_extras(var)->initializer;
        start_key(&k, KEY_DECLARED, 0, var->type);
        return initializer ? number_of_constant(e, initializer) : number_for(e, &k);
    }
    if (!e->stmt->mask || e->stmt->mask == util_low_mask(var->type->rows))
        return assigned.number;
    start_key(&k, KEY_MASKED, e->stmt->mask, var->type);
    add_word(&k, (uintptr_t)number_of_variable(e, var));
    add_word(&k, (uintptr_t)assigned.number);
    return number_for(e, &k);
}

/* ---- Replacing ---- */

/* Operations, lookups, and loads from buffers and shared memory. */
static bool is_worth_keeping(const ir_value *value)
{
    const ir_var *root = ir_root_var(value);
    if (root)
        return ir_is_scalar_or_vector(value->type) &&
               (ir_is_memory(root) || (root->mode == IR_MODE_UNIFORM && value->count));
    return ir_is_numeric(value->type) &&
           (value->kind == IR_EXPRESSION || value->kind == IR_TEXTURE);
}

/* The variable that it was assigned to, while that holds it; or else a temporary. */
static ir_value *read_again(eliminator *e, const number *wanted)
{
    computation *first = wanted->first;
    ir_var *holder = holder_of(first->stmt);
    if (!first->temporary && holder && number_of_variable(e, holder) == wanted)
        return ir_load(&e->b, holder);
    if (!first->temporary) {
        e->b.at = first->stmt->at;
        first->temporary = ir_temporary_for(&e->b, "common", (*first->link)->type, first->stmt);
    }
    return ir_load(&e->b, first->temporary);
}

/* A copy would not do for what names a place to read, nor for the abs that `sqrtabs` looks for. */
static bool first_operand_stays(const ir_value *value, bool stays_itself)
{
    if (ir_is_op(value, IR_sqrt) || ir_is_op(value, IR_rsq))
        return ir_is_op(value->src[0], IR_abs);
    if (value->kind != IR_EXPRESSION || value->op == IR_vector_extract)
        return stays_itself || ir_root_var(value);
    return gll_ir_ops[value->op].signature == IR_SIG_INTERPOLATE;
}

/* Outermost first, so that the parts of a repeated value need no variables of their own. An
 * expression of constants stays, since GLSL may need it to be one. */
static void replace_repeats(eliminator *e, ir_value **link, uint32_t index, bool must_stay)
{
    ir_value *value = *link;
    node own = e->nodes.items[index++];
    bool may_go = !must_stay && !own.is_constant && is_worth_keeping(value);
    if (may_go && own.number->first && gll_opt_is_in_scope(e->walk, own.number->first->at)) {
        *link = read_again(e, own.number);
        e->progress = true;
        return;
    }
    for (unsigned i = 0; i < value->count; i++) {
        if (!value->src[i])
            continue;
        replace_repeats(e, &value->src[i], index, i == 0 && first_operand_stays(value, must_stay));
        index = e->nodes.items[index].end;
    }
    if (may_go) {
        own.number->first = UTIL_NEW(e->scratch, computation);
        *own.number->first = (computation){gll_opt_now(e->walk), e->block, e->stmt, link, NULL};
        util_push(e->scratch, &e->computations, own.number->first);
    }
}

static void visit(const opt_walk *walk, ir_block *block, ir_stmt *stmt, void *context)
{
    eliminator *e = context;
    e->walk = walk;
    e->block = block;
    e->stmt = stmt;
    node last = {0};
    for (unsigned i = 0; i < stmt->count; i++) {
        if (!stmt->src[i])
            continue;
        e->nodes.count = 0;
        last = number_nodes(e, stmt->src[i]);
        replace_repeats(e, &stmt->src[i], 0, opt_may_write(stmt, i));
    }
    const ir_var *holder = holder_of(stmt);
    if (holder)
        e->assignments[holder->id] =
            (assignment){gll_opt_now(walk), number_afterwards(e, holder, last)};
}

static void move_to_temporary(ir_builder *b, const computation *first)
{
    b->at = first->stmt->at;
    gll_ir_link(first->block, first->stmt, gll_ir_declare(b, first->temporary));
    gll_ir_link(first->block, first->stmt, ir_assign(b, first->temporary, *first->link));
    *first->link = ir_load(b, first->temporary);
}

static void measure(ir_iter *it, ir_value *value)
{
    (void)it;
    if (value->count)
        ir_measure_height(value);
}

static bool run(ir_shader *shader)
{
    util_arena *scratch = gll_arena_create(shader->job->scratch);
    eliminator e = {
        .b.shader = shader,
        .scratch = scratch,
        .assignments = UTIL_NEW_ARRAY(scratch, assignment, shader->var_count),
    };
    gll_opt_walk(shader, scratch, visit, &e);

    /* Operands were listed before what uses them, so their temporaries come first. */
    util_for_each (first, &e.computations) {
        if ((*first)->temporary)
            move_to_temporary(&e.b, *first);
    }
    if (e.progress)
        gll_ir_iterate(shader, &(ir_visitor){.value = measure});
    gll_arena_destroy(scratch);
    return e.progress;
}

const lower_pass gll_pass_cse = {
    .name = "cse",
    .summary = "expressions that were computed before",
    .accuracy = GLL_TIDYING,
    .runs_late = true,
    .run = run,
};

/* Proof.
 * (check :test golden :how "the interpreter, before and after")
 */
