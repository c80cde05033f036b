/* Gives retyped uniforms, buffers, inputs and outputs the shapes that a host sees. Code goes on
 * computing with the tree's, so each component is read and written where it now lies:
 *
 *     uniform uvec2 v[3];               uniform uvec4 v[2];
 *     uvec2 all[3] = v;     becomes     all[0] = v[0].xy;  all[1] = v[0].zw;  all[2] = v[1].xy;
 *     x = v[i];                         x = i == 0 ? v[0].xy : i == 1 ? v[0].zw : v[1].xy;
 */
#include "glsl/types/retype/interface.h"

#include "glsl/split.h"
#include "glsl/types/retype/host_types.h"
#include "glsl/types/retype/locations.h"
#include "ir/iterate.h"

typedef struct reshaped {
    const host_type *held; /* null unless the variable changes */
    const ir_type *old_type;
    ir_var *sibling;
} reshaped;

typedef struct reshaper {
    reshaped *vars; /* by id */
    uint32_t count;
} reshaper;

/* ---- What a reference in the old types names ---- */

static const reshaped *reshaped_of(const reshaper *r, const ir_value *value)
{
    const reshaped *entry = value->var->id < r->count ? &r->vars[value->var->id] : NULL;
    return entry && entry->held && value->type == entry->old_type ? entry : NULL;
}

/* A column of a row-major matrix is held nowhere: each of its components lies in another row. */
static const host_type COLUMN = {.form = HOST_VECTOR};

/* Null unless the value is an array or a struct whose shape changes. */
static const host_type *changed_type(const reshaper *r, const ir_value *value)
{
    if (value->kind == IR_VAR_REF) {
        const reshaped *entry = reshaped_of(r, value);
        return entry ? entry->held : NULL;
    }
    if (!split_is_part(value))
        return NULL;
    const host_type *whole = changed_type(r, value->src[0]);
    if (!whole || whole->form == HOST_VECTOR)
        return NULL;
    const host_type *part = whole->form == HOST_STRUCT ? whole->members[value->member].held
                            : whole->form == HOST_ROWS ? &COLUMN
                                                       : whole->element;
    return part->form == HOST_UNCHANGED ? NULL : part;
}

/* Whether it is one 64-bit component of a vector whose shape changes. */
static bool is_component(const reshaper *r, const ir_value *value)
{
    const host_type *whole = value->kind == IR_ARRAY_REF ? changed_type(r, value->src[0]) : NULL;
    return whole && whole->form == HOST_VECTOR;
}

static split_use allowed_use(void *context, const ir_value *value)
{
    return changed_type(context, value)   ? SPLIT_BY_PARTS
           : is_component(context, value) ? SPLIT_BY_COPY
                                          : SPLIT_FREELY;
}

/* The same part in the new types, or else the sibling that holds its last component. */
static ir_value *new_reference(const reshaper *r, ir_builder *b, ir_value *old, bool of_sibling)
{
    if (old->kind == IR_VAR_REF)
        return ir_load(b, of_sibling ? r->vars[old->var->id].sibling : old->var);
    if (old->kind == IR_ARRAY_REF)
        return gll_ir_array_ref(b, new_reference(r, b, old->src[0], of_sibling), old->src[1]);
    uint32_t member = changed_type(r, old->src[0])->members[old->member].index;
    return gll_ir_record_ref(b, new_reference(r, b, old->src[0], false), member + of_sibling);
}

/* ---- Components ---- */

typedef struct component_place {
    const host_type *held;
    ir_value *vector;
    ir_value *sibling;
    ir_value *index;
} component_place;

static component_place locate_component(const reshaper *r, ir_builder *b, ir_value *old)
{
    ir_value *vector = old->src[0];
    const host_type *held = changed_type(r, vector);
    if (held == &COLUMN) {
        ir_value *rows = new_reference(r, b, vector->src[0], false);
        return (component_place){changed_type(r, vector->src[0])->element,
                                 gll_ir_array_ref(b, rows, old->src[1]), NULL, vector->src[1]};
    }
    return (component_place){held, new_reference(r, b, vector, false),
                             host_has_sibling(held) ? new_reference(r, b, vector, true) : NULL,
                             old->src[1]};
}

static ir_value *piece_of(ir_builder *b, const component_place *place, unsigned component)
{
    if (place->sibling)
        return component < 2 ? place->vector : place->sibling;
    return gll_wide_piece(b, place->held->words, place->vector, component);
}

/* The components that the index may name, from `first` to `last`. */
typedef struct component_range {
    unsigned first, last;
} component_range;

static component_range range_of(const component_place *place)
{
    unsigned last = place->held->count - 1;
    if (!ir_is_constant(place->index))
        return (component_range){0, last};
    unsigned only = (unsigned)UTIL_MIN(place->index->bits[0], last);
    return (component_range){only, only};
}

static ir_value *read_component(ir_builder *b, const component_place *place, component_range range)
{
    enum { XY = 0x4, ZW = 0xe };
    ir_value *words = piece_of(b, place, range.first);
    if (words->type->rows == 4)
        words = gll_ir_swizzle(b, words, range.first % 2 ? ZW : XY, 2);
    if (range.first == range.last)
        return words;
    return ir_select(b, ir_equal_imm(b, place->index, range.first), words,
                     read_component(b, place, (component_range){range.first + 1, range.last}));
}

/* No word is written that the original would not write. */
static ir_stmt *write_component(ir_builder *b, const component_place *place, component_range range,
                                const ir_stmt *old)
{
    ir_value *piece = piece_of(b, place, range.first);
    unsigned mask = (unsigned)old->mask << (range.first % 2 * 2);
    ir_stmt *store = gll_ir_assign_masked(b, piece, mask, old->src[1]);
    if (range.first == range.last)
        return store;
    ir_stmt *choice = gll_ir_statement(b, IR_IF, ir_equal_imm(b, place->index, range.first));
    range.first++;
    gll_ir_link(&choice->blocks[0], NULL, store);
    gll_ir_link(&choice->blocks[1], NULL, write_component(b, place, range, old));
    return choice;
}

/* ---- Code, once nothing that changes is used whole ---- */

/* A dense vector has a piece for each component, and is indexed as any array is. */
static bool lies_in_piece(const component_place *place)
{
    return place->held->words.per_piece > 1;
}

static void reshape_value(ir_iter *it, ir_value *value)
{
    const reshaper *r = it->context;
    ir_builder *b = &it->builder;
    if (!value->count || !value->src[0] || !changed_type(r, value->src[0]) ||
        changed_type(r, value))
        return;
    if (value->kind == IR_EXPRESSION) {
        gll_ir_replace(it, value->src[0]->type->length
                               ? ir_int(b, (int32_t)value->src[0]->type->length)
                               : ir_op1(b, value->op, new_reference(r, b, value->src[0], false)));
    } else if (!is_component(r, value)) {
        gll_ir_replace(it, new_reference(r, b, value, false));
    } else {
        component_place place = locate_component(r, b, value);
        if (!lies_in_piece(&place))
            gll_ir_replace(it, gll_ir_array_ref(b, place.vector, place.index));
        else if (!it->in_place)
            gll_ir_replace(it, read_component(b, &place, range_of(&place)));
    }
}

static void reshape_store(ir_iter *it, ir_stmt *stmt)
{
    const reshaper *r = it->context;
    ir_builder *b = &it->builder;
    for (unsigned i = 0; i < stmt->count; i++) {
        const ir_value *target = stmt->src[i];
        if (target && target->kind == IR_ARRAY_REF && is_component(r, target->src[0]))
            gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, stmt->at,
                     "one word of the retyped '%s' cannot be written by its index",
                     ir_root_var(target)->name);
    }
    if (stmt->kind != IR_ASSIGN || !is_component(r, stmt->src[0]))
        return;

    component_place place = locate_component(r, b, stmt->src[0]);
    if (!ir_is_constant(place.index)) {
        gll_pin_indices(b, &it->inserted, stmt->src[0], PIN_COMPUTED);
        stmt->src[1] = gll_pin_value(b, &it->inserted, "words", stmt->src[1]);
        place = locate_component(r, b, stmt->src[0]);
    }
    gll_ir_insert_before(it, write_component(b, &place, range_of(&place), stmt));
    gll_ir_remove(it);
}

/* ---- Declarations ---- */

typedef struct constant_copy {
    const uint64_t *from;
    uint64_t *to;
    uint64_t *to_sibling; /* null unless the sibling is a variable */
} constant_copy;

static void move_words(constant_copy *copy, uint64_t **to, uint32_t count, uint32_t room)
{
    memcpy(*to, copy->from, count * sizeof *copy->from);
    copy->from += count;
    *to += room;
}

/* Only what lies in no block has an initialiser, so there are no rows and no padding. */
static void copy_constant(constant_copy *copy, const host_type *held)
{
    uint32_t room = held->type->components;
    if (held->form == HOST_UNCHANGED) {
        move_words(copy, &copy->to, room, room);
    } else if (held->form == HOST_VECTOR) {
        move_words(copy, &copy->to, UTIL_MIN(2 * held->count, room), room);
        if (host_has_sibling(held))
            move_words(copy, copy->to_sibling ? &copy->to_sibling : &copy->to, 2, 2);
    } else {
        for (uint32_t i = 0; i < held->count; i++)
            copy_constant(copy, held->form == HOST_STRUCT ? held->members[i].held : held->element);
    }
}

static void reshape_initializer(ir_builder *b, ir_var *var, ir_var *sibling, const host_type *held)
{
    util_arena *scratch = b->shader->job->scratch;
    if (var->mode != IR_MODE_OUTPUT && ir_without_arrays(var->type)->is_block)
        gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, var->at,
                 "the block '%s' cannot have an initialiser", var->name);
    uint64_t *bits = UTIL_NEW_ARRAY(scratch, uint64_t, var->type->components);
    uint64_t *sibling_bits =
        sibling ? UTIL_NEW_ARRAY(scratch, uint64_t, sibling->type->components) : NULL;
    copy_constant(&(constant_copy){var->extra->initializer->bits, bits, sibling_bits}, held);
    var->extra->initializer = gll_ir_constant(b, var->type, bits);
    if (sibling)
        sibling->extra->initializer = gll_ir_constant(b, sibling->type, sibling_bits);
}

/* The variable for the last component of a split vector, or of one for each vertex. */
static ir_var *declare_sibling(ir_builder *b, ir_stmt *declaration, const host_type *held)
{
    ir_shader *shader = b->shader;
    const ir_var *var = declaration->var;
    const ir_type *type = ir_vector_type(IR_UINT, 2);
    if (held->form == HOST_ARRAY)
        type = gll_ir_array_type(shader, b->at, type, held->count, 0);
    ir_var *sibling =
        gll_ir_variable(b, gll_arena_format(shader->arena, "%s_z", var->name), type, var->mode);
    sibling->qualifiers = var->qualifiers;
    ir_var_extra *extra = gll_ir_edit_extras(shader, sibling);
    memcpy(extra->layout, var->extra->layout, sizeof extra->layout);
    extra->layout[IR_LAYOUT_LOCATION]++;
    extra->interpolation = var->extra->interpolation;
    gll_ir_link(&shader->body, declaration->next, gll_ir_declare(b, sibling));
    return sibling;
}

static void reshape_declaration(ir_builder *b, ir_stmt *declaration, reshaped *entry)
{
    ir_var *var = declaration->var;
    const host_type *held = entry->held;
    b->at = var->at;
    var->type = held->type;
    var->extra->constant_value = NULL;
    if (host_has_sibling(held->form == HOST_ARRAY ? held->element : held))
        entry->sibling = declare_sibling(b, declaration, held);
    if (var->extra->initializer)
        reshape_initializer(b, var, entry->sibling, held);
}

static bool is_retyped_interface(const ir_stmt *stmt)
{
    if (stmt->kind != IR_DECLARE || !host_removed_types(stmt->var) || ir_built_in_of(stmt->var))
        return false;
    ir_mode mode = stmt->var->mode;
    return mode == IR_MODE_UNIFORM || mode == IR_MODE_STORAGE || mode == IR_MODE_INPUT ||
           mode == IR_MODE_OUTPUT;
}

/* Returns whether any shape changes. */
static bool choose_shapes(ir_builder *b, reshaper *r, bool locates_uniforms)
{
    ir_shader *shader = b->shader;
    host_typer typer = {.b = b};
    bool **is_split = NULL;
    bool any_changes = false;
    ir_for_each_stmt (stmt, &shader->body) {
        if (!is_retyped_interface(stmt))
            continue;
        if (!is_split) {
            is_split = gll_wide_check_locations(shader, locates_uniforms);
            r->count = shader->var_count;
            r->vars = UTIL_NEW_ARRAY(shader->job->scratch, reshaped, r->count);
        }
        ir_var *var = stmt->var;
        b->at = var->at;
        /* A lower precision means nothing on 64 bits, and would cut their words. */
        var->qualifiers &= ~(uint32_t)(IR_MEDIUMP | IR_LOWP);
        if (!ir_without_arrays(var->type)->is_block &&
            gll_host_needs_flat(shader, var->mode, var->qualifiers))
            var->extra->interpolation = GLL_INTERPOLATION_FLAT;
        const host_type *held = gll_host_type(&typer, var, is_split[var->id]);
        if (held->form != HOST_UNCHANGED) {
            r->vars[var->id] = (reshaped){held, var->type, NULL};
            any_changes = true;
        }
    }
    return any_changes;
}

void gll_reshape_interface(ir_shader *shader, bool locates_uniforms)
{
    ir_builder b = {.shader = shader};
    reshaper r = {0};
    if (!choose_shapes(&b, &r, locates_uniforms))
        return;
    gll_split_uses(shader, allowed_use, &r);
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE && stmt->var->id < r.count && r.vars[stmt->var->id].held)
            reshape_declaration(&b, stmt, &r.vars[stmt->var->id]);
    }
    gll_ir_iterate(shader, &(ir_visitor){reshape_value, reshape_store, &r});
}
