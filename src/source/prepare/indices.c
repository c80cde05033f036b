/* Branches on an index that the language wants constant: into samplers, images, blocks, a
 * fragment's outputs or the clip distances of a primitive's vertices.
 *
 *    sum += texture(t[i], p * 2.0);
 * becomes
 *     vec2 operand = p * 2.0;
 *     if (i < 1) chosen = texture(t[0], operand); else chosen = texture(t[1], operand);
 *     sum += chosen;
 *
 * Only Vulkan lets invocations choose different resources, so elsewhere such a choice branches too.
 * Neighbouring fragments may then part, and a lookup takes its gradients before they do.
 */
#include "glsl/copy.h"
#include "glsl/pass.h"
#include "glsl/split.h"
#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "ir/opaque.h"
#include "source/prepare/passes.h"

enum { MOST_BRANCHES = 4096 };

typedef struct brancher {
    ir_shader *shader;
    const glsl_language *language;
    ir_builder *b;
    ir_block *before;   /* gathers what goes ahead of the statement in hand */
    ir_value **aliases; /* by the id of an opaque local: the reference that it stands for */
    uint32_t alias_count;
    bool has_work;
    bool chooses_freely; /* somewhere, invocations may choose different resources */
} brancher;

/* ---- Which indices ---- */

static bool is_fragment_output(const brancher *s, const ir_var *var)
{
    return var->mode == IR_MODE_OUTPUT && s->shader->stage == GLL_STAGE_FRAGMENT &&
           (!ir_built_in_of(var) || ir_built_in_of(var) == GLL_BUILT_IN_FragData);
}

/* glslang holds a vector to the rule for an array of outputs. */
static bool is_output_vector(const brancher *s, const ir_var *var, const ir_type *type)
{
    return s->language->es && is_fragment_output(s, var) && ir_is_numeric(type);
}

/* gl_in and gl_out. Their distances have no length unless all stages declare the block alike. */
static bool is_of_vertices(const brancher *s, const ir_var *var)
{
    const ir_type *element = ir_without_arrays(var->type);
    return gll_ir_is_per_vertex(s->shader, var) &&
           (element->is_block ? element->members[0].built_in : ir_built_in_of(var));
}

/* For an array that is the variable, or a part of it. */
static bool wants_constant(const brancher *s, const ir_var *var, const ir_type *array)
{
    if (array->base != IR_ARRAY || array->length == 0)
        return false;
    const ir_type *element = ir_without_arrays(array);
    if (is_of_vertices(s, var))
        return array != var->type;
    if (is_fragment_output(s, var))
        return s->language->es;
    if (ir_is_opaque(element, GLL_OPAQUE_IMAGE) ||
        (element->is_block && var->mode == IR_MODE_STORAGE))
        return !glsl_has(s->language, 400, 0);
    bool holds_opaque = !element->is_concrete && element->base != IR_UNDEFINED;
    return (element->is_block ? var->mode == IR_MODE_UNIFORM : holds_opaque) &&
           !glsl_has(s->language, 400, 320);
}

static bool indexes_output_vector(const brancher *s, const ir_value *value)
{
    bool indexes = value->kind == IR_ARRAY_REF || ir_is_op(value, IR_vector_extract);
    const ir_var *var =
        indexes && !ir_is_constant(value->src[1]) ? ir_root_var(value->src[0]) : NULL;
    return var && is_output_vector(s, var, value->src[0]->type);
}

static bool may_want_constant(const brancher *s, const ir_var *var)
{
    const ir_type *element = ir_without_arrays(var->type);
    return wants_constant(s, var, var->type) || is_of_vertices(s, var) ||
           (element->base == IR_STRUCT && !element->is_block && !element->is_concrete);
}

/* What may hold such an index: a texture operation's sampler, the array of a length, or else the
 * value itself. */
static ir_value *reference_in(ir_value *value)
{
    if (value->kind == IR_TEXTURE)
        return value->src[IR_TEXTURE_SAMPLER];
    return ir_is_op(value, IR_unsized_array_length) ? value->src[0] : value;
}

/* The link to an index that must become constant, or null. Gives the array's length too. */
static ir_value **find_index(const brancher *s, ir_value *value, uint32_t *length)
{
    value = value ? reference_in(value) : NULL;
    const ir_var *var = value ? ir_root_var(value) : NULL;
    for (; var && split_is_part(value); value = value->src[0]) {
        const ir_type *whole = value->src[0]->type;
        if (value->kind == IR_ARRAY_REF && !ir_is_constant(value->src[1]) &&
            (wants_constant(s, var, whole) || is_output_vector(s, var, whole) ||
             (s->chooses_freely && !s->language->vulkan && whole->length &&
              gll_ir_chooses_freely(s->shader, value)))) {
            *length = whole->base == IR_ARRAY ? whole->length : whole->rows;
            return &value->src[1];
        }
    }
    return NULL;
}

static bool has_index(const brancher *s, ir_value *value)
{
    return find_index(s, value, &(uint32_t){0});
}

/* ---- One statement, once for each value of its indices ---- */

static void limit_copies(const brancher *s, ir_value *value, uint64_t copies)
{
    if (copies > MOST_BRANCHES)
        gll_fail(s->shader->job, GLL_ERROR_UNSUPPORTED, s->b->at,
                 "'%s': %s has no variable index here, and there are more than %d choices",
                 ir_root_var(reference_in(value))->name, s->language->name, MOST_BRANCHES);
}

static ir_stmt *branch(brancher *s, ir_stmt *stmt, uint64_t copies);

/* `link` is in the statement, and its index lies from `first` to before `end`. */
static ir_stmt *bisect(brancher *s, ir_stmt *stmt, ir_value **link, uint32_t first, uint32_t end,
                       uint64_t copies)
{
    ir_value *index = *link;
    if (end - first == 1) {
        *link = ir_int(s->b, (int32_t)first);
        ir_stmt *one = branch(s, stmt, copies);
        *link = index;
        return one;
    }
    uint32_t middle = first + (end - first) / 2;
    ir_stmt *choice = gll_ir_statement(s->b, IR_IF, ir_less_imm(s->b, index, middle));
    gll_ir_link(&choice->blocks[0], NULL, bisect(s, stmt, link, first, middle, copies));
    gll_ir_link(&choice->blocks[1], NULL, bisect(s, stmt, link, middle, end, copies));
    return choice;
}

/* `copies` counts those that the branches around this one make. */
static ir_stmt *branch(brancher *s, ir_stmt *stmt, uint64_t copies)
{
    for (unsigned i = 0; i < stmt->count; i++) {
        uint32_t length;
        ir_value **link = find_index(s, stmt->src[i], &length);
        if (!link)
            continue;
        limit_copies(s, stmt->src[i], copies * length);
        return bisect(s, stmt, link, 0, length, copies * length);
    }
    ir_block copy = {0};
    gll_copy_statement(&(code_copier){.b = s->b}, &copy, stmt);
    return copy.first;
}

/* Moves the computations out of an operand, so that its copies are small. */
static ir_value *pin_operand(brancher *s, ir_value *value)
{
    if (!value || value->count == 0)
        return value;
    if (reference_in(value) != value && has_index(s, value)) {
        for (unsigned i = 0; i < value->count; i++)
            value->src[i] = pin_operand(s, value->src[i]);
    } else if (split_is_part(value)) {
        gll_pin_indices(s->b, s->before, value, PIN_COMPUTED);
    } else {
        return gll_pin_value(s->b, s->before, "operand", value);
    }
    return value;
}

/* For an assignment or a call, which is not inserted itself. */
static void insert_branches(brancher *s, ir_stmt *stmt)
{
    for (unsigned i = 0; i < stmt->count; i++)
        stmt->src[i] = pin_operand(s, stmt->src[i]);
    gll_ir_link(s->before, NULL, branch(s, stmt, 1));
}

/* ---- Derivatives ---- */

static bool loses_neighbours(const brancher *s, const ir_value *value)
{
    return s->chooses_freely && s->shader->stage == GLL_STAGE_FRAGMENT &&
           value->kind == IR_TEXTURE &&
           (value->texture_op == IR_TEXTURE_TEX || value->texture_op == IR_TEXTURE_TXB ||
            value->texture_op == IR_TEXTURE_LOD);
}

/* Turns a plain lookup, whose operands are pinned, into a textureGrad, if GLSL has that. */
static bool take_gradients(brancher *s, ir_value *lookup)
{
    ir_value **operands = lookup->src, *coordinate = operands[IR_TEXTURE_COORDINATE];
    ir_opaque opaque = operands[IR_TEXTURE_SAMPLER]->type->opaque;
    unsigned axes = gll_ir_axis_count(opaque);
    if (lookup->texture_op != IR_TEXTURE_TEX || operands[IR_TEXTURE_PROJECTOR] ||
        coordinate->type->base != IR_FLOAT || coordinate->type->rows < axes ||
        (opaque.is_shadow && axes + opaque.is_arrayed > 3))
        return false;
    ir_value *position = gll_ir_swizzle(s->b, coordinate, ir_leading_swizzle(axes), axes);
    lookup->texture_op = IR_TEXTURE_TXD;
    operands[IR_TEXTURE_LEVEL] =
        gll_pin_value(s->b, s->before, "gradient_x", ir_op1(s->b, IR_dfdx, position));
    operands[IR_TEXTURE_GRADIENT_Y] =
        gll_pin_value(s->b, s->before, "gradient_y", ir_op1(s->b, IR_dfdy, position));
    return true;
}

/* For the other lookups: all fragments look into every element, and each keeps its own result. */
static ir_value *look_into_all(brancher *s, ir_value *lookup, uint64_t copies)
{
    uint32_t length;
    ir_value **link = find_index(s, lookup, &length);
    if (!link)
        return gll_pin_value(s->b, s->before, "texel", gll_ir_copy_tree(s->b, lookup));
    limit_copies(s, lookup, copies * length);
    ir_value *index = *link, *chosen = NULL;
    for (uint32_t i = 0; i < length; i++) {
        *link = ir_int(s->b, (int32_t)i);
        ir_value *one = look_into_all(s, lookup, copies * length);
        chosen = !chosen ? one
                         : gll_pin_value(s->b, s->before, "chosen",
                                         ir_select(s->b, ir_less_imm(s->b, index, i), chosen, one));
    }
    *link = index;
    return chosen;
}

/* ---- Opaque locals ---- */

static ir_value *resolve_alias(const brancher *s, ir_value *value)
{
    bool is_alias =
        value->kind == IR_VAR_REF && value->var->id < s->alias_count && s->aliases[value->var->id];
    return is_alias ? gll_ir_copy_tree(s->b, s->aliases[value->var->id]) : value;
}

/* No branch can assign a sampler, so `local = t[i]` goes, and the local's uses branch instead. The
 * pinned indices are declared where all of those see them. */
static void make_alias(brancher *s, ir_function *function, const ir_var *local, ir_value *reference)
{
    gll_pin_indices(s->b, s->before, reference, PIN_VARIABLES_TOO);
    ir_block *scope = function ? &function->body : &s->shader->body;
    for (const ir_value *part = reference; split_is_part(part); part = part->src[0]) {
        if (part->kind == IR_ARRAY_REF && !ir_is_constant(part->src[1]))
            gll_ir_link(scope, scope->first, gll_ir_declare(s->b, part->src[1]->var));
    }
    s->aliases[local->id] = reference;
}

/* ---- The walk ---- */

static ir_value *choose_value(brancher *s, ir_value *value);

static void choose_operands(brancher *s, ir_value *value)
{
    for (unsigned i = 0; i < value->count; i++) {
        if (i == 0 && split_is_part(value)) {
            choose_operands(s, value->src[0]);
            value->src[0] = resolve_alias(s, value->src[0]);
        } else if (value->src[i]) {
            value->src[i] = choose_value(s, value->src[i]);
        }
    }
    if (value->count)
        ir_measure_height(value);
}

/* No temporary can hold a sampler or an unsized array, so what uses it is chosen instead. */
static ir_value *choose_value(brancher *s, ir_value *value)
{
    choose_operands(s, value);
    if (ir_is_op(value, IR_vector_extract) && indexes_output_vector(s, value))
        value = gll_ir_array_ref(s->b, value->src[0], value->src[1]);
    value = resolve_alias(s, value);
    if (!value->type->is_concrete || !has_index(s, value))
        return value;
    if (loses_neighbours(s, value) && !take_gradients(s, pin_operand(s, value)))
        return look_into_all(s, value, 1);
    ir_var *chosen = gll_ir_temporary(s->b, "chosen", value->type);
    insert_branches(s, ir_assign(s->b, chosen, value));
    return ir_load(s->b, chosen);
}

static void branch_statement(ir_iter *it, ir_stmt *stmt)
{
    brancher *s = it->context;
    s->b = &it->builder;
    s->before = &it->inserted;
    bool any_left = false;
    for (unsigned i = 0; i < stmt->count; i++) {
        if (!stmt->src[i])
            continue;
        if (gll_ir_is_place(stmt, i))
            choose_operands(s, stmt->src[i]);
        else
            stmt->src[i] = choose_value(s, stmt->src[i]);
        any_left |= has_index(s, stmt->src[i]);
    }
    if (!any_left || (stmt->kind != IR_ASSIGN && stmt->kind != IR_CALL))
        return;
    const ir_value *target = stmt->kind == IR_ASSIGN ? stmt->src[0] : NULL;
    if (target && target->kind == IR_VAR_REF && !target->type->is_concrete)
        make_alias(s, it->function, target->var, stmt->src[1]);
    else
        insert_branches(s, stmt);
    gll_ir_remove(it);
}

static bool declares_work(const brancher *s, const ir_stmt *global)
{
    if (global->kind != IR_FUNCTION)
        return global->kind == IR_DECLARE && may_want_constant(s, global->var);
    util_for_each (parameter, &global->function->parameters) {
        if (may_want_constant(s, *parameter))
            return true;
    }
    return false;
}

static void look_for_work(ir_iter *it, ir_value *value)
{
    brancher *s = it->context;
    s->has_work |= indexes_output_vector(s, value);
}

static void look_for_free_choice(ir_iter *it, ir_value *value)
{
    brancher *s = it->context;
    s->chooses_freely |= gll_ir_chooses_freely(s->shader, value);
}

static bool may_choose_freely(const ir_shader *shader)
{
    if (shader->settings[IR_SETTING_uniform_indices].is_set)
        return false;
    ir_for_each_stmt (stmt, &shader->body) {
        const ir_var *var = stmt->kind == IR_DECLARE ? stmt->var : NULL;
        if (var && ir_is_resource(var) && var->type->depth && !var->type->is_block)
            return true;
    }
    return false;
}

void gll_prepare_indices(ir_shader *shader, const glsl_language *language)
{
    brancher s = {.shader = shader, .language = language};
    if (may_choose_freely(shader))
        gll_ir_iterate(shader, &(ir_visitor){.value = look_for_free_choice, .context = &s});
    /* A function could not tell that its callers have parted, or have chosen differently. */
    if (s.chooses_freely && gll_ir_passes_resources(shader))
        gll_plan_run(shader, &(lower_plan){.whole_passes[LOWER_inline] = true});
    s.has_work = s.chooses_freely && !language->vulkan;
    ir_for_each_stmt (stmt, &shader->body)
        s.has_work |= declares_work(&s, stmt);
    if (!s.has_work && language->es && shader->stage == GLL_STAGE_FRAGMENT)
        gll_ir_iterate(shader, &(ir_visitor){.value = look_for_work, .context = &s});
    if (!s.has_work)
        return;
    s.alias_count = shader->var_count;
    s.aliases = UTIL_NEW_ARRAY(shader->job->scratch, ir_value *, s.alias_count);
    gll_ir_iterate(shader, &(ir_visitor){.stmt = branch_statement, .context = &s});
}
