/* Does a loop's uniform work once for each launch. What follows from the launch's constants and the
 * number of the iteration is computed by the first run that comes so far, and kept in a row of the
 * memo for the others:
 *
 *                                         filled = load memo[counter]
 *     loop                                loop
 *       f = phi 1.0, f * 1.9                f = phi 1.0, f * 1.9
 *                                           row = phi 0, umin(row + 1, last)
 *       break_if ...              =>        break_if ...
 *                                           if row >= filled
 *                                             store memo[row], sin(f * time)
 *                                             store memo[counter], umin(row + 1, last)
 *                                           else;  end_if
 *       x += sin(f * time) * y              x += load memo[row] * y
 *
 * The last row never counts as filled, so iterations beyond the memo compute as before. Nothing
 * runs ahead of the loop, which may therefore have any exits and any number of trips.
 *
 * A loop's rows and their counter are a table. If the work also follows from the iteration of the
 * loop around it, and that has few trips, there is a table for each of those.
 */
#include "backend/dag/phases.h"
#include "backend/dag/schedule/rewrite.h"

enum {
    MOST_SWEEPS = 12,
    LEAST_SAVING = 8,     /* operations in each iteration, beyond two for each load */
    WORDS_IN_TABLE = 500, /* no power of two, so that the tables share no sets of the cache */
    FEWEST_ROWS = 8,
    MOST_TABLES = 32,
    MOST_OUTER_TRIPS = 17, /* counting the last test */
    NEW_NODES = 16,        /* at most, for a loop's rows */
    ROW_CONSTANTS = 4,
    TURN_NODES = 4,
    TURN_CONSTANTS = 3,
};

/* What a node follows from, besides the launch's constants. */
typedef enum origin { OWN_ITERATION, OUTER_ITERATION_TOO, ANYTHING } origin;

/* Of a loop. */
typedef struct memo {
    struct memo *outer;
    dag_ref opening, test, end; /* old */
    uint32_t trips;             /* at most, or 0 */
    uint32_t columns;           /* in a row */
    uint32_t saving;
    bool needs_outer; /* its rows differ with the turn of the outer loop */
    bool is_chosen;
    bool counts_turns; /* for a chosen loop in it */
    uint32_t first_table;
    dag_ref turn; /* a phi: four times the number of the iteration */
    dag_ref counter, first_row, filled, row;
} memo;

typedef struct role {
    memo *loop; /* the innermost around it, or a marker's own; null for none */
    uint8_t origin;
    bool is_wanted;   /* by a node that stays where it is */
    bool fills;       /* it is computed when a row is filled */
    bool is_memoised; /* it is loaded from the row */
    uint32_t column;
    dag_ref in_place, in_filling;
} role;

typedef struct memoiser {
    const dag_node *old;
    uint32_t old_count;
    role *roles;
    uint32_t tables;
    uint32_t new_nodes, new_constants;
    dag_rewrite out;
} memoiser;

/* ---- What follows from the iteration ---- */

static void find_loops(memoiser *m, util_arena *arena)
{
    memo *loop = NULL;
    for (dag_ref ref = 1; ref < m->old_count; ref++) {
        dag_op op = m->old[ref].op;
        if (op == DAG_loop)
            loop = util_duplicate(arena,
                                  &(memo){loop, .opening = ref, .trips = m->old[ref].marker.trips},
                                  sizeof(memo));
        m->roles[ref].loop = loop;
        if (loop && op == DAG_break_if)
            loop->test = ref;
        if (loop && op == DAG_end_loop) {
            loop->end = ref;
            loop = loop->outer;
        }
    }
}

/* The scheduler has taken the launch's constants out of all loops. */
static origin origin_within(const memoiser *m, dag_ref operand, const memo *loop)
{
    const role *own = &m->roles[operand];
    if (!own->loop || own->loop == loop)
        return own->origin;
    bool is_of_short_outer = loop && own->loop == loop->outer && own->origin == OWN_ITERATION &&
                             own->loop->trips > 0 && own->loop->trips <= MOST_OUTER_TRIPS;
    return is_of_short_outer ? OUTER_ITERATION_TOO : ANYTHING;
}

/* A phi's next value may come out of an arm that is skipped once all lanes have left the loop. */
static dag_ref next_value(const memoiser *m, const dag_node *phi, const memo *loop)
{
    dag_ref next = phi->src[1];
    while (next > loop->test && m->roles[next].loop == loop && m->old[next].op == DAG_phi &&
           m->old[m->old[next].src[1]].op == DAG_undef)
        next = m->old[next].src[0];
    return next;
}

/* Gives false if a loop's phi has changed, whose users may have to follow. */
static bool sweep(memoiser *m)
{
    bool is_settled = true, in_phis = false;
    for (dag_ref ref = 1; ref < m->old_count; ref++) {
        const dag_node *node = &m->old[ref];
        role *own = &m->roles[ref];
        in_phis = node->op == DAG_phi && (in_phis || node[-1].op == DAG_loop);
        bool may_follow = node->flags & DAG_UNIFORM && (in_phis || dag_follows_from_operands(node));
        origin widest = may_follow ? OWN_ITERATION : ANYTHING;
        for (unsigned i = 0; i < node->count; i++) {
            dag_ref operand = in_phis && i == 1 ? next_value(m, node, own->loop) : node->src[i];
            widest = UTIL_MAX(widest, origin_within(m, operand, own->loop));
        }
        is_settled &= !in_phis || widest == own->origin;
        own->origin = (uint8_t)widest;
    }
    return is_settled;
}

/* The first sweep knows nothing yet of the back edges. */
static bool find_origins(memoiser *m)
{
    for (unsigned sweeps = 0; sweeps < MOST_SWEEPS; sweeps++)
        if (sweep(m) && sweeps > 0)
            return true;
    return false;
}

static bool is_of_iteration(const memoiser *m, dag_ref ref)
{
    const role *own = &m->roles[ref];
    return own->origin != ANYTHING && own->loop && ref > own->loop->test;
}

/* ---- What is worth keeping ---- */

static bool can_be_loaded(const dag_node *node)
{
    return node->type == DAG_WORD && !dag_is_scalar(node) && node->op != DAG_broadcast &&
           node->op != DAG_part;
}

/* Users come after their operands, back edges apart. */
static void assign_roles(memoiser *m)
{
    for (dag_ref ref = 1; ref < m->old_count; ref++)
        if (m->old[ref].op == DAG_phi)
            m->roles[m->old[ref].src[1]].is_wanted = true;
    for (dag_ref ref = m->old_count - 1; ref > 0; ref--) {
        const dag_node *node = &m->old[ref];
        role *own = &m->roles[ref];
        if (is_of_iteration(m, ref)) {
            memo *loop = own->loop;
            own->is_memoised = own->is_wanted && can_be_loaded(node);
            own->fills |= own->is_memoised;
            own->column = loop->columns;
            loop->columns += own->is_memoised;
            loop->needs_outer |= own->is_memoised && own->origin == OUTER_ITERATION_TOO;
            if ((!own->is_wanted || own->is_memoised) && !dag_is_scalar(node))
                loop->saving += dag_op_is(node->op, DAG_OP_SLOW) ? 4 : 1;
        }
        bool stays = !is_of_iteration(m, ref) || (own->is_wanted && !own->is_memoised);
        for (unsigned i = 0; i < node->count; i++) {
            role *operand = &m->roles[node->src[i]];
            bool is_beside = operand->loop == own->loop;
            operand->is_wanted |= stays || !is_beside;
            operand->fills |= own->fills && is_beside && is_of_iteration(m, node->src[i]);
        }
    }
}

static void choose_loops(memoiser *m)
{
    for (dag_ref ref = 1; ref < m->old_count; ref++) {
        if (m->old[ref].op != DAG_loop)
            continue;
        memo *loop = m->roles[ref].loop;
        uint32_t tables = loop->needs_outer ? loop->outer->trips : 1;
        if (loop->saving < LEAST_SAVING + 2 * loop->columns ||
            loop->columns * FEWEST_ROWS > WORDS_IN_TABLE || m->tables + tables > MOST_TABLES)
            continue;
        loop->is_chosen = true;
        loop->first_table = m->tables;
        m->tables += tables;
        m->new_nodes += NEW_NODES;
        m->new_constants += ROW_CONSTANTS;
        if (loop->needs_outer && !loop->outer->counts_turns) {
            loop->outer->counts_turns = true;
            m->new_nodes += TURN_NODES;
            m->new_constants += TURN_CONSTANTS;
        }
    }
}

/* ---- The new program ---- */

static dag_ref add(memoiser *m, dag_op op, uint8_t flags, dag_ref a, dag_ref b)
{
    const dag_op_info *info = &gll_dag_ops[op];
    uint8_t type = info->result_type == DAG_ANY ? DAG_WORD : info->result_type;
    return dag_rewrite_add(&m->out, &(dag_node){op, type, flags, info->operand_count, .src = {a, b},
                                                UINT32_MAX, UINT32_MAX, .access = {0}});
}

static dag_ref in_memo(memoiser *m, dag_ref access, uint32_t word)
{
    m->out.nodes[access].access = (dag_access){.offset = 4 * word, .space = DAG_MEMO, .bytes = 4};
    return access;
}

static dag_ref add_load(memoiser *m, dag_ref address, uint32_t word)
{
    return in_memo(m, add(m, DAG_load, DAG_UNIFORM, address, 0), word);
}

static void add_store(memoiser *m, dag_ref address, uint32_t word, dag_ref value, dag_ref mask)
{
    m->out.nodes[in_memo(m, add(m, DAG_store, 0, address, value), word)].src[2] = mask;
}

/* The tables' counters come first, and then their rows. */
static uint32_t word_of(const memoiser *m, const role *memoised)
{
    return m->tables + memoised->loop->first_table * WORDS_IN_TABLE + memoised->column;
}

static dag_ref add_copy(memoiser *m, dag_ref ref, bool fills)
{
    dag_node node = m->old[ref];
    for (unsigned i = 0; i < node.count; i++) {
        const role *operand = &m->roles[node.src[i]];
        bool is_filling = fills && operand->fills && operand->loop == m->roles[ref].loop;
        if (node.src[i] >= m->out.first_operation)
            node.src[i] = is_filling ? operand->in_filling : operand->in_place;
    }
    /* A wide load may have fewer parts on each side than it had. */
    if (node.op == DAG_load_wide)
        node.access.parts = 0;
    if (node.op == DAG_part)
        m->out.nodes[node.src[0]].access.parts |= (uint8_t)(1 << node.component);
    return dag_rewrite_add(&m->out, &node);
}

static dag_ref add_word(memoiser *m, uint32_t value)
{
    return dag_rewrite_constant(&m->out, DAG_WORD, value);
}

static dag_ref add_scalar(memoiser *m, dag_op op, dag_ref a, dag_ref b)
{
    return add(m, op, DAG_EITHER_UNIT, a, b);
}

/* Finds the addresses of this turn's counter and first row, and how many rows are filled. */
static void find_table(memoiser *m, memo *own)
{
    if (own->needs_outer) {
        own->counter = own->outer->turn;
        own->first_row = add_scalar(m, DAG_imul, own->counter, add_word(m, WORDS_IN_TABLE));
    } else {
        own->counter = own->first_row = add_word(m, 0);
    }
    own->filled = add_scalar(m, DAG_first_lane, add_load(m, own->counter, own->first_table), 0);
}

/* Takes a loop's marker, and adds the phis that walk over its rows and its inner loops' tables. */
static void open_loop(memoiser *m, memo *own)
{
    if (own->is_chosen)
        find_table(m, own);
    add_copy(m, own->opening, false);
    if (own->is_chosen)
        own->row = add_scalar(m, DAG_phi, own->first_row, 0);
    if (own->counts_turns)
        own->turn = add_scalar(m, DAG_phi, add_word(m, 0), 0);
}

/* Gives a phi its next value, which rises by `step` until it is `last`. */
static dag_ref advance(memoiser *m, dag_ref phi, uint32_t step, dag_ref last)
{
    dag_ref is_before_last = add_scalar(m, DAG_ult, phi, last);
    dag_ref beyond = add_scalar(m, DAG_iadd, phi, add_word(m, step));
    dag_ref next = add_scalar(m, DAG_select, is_before_last, beyond);
    m->out.nodes[next].src[2] = last;
    return m->out.nodes[phi].src[1] = next;
}

static dag_ref add_next_row(memoiser *m, const memo *own)
{
    uint32_t bytes = 4 * own->columns, rows = WORDS_IN_TABLE / own->columns;
    dag_ref last = add_word(m, (rows - 1) * bytes);
    if (own->needs_outer)
        last = add_scalar(m, DAG_iadd, own->first_row, last);
    return advance(m, own->row, bytes, last);
}

/* This follows the loop's test, on which known bits may rely. */
static void fill_row(memoiser *m, const memo *own)
{
    dag_ref all_lanes = dag_rewrite_constant(&m->out, DAG_BOOL, true), next = add_next_row(m, own);
    dag_ref is_filled = add_scalar(m, DAG_ult, own->row, own->filled);
    add(m, DAG_if, DAG_SELDOM, add_scalar(m, DAG_bnot, is_filled, 0), 0);
    for (dag_ref ref = own->test; ref < own->end; ref++) {
        role *step = &m->roles[ref];
        if (step->loop != own || !step->fills)
            continue;
        step->in_filling = add_copy(m, ref, true);
        if (step->is_memoised)
            add_store(m, own->row, word_of(m, step), step->in_filling, all_lanes);
    }
    add_store(m, own->counter, own->first_table, add(m, DAG_broadcast, DAG_UNIFORM, next, 0),
              all_lanes);
    add(m, DAG_else, 0, 0, 0);
    add(m, DAG_end_if, 0, 0, 0);
}

static void take_node(memoiser *m, dag_ref ref)
{
    role *own = &m->roles[ref];
    const dag_node *node = &m->old[ref];
    memo *loop = own->loop;
    bool is_kept = is_of_iteration(m, ref) && loop->is_chosen;
    if (node->op == DAG_loop) {
        open_loop(m, loop);
    } else if (node->op == DAG_break_if) {
        add_copy(m, ref, false);
        if (loop->counts_turns)
            advance(m, loop->turn, 4, add_word(m, 4 * (loop->trips - 1)));
        if (loop->is_chosen)
            fill_row(m, loop);
    } else if (is_kept && own->is_memoised) {
        own->in_place = add_load(m, loop->row, word_of(m, own));
        m->out.nodes[own->in_place].possible = node->possible;
        m->out.nodes[own->in_place].maximum = node->maximum;
    } else if (!is_kept || own->is_wanted) {
        own->in_place = add_copy(m, ref, false);
    }
}

static void rewrite(memoiser *m)
{
    for (dag_ref ref = m->out.first_operation; ref < m->old_count; ref++)
        take_node(m, ref);
    for (dag_ref ref = m->out.first_operation; ref < m->old_count; ref++) {
        dag_ref next = m->old[ref].src[1];
        if (m->old[ref].op == DAG_phi && next >= ref)
            m->out.nodes[m->roles[ref].in_place].src[1] = m->roles[next].in_place;
    }
}

/* A first look, which for most programs is the last. */
static bool has_uniform_work_in_loops(const dag_program *program)
{
    uint32_t depth = 0, found = 0;
    for (const dag_node *node = program->nodes; node < program->nodes + program->count; node++) {
        depth += (node->op == DAG_loop) - (node->op == DAG_end_loop);
        found += depth && (node->flags & DAG_EITHER_UNIT) == DAG_UNIFORM;
    }
    return found > LEAST_SAVING / 2;
}

void gll_dag_memoise(dag_program *program, util_arena *arena)
{
    if (!has_uniform_work_in_loops(program))
        return;
    util_arena *scratch = gll_arena_create(arena);
    memoiser m = {program->nodes, program->count,
                  .roles = UTIL_NEW_ARRAY(scratch, role, program->count)};
    find_loops(&m, scratch);
    if (find_origins(&m)) {
        assign_roles(&m);
        choose_loops(&m);
    }
    if (m.tables > 0) {
        size_t most = m.old_count + m.new_nodes;
        for (dag_ref ref = 1; ref < m.old_count; ref++)
            most += m.roles[ref].fills + m.roles[ref].is_memoised;
        m.out = dag_start_rewrite(program, most, m.new_constants, arena);
        rewrite(&m);
        dag_finish_rewrite(&m.out, program);
        program->memo_counters = m.tables;
        program->memo_bytes = 4 * m.tables * (1 + WORDS_IN_TABLE);
    }
    gll_arena_destroy(scratch);
}
