/* Turns operations into calls. Each distinct operation becomes one function of a scratch shader,
 * on which the passes run once the whole module has been read. Such a function takes and returns
 * wide values in the patcher's form, so it does not matter how the passes hold them inside. */
#include "glsl/spirv/patch/patcher.h"

#include "ir/share.h"

/* What tells recipes apart. It is a map's key, so it has no padding. */
typedef struct recipe_key {
    const spirv_operation *operation;
    uint32_t result_types[2];           /* the second is the pointer's, with SPIRV_POINTER */
    uint32_t operands[IR_MAX_OPERANDS]; /* the ids of their types, or of constants */
} recipe_key;

typedef struct recipe {
    recipe_key key;
    ir_function *function; /* null if the plan leaves the operation alone */
    uint32_t result_type;  /* of the call */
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

static ir_value *from_words(patcher *p, ir_function *function, ir_var *words, const ir_type *type)
{
    ir_builder *b = &p->b;
    if (words->type == type)
        return ir_load(b, words);
    ir_var *value = declare(p, function, words->name, type);
    const ir_type *column = ir_vector_type(type->base, type->rows);
    for (unsigned i = 0; i < type->columns; i++) {
        ir_value *from = type == column ? ir_load(b, words) : element(b, ir_load(b, words), i);
        ir_value *to = type == column ? ir_load(b, value) : element(b, ir_load(b, value), i);
        gll_ir_append(b, &function->body, gll_ir_assign(b, to, vector_from_words(b, from, column)));
    }
    return ir_load(b, value);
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

static bool is_removed(const patcher *p, const ir_value *value)
{
    if (value->kind == IR_EXPRESSION) {
        bool is_root = value->op == IR_sqrt || value->op == IR_rsq;
        if (ir_base_in(gll_ir_operation_base(value), p->plan.operations[value->op]) ||
            (is_root && p->plan.whole_passes[LOWER_sqrtabs]))
            return true;
    }
    for (unsigned i = 0; i < value->count; i++) {
        if (is_removed(p, value->src[i]))
            return true;
    }
    return false;
}

static bool has_removed_operation(const patcher *p, const ir_function *function)
{
    ir_for_each_stmt (stmt, &function->body) {
        if (stmt->kind == IR_ASSIGN && is_removed(p, stmt->src[1]))
            return true;
    }
    return false;
}

static const ir_type *result_tree_type(patcher *p, const recipe_key *key)
{
    uint32_t types[] = {key->result_types[0], key->result_types[1]};
    const uint32_t *definition = spirv_definition(p->module, types[0]);
    if (key->operation->flags & SPIRV_POINTER) {
        types[1] = gll_spirv_expect(p->module, types[1], SpvOpTypePointer)[3];
    } else if (spirv_op(definition) == SpvOpTypeStruct && spirv_length(definition) == 4) {
        types[0] = definition[2];
        types[1] = definition[3];
    } else {
        return gll_patch_numeric(p, types[0]);
    }
    const ir_type *first = gll_patch_numeric(p, types[0]);
    return gll_spirv_pair_type(&p->b, first, gll_patch_numeric(p, types[1]));
}

static ir_value *add_operand(patcher *p, ir_function *function, unsigned index, uint32_t id)
{
    static const char *const names[IR_MAX_OPERANDS] = {"a", "b", "c", "d"};
    const uint32_t *definition = spirv_definition(p->module, id);
    if (spirv_op(definition) == SpvOpConstant) {
        uint64_t high = spirv_length(definition) > 4 ? definition[4] : 0;
        return gll_ir_splat(&p->b, gll_patch_numeric(p, definition[1]), high << 32 | definition[3]);
    }
    const ir_type *type = gll_patch_numeric(p, id);
    ir_var *parameter = gll_ir_add_parameter(&p->b, function, names[index],
                                             gll_patch_value_tree_type(p, type), IR_MODE_IN);
    return from_words(p, function, parameter, type);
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
    const spirv_operation *operation = made->key.operation;
    spirv_application use = {.type = result_tree_type(p, &made->key)};
    ir_function *function = gll_ir_function(b, "", gll_patch_value_tree_type(p, use.type));
    for (unsigned i = 0; i < operation->operand_count; i++)
        use.x[i] = add_operand(p, function, i, made->key.operands[i]);
    ir_var *result = declare(p, function, "result", use.type);
    gll_spirv_apply_into(b, operation, &use, result, &function->body);
    if (!must_go && !has_removed_operation(p, function))
        return;

    ir_block statements = {0};
    if (function->result_type != use.type) {
        ir_var *words = declare(p, function, "words", function->result_type);
        to_words(p, &statements, ir_load(b, result), ir_load(b, words));
        result = words;
    }
    gll_ir_link(&statements, NULL, gll_ir_statement(b, IR_RETURN, ir_load(b, result)));
    gll_ir_place(b, &function->body, NULL, &statements);
    gll_ir_link(&b->shader->body, NULL, gll_ir_define(b, function));
    function->name = recipe_name(p, instruction, gll_patch_numeric(p, made->key.operands[0]));
    made->function = function;
    made->result_type = gll_patch_type(p, function->result_type);
}

/* A constant divisor, shift or field makes for a much shorter recipe. */
static bool takes_constant(patcher *p, const uint32_t *instruction,
                           const spirv_operation *operation, unsigned index, uint32_t id)
{
    SpvOp op = spirv_op(instruction);
    bool divides = op == SpvOpUDiv || op == SpvOpSDiv || (op >= SpvOpUMod && op <= SpvOpSMod);
    return index > 0 && (divides || index >= operation->viewed_count) &&
           spirv_op(spirv_definition(p->module, id)) == SpvOpConstant;
}

/* ---- Calling it ---- */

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

/* No pass names a bitcast, which may be a pointer's, or arithmetic on an extension's types. */
static bool may_be_lowered(const patcher *p, const uint32_t *instruction,
                           const spirv_operation *operation, uint32_t operand)
{
    const uint32_t *definition = spirv_value_or_null(p->module, operand);
    bool has_known_types = definition && p->items[definition[1]].numeric &&
                           (p->items[instruction[1]].numeric || operation->flags & SPIRV_SHARES);
    return has_known_types && !(operation->flags & SPIRV_COMPOUND) &&
           spirv_op(instruction) != SpvOpBitcast;
}

static bool is_vendor_function(const patcher *p, const uint32_t *instruction)
{
    if (spirv_op(instruction) == SpvOpExtInst)
        return gll_spirv_set_of(p->module, instruction) == SPIRV_SET_TRINARY_MINMAX;
    return spirv_op(instruction) >= SpvOpUCountLeadingZerosINTEL;
}

bool gll_patch_operation(patcher *p, const uint32_t *instruction, bool is_wide)
{
    uint32_t first;
    const spirv_operation *operation = gll_spirv_find_operation(p->module, instruction, &first);
    if (!operation)
        return false;
    bool must_go = is_wide || (p->plan.flags & SPIRV_NO_VENDOR_FUNCTIONS &&
                               is_vendor_function(p, instruction));
    if (!must_go && !may_be_lowered(p, instruction, operation, instruction[first]))
        return false;

    recipe_key key = {operation, {instruction[1]}, {0}};
    uint32_t call[1 + IR_MAX_OPERANDS];
    uint32_t count = 1;
    for (unsigned i = 0; i < operation->operand_count; i++) {
        uint32_t id = instruction[first + i];
        bool is_constant = takes_constant(p, instruction, operation, i, id);
        key.operands[i] = is_constant ? id : spirv_type_of(p->module, id);
        if (!is_constant)
            call[count++] = id;
    }
    if (operation->flags & SPIRV_POINTER)
        key.result_types[1] = spirv_type_of(p->module, spirv_next(instruction)[-1]);

    recipe *found = gll_map_find(&p->recipes, &key, sizeof key);
    if (!found) {
        found = UTIL_NEW(p->arena, recipe);
        found->key = key;
        build_recipe(p, found, instruction, must_go);
        *gll_map_slot(p->arena, &p->recipes, &found->key, sizeof key) = found;
    }
    if (!found->function)
        return false;

    const spirv_decoration *rounding =
        spirv_find_decoration(p->module, instruction[2], SpvDecorationFPRoundingMode);
    if (rounding && rounding->value != SpvFPRoundingModeRTE)
        spirv_unsupported(p->module, "only rounding to nearest even can be kept");
    call[0] = gll_patch_function_id(p, found->function);
    uint32_t result = gll_patch_value(p, SpvOpFunctionCall, found->result_type, count, call);
    if (found->key.result_types[1] || !p->items[instruction[1]].numeric)
        finish_pair(p, instruction, found, result);
    else
        gll_patch_finish(p, instruction, result);
    return true;
}
