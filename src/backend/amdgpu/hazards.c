/* Adds what the hardware does not interlock: an s_waitcnt before a register that memory still owes
 * is touched, and an s_nop where two instructions are too close.
 *
 *     buffer_load_dword v1, ...           buffer_load_dword v1, ...
 *     buffer_load_dword v2, ...           buffer_load_dword v2, ...
 *                                         s_waitcnt vmcnt(1)       v2 may still be on its way
 *     v_not_b32 v3, v1                    v_not_b32 v3, v1
 *
 * One list holds all that is in flight. It flows along branches, and where paths meet the younger
 * of two events wins. The code is walked again while a loop's head learns something new. */
#include "backend/amdgpu/kernel.h"

typedef enum event_kind {
    /* These age with each later operation of their kind, and end at a wait. */
    BUFFER_ACCESS,
    STORE_DATA, /* gfx6 reads it after the store has issued */
    LDS_ACCESS,
    SCALAR_LOAD, /* never ages, since these return in any order */
    /* These age with each wait state. */
    VECTOR_WRITES_SCALAR,
    SCALAR_WRITES_SCALAR,
    WIDE_STORE_DATA,
} event_kind;

enum { LONGEST_HAZARD = 5 };

typedef struct event {
    gcn_location registers; /* absent for a store, which only a fence waits for */
    uint8_t kind;
    uint8_t age;
} event;

typedef UTIL_ARRAY(event) event_list;

typedef struct label_state {
    event_list events;
    bool is_passed;
} label_state;

typedef struct resolver {
    gcn_kernel *kernel;
    gcn_instructions out;
    event_list events;
    label_state *labels;
    bool must_repeat;
    /* The last s_waitcnt, while no memory instruction or label has followed it. */
    bool has_open_wait;
    uint32_t open_wait;
    uint8_t open_counts[GCN_COUNTER_COUNT];
} resolver;

static bool is_memory_event(event_kind kind)
{
    return kind <= SCALAR_LOAD;
}

static gcn_counter counter_of(event_kind kind)
{
    return kind == BUFFER_ACCESS ? GCN_VMCNT : kind == STORE_DATA ? GCN_EXPCNT : GCN_LGKMCNT;
}

/* Returns whether the list changed. */
static bool add_event(resolver *r, event_list *list, event added)
{
    util_for_each (known, list) {
        if (known->kind != added.kind || known->registers.code != added.registers.code ||
            known->registers.words != added.registers.words)
            continue;
        bool is_younger = added.age < known->age;
        known->age = UTIL_MIN(known->age, added.age);
        return is_younger;
    }
    util_push(r->kernel->arena, list, added);
    return true;
}

static bool merge(resolver *r, event_list *into, const event_list *from)
{
    bool changed = false;
    for (uint32_t i = 0; i < from->count; i++)
        changed |= add_event(r, into, from->items[i]);
    return changed;
}

static void append(resolver *r, const gcn_instruction *instruction, unsigned wait_states)
{
    util_push(r->kernel->arena, &r->out, *instruction);
    for (uint32_t i = r->events.count; i-- > 0;) {
        event *e = &r->events.items[i];
        if (!is_memory_event(e->kind) && (e->age += wait_states) >= LONGEST_HAZARD)
            *e = util_pop(&r->events);
    }
}

static bool reads(const gcn_instruction *instruction, gcn_location registers)
{
    for (unsigned i = 0; i < GCN_MAX_SOURCES; i++)
        if (gcn_overlap(instruction->sources[i], registers))
            return true;
    return false;
}

static bool writes(const gcn_instruction *instruction, gcn_location registers)
{
    return gcn_overlap(instruction->results[0], registers) ||
           gcn_overlap(instruction->results[1], registers);
}

/* ---- Waits ---- */

/* A fence drains what another wave could see. A scalar load takes another way to memory than a
 * store does, and must not be overtaken by one. */
static bool must_wait(const resolver *r, const gcn_instruction *instruction, const event *e)
{
    gcn_format format = gll_gcn_ops[instruction->op].format;
    if (instruction->op == GCN_s_waitcnt)
        return e->kind == LDS_ACCESS ? gcn_waves_per_group(r->kernel) > 1 : e->kind != STORE_DATA;
    if (e->kind == SCALAR_LOAD && format == GCN_MUBUF && instruction->sources[GCN_DATA].words)
        return true;
    if (e->kind == STORE_DATA)
        return writes(instruction, e->registers);
    bool in_order = (e->kind == BUFFER_ACCESS && format == GCN_MUBUF) ||
                    (e->kind == LDS_ACCESS && format == GCN_DS);
    return reads(instruction, e->registers) || (!in_order && writes(instruction, e->registers));
}

/* Tightens the open wait if there is one, which saves an instruction. */
static void insert_wait(resolver *r, const uint8_t counts[GCN_COUNTER_COUNT])
{
    if (!r->has_open_wait) {
        r->has_open_wait = true;
        r->open_wait = r->out.count;
        memcpy(r->open_counts, counts, sizeof r->open_counts);
        append(r, &(gcn_instruction){.op = GCN_s_waitcnt}, 1);
    }
    for (gcn_counter counter = 0; counter < GCN_COUNTER_COUNT; counter++)
        r->open_counts[counter] = UTIL_MIN(r->open_counts[counter], counts[counter]);
    r->out.items[r->open_wait].immediate = gll_gcn_pack_counts(r->open_counts);

    for (uint32_t i = r->events.count; i-- > 0;) {
        event *e = &r->events.items[i];
        if (is_memory_event(e->kind) && e->age >= counts[counter_of(e->kind)])
            *e = util_pop(&r->events);
    }
}

static void wait_for_memory(resolver *r, const gcn_instruction *instruction)
{
    uint8_t counts[GCN_COUNTER_COUNT];
    for (gcn_counter counter = 0; counter < GCN_COUNTER_COUNT; counter++)
        counts[counter] = (uint8_t)gcn_counter_limit(r->kernel->generation, counter);
    bool is_needed = false;
    util_for_each (e, &r->events) {
        if (is_memory_event(e->kind) && must_wait(r, instruction, e)) {
            counts[counter_of(e->kind)] = UTIL_MIN(counts[counter_of(e->kind)], e->age);
            is_needed = true;
        }
    }
    if (is_needed)
        insert_wait(r, counts);
}

/* ---- Wait states ---- */

static unsigned distance_needed(gcn_generation generation, const gcn_instruction *instruction,
                                const event *e)
{
    const gcn_op_info *info = &gll_gcn_ops[instruction->op];
    if (e->kind == WIDE_STORE_DATA)
        return info->format == GCN_VALU && writes(instruction, e->registers);
    if (info->format == GCN_SMEM && generation == GCN_GFX6)
        return reads(instruction, e->registers) ? 4 : 0;
    if (e->kind != VECTOR_WRITES_SCALAR)
        return 0;
    if (info->format == GCN_MUBUF)
        return reads(instruction, e->registers) ? 5 : 0;
    if (instruction->op == GCN_v_readlane_b32)
        return gcn_overlap(instruction->sources[1], e->registers) ? 4 : 0;
    /* The VCC of v_div_fmas. */
    return info->format == GCN_VALU && gcn_overlap(instruction->sources[3], e->registers) ? 4 : 0;
}

static void keep_distance(resolver *r, const gcn_instruction *instruction)
{
    int missing = 0;
    util_for_each (e, &r->events) {
        if (is_memory_event(e->kind))
            continue;
        int needed = (int)distance_needed(r->kernel->generation, instruction, e);
        missing = UTIL_MAX(missing, needed - e->age);
    }
    if (missing)
        append(r, &(gcn_instruction){GCN_s_nop, .immediate = missing - 1}, (unsigned)missing);
}

/* ---- What an instruction sets in flight ---- */

static void issue(resolver *r, event_kind kind, gcn_location registers)
{
    unsigned oldest = gcn_counter_limit(r->kernel->generation, counter_of(kind)) - 1;
    util_for_each (e, &r->events)
        if (e->kind == kind && kind != SCALAR_LOAD && e->age < oldest)
            e->age++;
    add_event(r, &r->events, (event){registers, kind, 0});
    r->has_open_wait = false;
}

static void issue_buffer_access(resolver *r, const gcn_instruction *instruction)
{
    gcn_location data = instruction->sources[GCN_DATA];
    issue(r, BUFFER_ACCESS, instruction->results[0]);
    if (!data.words || instruction->results[0].words)
        return;
    if (r->kernel->generation == GCN_GFX6)
        issue(r, STORE_DATA, data);
    else if (data.words > 2)
        add_event(r, &r->events, (event){data, WIDE_STORE_DATA, 0});
}

static void note_events(resolver *r, const gcn_instruction *instruction)
{
    gcn_format format = gll_gcn_ops[instruction->op].format;
    if (format == GCN_MUBUF) {
        issue_buffer_access(r, instruction);
    } else if (format == GCN_DS || format == GCN_SMEM) {
        issue(r, format == GCN_DS ? LDS_ACCESS : SCALAR_LOAD, instruction->results[0]);
    } else if (format == GCN_VALU || r->kernel->generation == GCN_GFX6) {
        event_kind kind = format == GCN_VALU ? VECTOR_WRITES_SCALAR : SCALAR_WRITES_SCALAR;
        for (unsigned i = 0; i < GCN_MAX_RESULTS; i++)
            if (instruction->results[i].words && instruction->results[i].code < GCN_ZERO)
                add_event(r, &r->events, (event){instruction->results[i], kind, 0});
    }
}

static void follow_branch(resolver *r, const gcn_instruction *branch)
{
    label_state *target = &r->labels[branch->immediate];
    r->must_repeat |= merge(r, &target->events, &r->events) && target->is_passed;
    r->has_open_wait = false;
    if (branch->op == GCN_s_branch)
        r->events.count = 0;
}

static void resolve(resolver *r, const gcn_instruction *instruction)
{
    if (instruction->op == GCN_label) {
        merge(r, &r->events, &r->labels[instruction->immediate].events);
        r->labels[instruction->immediate].is_passed = true;
        r->has_open_wait = false;
        append(r, instruction, 0);
        return;
    }
    if (r->events.count) {
        wait_for_memory(r, instruction);
        keep_distance(r, instruction);
    }
    if (instruction->op == GCN_s_waitcnt)
        return;
    append(r, instruction, 1);
    note_events(r, instruction);
    if (gcn_is_branch(instruction->op))
        follow_branch(r, instruction);
}

void gll_gcn_resolve_hazards(gcn_kernel *kernel)
{
    resolver r = {.kernel = kernel,
                  .labels = UTIL_NEW_ARRAY(kernel->arena, label_state, kernel->label_count)};
    util_reserve(kernel->arena, &r.out, kernel->instructions.count + 16);
    do {
        r.out.count = r.events.count = 0;
        r.must_repeat = r.has_open_wait = false;
        for (uint32_t label = 0; label < kernel->label_count; label++)
            r.labels[label].is_passed = false;
        util_for_each (instruction, &kernel->instructions)
            resolve(&r, instruction);
    } while (r.must_repeat);
    kernel->instructions = r.out;
}
