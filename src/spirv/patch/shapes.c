/* Declares the types that stand in for wide ones. In a block every word stays at its offset:
 *
 *     uniform { float f; dvec3 v; double d; }    becomes
 *     uniform { float f; uvec4 gll_padding; uvec4 v; uvec2 v_z; uvec2 d; }
 */
#include "spirv/patch/shapes.h"

enum { QUAD_SIZE = PATCH_QUAD_SIZE, ANY_ROOM = INT32_MAX };

/* What a shape depends on. It is a map's key, so it has no padding. */
typedef struct shape_request {
    uint32_t type;
    uint32_t rules;
    uint32_t matrix_stride;
    uint32_t row_major;
    uint32_t room;    /* bytes until the next thing in the block */
    uint32_t is_last; /* nothing follows it, and the host's range may end with it */
    uint32_t is_member;
    uint32_t is_split; /* see locations.c */
} shape_request;

static const patch_shape *shape_of(patcher *p, shape_request request);

patch_rules gll_patch_rules(uint32_t storage_class)
{
    switch (storage_class) {
    case SpvStorageClassUniformConstant: return PATCH_LOOSE;
    case SpvStorageClassInput:
    case SpvStorageClassOutput: return PATCH_STAGE;
    case SpvStorageClassUniform: return PATCH_UNIFORM;
    case SpvStorageClassPushConstant:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassShaderRecordBufferKHR: return PATCH_STORAGE;
    default: return PATCH_PRIVATE;
    }
}

/* ---- Numbers ---- */

const ir_type *gll_patch_value_tree_type(patcher *p, const ir_type *type)
{
    if (!(type->contains & p->wide_types))
        return type;
    if (type->base == IR_STRUCT) {
        const ir_type *first = gll_patch_value_tree_type(p, type->members[0].type);
        return gll_spirv_pair_type(&p->b, first,
                                   gll_patch_value_tree_type(p, type->members[1].type));
    }
    if (ir_is_matrix(type))
        return gll_ir_array_type(p->b.shader, GLL_NOWHERE,
                                 gll_patch_value_tree_type(p, gll_ir_element_type(type)),
                                 type->columns, 0);
    const ir_type **vector = &p->vector_types[type->rows - 1];
    if (!*vector)
        *vector = gll_wide_shape_type(&p->b, gll_wide_shape(WIDE_PRIVATE, type->rows), 0);
    return *vector;
}

static uint32_t fixed_array(patcher *p, uint32_t element, uint32_t length, uint32_t stride)
{
    return gll_emit_array_type(p->out, element, emit_uint(p->out, length), stride);
}

/* A 3-vector's spare words may be in the next thing's way, or past the block's end. It is then made
 * dense, except that an array in a uniform block cannot be. */
static wide_setting setting_of(const shape_request *request, unsigned rows)
{
    bool is_crowded = patch_is_block(request->rules) && rows == 3 &&
                      (request->room < 2 * QUAD_SIZE || request->is_last);
    if (request->is_split || (is_crowded && request->rules == PATCH_UNIFORM && request->is_member))
        return WIDE_SPLIT;
    return is_crowded                        ? WIDE_DENSE
           : request->rules == PATCH_PRIVATE ? WIDE_PRIVATE
                                             : WIDE_INTERFACE;
}

static void shape_vector(patcher *p, patch_shape *shape, const shape_request *request)
{
    unsigned rows = shape->numeric->rows;
    shape->form = rows == 1 ? PATCH_SCALAR : PATCH_VECTOR;
    shape->is_aligned_to_32 = rows > 2;
    shape->words = gll_wide_shape(setting_of(request, rows), rows);
    const ir_type *type = gll_wide_shape_type(&p->b, shape->words, 0);
    shape->type =
        type->base == IR_ARRAY && patch_is_block(request->rules)
            ? fixed_array(p, gll_emit_type(p->out, type->element), type->length, type->stride)
            : gll_emit_type(p->out, type);
}

static void shape_matrix(patcher *p, patch_shape *shape, const shape_request *request)
{
    const ir_type *matrix = shape->numeric;
    patch_shape *vector = UTIL_NEW(p->arena, patch_shape);
    vector->numeric =
        ir_vector_type(matrix->base, request->row_major ? matrix->columns : matrix->rows);
    /* A reference may point straight at a matrix, which then states no stride. */
    uint32_t stride = request->matrix_stride;
    if (!stride && patch_is_block(request->rules))
        stride = vector->numeric->rows == 2 ? QUAD_SIZE : 2 * QUAD_SIZE;
    shape_vector(p, vector,
                 &(shape_request){.rules = request->rules,
                                  .room = stride,
                                  .is_last = request->is_last && request->rules == PATCH_STORAGE});
    shape->form = request->row_major ? PATCH_ROWS : PATCH_COLUMNS;
    shape->element = vector;
    shape->length = matrix->columns;
    shape->is_aligned_to_32 = vector->is_aligned_to_32;
    shape->type =
        fixed_array(p, vector->type, request->row_major ? matrix->rows : matrix->columns, stride);
}

/* ---- Arrays ---- */

static uint32_t array_stride(patcher *p, uint32_t type)
{
    const spirv_decoration *stride =
        spirv_find_decoration(p->module, type, SpvDecorationArrayStride);
    return stride ? stride->value : 0;
}

static void shape_array(patcher *p, patch_shape *shape, const uint32_t *definition,
                        shape_request request)
{
    uint32_t stride = patch_is_block(request.rules) ? array_stride(p, request.type) : 0;
    uint32_t length = spirv_op(definition) == SpvOpTypeArray ? definition[3] : 0;
    if (length && gll_patch_read_integer(p, length, &shape->length))
        length = emit_uint(p->out, shape->length);
    request.type = definition[2];
    request.room = stride ? stride : ANY_ROOM;
    request.is_last &= !stride || (length && request.rules == PATCH_STORAGE);
    request.is_member = false;
    shape->form = PATCH_ARRAY;
    shape->element = shape_of(p, request);
    shape->is_aligned_to_32 = shape->element->is_aligned_to_32;
    shape->type = gll_emit_array_type(p->out, shape->element->type, length, stride);
}

/* ---- Structs ---- */

typedef struct member_layout {
    shape_request request;
    uint32_t offset;
    bool is_flat;
} member_layout;

static member_layout *read_layouts(patcher *p, const uint32_t *definition, patch_rules rules)
{
    uint32_t count = spirv_length(definition) - 2;
    const bool *is_split = rules == PATCH_STAGE ? p->items[definition[1]].is_split : NULL;
    member_layout *members = UTIL_NEW_ARRAY(p->arena, member_layout, count);
    spirv_spend(p->module, 8 * count);
    for (uint32_t i = 0; i < count; i++)
        members[i].request = (shape_request){definition[2 + i], rules, .is_member = true,
                                             .is_split = is_split && is_split[i]};
    spirv_for_each_decoration (decoration, p->module, definition[1]) {
        spirv_spend(p->module, 8);
        if (decoration->member >= count)
            continue;
        member_layout *member = &members[decoration->member];
        member->is_flat |= decoration->kind == SpvDecorationFlat;
        if (!patch_is_block(member->request.rules))
            continue;
        member->request.row_major |= decoration->kind == SpvDecorationRowMajor;
        if (decoration->kind == SpvDecorationOffset)
            member->offset = decoration->value;
        if (decoration->kind == SpvDecorationMatrixStride)
            member->request.matrix_stride = decoration->value;
    }
    return members;
}

/* Offsets nearly always ascend, but need not. */
static void measure_rooms(patcher *p, member_layout *members, uint32_t count,
                          const shape_request *whole)
{
    bool ascends = true;
    for (uint32_t i = 1; i < count; i++)
        ascends &= members[i - 1].offset < members[i].offset;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t end = whole->room;
        uint32_t last = ascends ? UTIL_MIN(i + 2, count) : count;
        for (uint32_t j = ascends ? i : 0; j < last; j++, spirv_spend(p->module, 1)) {
            if (members[j].offset > members[i].offset)
                end = UTIL_MIN(end, members[j].offset);
        }
        members[i].request.room = end - members[i].offset;
        members[i].request.is_last = whole->is_last && end == whole->room;
    }
}

/* Where a member of a uniform block ends, rounded up to a uvec4. */
static uint64_t end_of_member(patcher *p, const member_layout *member)
{
    const shape_request *request = &member->request;
    const uint32_t *definition = spirv_definition(p->module, request->type);
    const ir_type *numeric = p->items[request->type].numeric;
    uint64_t size = 0;
    uint32_t length = 0;
    if (numeric && ir_is_matrix(numeric)) {
        size = (uint64_t)request->matrix_stride *
               (request->row_major ? numeric->rows : numeric->columns);
    } else if (numeric) {
        size = numeric->rows * ir_bit_width(numeric->base) / 8;
    } else if (spirv_op(definition) == SpvOpTypeArray) {
        bool is_known = gll_patch_read_integer(p, definition[3], &length);
        size = is_known ? (uint64_t)length * array_stride(p, request->type) : ANY_ROOM;
    } else if (spirv_op(definition) == SpvOpTypeStruct && spirv_length(definition) > 2) {
        size = end_of_member(
            p, &read_layouts(p, definition, PATCH_UNIFORM)[spirv_length(definition) - 3]);
        if (p->items[request->type].is_wide && shape_of(p, *request)->is_aligned_to_32)
            size = util_align_up(size, 2 * QUAD_SIZE);
    }
    return util_align_up(member->offset + size, QUAD_SIZE);
}

typedef struct struct_builder {
    uint32_t id;
    spirv_words types;
} struct_builder;

static void add_extra_member(patcher *p, struct_builder *made, unsigned words, const char *name)
{
    gll_emit_name(p->out, made->id, made->types.count, name);
    util_push(p->arena, &made->types, patch_words_type(p, words));
}

/* Nothing new is aligned to 32 bytes, and GLSL without explicit offsets needs the gap filled. */
static void pad_to_32(patcher *p, struct_builder *made, const member_layout *previous,
                      uint32_t limit)
{
    uint64_t end = end_of_member(p, previous);
    if (end % (2 * QUAD_SIZE) == 0 || end + QUAD_SIZE > limit ||
        previous->request.room < end - previous->offset + QUAD_SIZE)
        return;
    EMIT(&p->out->annotations, SpvOpMemberDecorate, made->id, made->types.count,
         SpvDecorationOffset, (uint32_t)end);
    add_extra_member(p, made, 4,
                     gll_arena_format(p->arena, "gll_padding%u_%u", made->id, made->types.count));
}

/* `member` is null for a decoration of the whole struct. */
static bool keeps_decoration(uint32_t kind, const patch_member *member, patch_rules rules)
{
    bool is_unchanged = member && member->shape->form == PATCH_UNCHANGED;
    switch (kind) {
    case SPIRV_MEMBER_NAME:
    case SpvDecorationVolatile:
    case SpvDecorationCoherent: return true;
    case SpvDecorationRelaxedPrecision: return is_unchanged;
    case SpvDecorationRowMajor:
    case SpvDecorationColMajor:
    case SpvDecorationMatrixStride: return patch_is_block(rules) && is_unchanged;
    default: return rules == PATCH_STAGE || patch_is_block(rules);
    }
}

static void copy_decorations(patcher *p, const patch_shape *shape, patch_rules rules)
{
    spirv_module *module = p->module;
    if (module->ids[shape->original].name)
        gll_emit_name(p->out, shape->type, SPIRV_WHOLE, spirv_name_of(module, shape->original));
    spirv_for_each_decoration (decoration, module, shape->original) {
        const patch_member *member =
            decoration->member < shape->length ? &shape->members[decoration->member] : NULL;
        if ((!member && decoration->member != SPIRV_WHOLE) ||
            !keeps_decoration(decoration->kind, member, rules))
            continue;
        gll_patch_copy_decoration(p, decoration, shape->type, member ? member->index : SPIRV_WHOLE);
        if (member && patch_has_siblings(member->shape))
            gll_patch_decorate_sibling(p, decoration, shape->type, member->index + 1);
    }
}

static void shape_struct(patcher *p, patch_shape *shape, const uint32_t *definition,
                         const shape_request *request)
{
    uint32_t count = spirv_length(definition) - 2;
    member_layout *layouts = read_layouts(p, definition, request->rules);
    if (patch_is_block(request->rules))
        measure_rooms(p, layouts, count, request);

    struct_builder made = {.id = gll_emit_new_id(p->out)};
    patch_member *members = UTIL_NEW_ARRAY(p->arena, patch_member, count);
    bool pads = request->rules == PATCH_UNIFORM;
    for (uint32_t i = 0; i < count; i++) {
        const patch_shape *member = shape_of(p, layouts[i].request);
        if (pads && i > 0 && member->is_aligned_to_32)
            pad_to_32(p, &made, &layouts[i - 1], layouts[i].offset);
        members[i] = (patch_member){member, made.types.count};
        util_push(p->arena, &made.types, member->type);
        shape->is_aligned_to_32 |= member->is_aligned_to_32;
        if (patch_has_siblings(member))
            add_extra_member(
                p, &made, 2,
                gll_arena_format(p->arena, "%s_z", gll_patch_member_name(p, request->type, i)));
    }
    if (pads && shape->is_aligned_to_32 && request->room != ANY_ROOM && !request->is_last)
        pad_to_32(p, &made, &layouts[count - 1], request->room);

    EMIT(&p->out->declarations, SpvOpTypeStruct, made.id);
    gll_emit_more(&p->out->declarations, made.types.count, made.types.items);
    shape->form = PATCH_STRUCT;
    shape->type = made.id;
    shape->length = count;
    shape->members = members;
    copy_decorations(p, shape, request->rules);

    /* GLSL ES wants integers flat on both sides of an interface. */
    bool is_block = spirv_find_decoration(p->module, request->type, SpvDecorationBlock);
    for (uint32_t i = 0; request->rules == PATCH_STAGE && is_block && i < count; i++) {
        if (members[i].shape->form == PATCH_UNCHANGED || layouts[i].is_flat)
            continue;
        gll_emit_decoration(p->out, made.id, members[i].index, SpvDecorationFlat);
        if (patch_has_siblings(members[i].shape))
            gll_emit_decoration(p->out, made.id, members[i].index + 1, SpvDecorationFlat);
    }
}

/* ---- Any type ---- */

static void build_shape(patcher *p, patch_shape *shape, const shape_request *request)
{
    const uint32_t *definition = spirv_definition(p->module, request->type);
    switch (spirv_op(definition)) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeVector: shape_vector(p, shape, request); break;
    case SpvOpTypeMatrix: shape_matrix(p, shape, request); break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: shape_array(p, shape, definition, *request); break;
    case SpvOpTypeStruct: shape_struct(p, shape, definition, request); break;
    default:
        spirv_unsupported(p->module, "%%%u, an %s of a 64-bit type, cannot be kept here",
                          request->type, spirv_describe(spirv_op(definition))->name);
    }
}

static const patch_shape *shape_of(patcher *p, shape_request request)
{
    if (!patch_is_block(request.rules))
        request = (shape_request){
            .type = request.type, .rules = request.rules, .is_split = request.is_split};
    patch_shape *shape = gll_map_find(&p->shapes, &request, sizeof request);
    if (shape)
        return shape;

    spirv_spend(p->module, 32);
    shape = UTIL_NEW(p->arena, patch_shape);
    *shape = (patch_shape){
        .original = request.type, .type = request.type, .numeric = p->items[request.type].numeric};
    if (p->items[request.type].is_wide)
        build_shape(p, shape, &request);
    *gll_map_copied_entry(p->arena, &p->shapes, &request, sizeof request) = shape;
    return shape;
}

const patch_shape *gll_patch_shape(patcher *p, uint32_t type, patch_rules rules, bool is_split)
{
    return shape_of(
        p, (shape_request){type, rules, .room = ANY_ROOM, .is_last = true, .is_split = is_split});
}

/* ---- The types of values ---- */

static uint32_t new_function_type(patcher *p, const uint32_t *definition)
{
    uint32_t count = spirv_length(definition) - 2;
    uint32_t *types = UTIL_NEW_ARRAY(p->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = gll_patch_value_type(p, definition[2 + i]);
    return gll_emit_intern_type(p->out, SpvOpTypeFunction, count, types);
}

/* In a block, the type alone does not tell how its values are held. */
static uint32_t new_pointer_type(patcher *p, const uint32_t *definition)
{
    patch_rules rules = gll_patch_rules(definition[2]);
    if (patch_is_block(rules))
        spirv_unsupported(p->module,
                          "a variable pointer to a 64-bit type in a block cannot be kept");
    return emit_pointer_type(p->out, definition[2],
                             gll_patch_shape(p, definition[3], rules, false)->type);
}

uint32_t gll_patch_value_type(patcher *p, uint32_t type)
{
    patch_item *item = &p->items[type];
    if (!item->is_wide)
        return type;
    if (!item->value_type) {
        const uint32_t *definition = spirv_definition(p->module, type);
        item->value_type = spirv_op(definition) == SpvOpTypeFunction
                               ? new_function_type(p, definition)
                           : spirv_op(definition) == SpvOpTypePointer
                               ? new_pointer_type(p, definition)
                               : gll_patch_shape(p, type, PATCH_PRIVATE, false)->type;
    }
    return item->value_type;
}
