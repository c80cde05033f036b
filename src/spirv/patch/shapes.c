/* Declares the types that stand in for wide ones. In a block every word stays at its offset. */
#include "spirv/patch/patcher.h"

enum { QUAD_SIZE = PATCH_QUAD_SIZE, ANY_ROOM = INT32_MAX };

/* What a shape depends on. It is a map's key, so it has no padding. */
typedef struct shape_request {
    uint32_t type;
    uint32_t rules;
    uint32_t matrix_stride;
    uint32_t row_major;
    uint32_t room; /* bytes until the next thing in the block */
    uint32_t is_member;
    uint32_t is_split; /* see locations.c */
} shape_request;

static const patch_shape *shape_of(patcher *p, shape_request request);

const ir_type *gll_patch_numeric(patcher *p, uint32_t type)
{
    if (!p->items[type].numeric)
        spirv_invalid(p->module, "%%%u: expected a scalar, vector or matrix type", type);
    return p->items[type].numeric;
}

bool gll_patch_read_integer(patcher *p, uint32_t id, uint32_t *value)
{
    const uint32_t *definition = spirv_value_or_null(p->module, id);
    if (!definition || spirv_op(definition) != SpvOpConstant ||
        !ir_is_integer(gll_patch_numeric(p, definition[1])->base))
        return false;
    *value = spirv_length(definition) > 4 && definition[4] ? UINT32_MAX : definition[3];
    return true;
}

uint32_t gll_patch_default_value(patcher *p, uint32_t id)
{
    const uint32_t *constant = spirv_value_or_null(p->module, id);
    bool is_stated = constant && (spirv_op(constant) == SpvOpConstant ||
                                  spirv_op(constant) == SpvOpSpecConstant);
    return is_stated ? constant[3] : 1;
}

const ir_type *gll_patch_value_tree_type(patcher *p, const ir_type *type)
{
    ir_shader *shader = p->b.shader;
    if (!(type->contains & p->wide_types))
        return type;
    if (type->base == IR_STRUCT) {
        const ir_type *first = gll_patch_value_tree_type(p, type->members[0].type);
        return gll_spirv_pair_type(&p->b, first,
                                   gll_patch_value_tree_type(p, type->members[1].type));
    }
    if (ir_is_matrix(type))
        return gll_ir_array_type(shader, GLL_NOWHERE,
                                 gll_patch_value_tree_type(p, gll_ir_element_type(type)),
                                 type->columns, 0);
    if (type->rows <= 2)
        return ir_vector_type(IR_UINT, 2 * type->rows);
    if (!p->long_vector) {
        const ir_type *quads =
            gll_ir_array_type(shader, GLL_NOWHERE, ir_vector_type(IR_UINT, 4), 2, 0);
        const ir_member words = {.name = "words", .type = quads};
        p->long_vector = gll_ir_struct_type(shader, GLL_NOWHERE, "gll_vector64", &words, 1, 0);
    }
    return p->long_vector;
}

static bool has_layout(const shape_request *request)
{
    return request->rules >= PATCH_UNIFORM;
}

/* ---- Numbers ---- */

static uint32_t fixed_array(patcher *p, uint32_t element, uint32_t length, uint32_t stride)
{
    return gll_patch_array_type(p, element, gll_patch_uint(p, length), stride);
}

static void shape_vector(patcher *p, patch_shape *shape, const shape_request *request)
{
    shape->is_aligned_to_32 = shape->numeric->rows > 2;
    bool is_crowded =
        has_layout(request) && shape->numeric->rows == 3 && request->room < 2 * QUAD_SIZE;
    if (shape->numeric->rows <= 2 || request->rules == PATCH_PRIVATE) {
        static const patch_form forms[] = {PATCH_SCALAR, PATCH_QUAD, PATCH_WRAPPED, PATCH_WRAPPED};
        shape->form = forms[shape->numeric->rows - 1];
        shape->type = gll_patch_type(p, gll_patch_value_tree_type(p, shape->numeric));
    } else if (request->is_split ||
               (is_crowded && request->rules == PATCH_UNIFORM && request->is_member)) {
        shape->form = PATCH_SIBLINGS;
        shape->type = patch_words_type(p, 4);
    } else if (!is_crowded) {
        shape->form = PATCH_QUADS;
        shape->type =
            fixed_array(p, patch_words_type(p, 4), 2, has_layout(request) ? QUAD_SIZE : 0);
    } else {
        shape->form = PATCH_PAIRS;
        shape->type = fixed_array(p, patch_words_type(p, 2), 3, sizeof(uint64_t));
    }
}

static void shape_matrix(patcher *p, patch_shape *shape, const shape_request *request)
{
    const ir_type *matrix = shape->numeric;
    patch_shape *vector = UTIL_NEW(p->arena, patch_shape);
    vector->numeric =
        ir_vector_type(matrix->base, request->row_major ? matrix->columns : matrix->rows);
    shape_vector(p, vector,
                 &(shape_request){.rules = request->rules, .room = request->matrix_stride});
    shape->form = request->row_major ? PATCH_ROWS : PATCH_COLUMNS;
    shape->element = vector;
    shape->length = matrix->columns;
    shape->is_aligned_to_32 = vector->is_aligned_to_32;
    shape->type = fixed_array(p, vector->type, request->row_major ? matrix->rows : matrix->columns,
                              request->matrix_stride);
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
    uint32_t stride = has_layout(&request) ? array_stride(p, request.type) : 0;
    uint32_t length = spirv_op(definition) == SpvOpTypeArray ? definition[3] : 0;
    if (length && gll_patch_read_integer(p, length, &shape->length))
        length = gll_patch_uint(p, shape->length);
    request.type = definition[2];
    request.room = stride ? stride : ANY_ROOM;
    request.is_member = false;
    shape->form = PATCH_ARRAY;
    shape->element = shape_of(p, request);
    shape->is_aligned_to_32 = shape->element->is_aligned_to_32;
    shape->type = gll_patch_array_type(p, shape->element->type, length, stride);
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
    member_layout *members = UTIL_NEW_ARRAY(p->arena, member_layout, count);
    spirv_spend(p->module, 8 * count);
    for (uint32_t i = 0; i < count; i++)
        members[i].request = (shape_request){definition[2 + i], rules, .is_member = true,
                                             .is_split = rules == PATCH_STAGE &&
                                                         gll_patch_is_split(p, definition[1], i)};
    spirv_for_each_decoration (decoration, p->module, definition[1]) {
        spirv_spend(p->module, 8);
        if (decoration->member >= count)
            continue;
        member_layout *member = &members[decoration->member];
        member->is_flat |= decoration->kind == SpvDecorationFlat;
        if (!has_layout(&member->request))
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
static void measure_rooms(patcher *p, member_layout *members, uint32_t count, uint32_t room)
{
    bool ascends = true;
    for (uint32_t i = 1; i < count; i++)
        ascends &= members[i - 1].offset < members[i].offset;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t end = room;
        uint32_t last = ascends ? UTIL_MIN(i + 2, count) : count;
        for (uint32_t j = ascends ? i : 0; j < last; j++, spirv_spend(p->module, 1)) {
            if (members[j].offset > members[i].offset)
                end = UTIL_MIN(end, members[j].offset);
        }
        members[i].request.room = end - members[i].offset;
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
    patch_words types;
} struct_builder;

static void add_extra_member(patcher *p, struct_builder *made, unsigned words, const char *name)
{
    gll_patch_name(p, made->id, made->types.count, name);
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
    gll_patch_put(p, &p->annotations, SpvOpMemberDecorate,
                  PATCH_LIST(made->id, made->types.count, SpvDecorationOffset, (uint32_t)end));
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
    case SpvDecorationMatrixStride: return rules >= PATCH_UNIFORM && is_unchanged;
    default: return rules >= PATCH_STAGE;
    }
}

static void copy_decorations(patcher *p, const patch_shape *shape, patch_rules rules)
{
    const spirv_module *module = p->module;
    if (module->ids[shape->original].name)
        gll_patch_name(p, shape->type, SPIRV_WHOLE, spirv_name_of(module, shape->original));
    spirv_for_each_decoration (decoration, module, shape->original) {
        const patch_member *member =
            decoration->member < shape->length ? &shape->members[decoration->member] : NULL;
        if ((!member && decoration->member != SPIRV_WHOLE) ||
            !keeps_decoration(decoration->kind, member, rules))
            continue;
        gll_patch_copy_decoration(p, decoration, shape->type, member ? member->index : SPIRV_WHOLE);
        if (member && member->shape->form == PATCH_SIBLINGS)
            gll_patch_decorate_sibling(p, decoration, shape->type, member->index + 1);
    }
}

static void shape_struct(patcher *p, patch_shape *shape, const uint32_t *definition,
                         const shape_request *request)
{
    uint32_t count = spirv_length(definition) - 2;
    member_layout *layouts = read_layouts(p, definition, request->rules);
    if (has_layout(request))
        measure_rooms(p, layouts, count, request->room);

    struct_builder made = {.id = gll_patch_new_id(p)};
    patch_member *members = UTIL_NEW_ARRAY(p->arena, patch_member, count);
    bool pads = request->rules == PATCH_UNIFORM;
    for (uint32_t i = 0; i < count; i++) {
        const patch_shape *member = shape_of(p, layouts[i].request);
        if (pads && i > 0 && member->is_aligned_to_32)
            pad_to_32(p, &made, &layouts[i - 1], layouts[i].offset);
        members[i] = (patch_member){member, made.types.count};
        util_push(p->arena, &made.types, member->type);
        shape->is_aligned_to_32 |= member->is_aligned_to_32;
        if (member->form == PATCH_SIBLINGS)
            add_extra_member(
                p, &made, 2,
                gll_arena_format(p->arena, "%s_z", gll_patch_member_name(p, request->type, i)));
    }
    if (pads && shape->is_aligned_to_32 && request->room != ANY_ROOM)
        pad_to_32(p, &made, &layouts[count - 1], request->room);

    uint32_t start = p->declarations.count;
    gll_patch_put(p, &p->declarations, SpvOpTypeStruct, 1, &made.id);
    gll_patch_extend(p, &p->declarations, start, made.types.count, made.types.items);
    shape->form = PATCH_STRUCT;
    shape->type = made.id;
    shape->length = count;
    shape->members = members;
    copy_decorations(p, shape, request->rules);

    /* GLSL ES wants integers flat on both sides of an interface. */
    bool is_block = spirv_find_decoration(p->module, request->type, SpvDecorationBlock);
    for (uint32_t i = 0; request->rules == PATCH_STAGE && is_block && i < count; i++) {
        patch_form form = members[i].shape->form;
        if (form == PATCH_UNCHANGED || layouts[i].is_flat)
            continue;
        gll_patch_decorate(p, made.id, members[i].index, SpvDecorationFlat);
        if (form == PATCH_SIBLINGS)
            gll_patch_decorate(p, made.id, members[i].index + 1, SpvDecorationFlat);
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
    if (!has_layout(&request))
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
    *gll_map_slot(p->arena, &p->shapes, util_duplicate(p->arena, &request, sizeof request),
                  sizeof request) = shape;
    return shape;
}

const patch_shape *gll_patch_shape(patcher *p, uint32_t type, patch_rules rules)
{
    return shape_of(p, (shape_request){.type = type, .rules = rules, .room = ANY_ROOM});
}

const patch_shape *gll_patch_split_shape(patcher *p, uint32_t type)
{
    return shape_of(p, (shape_request){.type = type, .rules = PATCH_STAGE, .is_split = true});
}
