/* Finds a uniform by its name, its location or its place in a block, and stores its value. As in
 * piglit, each uniform block has a buffer of its own, which here is each stage's memory. */
#include "cli/test/replay/uniform.h"

#include "cli/test/fail.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum outcome { ABSENT, STORED, MISTYPED } outcome;

void uniform_set_address(uniform_address *address, const script_command *command)
{
    address->parts[command->option] = (uint32_t)command->numbers[0];
    address->has_offset |= command->option == SCRIPT_BLOCK_OFFSET;
}

static outcome store(stage *s, const gll_variable *variable, uint32_t element,
                     const script_command *command)
{
    gll_scalar given = command->type.scalar;
    bool is_bool = variable->scalar == GLL_BOOL;
    bool same_bits = scalar_size(given) == scalar_size(variable->scalar) &&
                     scalar_is_float(given) == scalar_is_float(variable->scalar);
    size_t count = variable_components(variable);
    /* Piglit writes to a block unchecked, and some tests name a longer vector than they give. */
    bool may_be_longer = s->slots[variable->slot].kind == GLL_SLOT_UNIFORM_BLOCK &&
                         variable->columns == 1 && command->value_count <= variable->rows;
    if (variable->columns != command->type.columns || !(is_bool || same_bits) ||
        (variable->rows != command->type.rows && !may_be_longer))
        return MISTYPED;

    for (size_t i = 0; i < count; i++) {
        uint64_t bits = is_bool ? scalar_value(given, command->values[i]) != 0 : command->values[i];
        scalar_store(variable->scalar, stage_address(s, variable, 0, element * count + i), bits);
    }
    return STORED;
}

/* Patching SPIR-V turns each 64-bit scalar into two words, and a matrix into an array of columns.
 * A 3-vector `v` may have its last component in `v_z`. Returns whether the stage has the uniform in
 * that form. */
static bool store_as_words(stage *s, const char *whole, const script_command *command)
{
    uint32_t rows = command->type.rows;
    if (scalar_size(command->type.scalar) != sizeof(uint64_t))
        return false;
    char name[256];
    uint32_t element = 0;
    snprintf(name, sizeof name, "%s_z", whole);
    const gll_variable *last = stage_find_element(s, STAGE_UNIFORMS, name, &element);
    const gll_variable *first = stage_find_element(s, STAGE_UNIFORMS, whole, &element);
    bool is_split = rows == 3 && first && last && first->length == 1 && first->rows == 4;
    for (uint32_t column = 0; column < command->type.columns; column++) {
        snprintf(name, sizeof name, command->type.columns > 1 ? "%s[%u]" : "%s", whole, column);
        element = 0;
        const gll_variable *words = stage_find_element(s, STAGE_UNIFORMS, name, &element);
        if (command->type.columns > 1 && rows > 2)
            element *= 2; /* with no arrays of arrays, each column is two elements of one */
        if (!words || words->scalar != GLL_UINT ||
            (!is_split && (words->length - element) * words->rows < 2 * rows))
            return false;
        for (uint32_t i = 0; i < 2 * rows; i++)
            scalar_store(GLL_UINT,
                         is_split && i >= 4 ? stage_address(s, last, 0, i - 4)
                                            : stage_address(s, words, 0, element * words->rows + i),
                         command->values[column * rows + i / 2] >> (i % 2 * 32));
    }
    return true;
}

/* ---- Blocks ---- */

/* "Block.member" in an array of blocks, of which `index` counts the elements of all dimensions. */
static outcome store_in_element(stage *s, const char *name, uint32_t index,
                                const script_command *command)
{
    static const char zeros[] = "[0][0][0][0][0][0][0][0]";
    int block = (int)strcspn(name, ".");
    for (int length = 3; name[block] && length < (int)sizeof zeros; length += 3) {
        char first[256];
        snprintf(first, sizeof first, "%.*s%.*s%s", block, name, length, zeros, name + block);
        uint32_t element;
        const gll_variable *found = stage_find_element(s, STAGE_UNIFORMS, first, &element);
        const gll_slot *slot = found ? &s->slots[found->slot] : NULL;
        if (!slot || !slot->block_stride || index >= slot->bytes / slot->block_stride)
            continue;
        gll_variable moved = *found;
        moved.offset += index * slot->block_stride;
        return store(s, &moved, element, command);
    }
    return ABSENT;
}

/* For SPIR-V, which need not have names, a test states the binding and the layout. */
static outcome store_at_offset(stage *s, const uint32_t *parts, const script_command *command)
{
    script_type type = command->type;
    uint32_t size = (uint32_t)scalar_size(type.scalar), stride = parts[SCRIPT_MATRIX_STRIDE];
    bool is_by_row = type.columns > 1 && parts[SCRIPT_ROW_MAJOR];
    for (uint32_t i = 0; i < s->info.slot_count; i++) {
        const gll_slot *slot = &s->slots[i];
        if (slot->kind != GLL_SLOT_UNIFORM_BLOCK ||
            slot->binding != (int32_t)parts[SCRIPT_BLOCK_BINDING])
            continue;
        uint64_t offset =
            parts[SCRIPT_BLOCK_OFFSET] + (uint64_t)parts[SCRIPT_BLOCK_ELEMENT] * slot->block_stride;
        gll_variable stated = {.slot = i,
                               .offset = (uint32_t)offset,
                               .scalar = type.scalar,
                               .rows = type.rows,
                               .columns = type.columns,
                               .row_stride = is_by_row ? stride : size,
                               .column_stride = is_by_row ? size : stride};
        if (offset < slot->bytes &&
            variable_offset(&stated, variable_components(&stated) - 1) + size <= slot->bytes)
            return store(s, &stated, 0, command);
    }
    return ABSENT;
}

/* ---- Names ---- */

static const char *name_at_location(const declared_list *list, const char *digits)
{
    long long location = strtoll(digits, NULL, 10);
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].location == location)
            return list->items[i].name;
    return NULL;
}

/* An array's name stands for its first element. */
static outcome set_unit(const declared_list *list, const char *name, const script_command *command)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < list->count; i++) {
        declared_uniform *u = &list->items[i];
        if (!u->is_opaque || strncmp(u->name, name, length) != 0 ||
            (u->name[length] && strcmp(u->name + length, "[0]") != 0))
            continue;
        if (command->type.scalar != GLL_INT || command->type.rows != 1)
            return MISTYPED;
        u->unit = (uint32_t)command->values[0];
        return STORED;
    }
    return ABSENT;
}

static outcome set_in_stage(variants *v, gll_stage kind, const uniform_address *address,
                            const script_command *command)
{
    stage *s = &v->stages[kind];
    const char *name = command->name;
    if (isdigit((unsigned char)*name) && !(name = name_at_location(&v->declared[kind], name)))
        return ABSENT;
    if ((v->arguments->via_spirv || v->arguments->via_writer) && store_as_words(s, name, command))
        return STORED;

    uint32_t element;
    const gll_variable *variable = stage_find_element(s, STAGE_UNIFORMS, name, &element);
    if (variable)
        return store(s, variable, element, command);
    outcome result = set_unit(&v->declared[kind], name, command);
    if (result == ABSENT)
        result = store_in_element(s, name, address->parts[SCRIPT_BLOCK_ELEMENT], command);
    if (result == ABSENT && address->has_offset && v->program.is_spirv)
        result = store_at_offset(s, address->parts, command);
    return result;
}

bool uniform_set(variants *v, const uniform_address *address, const script_command *command,
                 gll_error *error)
{
    gll_stage active = address->parts[SCRIPT_ACTIVE_STAGE];
    bool is_found = false;
    for (gll_stage kind = GLL_STAGE_VERTEX; kind <= GLL_STAGE_COMPUTE; kind++) {
        if (!v->program.shaders[kind] || (active && kind != active))
            continue;
        outcome result = set_in_stage(v, kind, address, command);
        if (result == MISTYPED)
            return test_fail(error, "the uniform has another type");
        is_found |= result == STORED;
    }
    return is_found || test_fail(error, "no shader has this uniform");
}

/* ---- Subroutines ---- */

/* The int that stands for a subroutine uniform or function, as docs/glsl.md names it; or null. */
static char *find_subroutine_number(stage *s, gll_stage kind, const char *name)
{
    static const char *const stages[] = {"vertex",   "control",  "evaluation",
                                         "geometry", "fragment", "compute"};
    char whole[1100];
    snprintf(whole, sizeof whole, "gll_%s_%s", stages[kind - GLL_STAGE_VERTEX], name);
    uint32_t element;
    const gll_variable *variable = stage_find_element(s, STAGE_UNIFORMS, whole, &element);
    return variable && variable->scalar == GLL_INT ? stage_address(s, variable, 0, element) : NULL;
}

bool uniform_choose_subroutine(variants *v, const script_command *command, gll_error *error)
{
    if (command->word_count != 4)
        return test_fail(error, "expected a stage, a uniform and a function");
    gll_stage kind = (gll_stage)command->numbers[0];
    const char *function = command->name + strlen(command->name) + 1;
    char *choice = find_subroutine_number(&v->stages[kind], kind, command->name);
    const char *number = find_subroutine_number(&v->stages[kind], kind, function);
    if (!choice || !number)
        return test_fail(error, "the stage has no such subroutine %s",
                         choice ? "function" : "uniform");
    memmove(choice, number, sizeof(int32_t));
    return true;
}
