/* Turns operations into calls. Each distinct operation becomes one function of a scratch shader,
 * on which the passes run once the whole module has been read. Such a function takes and returns
 * wide values in the patcher's form, so it does not matter how the passes hold them inside:
 *
 *     %c = OpFAdd %double %a %b    becomes    %c = OpFunctionCall %uvec2 %gll_FAdd_double %a %b
 */
#include "spirv/patch/recipes.h"

#include "spirv/patch/float_modes.h"
#include "spirv/patch/values.h"
#include "spirv/write/export.h"

#include "ir/share.h"

/* What tells recipes apart. It is a map's key, so it has no padding. */
typedef struct recipe_key {
    const spirv_operation *operation;
    const ir_type *results[2]; /* the second is null, unless there is a struct or a pointer */
    const ir_type *operands[IR_MAX_OPERANDS];
    uint32_t constants[IR_MAX_OPERANDS]; /* the id of an operand that is built in, or 0 */
    uint32_t flushed;                    /* types whose subnormals are read and given as zeros */
    uint32_t feeds_half;                 /* the caller rounds the result to a half */
} recipe_key;

typedef struct recipe {
    recipe_key key;
    ir_function *function; /* null if the plan leaves the operation alone */
    patch_float_use floats;
} recipe;

/* ---- Between wide values and their words ---- */

static ir_var *declare(patcher *p, ir_function *function, const char *name, const ir_type *type)
{
    ir_var *var = gll_ir_variable(&p->b, name, type, IR_MODE_TEMPORARY);
    gll_ir_link(&function->body, NULL, gll_ir_declare(&p->b, var));
    return var;
}

static ir_value *piece_of(ir_builder *b, ir_value *words, unsigned rows, unsigned component)
{
    return gll_wide_piece(b, gll_wide_shape(WIDE_PRIVATE, rows), words, component);
}

static ir_value *vector_from_words(ir_builder *b, ir_value *words, const ir_type *type)
{
    enum { XY = 0x4, ZW = 0xe };
    ir_op pack = type->base == IR_DOUBLE ? IR_pack_double_2x32 : IR_pack_uint_2x32;
    ir_value *components[4] = {0};
    for (unsigned i = 0; i < type->rows; i++) {
        ir_value *piece = piece_of(b, words, type->rows, i);
        ir_value *pair = type->rows == 1 ? piece : gll_ir_swizzle(b, piece, i % 2 ? ZW : XY, 2);
        components[i] = ir_convert(b, ir_op1(b, pack, pair), type->base);
    }
    return ir_vector(b, type->rows, components);
}

static ir_var *from_words(patcher *p, ir_function *function, ir_var *words, const ir_type *type)
{
    ir_builder *b = &p->b;
    if (words->type == type)
        return words;
    ir_var *value = declare(p, function, words->name, type);
    const ir_type *column = ir_vector_type(type->base, type->rows);
    for (unsigned i = 0; i < type->columns; i++) {
        ir_value *from = type == column ? ir_load(b, words) : spirv_part(b, ir_load(b, words), i);
        ir_value *to = spirv_part(b, ir_load(b, value), i);
        gll_ir_append(b, &function->body, gll_ir_assign(b, to, vector_from_words(b, from, column)));
    }
    return value;
}

/* A 3-vector's spare words repeat its last component. */
static void vector_to_words(ir_builder *b, ir_block *statements, ir_value *vector, ir_value *words)
{
    unsigned rows = vector->type->rows;
    ir_value *pairs[4] = {0};
    for (unsigned i = 0; i < rows; i++) {
        ir_value *scalar = ir_component(b, vector, i);
        pairs[i] = scalar->type->base == IR_DOUBLE
                       ? ir_op1(b, IR_unpack_double_2x32, scalar)
                       : ir_op1(b, IR_unpack_uint_2x32, ir_as_unsigned(b, scalar));
    }
    for (unsigned i = 0; i < rows; i += 2) {
        ir_value *second = pairs[UTIL_MIN(i + 1, rows - 1)];
        ir_value *quad = rows == 1 ? second
                                   : ir_op4(b, IR_vector, ir_component(b, pairs[i], 0),
                                            ir_component(b, pairs[i], 1),
                                            ir_component(b, second, 0), ir_component(b, second, 1));
        gll_ir_link(statements, NULL, gll_ir_assign(b, piece_of(b, words, rows, i), quad));
    }
}

static void to_words(patcher *p, ir_block *statements, ir_value *value, ir_value *words)
{
    ir_builder *b = &p->b;
    const ir_type *type = value->type;
    if (!(type->contains & p->wide_types))
        gll_ir_link(statements, NULL, gll_ir_assign(b, words, value));
    else if (ir_is_scalar_or_vector(type))
        vector_to_words(b, statements, value, words);
    else
        for (unsigned i = 0; i < spirv_part_count(type); i++)
            to_words(p, statements, spirv_part(b, value, i), spirv_part(b, words, i));
}

/* ---- Building a recipe ---- */

static bool is_removed(const patcher *p, const ir_value *expression)
{
    bool is_root = expression->op == IR_sqrt || expression->op == IR_rsq;
    return ir_base_in(gll_ir_operation_base(expression), p->plan->operations[expression->op]) ||
           (is_root && p->plan->whole_passes[LOWER_sqrtabs]);
}

/* Returns whether the passes will change any of the value, and notes what they do to floats. */
static bool lowers_value(const patcher *p, const ir_value *value, patch_float_use *floats)
{
    bool changes = false;
    ir_type_set types = value->type->contains;
    for (unsigned i = 0; i < value->count; i++) {
        changes |= lowers_value(p, value->src[i], floats);
        types |= value->src[i]->type->contains;
    }
    bool is_wide = types & p->wide_types;
    if (value->kind != IR_EXPRESSION || (!is_wide && !is_removed(p, value)))
        return changes;
    gll_patch_note_floats(floats, value, is_wide);
    return true;
}

static bool lowers_function(const patcher *p, const ir_function *function, patch_float_use *floats)
{
    bool changes = false;
    ir_for_each_stmt (stmt, &function->body)
        changes |= stmt->kind == IR_ASSIGN && lowers_value(p, stmt->src[1], floats);
    return changes;
}

/* Appends `var = change(var)`, for the parts of the variable that have one of the types. */
static void update(ir_builder *b, ir_function *function, ir_var *var, ir_type_set types,
                   ir_value *(*change)(ir_builder *, ir_value *))
{
    for (unsigned i = 0; i < spirv_part_count(var->type); i++) {
        ir_value *part = spirv_part(b, ir_load(b, var), i);
        if (ir_base_in(part->type->base, types))
            gll_ir_append(b, &function->body,
                          gll_ir_assign(b, part, change(b, spirv_part(b, ir_load(b, var), i))));
    }
}

static ir_value *add_operand(patcher *p, ir_function *function, const recipe_key *key,
                             unsigned index)
{
    static const char *const names[IR_MAX_OPERANDS] = {"a", "b", "c", "d"};
    ir_builder *b = &p->b;
    const ir_type *type = key->operands[index];
    if (key->constants[index]) {
        const uint32_t *definition = spirv_definition(p->module, key->constants[index]);
        uint64_t high = spirv_length(definition) > 4 ? definition[4] : 0;
        return gll_ir_splat(b, type, high << 32 | definition[3]);
    }
    ir_var *parameter = gll_ir_add_parameter(b, function, names[index],
                                             gll_patch_value_tree_type(p, type), IR_MODE_IN);
    ir_var *operand = from_words(p, function, parameter, type);
    update(b, function, operand, (ir_type_set)key->flushed, gll_patch_flush);
    if (key->feeds_half)
        update(b, function, operand, IR_TYPES_DOUBLE, gll_patch_shorten_for_half);
    return ir_load(b, operand);
}

static void build_recipe(patcher *p, recipe *made, const char *name, bool must_go)
{
    ir_builder *b = &p->b;
    const recipe_key *key = &made->key;
    spirv_application use = {key->operation, .type = key->results[0]};
    if (key->results[1])
        use.type = gll_spirv_pair_type(b, key->results[0], key->results[1]);
    ir_function *function = gll_ir_function(b, "", gll_patch_value_tree_type(p, use.type));
    for (unsigned i = 0; i < key->operation->operand_count; i++)
        use.x[i] = add_operand(p, function, key, i);
    ir_var *result = declare(p, function, "result", use.type);
    gll_spirv_apply_into(b, &use, result, &function->body);
    if (!lowers_function(p, function, &made->floats) && !must_go)
        return;
    if (key->feeds_half)
        made->floats.rounded = 0;
    update(b, function, result, (ir_type_set)key->flushed, gll_patch_flush);

    ir_block statements = {0};
    if (function->result_type != use.type) {
        ir_var *words = declare(p, function, "words", function->result_type);
        to_words(p, &statements, ir_load(b, result), ir_load(b, words));
        result = words;
    }
    gll_ir_link(&statements, NULL, gll_ir_statement(b, IR_RETURN, ir_load(b, result)));
    gll_ir_insert(b, &function->body, NULL, &statements);
    gll_ir_link(&b->shader->body, NULL, gll_ir_define(b, function));
    function->name = gll_arena_format(p->arena, "gll_%s_%s", name, key->operands[0]->name);
    made->function = function;
}

static const recipe *find_recipe(patcher *p, const recipe_key *key, const char *name, bool must_go)
{
    recipe *found = gll_map_find(&p->recipes, key, sizeof *key);
    if (!found) {
        found = UTIL_NEW(p->arena, recipe);
        found->key = *key;
        build_recipe(p, found, name, must_go);
        *gll_map_entry(p->arena, &p->recipes, &found->key, sizeof *key) = found;
    }
    return found;
}

/* ---- Reading an instruction ---- */

/* "FAdd" */
static const char *operation_name(const patcher *p, const uint32_t *instruction)
{
    if (spirv_op(instruction) == SpvOpExtInst &&
        gll_spirv_set_of(p->module, instruction) == SPIRV_SET_GLSL)
        return gll_spirv_find_name(gll_spirv_extended_names, instruction[4]);
    return spirv_describe(spirv_op(instruction))->name + strlen("Op");
}

/* A constant divisor, shift or field makes for a much shorter recipe. */
static bool takes_constant(patcher *p, const spirv_operation *operation, unsigned index,
                           uint32_t id)
{
    const uint32_t *definition = spirv_value_or_null(p->module, id);
    return index > 0 && (operation->flags & SPIRV_DIVIDES || index >= operation->typed_count) &&
           definition && spirv_op(definition) == SpvOpConstant;
}

static void read_results(patcher *p, const uint32_t *instruction, recipe_key *key)
{
    uint32_t types[2] = {instruction[1], 0};
    const uint32_t *definition = spirv_definition(p->module, types[0]);
    if (key->operation->flags & SPIRV_POINTER) {
        uint32_t pointer = spirv_type_of(p->module, spirv_next(instruction)[-1]);
        types[1] = gll_spirv_expect(p->module, pointer, SpvOpTypePointer)[3];
    } else if (spirv_op(definition) == SpvOpTypeStruct && spirv_length(definition) == 4) {
        types[0] = definition[2];
        types[1] = definition[3];
    }
    for (unsigned i = 0; i < 2 && types[i]; i++)
        key->results[i] = gll_patch_numeric(p, types[i]);
}

/* False for a pointer's bitcast, and for arithmetic on an extension's types. */
static bool has_known_types(const patcher *p, const uint32_t *instruction,
                            const spirv_operation *operation, uint32_t operand)
{
    const uint32_t *definition = spirv_value_or_null(p->module, operand);
    uint32_t type = definition ? definition[1] : p->items[operand].foreign_type;
    return p->items[type].numeric &&
           (p->items[instruction[1]].numeric || operation->flags & SPIRV_SHARES);
}

/* Some modules can store 8- and 16-bit types, but do no more with them than change their width. So
 * between those and 64 bits, the recipe takes or gives 32, and the instruction itself does the rest
 * under its own rounding mode. Gives that 32-bit type for a narrow one, and otherwise null. */
static const ir_type *halfway_type(SpvOp op, const ir_type *type)
{
    if ((op != SpvOpFConvert && op != SpvOpSConvert && op != SpvOpUConvert) ||
        ir_bit_width(type->base) >= 32 || ir_is_matrix(type))
        return NULL;
    ir_base base = op == SpvOpFConvert ? IR_FLOAT : ir_integer_base(32, op == SpvOpSConvert);
    return ir_with_base(type, base);
}

/* ---- Calling a recipe ---- */

/* The recipe under the float modes of the module's current instruction. */
static const recipe *choose_recipe(patcher *p, recipe_key key, const char *name, bool must_go)
{
    const recipe *found = find_recipe(p, &key, name, must_go);
    if (found->function)
        key.flushed =
            gll_patch_check_float_modes(p, p->function, p->module->current[2], found->floats);
    return key.flushed ? find_recipe(p, &key, name, true) : found;
}

/* `call` has the arguments after a free word. */
static uint32_t call_recipe(patcher *p, const recipe *found, uint32_t count, uint32_t *call)
{
    if (!p->exporter)
        p->exporter = gll_export_start(p->out, &p->b);
    call[0] = gll_export_function_id(p->exporter, found->function);
    return gll_emit_value(p->out, SpvOpFunctionCall,
                          gll_emit_type(p->out, found->function->result_type), count, call);
}

uint32_t gll_patch_compute(patcher *p, const spirv_operation *operation, const char *name,
                           const ir_type *result, const ir_type *type, uint32_t x, uint32_t y)
{
    recipe_key key = {operation, {result}, .operands = {type, y ? type : NULL}};
    return call_recipe(p, choose_recipe(p, key, name, true), y ? 3 : 2, (uint32_t[]){0, x, y});
}

/* With one recipe for sums and differences, more calls can share a loop. */
static bool subtracts_by_adding(patcher *p, const uint32_t *instruction, const recipe_key *key)
{
    const ir_type *type = key->results[0];
    if (spirv_op(instruction) != SpvOpFSub || !p->items[instruction[1]].is_wide ||
        key->operands[0] != type || key->operands[1] != type || key->results[1])
        return false;
    uint32_t negated = patch_compute(p, SpvOpFNegate, type, instruction[4], 0);
    gll_patch_finish(p, instruction, patch_compute(p, SpvOpFAdd, type, instruction[3], negated));
    return true;
}

/* Returns the second part if that is to be stored, and otherwise 0. */
static uint32_t finish_pair(patcher *p, const uint32_t *instruction, const recipe *found,
                            uint32_t pair)
{
    const ir_member *members = found->function->result_type->members;
    bool stores = found->key.operation->flags & SPIRV_POINTER;
    uint32_t parts[2];
    for (uint32_t i = 2; i-- > 0;)
        parts[i] = EMIT_VALUE(p->out, SpvOpCompositeExtract, gll_emit_type(p->out, members[i].type),
                              pair, i);
    if (!stores)
        parts[0] = gll_emit_value(p->out, SpvOpCompositeConstruct,
                                  gll_patch_value_type(p, instruction[1]), 2, parts);
    gll_patch_finish(p, instruction, parts[0]);
    return stores ? parts[1] : 0;
}

bool gll_patch_operation(patcher *p, const uint32_t *instruction, bool is_wide, uint32_t *stored)
{
    SpvOp op = spirv_op(instruction);
    uint32_t first;
    const spirv_operation *operation = gll_spirv_find_operation(p->module, instruction, &first);
    if (!operation)
        return false;
    bool is_unwanted =
        p->plan->flags & SPIRV_NO_VENDOR_FUNCTIONS && operation->flags & SPIRV_VENDOR;
    bool is_candidate = (is_wide || !(operation->flags & SPIRV_COMPOUND)) &&
                        has_known_types(p, instruction, operation, instruction[first]);
    if (!is_candidate && !is_unwanted)
        return false;

    recipe_key key = {.operation = operation};
    read_results(p, instruction, &key);
    uint32_t call[1 + IR_MAX_OPERANDS] = {0};
    uint32_t count = 1;
    for (unsigned i = 0; i < operation->operand_count; i++) {
        uint32_t id = instruction[first + i];
        key.operands[i] = gll_patch_numeric(p, patch_type_of(p, id));
        if (takes_constant(p, operation, i, id))
            key.constants[i] = id;
        else
            call[count++] = id;
    }
    if (subtracts_by_adding(p, instruction, &key))
        return true;
    const ir_type *widened = is_wide ? halfway_type(op, key.operands[0]) : NULL;
    const ir_type *unnarrowed = is_wide ? halfway_type(op, key.results[0]) : NULL;
    if (widened) {
        key.operands[0] = widened;
        call[1] = EMIT_VALUE(p->out, op, gll_emit_type(p->out, widened), call[1]);
    }
    if (unnarrowed) {
        key.results[0] = unnarrowed;
        key.feeds_half = op == SpvOpFConvert;
    }

    const recipe *found =
        choose_recipe(p, key, operation_name(p, instruction), is_wide || is_unwanted);
    if (!found->function)
        return false;
    uint32_t result = call_recipe(p, found, count, call);
    if (unnarrowed)
        EMIT(&p->out->code, op, instruction[1], instruction[2], result);
    else if (key.results[1])
        *stored = finish_pair(p, instruction, found, result);
    else
        gll_patch_finish(p, instruction, result);
    return true;
}

void gll_patch_write_recipes(patcher *p)
{
    if (!p->exporter)
        return;
    /* SPIR-V's core has no instruction for what these two remove, so no recipe may keep it. */
    lower_plan plan = *p->plan;
    gll_plan_add_pass(&plan, LOWER_addsat);
    gll_plan_add_pass(&plan, LOWER_saturate);
    plan.flags |= GLL_PORTABLE;
    gll_plan_run(p->b.shader, &plan);
    gll_export_functions(p->exporter);
}
