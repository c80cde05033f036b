/* A random shader's interface and functions. */
#include "generator.h"

#include "ir/share.h"
#include "ir/text.h"

uint32_t open_choice(generator *g)
{
    return g->is_plain || g->plan->choice_count == MOST_CHOICES ? MOST_CHOICES
                                                                : g->plan->choice_count++;
}

unsigned close_choice(generator *g, uint32_t number, unsigned edits)
{
    if (number == MOST_CHOICES)
        return 0;
    choice *closed = &g->plan->choices[number];
    closed->edits = (uint8_t)edits;
    closed->end = g->plan->choice_count;
    return closed->edit;
}

ir_var *add_global(generator *g, const char *name, const ir_type *type, ir_mode mode)
{
    static const uint32_t COHERENCE[8] = {IR_COHERENT, IR_VOLATILE};
    ir_shader *shader = g->b->shader;
    ir_var *var = gll_ir_variable(g->b, name, type, mode);
    if (mode == IR_MODE_STORAGE || type->base == IR_OPAQUE) {
        gll_ir_edit_extras(shader, var)->layout[IR_LAYOUT_BINDING] = (int32_t)var->id;
        var->qualifiers = COHERENCE[pick(g, UTIL_COUNT(COHERENCE))];
        var->qualifiers |= one_in(g, 2) ? IR_RESTRICT : 0;
    }
    if (g->plan->is_for_driver && (mode == IR_MODE_INPUT || mode == IR_MODE_OUTPUT)) {
        ir_var_extra *extras = gll_ir_edit_extras(shader, var);
        extras->layout[IR_LAYOUT_LOCATION] = 2 * g->varyings[mode == IR_MODE_OUTPUT]++;
        if (mode == IR_MODE_INPUT)
            extras->interpolation = GLL_INTERPOLATION_FLAT;
    }
    emit(&shader->body, gll_ir_declare(g->b, var));
    return var;
}

const char *next_name(generator *g, const char *stem)
{
    return gll_arena_format(g->arena, "%s%u", stem, g->b->shader->var_count);
}

/* Elements may have gaps between them, and a matrix may be row-major, which takes a block. */
static void add_buffer(generator *g, const char *stem, const ir_type *element, root_kind kind)
{
    ir_shader *shader = g->b->shader;
    uint32_t vector_stride = 4 * ir_scalar_type(element->base)->size;
    uint32_t stride = ir_is_matrix(element) ? 4 * vector_stride : one_in(g, 4) * 2 * vector_stride;
    uint32_t length = kind == ROOT_INPUT_BUFFER && one_in(g, 2) ? 0 : MOST_INVOCATIONS;
    bool row_major = ir_is_matrix(element) && one_in(g, 2);
    if (g->plan->is_for_glsl) {
        unsigned across = row_major ? element->columns : element->rows;
        vector_stride = ir_natural_stride(ir_vector_type(element->base, across));
        stride = vector_stride * (element->components / across);
    }
    const ir_type *type = gll_ir_array_type(shader, GLL_NOWHERE, element, length, stride);
    if (ir_is_matrix(element)) {
        ir_member member = {next_name(g, "matrices"), type, .matrix_stride = vector_stride,
                            .row_major = row_major};
        type = gll_ir_struct_type(shader, GLL_NOWHERE, next_name(g, "Block"), &member, 1,
                                  IR_STRUCT_BLOCK | IR_STRUCT_EXPLICIT_LAYOUT);
    }
    ir_var *var = add_global(g, next_name(g, stem), type, IR_MODE_STORAGE);
    add_root(g, var, element, kind);
}

static void add_variables(generator *g, const char *stem, uint32_t count, ir_mode mode)
{
    ir_type_set varying = IR_TYPES_NUMBER & ~(g->plan->is_for_driver ? IR_TYPES_INT8 : 0);
    if (g->plan->is_for_glsl && mode == IR_MODE_OUTPUT)
        varying &= ~(IR_TYPES_INT64 | IR_TYPES_DOUBLE);
    for (; count > 0; count--) {
        const ir_type *type = mode == IR_MODE_INPUT || mode == IR_MODE_OUTPUT
                                  ? random_vector_type(g, varying)
                                  : random_type(g);
        ir_var *var = add_global(g, next_name(g, stem), type, mode);
        if (mode == IR_MODE_AUTO)
            gll_ir_edit_extras(g->b->shader, var)->initializer = random_constant(g, type);
        bool is_written = mode == IR_MODE_AUTO || mode == IR_MODE_OUTPUT;
        add_root(g, var, type, is_written ? ROOT_PRIVATE : ROOT_READ_ONLY);
    }
}

static void choose_stage(generator *g)
{
    ir_shader *shader = g->b->shader;
    const ir_type *word = ir_scalar_type(IR_UINT);
    if (one_in(g, 3)) {
        shader->stage = GLL_STAGE_FRAGMENT;
        g->index = add_global(g, "invocation", word, IR_MODE_INPUT);
        add_variables(g, "input", pick(g, 3), IR_MODE_INPUT);
        add_variables(g, "output", pick(g, 3), IR_MODE_OUTPUT);
        return;
    }
    shader->stage = GLL_STAGE_COMPUTE;
    choose_grid(g);
    g->has_barriers = one_in(g, 3);
    const ir_type *cell = random_vector_type(g, IR_TYPES_ALL);
    g->shared_cells = add_global(g, "shared_cells",
                                 array_of(g, cell, volume_of(shader->group_size)), IR_MODE_SHARED);
    add_mailboxes(g);
}

static void add_interface(generator *g)
{
    const ir_type *word = ir_scalar_type(IR_UINT), *estimate = ir_vector_type(IR_DOUBLE, 3);
    add_buffer(g, "source", ir_vector_type(IR_INT, 1 + pick(g, 4)), ROOT_INPUT_BUFFER);
    for (uint32_t count = 2 + pick(g, 4); count > 0; count--)
        add_buffer(g, "source", random_numeric_type(g, IR_TYPES_NUMBER), ROOT_INPUT_BUFFER);
    for (uint32_t count = 1 + pick(g, 2); count > 0; count--)
        add_buffer(g, "own", random_numeric_type(g, IR_TYPES_ALL), ROOT_OWN_BUFFER);
    g->lacks_sets = g->plan->is_for_driver && one_in(g, 2);
    if (g->lacks_sets || !g->plan->is_for_driver)
        add_variables(g, "uniform", one_in(g, 4) ? 10 : pick(g, 4), IR_MODE_UNIFORM);
    add_variables(g, "global", pick(g, 3), IR_MODE_AUTO);
    add_resources(g);
    choose_stage(g);
    choose_lanes(g);
    add_textures(g);

    g->keeps_results_together = one_in(g, 2);
    g->observed = add_global(g, "observed", array_of(g, word, 0), IR_MODE_STORAGE);
    g->estimates = add_global(g, "estimates", array_of(g, estimate, 0), IR_MODE_STORAGE);
    const ir_type *cell = ir_scalar_type(random_base(g, IR_TYPES_INT32));
    g->cells = add_global(g, "cells", array_of(g, cell, MOST_INVOCATIONS), IR_MODE_STORAGE);
    for (unsigned is_signed = 0; is_signed < 2; is_signed++) {
        const ir_type *row = array_of(g, ir_scalar_type(ir_integer_base(32, is_signed)), 4);
        g->totals[is_signed] = add_global(g, is_signed ? "signed_totals" : "totals",
                                          array_of(g, row, 6), IR_MODE_STORAGE);
    }
}

static void add_locals(generator *g, ir_block *body, uint32_t count)
{
    for (; count > 0; count--) {
        const ir_type *type = random_type(g);
        ir_var *var = add_local(g, "v", type);
        uint32_t number = open_choice(g);
        ir_block first_value = {0};
        emit(&first_value, ir_assign(g->b, var, random_value(g, type, pick(g, 2))));
        keep_statements(g, number, body, &first_value);
        add_root(g, var, type, ROOT_PRIVATE);
    }
}

static void add_parameters(generator *g)
{
    static const char *const NAMES[IR_MAX_OPERANDS] = {"a", "b", "c", "d"};
    static const ir_mode FIRST_MODES[] = {IR_MODE_IN, IR_MODE_OUT, IR_MODE_INOUT};
    for (uint32_t i = 0, count = pick(g, IR_MAX_OPERANDS + 1); i < count; i++) {
        ir_mode mode = i == 0 ? FIRST_MODES[pick(g, 3)] : IR_MODE_IN;
        ir_var *var = gll_ir_add_parameter(g->b, g->function, NAMES[i], random_type(g), mode);
        if (mode == IR_MODE_OUT)
            emit(&g->declarations, ir_assign(g->b, var, random_constant(g, var->type)));
        add_root(g, var, var->type, ROOT_PRIVATE);
    }
}

static void finish_function(generator *g, ir_block *body, uint32_t global_roots)
{
    const ir_type *result = g->function->result_type;
    ir_value *value = result->base == IR_VOID ? NULL : random_value(g, result, 2);
    emit(body, gll_ir_statement(g->b, IR_RETURN, value));
    move_statements(&g->declarations, body);
    gll_ir_insert(g->b, &g->function->body, NULL, &g->declarations);
    emit(&g->b->shader->body, gll_ir_define(g->b, g->function));
    g->roots.count = global_roots;
}

static void add_function(generator *g)
{
    uint32_t global_roots = g->roots.count;
    const char *name = gll_arena_format(g->arena, "f%u", g->functions.count);
    g->function = gll_ir_function(g->b, name, one_in(g, 4) ? &gll_ir_void_type : random_type(g));
    ir_block body = {0};
    add_parameters(g);
    add_locals(g, &body, pick(g, 3));
    g->budget = 1 + (int)pick(g, g->plan->size / 3 + 1);
    emit_statements(g, &body, g->plan->size, 2, false);
    finish_function(g, &body, global_roots);
    util_push(g->arena, &g->functions, g->function);
}

/* Every variable is observed at the end, so all are live throughout. */
static void add_main(generator *g)
{
    g->function = gll_ir_function(g->b, "main", &gll_ir_void_type);
    ir_block body = {0};
    emit_numbering(g, &body);
    add_locals(g, &body, 1 + pick(g, one_in(g, 6) ? 32 : 6));
    g->budget = 1 + (int)pick(g, g->plan->size);
    emit_statements(g, &body, g->plan->size, 4, true);
    util_for_each (variable, &g->roots) {
        if (variable->var->mode != IR_MODE_AUTO || variable->kind != ROOT_PRIVATE)
            continue;
        uint32_t number = open_choice(g);
        ir_block statements = {0};
        emit_observation(g, &statements, ir_load(g->b, variable->var));
        keep_statements(g, number, &body, &statements);
    }
    finish_function(g, &body, 0);
}

void generate_shader(gll_job *job, blueprint *plan, util_text *out)
{
    ir_builder builder = {.shader = gll_ir_shader_create(job)};
    generator g = {.b = &builder, .arena = job->arena, .plan = plan, .random = {plan->seed}};
    g.random.state = random_bits(&g.random);
    plan->choice_count = 0;

    choose_types(&g);
    add_interface(&g);
    for (uint32_t count = pick(&g, 4); count > 0; count--)
        add_function(&g);
    add_main(&g);
    prune_shader(builder.shader);
    gll_ir_print(builder.shader, out);
}
