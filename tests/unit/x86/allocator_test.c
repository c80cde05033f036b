/* Allocates random functions with few registers, and has the checker judge each. Then it breaks
 * allocations on purpose, to show that the checker notices.
 *
 * Usage: allocator_test COUNT
 */
#include "backend/mir/mir.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_VALUES = 4096, MOST_PARAMETERS = 7, DEEPEST = 3, OPCODE = MIR_FIRST_TARGET_OPCODE };

typedef struct generator {
    mir_function function;
    uint64_t seed;
    unsigned registers;
    unsigned widest;
    mir_value visible[MOST_VALUES]; /* the values that dominate the current point */
    unsigned count;
    bool drops_stores;
} generator;

static unsigned below(generator *g, unsigned bound)
{
    g->seed = g->seed * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(g->seed >> 33) % bound;
}

static mir_value_info info_of(const generator *g, mir_value value)
{
    return g->function.values.items[value];
}

static mir_value new_value(generator *g, mir_class class_id, unsigned width)
{
    unsigned alignment = class_id == MIR_SCALAR && width != 3 ? width : 1;
    mir_value value = mir_new_value(&g->function, class_id, width, alignment);
    if (below(g, 8) == 0)
        g->function.values.items[value].hint = 1 + alignment * below(g, g->registers);
    return value;
}

static mir_value new_like(generator *g, mir_value value)
{
    return new_value(g, info_of(g, value).class_id, info_of(g, value).width);
}

static void show(generator *g, mir_value value)
{
    if (g->count < MOST_VALUES)
        g->visible[g->count++] = value;
}

static mir_value pick(generator *g)
{
    unsigned reach = below(g, 4) ? UTIL_MIN(g->count, 12) : g->count;
    return g->visible[g->count - 1 - below(g, reach)];
}

static mir_value pick_like(generator *g, mir_class class_id, unsigned width)
{
    for (unsigned tries = 0; tries < 12; tries++) {
        mir_value value = pick(g);
        if (info_of(g, value).class_id == class_id && info_of(g, value).width == width)
            return value;
    }
    mir_value constant = new_value(g, class_id, width);
    g->function.values.items[constant].is_constant = true;
    return constant;
}

/* One operand may be wide and two are narrow, which always fits in the registers. */
static void emit_instruction(generator *g)
{
    mir_class class_id = below(g, 2);
    unsigned width = 1 + below(g, g->widest), kind = below(g, 8);
    mir_value wide = pick_like(g, class_id, width), narrow = pick_like(g, class_id, 1);
    mir_value third = pick_like(g, kind == 0 ? !class_id : class_id, 1);
    mir_value result = new_value(g, class_id, kind == 0 ? 1 : width);

    mir_instruction *instruction = mir_emit(&g->function, OPCODE, 1, 3);
    mir_operand *definition = instruction->operands, *uses = mir_uses(instruction);
    definition->value = result;
    uses[0].value = wide;
    uses[1] = (mir_operand){.value = narrow, .flags = below(g, 2) ? MIR_MEMORY_OK : 0};
    uses[2] = (mir_operand){.value = third, .flags = below(g, 2) ? MIR_MEMORY_OK : 0};
    uint16_t last = (uint16_t)(g->registers - 1);
    switch (kind) {
    case 0: definition->flags = MIR_EARLY; break;
    case 1: definition->tied = width == 1 ? 1 + below(g, 7) : 1; break;
    case 2:
        definition->tied = 1;
        uses[2] = (mir_operand){.value = third, .reg = last, .flags = MIR_FIXED};
        break;
    case 3: *definition = (mir_operand){.value = result, .reg = 0, .flags = MIR_FIXED}; break;
    case 4: uses[0].part = below(g, width); break;
    case 5: instruction->flags = below(g, 8) ? MIR_PURE : MIR_CLOBBERS_ALL; break;
    default: break;
    }
    show(g, result);
}

static void emit_tuple(generator *g)
{
    mir_class class_id = below(g, 2);
    unsigned width = 1 + below(g, g->widest);
    bool collects = below(g, 2);
    mir_value parts[MIR_MAX_WIDTH];
    unsigned count = 0;
    for (unsigned left = width; left > 0; left -= info_of(g, parts[count++]).width)
        parts[count] = (collects ? pick_like : new_value)(g, class_id, below(g, 4) ? 1 : left);
    mir_value whole = (collects ? new_value : pick_like)(g, class_id, width);
    if (collects)
        gll_mir_collect(&g->function, whole, parts, count);
    else
        gll_mir_split(&g->function, parts, count, whole);
    for (unsigned i = 0; i < count; i++)
        show(g, collects ? whole : parts[i]);
}

typedef struct meeting {
    mir_label label;
    mir_value parameters[MOST_PARAMETERS];
    unsigned count;
} meeting;

static meeting new_meeting(generator *g)
{
    meeting m = {gll_mir_new_block(&g->function), .count = below(g, MOST_PARAMETERS + 1)};
    for (unsigned i = 0; i < m.count; i++)
        m.parameters[i] = new_like(g, pick(g));
    return m;
}

static void jump_to(generator *g, const meeting *m)
{
    mir_value arguments[MOST_PARAMETERS];
    for (unsigned i = 0; i < m->count; i++) {
        mir_value_info info = info_of(g, m->parameters[i]);
        arguments[i] = pick_like(g, info.class_id, info.width);
    }
    gll_mir_jump(&g->function, m->label, arguments, m->count);
}

static void start_meeting(generator *g, const meeting *m)
{
    gll_mir_start_block(&g->function, m->label, m->parameters, m->count);
    for (unsigned i = 0; i < m->count; i++)
        show(g, m->parameters[i]);
}

/* Starts one successor and returns the other. */
static mir_label branch(generator *g)
{
    mir_label now = gll_mir_new_block(&g->function), later = gll_mir_new_block(&g->function);
    g->function.blocks.items[now].is_cold = below(g, 4) == 0;
    mir_value condition = pick(g);
    mir_emit(&g->function, OPCODE, 0, 1)->operands->value = condition;
    gll_mir_branch(&g->function, later, now);
    gll_mir_start_block(&g->function, now, NULL, 0);
    return later;
}

static void emit_region(generator *g, unsigned depth);

static void emit_arm(generator *g, unsigned depth, const meeting *next)
{
    unsigned visible = g->count;
    emit_region(g, depth + 1);
    jump_to(g, next);
    g->count = visible;
}

static void emit_if(generator *g, unsigned depth)
{
    meeting join = new_meeting(g);
    mir_label otherwise = branch(g);
    emit_arm(g, depth, &join);
    gll_mir_start_block(&g->function, otherwise, NULL, 0);
    emit_arm(g, depth, &join);
    start_meeting(g, &join);
}

/* The loop has a way out and up to two ways round. */
static void emit_loop(generator *g, unsigned depth)
{
    meeting header = new_meeting(g), after = new_meeting(g);
    jump_to(g, &header);
    start_meeting(g, &header);
    emit_region(g, depth + 1);
    for (unsigned ways = below(g, 3), visible = g->count; ways > 0; ways--, g->count = visible) {
        mir_label rest = branch(g);
        emit_arm(g, depth, below(g, 2) ? &header : &after);
        gll_mir_start_block(&g->function, rest, NULL, 0);
    }
    mir_label leave = branch(g);
    emit_arm(g, depth, &header);
    gll_mir_start_block(&g->function, leave, NULL, 0);
    jump_to(g, &after);
    start_meeting(g, &after);
}

static void emit_region(generator *g, unsigned depth)
{
    for (unsigned left = below(g, depth ? 8 : 24); left > 0; left--) {
        unsigned kind = below(g, depth < DEEPEST ? 12 : 10);
        if (kind < 8)
            emit_instruction(g);
        else if (kind < 10)
            emit_tuple(g);
        else
            (kind == 10 ? emit_if : emit_loop)(g, depth);
    }
}

/* Forgets a store wherever an instruction has one before it. */
static void drop_stores(mir_function *function)
{
    util_for_each (instruction, &function->instructions) {
        if (instruction->move_count &&
            function->moves[instruction->first_move].kind == MIR_MOVE_SPILL) {
            instruction->first_move++;
            instruction->move_count--;
        }
    }
}

static void allocate_random_function(gll_job *job, void *context)
{
    static const struct {
        unsigned registers, widest;
    } machines[] = {{3, 1}, {4, 1}, {4, 2}, {6, 4}, {16, 1}, {70, 4}};
    generator *g = context;
    unsigned machine = below(g, UTIL_COUNT(machines));
    g->registers = machines[machine].registers;
    g->widest = machines[machine].widest;
    g->function = (mir_function){.arena = job->arena};
    g->function.spills_parameters = g->function.avoids_swaps[MIR_VECTOR] = below(g, 2);
    g->count = 0;
    for (unsigned c = 0; c < MIR_CLASS_COUNT; c++)
        mir_set_add(&g->function.usable[c], 0, g->registers);

    gll_mir_start_block(&g->function, gll_mir_new_block(&g->function), NULL, 0);
    show(g, new_value(g, MIR_SCALAR, 1));
    mir_emit(&g->function, MIR_DEFINE, 1, 0)->operands->value = g->visible[0];
    emit_region(g, 0);
    mir_emit(&g->function, OPCODE, 0, 0);
    gll_mir_exit(&g->function);

    gll_mir_allocate(&g->function);
    g->drops_stores &= g->function.spill_count > 0;
    if (g->drops_stores)
        drop_stores(&g->function);
    gll_mir_check(&g->function);
}

int main(int argc, char **argv)
{
    static generator g;
    unsigned count = argc > 1 ? (unsigned)atoi(argv[1]) : 1000, broken = 0, caught = 0;
    for (unsigned seed = 0; seed < count; seed++) {
        gll_error error = {.size = sizeof error};
        g.seed = seed * 0x9e3779b97f4a7c15u;
        g.drops_stores = seed % 10 == 0;
        gll_status status = gll_job_run_once(0, allocate_random_function, &g, &error);
        if (g.drops_stores) {
            broken++;
            caught += status == GLL_ERROR_INTERNAL;
        } else if (status != GLL_OK) {
            printf("seed %u, %u registers: %s\n", seed, g.registers, error.message);
            return 1;
        }
    }
    printf("%u functions allocated; the checker caught %u of %u broken ones\n", count, caught,
           broken);
    return broken == 0 || caught != broken;
}
