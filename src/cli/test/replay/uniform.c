/* Finds a uniform by its name, its location or its place in a block, and stores its value. As in
 * piglit, each uniform block has a buffer of its own, which here is each stage's memory. */
#include "cli/test/replay/uniform.h"

#include "cli/test/fail.h"
#include "cli/test/program/follow.h"
#include "glsl-lower/adapters.h"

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

/* For a variable that is made up here, and so may not lie in its slot. */
static outcome store_if_inside(stage *s, const gll_variable *variable,
                               const script_command *command)
{
    size_t last = variable_offset(variable, variable_components(variable) - 1);
    return last + scalar_size(variable->scalar) <= s->slots[variable->slot].bytes
               ? store(s, variable, 0, command)
               : ABSENT;
}

/* A lowered 64-bit value keeps its bytes, and a loose matrix has whole uvec4s for each column. */
static gll_variable as_declared(const followed *f, const gll_variable *words, uint32_t element)
{
    bool is_by_row = f->type.columns > 1 && f->membership.row_major;
    uint32_t stride = f->membership.matrix_stride;
    if (stride == 0)
        stride = (is_by_row ? f->type.columns : f->type.rows) > 2 ? 32 : 16;
    return (gll_variable){.slot = words->slot,
                          .offset = words->offset + element * words->array_stride,
                          .scalar = f->type.scalar,
                          .rows = f->type.rows,
                          .columns = f->type.columns,
                          .row_stride = is_by_row ? stride : sizeof(uint64_t),
                          .column_stride = is_by_row ? sizeof(uint64_t) : stride};
}

/* In the block that lies `block` places after the first of its array. */
static outcome store_by_name(stage *s, const followed *f, uint32_t block,
                             const script_command *command)
{
    uint32_t element;
    const gll_variable *words = follow_to_words(f, s, STAGE_UNIFORMS, &element);
    const gll_variable *found =
        words ? words : stage_find_element(s, STAGE_UNIFORMS, f->name, &element);
    const gll_slot *slot = found ? &s->slots[found->slot] : NULL;
    if (!slot || (block > 0 && (!slot->block_stride || block >= slot->bytes / slot->block_stride)))
        return ABSENT;
    gll_variable placed = words ? as_declared(f, words, element) : *found;
    placed.offset += block * slot->block_stride;
    return words ? store_if_inside(s, &placed, command) : store(s, &placed, element, command);
}

/* ---- Blocks ---- */

/* "Block.member" in an array of blocks, of which `index` counts the elements of all dimensions. */
static outcome store_in_element(stage *s, const followed *f, uint32_t index,
                                const script_command *command)
{
    static const char zeros[] = "[0][0][0][0][0][0][0][0]";
    int block = (int)strcspn(f->name, ".");
    outcome result = ABSENT;
    for (int length = 3; f->name[block] && result == ABSENT && length < (int)sizeof zeros;
         length += 3) {
        followed first = *f;
        snprintf(first.name, sizeof first.name, "%.*s%.*s%s", block, f->name, length, zeros,
                 f->name + block);
        result = store_by_name(s, &first, index, command);
    }
    return result;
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
        outcome result = offset < slot->bytes ? store_if_inside(s, &stated, command) : ABSENT;
        if (result != ABSENT)
            return result;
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
    followed f = follow_name(&v->program, kind, GLL_MODE_UNIFORM, name);
    outcome result = store_by_name(s, &f, 0, command);
    if (result == ABSENT)
        result = set_unit(&v->declared[kind], name, command);
    if (result == ABSENT)
        result = store_in_element(s, &f, address->parts[SCRIPT_BLOCK_ELEMENT], command);
    if (result == ABSENT && address->has_offset && v->program.is_spirv && name == command->name)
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
static char *find_subroutine_number(variants *v, gll_stage kind, const char *name)
{
    static const char *const prefixes[] = GLL_GLSL_SUBROUTINE_PREFIXES;
    char whole[1100];
    snprintf(whole, sizeof whole, "%s%s", prefixes[kind - GLL_STAGE_VERTEX], name);
    followed f = follow_name(&v->program, kind, GLL_MODE_UNIFORM, whole);
    stage *s = &v->stages[kind];
    uint32_t element;
    const gll_variable *variable = stage_find_element(s, STAGE_UNIFORMS, f.name, &element);
    return variable && variable->scalar == GLL_INT ? stage_address(s, variable, 0, element) : NULL;
}

bool uniform_choose_subroutine(variants *v, const script_command *command, gll_error *error)
{
    if (command->word_count != 4)
        return test_fail(error, "expected a stage, a uniform and a function");
    gll_stage kind = (gll_stage)command->numbers[0];
    const char *function = command->name + strlen(command->name) + 1;
    char *choice = find_subroutine_number(v, kind, command->name);
    const char *number = find_subroutine_number(v, kind, function);
    if (!choice || !number)
        return test_fail(error, "the stage has no such subroutine %s",
                         choice ? "function" : "uniform");
    memmove(choice, number, sizeof(int32_t));
    return true;
}
