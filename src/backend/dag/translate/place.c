/* Variables and their parts: where they lie, and how those in cells are read and written.
 *
 * Cells cannot be indexed at run time, so an index that is no constant becomes selects. For an
 * array of two elements, with zero for an index out of range:
 *
 *     y = a[i];       y = select(i == 1, a1, select(i == 0, a0, 0))
 *     a[i] = x;       a0 = select(i == 0, x, a0);  a1 = select(i == 1, x, a1)
 *
 * With more choices, constants become a table, and a variable moves to private memory.
 */
#include "backend/dag/translate/place.h"

#include "backend/dag/translate/branch.h"
#include "backend/dag/translate/memory.h"

enum {
    MOST_COMPONENTS_IN_CELLS = 4096,
    MOST_PRIVATE_BYTES = 1 << 20,
    /* An index with more choices than these is better served by memory than by selects. */
    MOST_SELECTED_VARIABLES = 16,
    MOST_SELECTED_CONSTANTS = 4,
};

static bool is_own(ir_storage_kind storage)
{
    return storage == IR_STORAGE_PRIVATE || storage == IR_STORAGE_LAUNCH;
}

/* ---- Declaring ---- */

typedef struct declaration {
    dag_translator *t;
    const uint64_t *initial;
    uint32_t next_cell; /* 0 to push the values instead */
} declaration;

static inline void declare_component(void *context, ir_base base, uint32_t offset)
{
    declaration *d = context;
    dag_translator *t = d->t;
    (void)offset;
    dag_ref value = dag_tree_constant(t->g, base, d->initial ? *d->initial++ : 0);
    if (!d->next_cell) {
        dag_push(t, value);
        return;
    }
    if (d->next_cell == t->cells.count)
        gll_dag_new_cell(t, value);
    else
        gll_dag_declare_cell(t, d->next_cell, value);
    d->next_cell++;
}

static inline void declare_components(declaration *d, const ir_type *type)
{
    dag_spend(d->t, type->components);
    if (!ir_is_numeric(type))
        gll_ir_place_scalars((ir_place){.type = type}, declare_component, d);
    for (uint32_t i = 0; ir_is_numeric(type) && i < type->components; i++)
        declare_component(d, type->base, 0);
}

void gll_dag_push_constant(dag_translator *t, const ir_value *constant)
{
    declare_components(&(declaration){t, constant->bits, 0}, constant->type);
}

void gll_dag_initialise(dag_translator *t, const ir_var *var)
{
    const ir_value *initializer = ir_var_extras(var)->initializer;
    if (!initializer)
        return;
    dag_place place = gll_dag_place_of_variable(t, var);
    uint32_t value = gll_dag_push(t, initializer);
    gll_dag_write(t, &place, 0, value);
    t->stack.count = value;
}

static void declare_in_memory(dag_translator *t, const ir_var *var, dag_variable *variable)
{
    uint32_t bytes = var->type->components * dag_private_pitch(var->type);
    if (!variable->first) {
        variable->first = t->program->private_bytes + 1;
        t->program->private_bytes += bytes;
    }
    if (t->program->private_bytes > MOST_PRIVATE_BYTES)
        gll_fail(t->g->arena->job, GLL_ERROR_LIMIT, var->at,
                 "the shader's arrays take %u bytes for each invocation; the limit is %d",
                 t->program->private_bytes, MOST_PRIVATE_BYTES);

    if (ir_var_extras(var)->initializer)
        gll_dag_initialise(t, var);
    else
        gll_dag_clear_private(t, variable->first - 1, bytes);
}

void gll_dag_end_scope(dag_translator *t, uint32_t count)
{
    while (t->locals->scope.count > count)
        t->variables[util_pop(&t->locals->scope)].in_scope = false;
}

void gll_dag_declare(dag_translator *t, const ir_var *var)
{
    const ir_var_extra *extras = ir_var_extras(var);
    if (!is_own(extras->storage.kind) || !var->type->is_concrete)
        return;
    dag_variable *variable = &t->variables[var->id];
    variable->in_scope = true;
    util_push(t->g->arena, &t->locals->scope, var->id);
    variable->in_memory |= var->type->components > MOST_COMPONENTS_IN_CELLS;
    if (variable->in_memory) {
        declare_in_memory(t, var, variable);
        return;
    }
    if (!variable->first)
        variable->first = t->cells.count;
    if (extras->storage.kind == IR_STORAGE_LAUNCH) {
        for (unsigned axis = 0; axis < var->type->components; axis++)
            gll_dag_new_cell(t,
                             gll_dag_built_in(t->g, t->program->interface, extras->built_in, axis));
        return;
    }
    const uint64_t *initial = extras->initializer ? extras->initializer->bits : NULL;
    declare_components(&(declaration){t, initial, variable->first}, var->type);
}

/* ---- Locating ---- */

dag_place gll_dag_place_of_variable(dag_translator *t, const ir_var *var)
{
    const dag_variable *variable = &t->variables[var->id];
    ir_storage storage = ir_storage_of(var);
    dag_place place = {
        DAG_IN_MEMORY, {.type = var->type, .offset = storage.offset}, var, .in_range = DAG_TRUE};
    if (!is_own(storage.kind))
        return place;
    if (!variable->in_scope) {
        t->locals->has_escaped = true;
        gll_dag_declare(t, var);
    }
    place.kind = variable->in_memory ? DAG_IN_PRIVATE : DAG_IN_CELLS;
    place.first = variable->in_memory ? 0 : variable->first;
    return place;
}

static uint32_t common_divisor(uint32_t a, uint32_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static void add_index(dag_graph *g, dag_place *place, dag_ref index, uint32_t step, uint32_t length)
{
    place->in_range = dag_op2(g, DAG_band, place->in_range, dag_imm(g, DAG_ult, index, length));
    uint32_t choices = UTIL_MIN(length - 1, g->nodes[index].maximum) + 1;
    if (place->index) {
        uint32_t common = common_divisor(place->step, step);
        dag_ref outer = dag_imm(g, DAG_imul, place->index, place->step / common);
        index = dag_op2(g, DAG_iadd, outer, dag_imm(g, DAG_imul, index, step / common));
        choices = ((place->choices - 1) * place->step + (choices - 1) * step) / common + 1;
        step = common;
        place->nested = true;
    }
    place->index = index;
    place->step = step;
    place->choices = choices;
}

/* The last array in shared memory needs no check of its index: the target checks addresses. */
static bool ends_shared_memory(const dag_translator *t, const dag_place *place, uint64_t bytes)
{
    return place->var && ir_storage_of(place->var).kind == IR_STORAGE_SHARED && !place->index &&
           !place->element && place->layout.offset + bytes == t->program->interface->shared_bytes;
}

static void apply_index(dag_translator *t, dag_place *place, dag_ref index)
{
    uint32_t length = gll_ir_element_count(place->layout.type), stride;
    place->layout = gll_ir_place_element(place->layout, &stride);
    uint32_t step = place->kind == DAG_IN_MEMORY ? stride : place->layout.type->components;
    const dag_node *node = &t->g->nodes[index];

    bool may_pass_end = node->op != DAG_const && node->maximum >= length;
    if (length == 0 || (may_pass_end && place->layout.type->size <= stride &&
                        ends_shared_memory(t, place, (uint64_t)length * stride))) {
        place->element = index;
        place->stride = stride;
    } else if (node->op != DAG_const) {
        add_index(t->g, place, index, UTIL_MAX(step, 1), length);
    } else if (node->bits >= length) {
        place->in_range = DAG_FALSE;
    } else {
        place->first += (uint32_t)node->bits * place->layout.type->components;
        place->layout.offset += (uint32_t)node->bits * stride;
    }
}

dag_place gll_dag_locate(dag_translator *t, const ir_value *value)
{
    if (value->kind == IR_VAR_REF)
        return gll_dag_place_of_variable(t, value->var);
    if (value->kind != IR_ARRAY_REF && value->kind != IR_RECORD_REF)
        return (dag_place){.kind = DAG_ON_STACK,
                           .layout = {.type = value->type},
                           .first = gll_dag_push(t, value),
                           .in_range = DAG_TRUE};

    dag_place place = gll_dag_locate(t, value->src[0]);
    if (value->kind == IR_ARRAY_REF) {
        apply_index(t, &place, gll_dag_value_of(t, value->src[1]));
        return place;
    }
    for (uint32_t i = 0; i < value->member; i++)
        place.first += place.layout.type->members[i].type->components;
    place.layout = gll_ir_place_member(place.layout, value->member);
    return place;
}

/* ---- Reading and writing ---- */

static dag_ref component_at(const dag_translator *t, const dag_place *place, uint32_t offset)
{
    uint32_t at = place->first + offset;
    return place->kind == DAG_IN_CELLS ? dag_cell_value(t, at) : t->stack.items[at];
}

static dag_ref is_chosen(dag_graph *g, const dag_place *place, uint32_t choice)
{
    if (!place->index)
        return place->in_range;
    dag_ref chosen = dag_imm(g, DAG_ieq, place->index, choice);
    return place->nested ? dag_op2(g, DAG_band, chosen, place->in_range) : chosen;
}

/* Notes an index that is not constant, and returns whether its variable is to move to memory. */
static bool moves_to_memory(dag_translator *t, const dag_place *place)
{
    t->locals->dynamic_indices += place->index != 0;
    bool moves = t->locals->may_move_to_memory && place->kind == DAG_IN_CELLS &&
                 place->choices > MOST_SELECTED_VARIABLES;
    if (moves)
        util_push(t->g->arena, &t->locals->indexed, place->var);
    return moves;
}

/* A value that nothing is known about, for the rest of an attempt that will be thrown away. */
static dag_ref stand_in(dag_graph *g, dag_type type)
{
    return gll_dag_append(g, &(dag_node){.op = DAG_load, .type = type, .access = {.bytes = 4}});
}

/* Returns false unless the choices are constants, and enough of them. */
static bool read_from_table(dag_translator *t, const dag_place *place)
{
    if (!t->g->target->tables || place->choices <= MOST_SELECTED_CONSTANTS)
        return false;
    uint32_t span = (place->choices - 1) * place->step + place->layout.type->components;
    for (uint32_t i = 0; i < span; i++)
        if (!dag_is(t->g, component_at(t, place, i), DAG_const))
            return false;

    uint32_t first = t->stack.count;
    dag_spend(t, span);
    for (uint32_t i = 0; i < span; i++)
        dag_push(t, component_at(t, place, i));
    gll_dag_read_table(t, place, first);
    return true;
}

/* With nested indices into an array of structs, some choices fall on a member of another type. No
 * index in range makes such a choice, so it is skipped. */
static void read_by_selects(dag_translator *t, const dag_place *place)
{
    dag_graph *g = t->g;
    bool moves = moves_to_memory(t, place);
    uint32_t choices = moves ? 0 : UTIL_MAX(place->choices, 1);
    for (uint32_t i = 0; i < place->layout.type->components; i++) {
        dag_type type = g->nodes[component_at(t, place, i)].type;
        dag_ref value = moves ? stand_in(g, type) : gll_dag_constant(g, type, 0);
        dag_spend(t, choices);
        for (uint32_t choice = 0; choice < choices && place->in_range != DAG_FALSE; choice++) {
            dag_ref held = component_at(t, place, choice * place->step + i);
            bool is_default = choice == 0 && place->in_range == DAG_TRUE;
            if (g->nodes[held].type == type)
                value =
                    is_default ? held : gll_dag_select(g, is_chosen(g, place, choice), held, value);
        }
        dag_push(t, value);
    }
}

void gll_dag_read(dag_translator *t, const dag_place *place)
{
    dag_spend(t, place->layout.type->components);
    if (place->kind == DAG_IN_PRIVATE || place->kind == DAG_IN_MEMORY) {
        gll_dag_read_memory(t, place);
    } else if (!place->index && place->in_range == DAG_TRUE) {
        for (uint32_t i = 0; i < place->layout.type->components; i++)
            dag_push(t, component_at(t, place, i));
    } else if (read_from_table(t, place)) {
        t->locals->dynamic_indices++;
    } else {
        read_by_selects(t, place);
    }
}

static void write_component(dag_translator *t, const dag_place *place, uint32_t cell, dag_ref value)
{
    dag_graph *g = t->g;
    if (!place->index) {
        dag_set_cell(t, cell, value);
        return;
    }
    bool moves = moves_to_memory(t, place);
    dag_ref unknown = moves ? stand_in(g, g->nodes[value].type) : 0;
    dag_spend(t, place->choices);
    for (uint32_t choice = 0; choice < place->choices; choice++, cell += place->step) {
        dag_ref held = dag_cell_value(t, cell);
        if (g->nodes[held].type == g->nodes[value].type)
            dag_set_cell(t, cell,
                         moves ? unknown
                               : gll_dag_select(g, is_chosen(g, place, choice), value, held));
    }
}

void gll_dag_write(dag_translator *t, const dag_place *place, unsigned mask, uint32_t from)
{
    if (place->in_range == DAG_FALSE)
        return;
    if (place->kind != DAG_IN_CELLS) {
        gll_dag_write_memory(t, place, mask, from);
        return;
    }
    for (uint32_t i = 0; i < place->layout.type->components; i++)
        if (!mask || mask >> i & 1)
            write_component(t, place, place->first + i, t->stack.items[from++]);
}
