/* Turns operations into calls. Each distinct operation becomes one function of a scratch shader,
 * on which the passes run once the whole module has been read. Such a function takes and returns
 * wide values in the patcher's form, so it does not matter how the passes hold them inside. */
#include "spirv/patch/patcher.h"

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

static ir_value *element(ir_builder *b, ir_value *whole, unsigned index)
{
    return gll_ir_array_ref(b, whole, ir_int(b, (int32_t)index));
}

/* The uvec4 with two components of a long vector; a shorter one is its own. */
static ir_value *quad_of(ir_builder *b, ir_value *words, unsigned index)
{
    return words->type->base == IR_STRUCT ? element(b, gll_ir_record_ref(b, words, 0), index)
                                          : words;
}

static ir_value *vector_from_words(ir_builder *b, ir_value *words, const ir_type *type)
{
    enum { XY = 0x4, ZW = 0xe };
    ir_op pack = type->base == IR_DOUBLE ? IR_pack_double_2x32 : IR_pack_uint_2x32;
    ir_value *components[4] = {0};
    for (unsigned i = 0; i < type->rows; i++) {
        ir_value *pair = type->rows == 1
                             ? words
                             : gll_ir_swizzle(b, quad_of(b, words, i / 2), i % 2 ? ZW : XY, 2);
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
        ir_value *from = type == column ? ir_load(b, words) : element(b, ir_load(b, words), i);
        ir_value *to = type == column ? ir_load(b, value) : element(b, ir_load(b, value), i);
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
        gll_ir_link(statements, NULL, gll_ir_assign(b, quad_of(b, words, i / 2), quad));
    }
}

static void to_words(patcher *p, ir_block *statements, ir_value *value, ir_value *words)
{
    ir_builder *b = &p->b;
    const ir_type *type = value->type;
    if (!(type->contains & p->wide_types))
        gll_ir_link(statements, NULL, gll_ir_assign(b, words, value));
    else if (type->base == IR_STRUCT)
        for (unsigned i = 0; i < type->length; i++)
            to_words(p, statements, gll_ir_record_ref(b, value, i), gll_ir_record_ref(b, words, i));
    else if (ir_is_matrix(type))
        for (unsigned i = 0; i < type->columns; i++)
            to_words(p, statements, element(b, value, i), element(b, words, i));
    else
        vector_to_words(b, statements, value, words);
}

/* ---- Building a recipe ---- */

static bool is_removed(const patcher *p, const ir_value *expression)
{
    bool is_root = expression->op == IR_sqrt || expression->op == IR_rsq;
    return ir_base_in(gll_ir_operation_base(expression), p->plan.operations[expression->op]) ||
           (is_root && p->plan.whole_passes[LOWER_sqrtabs]);
}

/* Returns whether the passes will change any of the value, and notes what they do to floats. */
static bool survey_value(const patcher *p, const ir_value *value, patch_float_use *floats)
{
    bool changes = false;
    ir_type_set types = value->type->contains;
    for (unsigned i = 0; i < value->count; i++) {
        changes |= survey_value(p, value->src[i], floats);
        types |= value->src[i]->type->contains;
    }
    bool is_wide = types & p->wide_types;
    if (value->kind != IR_EXPRESSION || (!is_wide && !is_removed(p, value)))
        return changes;
    gll_patch_note_floats(floats, value, is_wide);
    return true;
}

static bool survey_function(const patcher *p, const ir_function *function, patch_float_use *floats)
{
    bool changes = false;
    ir_for_each_stmt (stmt, &function->body)
        changes |= stmt->kind == IR_ASSIGN && survey_value(p, stmt->src[1], floats);
    return changes;
}

/* A member of a pair, a column of a matrix, or else the whole variable. */
static ir_value *part_of(ir_builder *b, ir_var *var, unsigned index)
{
    if (var->type->base == IR_STRUCT)
        return gll_ir_record_ref(b, ir_load(b, var), index);
    return ir_is_matrix(var->type) ? element(b, ir_load(b, var), index) : ir_load(b, var);
}

/* Appends `var = change(var)`, for the parts of the variable that have one of the types. */
static void update(ir_builder *b, ir_function *function, ir_var *var, ir_type_set types,
                   ir_value *(*change)(ir_builder *, ir_value *))
{
    unsigned count = var->type->base == IR_STRUCT ? var->type->length : var->type->columns;
    for (unsigned i = 0; i < count; i++) {
        ir_value *part = part_of(b, var, i);
        if (ir_base_in(part->type->base, types))
            gll_ir_append(b, &function->body,
                          gll_ir_assign(b, part, change(b, part_of(b, var, i))));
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

/* "gll_FAdd_dvec2" */
static const char *recipe_name(patcher *p, const uint32_t *instruction, const ir_type *operand)
{
    const char *name = spirv_describe(spirv_op(instruction))->name + strlen("Op");
    if (spirv_op(instruction) == SpvOpExtInst &&
        gll_spirv_set_of(p->module, instruction) == SPIRV_SET_GLSL)
        name = gll_spirv_find_name(gll_spirv_extended_names, instruction[4]);
    return gll_arena_format(p->arena, "gll_%s_%s", name, operand->name);
}

static void build_recipe(patcher *p, recipe *made, const uint32_t *instruction, bool must_go)
{
    ir_builder *b = &p->b;
    const recipe_key *key = &made->key;
    spirv_application use = {.type = key->results[1]
                                         ? gll_spirv_pair_type(b, key->results[0], key->results[1])
                                         : key->results[0]};
    ir_function *function = gll_ir_function(b, "", gll_patch_value_tree_type(p, use.type));
    for (unsigned i = 0; i < key->operation->operand_count; i++)
        use.x[i] = add_operand(p, function, key, i);
    ir_var *result = declare(p, function, "result", use.type);
    gll_spirv_apply_into(b, key->operation, &use, result, &function->body);
    if (!survey_function(p, function, &made->floats) && !must_go)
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
    gll_ir_place(b, &function->body, NULL, &statements);
    gll_ir_link(&b->shader->body, NULL, gll_ir_define(b, function));
    function->name = recipe_name(p, instruction, key->operands[0]);
    made->function = function;
}

static const recipe *find_recipe(patcher *p, const recipe_key *key, const uint32_t *instruction,
                                 bool must_go)
{
    recipe *found = gll_map_find(&p->recipes, key, sizeof *key);
    if (!found) {
        found = UTIL_NEW(p->arena, recipe);
        found->key = *key;
        build_recipe(p, found, instruction, must_go);
        *gll_map_slot(p->arena, &p->recipes, &found->key, sizeof *key) = found;
    }
    return found;
}

/* ---- Reading an instruction ---- */

/* A constant divisor, shift or field makes for a much shorter recipe. */
static bool takes_constant(patcher *p, const uint32_t *instruction,
                           const spirv_operation *operation, unsigned index, uint32_t id)
{
    SpvOp op = spirv_op(instruction);
    bool divides = op == SpvOpUDiv || op == SpvOpSDiv || (op >= SpvOpUMod && op <= SpvOpSMod);
    const uint32_t *definition = spirv_value_or_null(p->module, id);
    return index > 0 && (divides || index >= operation->viewed_count) && definition &&
           spirv_op(definition) == SpvOpConstant;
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

static bool is_vendor_function(const patcher *p, const uint32_t *instruction)
{
    if (spirv_op(instruction) == SpvOpExtInst)
        return gll_spirv_set_of(p->module, instruction) == SPIRV_SET_TRINARY_MINMAX;
    return spirv_op(instruction) >= SpvOpUCountLeadingZerosINTEL;
}

/* No pass names a bitcast or a compound operation, so only the loss of a type removes those. */
static bool may_be_lowered(const uint32_t *instruction, const spirv_operation *operation)
{
    return !(operation->flags & SPIRV_COMPOUND) && spirv_op(instruction) != SpvOpBitcast;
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

static void finish_pair(patcher *p, const uint32_t *instruction, const recipe *found, uint32_t pair)
{
    const ir_member *members = found->function->result_type->members;
    uint32_t parts[2];
    for (uint32_t i = 2; i-- > 0;) {
        parts[i] = gll_patch_value(p, SpvOpCompositeExtract, gll_patch_type(p, members[i].type),
                                   PATCH_LIST(pair, i));
        if (i == 1 && found->key.operation->flags & SPIRV_POINTER)
            gll_patch_store(p, spirv_next(instruction)[-1], parts[1]);
    }
    if (!(found->key.operation->flags & SPIRV_POINTER))
        parts[0] = gll_patch_value(p, SpvOpCompositeConstruct,
                                   gll_patch_value_type(p, instruction[1]), 2, parts);
    gll_patch_finish(p, instruction, parts[0]);
}

bool gll_patch_operation(patcher *p, const uint32_t *instruction, bool is_wide)
{
    SpvOp op = spirv_op(instruction);
    uint32_t first;
    const spirv_operation *operation = gll_spirv_find_operation(p->module, instruction, &first);
    if (!operation)
        return false;
    bool is_unwanted =
        p->plan.flags & SPIRV_NO_VENDOR_FUNCTIONS && is_vendor_function(p, instruction);
    bool is_candidate = (is_wide || may_be_lowered(instruction, operation)) &&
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
        if (takes_constant(p, instruction, operation, i, id))
            key.constants[i] = id;
        else
            call[count++] = id;
    }
    const ir_type *widened = is_wide ? halfway_type(op, key.operands[0]) : NULL;
    const ir_type *unnarrowed = is_wide ? halfway_type(op, key.results[0]) : NULL;
    if (widened) {
        key.operands[0] = widened;
        call[1] = gll_patch_value(p, op, gll_patch_type(p, widened), PATCH_LIST(call[1]));
    }
    if (unnarrowed) {
        key.results[0] = unnarrowed;
        key.feeds_half = op == SpvOpFConvert;
    }

    const recipe *found = find_recipe(p, &key, instruction, is_wide || is_unwanted);
    if (!found->function)
        return false;
    key.flushed = gll_patch_check_float_modes(p, instruction[2], found->floats);
    if (key.flushed)
        found = find_recipe(p, &key, instruction, true);

    call[0] = gll_patch_function_id(p, found->function);
    uint32_t result = gll_patch_value(p, SpvOpFunctionCall,
                                      gll_patch_type(p, found->function->result_type), count, call);
    if (unnarrowed)
        gll_patch_put(p, &p->code, op, PATCH_LIST(instruction[1], instruction[2], result));
    else if (key.results[1])
        finish_pair(p, instruction, found, result);
    else
        gll_patch_finish(p, instruction, result);
    return true;
}
