/* Rewrites the access chains, loads and stores that reach wide types.
 *
 * No new pointer can name a component of a wide vector, or a column of a row-major matrix. So an
 * access chain only extends a place, and the load or the store emits the chains that it needs. A
 * store writes no word that the original would not:
 *
 *     block.v.z = x;    becomes    block.v[1].x = x.x;  block.v[1].y = x.y;
 */
#include "spirv/patch/recipes.h"
#include "spirv/patch/values.h"

enum { LONGEST_PATH = IR_MAX_TYPE_DEPTH + 8, MOST_UNROLLED_ELEMENTS = 4096 };

typedef struct patch_place {
    uint32_t root; /* a pointer of the output */
    uint32_t storage_class;
    const patch_shape *shape;
    uint32_t first_sibling; /* with WIDE_SIBLINGS, where the path leads to the struct */
    uint32_t second_root;   /* with that, where the siblings are variables */
    patch_index column;     /* of PATCH_ROWS */
    patch_index component;  /* of a vector */
    bool is_non_uniform;
    uint32_t length;
    uint32_t path[LONGEST_PATH];
} patch_place;

/* Only the path's used part is kept. */
static size_t kept_size(const patch_place *place)
{
    return offsetof(patch_place, path) + place->length * sizeof *place->path;
}

static void keep_place(patcher *p, uint32_t id, const patch_place *place)
{
    p->items[id].place = util_duplicate(p->arena, place, kept_size(place));
}

void gll_patch_note_variable(patcher *p, const uint32_t *instruction, const patch_shape *shape)
{
    keep_place(p, instruction[2],
               &(patch_place){.root = instruction[2],
                              .storage_class = instruction[3],
                              .shape = shape,
                              .second_root = p->items[instruction[2]].sibling});
}

static patch_place place_of(patcher *p, uint32_t pointer)
{
    patch_place place = {.root = pointer};
    const patch_place *kept = p->items[pointer].place;
    if (kept) {
        memcpy(&place, kept, kept_size(kept));
        return place;
    }
    uint32_t type = spirv_type_of(p->module, pointer);
    const uint32_t *definition = gll_spirv_expect(p->module, type, SpvOpTypePointer);
    gll_patch_value_type(p, type);
    place.storage_class = definition[2];
    place.shape = gll_patch_shape(p, definition[3], gll_patch_rules(definition[2]), false);
    return place;
}

/* ---- Memory operands ---- */

typedef struct memory_operands {
    spirv_memory_operands given;
    uint32_t omitted; /* bits of their mask */
    bool is_piece;
} memory_operands;

/* A copy's one set serves both sides, each of which leaves out what is meant for the other. */
static memory_operands read_operands(patcher *p, const uint32_t *instruction, bool for_reading)
{
    return (memory_operands){
        gll_spirv_memory_operands(p->module, instruction, for_reading, SPIRV_ACCESS_KNOWN),
        .omitted = for_reading ? SpvMemoryAccessMakePointerAvailableMask
                               : SpvMemoryAccessMakePointerVisibleMask};
}

static bool is_behind_reference(const patch_place *place)
{
    return place->storage_class == SpvStorageClassPhysicalStorageBuffer;
}

/* Adds them to the newest instruction. Each piece of an access is as volatile or coherent as the
 * whole, but only as aligned as its scalars, which it must say behind a buffer reference. */
static void write_operands(patcher *p, const patch_place *place, memory_operands operands)
{
    if (operands.is_piece && !is_behind_reference(place))
        operands.omitted |= SpvMemoryAccessAlignedMask;
    uint32_t mask = operands.given.mask & ~operands.omitted;
    const uint32_t *word = operands.given.words;
    gll_emit_more(&p->out->code, mask != 0, &mask);
    for (uint32_t left = operands.given.mask & SPIRV_ACCESS_WITH_WORD; left; left &= left - 1) {
        uint32_t bit = 1U << util_lowest_bit(left), value = *word++;
        if (bit == SpvMemoryAccessAlignedMask && operands.is_piece)
            value = place->shape->form == PATCH_UNCHANGED
                        ? p->items[place->shape->original].alignment
                        : sizeof(uint32_t);
        gll_emit_more(&p->out->code, (mask & bit) != 0, &value);
    }
}

static memory_operands for_pieces(memory_operands whole)
{
    whole.is_piece = true;
    return whole;
}

/* ---- Paths ---- */

static void push(patcher *p, patch_place *place, uint32_t index)
{
    if (place->length == LONGEST_PATH)
        spirv_past_limit(p->module, "types nest deeper than %d levels", IR_MAX_TYPE_DEPTH);
    place->path[place->length++] = index;
}

static void push_constant(patcher *p, patch_place *place, uint32_t index)
{
    push(p, place, gll_patch_constant_index(p, index).id);
}

static void enter_member(patcher *p, patch_place *place, patch_index index)
{
    if (!index.is_constant || index.value >= place->shape->length)
        spirv_invalid(p->module, "a struct's index must be a constant that names a member");
    const patch_member *member = &place->shape->members[index.value];
    place->shape = member->shape;
    if (patch_has_siblings(member->shape))
        place->first_sibling = member->index;
    else
        push_constant(p, place, member->index);
}

static void enter(patcher *p, patch_place *place, patch_index index)
{
    const patch_shape *shape = place->shape;
    if (shape->form == PATCH_STRUCT) {
        enter_member(p, place, index);
    } else if (shape->form == PATCH_ROWS && !place->column.id) {
        place->column = index;
    } else if (shape->element || shape->form == PATCH_UNCHANGED) {
        push(p, place, index.id);
        place->shape = shape->element ? shape->element : shape;
        place->component = place->column;
        place->column.id = 0;
    } else if (shape->form == PATCH_SCALAR || place->component.id) {
        spirv_invalid(p->module, "a scalar cannot be indexed");
    } else {
        place->component = index;
    }
}

static patch_place part_of(patcher *p, const patch_place *whole, uint32_t index)
{
    patch_place part = *whole;
    spirv_spend(p->module, 8);
    enter(p, &part, gll_patch_constant_index(p, index));
    return part;
}

static uint32_t emit_chain(patcher *p, const patch_place *place, uint32_t pointer_type)
{
    uint32_t id = EMIT_VALUE(p->out, SpvOpAccessChain, pointer_type, place->root);
    gll_emit_more(&p->out->code, place->length, place->path);
    return id;
}

static uint32_t pointer_to(patcher *p, const patch_place *place, uint32_t pointee)
{
    if (place->length == 0)
        return place->root;
    uint32_t id = emit_chain(p, place, emit_pointer_type(p->out, place->storage_class, pointee));
    if (place->is_non_uniform)
        gll_emit_decoration(p->out, id, SPIRV_WHOLE, SpvDecorationNonUniform);
    return id;
}

static uint32_t compute_index(patcher *p, SpvOp op, uint32_t index, uint32_t operand)
{
    uint32_t constant = gll_patch_constant_index(p, operand).id;
    return EMIT_VALUE(p->out, op, gll_emit_type(p->out, ir_scalar_type(IR_INT)), index, constant);
}

/* A pointer to the low or the high word of a component. */
static uint32_t pointer_to_word(patcher *p, patch_place place, uint32_t word)
{
    patch_index index = place.component;
    wide_shape words = place.shape->words;
    if (index.is_constant && index.value >= place.shape->numeric->rows)
        spirv_invalid(p->module, "%s has no component %u", place.shape->numeric->name, index.value);
    if (words.holder == WIDE_WRAPPED)
        push_constant(p, &place, 0);

    if (words.per_piece == 1) {
        push(p, &place, index.id);
        push_constant(p, &place, word);
    } else if (index.is_constant) {
        if (place.second_root)
            place.root = index.value < 2 ? place.root : place.second_root;
        else if (words.holder != WIDE_ALONE)
            push_constant(p, &place, place.first_sibling + index.value / 2);
        push_constant(p, &place, index.value % 2 * 2 + word);
    } else {
        if (words.holder != WIDE_ALONE)
            push(p, &place, compute_index(p, SpvOpShiftRightArithmetic, index.id, 1));
        uint32_t pair = compute_index(p, SpvOpBitwiseAnd, index.id, 1);
        uint32_t low = compute_index(p, SpvOpShiftLeftLogical, pair, 1);
        push(p, &place, word ? compute_index(p, SpvOpBitwiseOr, low, 1) : low);
    }
    return pointer_to(p, &place, patch_words_type(p, 1));
}

/* ---- Whole values ---- */

/* The original type of a place that holds a wide vector, or else null. */
static const ir_type *vector_at(const patch_place *place)
{
    if (place->column.id)
        return gll_ir_element_type(place->shape->numeric);
    return place->shape->form == PATCH_VECTOR && !place->component.id ? place->shape->numeric
                                                                      : NULL;
}

static uint32_t value_type_at(patcher *p, const patch_place *place)
{
    const ir_type *vector = vector_at(place);
    if (place->component.id)
        return patch_words_type(p, 2);
    return vector ? gll_emit_type(p->out, gll_patch_value_tree_type(p, vector))
                  : gll_patch_value_type(p, place->shape->original);
}

/* Whether one load or store moves it. A matrix inside something else goes by columns in any case,
 * since an array of them may be flattened on its way to GLSL. */
static bool holds_value_type(patcher *p, const patch_place *place)
{
    patch_form form = place->shape->form;
    if (form == PATCH_ROWS || (form == PATCH_COLUMNS && place->length > 0))
        return false;
    return !place->component.id && place->shape->type == value_type_at(p, place);
}

static uint32_t part_count(patcher *p, const patch_place *place)
{
    const ir_type *vector = vector_at(place);
    uint32_t count = vector ? vector->rows : place->shape->length;
    if (count == 0 || count > MOST_UNROLLED_ELEMENTS)
        spirv_unsupported(p->module,
                          "a copy of a whole array of 64-bit values, to or from an "
                          "interface, needs a fixed length of at most %d",
                          MOST_UNROLLED_ELEMENTS);
    return count;
}

static uint32_t emit_load(patcher *p, const patch_place *place, uint32_t type, uint32_t pointer,
                          memory_operands extra)
{
    uint32_t id = EMIT_VALUE(p->out, SpvOpLoad, type, pointer);
    write_operands(p, place, extra);
    return id;
}

static uint32_t load(patcher *p, const patch_place *place, memory_operands extra);

static uint32_t load_component(patcher *p, const patch_place *place, memory_operands extra)
{
    if (patch_has_siblings(place->shape) && !place->component.is_constant) {
        patch_place vector = *place;
        vector.component.id = 0;
        return gll_patch_dynamic_component(p, place->shape->numeric, load(p, &vector, extra),
                                           place->component.id);
    }
    uint32_t words[2];
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t pointer = pointer_to_word(p, *place, i);
        words[i] = emit_load(p, place, patch_words_type(p, 1), pointer, extra);
    }
    return gll_emit_value(p->out, SpvOpCompositeConstruct, patch_words_type(p, 2), 2, words);
}

static uint32_t load(patcher *p, const patch_place *place, memory_operands extra)
{
    if (place->component.id)
        return load_component(p, place, for_pieces(extra));
    uint32_t type = value_type_at(p, place);
    if (holds_value_type(p, place))
        return emit_load(p, place, type, pointer_to(p, place, type), extra);

    uint32_t count = part_count(p, place);
    uint32_t *parts = UTIL_NEW_ARRAY(p->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        patch_place part = part_of(p, place, i);
        parts[i] = load(p, &part, for_pieces(extra));
    }
    return vector_at(place) ? gll_patch_join(p, vector_at(place), parts)
                            : gll_emit_value(p->out, SpvOpCompositeConstruct, type, count, parts);
}

static void emit_store(patcher *p, const patch_place *place, uint32_t pointer, uint32_t value,
                       memory_operands extra)
{
    EMIT(&p->out->code, SpvOpStore, pointer, value);
    write_operands(p, place, extra);
}

static void store(patcher *p, const patch_place *place, uint32_t value, memory_operands extra)
{
    if (place->component.id) {
        if (patch_has_siblings(place->shape) && !place->component.is_constant)
            spirv_unsupported(p->module, "a 64-bit 3-vector that shares a location by Component "
                                         "cannot be written at a varying index");
        for (uint32_t i = 0; i < 2; i++) {
            uint32_t word =
                EMIT_VALUE(p->out, SpvOpCompositeExtract, patch_words_type(p, 1), value, i);
            emit_store(p, place, pointer_to_word(p, *place, i), word, for_pieces(extra));
        }
        return;
    }
    if (holds_value_type(p, place)) {
        emit_store(p, place, pointer_to(p, place, place->shape->type), value, extra);
        return;
    }
    const ir_type *vector = vector_at(place);
    for (uint32_t i = 0, count = part_count(p, place); i < count; i++) {
        patch_place part = part_of(p, place, i);
        uint32_t piece =
            vector ? gll_patch_component(p, vector, value, i)
                   : EMIT_VALUE(p->out, SpvOpCompositeExtract, value_type_at(p, &part), value, i);
        store(p, &part, piece, for_pieces(extra));
    }
}

/* A store through a buffer reference must state an alignment. */
void gll_patch_store(patcher *p, uint32_t pointer, uint32_t value)
{
    patch_place place = place_of(p, pointer);
    uint32_t alignment = 0;
    if (is_behind_reference(&place))
        alignment = ir_bit_width(place.shape->numeric->base) / 8;
    memory_operands extra = {.given = {alignment ? SpvMemoryAccessAlignedMask : 0, &alignment}};
    store(p, &place, value, extra);
}

/* ---- Addresses ---- */

static uint32_t cast_address(patcher *p, uint32_t type, uint32_t value)
{
    p->casts_addresses = true;
    return EMIT_VALUE(p->out, SpvOpBitcast, type, value);
}

/* A pointer of some type to the first byte of a place behind a reference. */
static uint32_t first_byte(patcher *p, const patch_place *place, uint32_t original_type)
{
    if (place->component.id)
        return pointer_to_word(p, *place, 0);
    bool is_unchanged = place->shape->form == PATCH_UNCHANGED;
    return pointer_to(p, place, is_unchanged ? original_type : place->shape->type);
}

static bool holds_matrix(patcher *p, uint32_t type)
{
    const uint32_t *definition = spirv_definition(p->module, type);
    for (; spirv_op(definition) == SpvOpTypeArray; spirv_spend(p->module, 1))
        definition = spirv_definition(p->module, definition[2]);
    return spirv_op(definition) == SpvOpTypeMatrix;
}

/* Only behind a buffer reference can an element lie past the reach of a 32-bit index. */
static bool is_far(patcher *p, const patch_place *place, uint32_t index)
{
    uint32_t value;
    return is_behind_reference(place) && patch_is_wide_value(p, index) &&
           (!gll_patch_read_integer(p, index, &value) || value > INT32_MAX);
}

/* Starts a place afresh, at an element's address. `strided` is the array's type, or the pointer's.
 * A matrix would lose its layout, which belongs to the struct around it. */
static void reach(patcher *p, patch_place *place, uint32_t pointer, uint32_t strided,
                  uint32_t element, uint32_t index)
{
    const spirv_decoration *stride =
        spirv_find_decoration(p->module, strided, SpvDecorationArrayStride);
    if (!stride || holds_matrix(p, element))
        spirv_unsupported(p->module, "a 64-bit index into a buffer reference cannot be kept for "
                                     "matrices, or with no ArrayStride");
    const ir_type *wide = ir_scalar_type(IR_UINT64);
    uint32_t size =
        gll_emit_constant(p->out, ir_vector_type(IR_UINT, 2), (const uint64_t[]){stride->value, 0});
    uint32_t offset = patch_compute(p, SpvOpIMul, wide, index, size);
    uint32_t start = cast_address(p, patch_words_type(p, 2), pointer);
    uint32_t address = patch_compute(p, SpvOpIAdd, wide, start, offset);
    place->shape = gll_patch_shape(p, element, PATCH_STORAGE, false);
    place->root = cast_address(
        p, emit_pointer_type(p->out, place->storage_class, place->shape->type), address);
    place->length = 0;
}

/* The first index of an OpPtrAccessChain steps over whole pointees. */
static patch_place neighbour(patcher *p, const uint32_t *instruction)
{
    uint32_t base = instruction[3], type = spirv_type_of(p->module, base);
    if (!patch_is_reference(p, type) || p->items[base].is_dropped)
        spirv_unsupported(p->module,
                          "this variable pointer cannot be kept without its 64-bit type");
    uint32_t pointee = spirv_definition(p->module, type)[3];
    patch_place place = {.storage_class = SpvStorageClassPhysicalStorageBuffer,
                         .shape = gll_patch_shape(p, pointee, PATCH_STORAGE, false)};
    if (is_far(p, &place, instruction[4]))
        reach(p, &place, base, type, pointee, instruction[4]);
    else
        place.root = EMIT_VALUE(p->out, SpvOpPtrAccessChain, type, base,
                                gll_patch_index(p, instruction[4]).id);
    return place;
}

/* A wide address becomes a uvec2. */
static bool convert_address(patcher *p, const uint32_t *instruction)
{
    if (!patch_is_reference(p, instruction[1]) &&
        !patch_is_reference(p, patch_type_of(p, instruction[3])))
        return false;
    gll_patch_finish(p, instruction,
                     cast_address(p, gll_patch_value_type(p, instruction[1]), instruction[3]));
    return true;
}

/* ---- Instructions ---- */

static bool is_non_uniform(patcher *p, const uint32_t *instruction)
{
    return spirv_find_decoration(p->module, instruction[2], SpvDecorationNonUniform);
}

static uint32_t pointee_of(patcher *p, uint32_t pointer)
{
    return gll_spirv_expect(p->module, spirv_type_of(p->module, pointer), SpvOpTypePointer)[3];
}

/* A pointer to something wide lives on as a place, and mostly only as that. A uniform struct may
 * hold a sampler and so be passed to a function. A buffer reference may go anywhere, if its type
 * says all about its layout. */
static void define_pointer(patcher *p, const uint32_t *instruction, const patch_place *place)
{
    if (place->shape->form == PATCH_UNCHANGED ||
        (place->shape->form == PATCH_STRUCT &&
         place->storage_class == SpvStorageClassUniformConstant)) {
        gll_patch_finish(p, instruction,
                         emit_chain(p, place, gll_patch_value_type(p, instruction[1])));
        if (place->is_non_uniform && !is_non_uniform(p, instruction))
            gll_emit_decoration(p->out, instruction[2], SPIRV_WHOLE, SpvDecorationNonUniform);
        return;
    }
    keep_place(p, instruction[2], place);
    if (!is_behind_reference(place) || place->column.id ||
        holds_matrix(p, pointee_of(p, instruction[2]))) {
        p->items[instruction[2]].is_dropped = true;
        return;
    }
    uint32_t address = cast_address(p, patch_words_type(p, 2), first_byte(p, place, 0));
    gll_patch_finish(p, instruction, cast_address(p, instruction[1], address));
}

/* The type of the input that an index leads to. */
static uint32_t part_type(patcher *p, const uint32_t *whole, uint32_t index)
{
    uint32_t member = 0;
    if (spirv_op(whole) == SpvOpTypeStruct)
        gll_patch_read_integer(p, index, &member);
    uint32_t part = spirv_word(p->module, whole, 2 + UTIL_MIN(member, UINT16_MAX));
    if (part >= p->module->bound || !patch_is_type(spirv_op(spirv_definition(p->module, part))))
        spirv_invalid(p->module, "%%%u cannot be indexed", whole[1]);
    return part;
}

/* OpCopyObject is a chain with no indices. */
static void access_chain(patcher *p, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    bool steps = op == SpvOpPtrAccessChain || op == SpvOpInBoundsPtrAccessChain;
    patch_place place = steps ? neighbour(p, instruction) : place_of(p, instruction[3]);
    place.is_non_uniform |= is_non_uniform(p, instruction);
    uint32_t type = pointee_of(p, instruction[3]); /* followed only behind a reference */
    for (uint32_t word = 4 + steps; word < spirv_length(instruction); word++) {
        uint32_t index = instruction[word];
        const uint32_t *whole =
            is_behind_reference(&place) ? spirv_definition(p->module, type) : NULL;
        if (whole)
            type = part_type(p, whole, index);
        if (whole && is_far(p, &place, index) &&
            (spirv_op(whole) == SpvOpTypeArray || spirv_op(whole) == SpvOpTypeRuntimeArray))
            reach(p, &place, first_byte(p, &place, whole[1]), whole[1], type, index);
        else
            enter(p, &place, gll_patch_index(p, index));
    }
    define_pointer(p, instruction, &place);
}

static void array_length(patcher *p, const uint32_t *instruction)
{
    patch_place block = place_of(p, instruction[3]);
    if (!block.shape->members || instruction[4] >= block.shape->length)
        spirv_invalid(p->module, "expected a block and one of its members");
    uint32_t pointer = pointer_to(p, &block, block.shape->type);
    EMIT(&p->out->code, SpvOpArrayLength, instruction[1], instruction[2], pointer,
         block.shape->members[instruction[4]].index);
}

static uint32_t load_through(patcher *p, const uint32_t *instruction, uint32_t pointer)
{
    patch_place source = place_of(p, pointer);
    return load(p, &source, read_operands(p, instruction, true));
}

/* An OpStore, or an OpCopyMemory. That reads all before it writes, since its sides may overlap. */
static void store_instruction(patcher *p, const uint32_t *instruction)
{
    uint32_t value = spirv_op(instruction) == SpvOpStore
                         ? instruction[2]
                         : load_through(p, instruction, instruction[2]);
    patch_place target = place_of(p, instruction[1]);
    store(p, &target, value, read_operands(p, instruction, false));
}

bool gll_patch_access(patcher *p, const uint32_t *instruction)
{
    switch (spirv_op(instruction)) {
    case SpvOpConvertUToPtr:
    case SpvOpConvertPtrToU:
    case SpvOpBitcast: return convert_address(p, instruction);
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: access_chain(p, instruction); return true;
    case SpvOpArrayLength: array_length(p, instruction); return true;
    case SpvOpLoad:
        gll_patch_finish(p, instruction, load_through(p, instruction, instruction[3]));
        return true;
    case SpvOpStore:
    case SpvOpCopyMemory: store_instruction(p, instruction); return true;
    case SpvOpCopyObject:
        if (!p->items[instruction[3]].place)
            return false;
        access_chain(p, instruction);
        return true;
    default: return false;
    }
}
