/* --set, --size, --load and --save, and the printing of results. */
#include "cli/execute/data.h"

#include "cli/execute/literal.h"
#include "cli/execute/primitives.h"
#include "cli/message.h"
#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

enum { BUFFERS = STAGE_MEMORY | 1 << GLL_SLOT_UNIFORM_BLOCK };

static size_t scalar_count(const gll_variable *variable)
{
    return variable_components(variable) * variable->length;
}

static size_t copies_in(const stage *s, uint32_t slot, size_t invocations)
{
    if (!stage_slot_is(s, slot, STAGE_PER_INVOCATION))
        return 1;
    return primitives_are_read(s) ? s->buffers[slot].size / s->slots[slot].stride : invocations;
}

/* ---- Values on the command line ---- */

static int check_value_count(const data_target *target, size_t given)
{
    const gll_variable *variable = target->variables;
    size_t each = variable_components(variable);
    size_t elements = target->element + given / each;
    if (variable->length == 1 && (given != each || target->element > 0))
        return cli_error(CLI_WRONG_CALL, "--set: values of '%s': expected %zu, found %zu",
                         variable->name, each, target->element * each + given);
    if (given % each != 0)
        return cli_error(CLI_WRONG_CALL,
                         "--set: values of '%s': expected a multiple of %zu, found %zu",
                         variable->name, each, given);
    size_t most = variable->length
                      ? variable->length
                      : (GLL_MAX_BUFFER_SIZE - variable->offset) / variable->array_stride;
    if (elements > most)
        return cli_error(CLI_WRONG_CALL, "--set: elements of '%s': expected at most %zu, found %zu",
                         variable->name, most, elements);
    return CLI_SUCCESS;
}

/* The list has `count` values for each of `turns` copies, which the further copies repeat. */
static int store_values(stage *s, const data_target *target, char *list, size_t count, size_t turns,
                        size_t copies)
{
    const gll_variable *variable = target->variables;
    size_t first = target->element * variable_components(variable);
    size_t end =
        variable->length ? s->slots[target->slot].bytes : variable_offset(variable, first + count);
    size_t last_end = variable_offset(variable, first + count - 1) + scalar_size(variable->scalar);
    end = end > last_end ? end : last_end;
    if (copies > 0 && s->buffers[target->slot].size < end)
        stage_resize(s, target->slot, end);

    for (size_t i = 0; i < count * turns; i++) {
        size_t length = strcspn(list, ",");
        list[length] = '\0';
        uint64_t bits;
        if (!literal_parse(variable->scalar, list + strspn(list, " "), &bits))
            return cli_error(CLI_WRONG_CALL, "--set: '%s': expected a value of type %s, found '%s'",
                             variable->name, scalar_name(variable->scalar), list);
        for (size_t copy = i / count; copy < copies; copy += turns)
            scalar_store(variable->scalar, stage_address(s, variable, copy, first + i % count),
                         bits);
        list += length + 1;
    }
    return CLI_SUCCESS;
}

/* An input of primitives may have a value for each vertex of one, or for each domain point. */
static size_t count_turns(const stage *s, const data_target *target, size_t given, size_t copies)
{
    if (!primitives_are_read(s) || !stage_slot_is(s, target->slot, STAGE_INPUTS))
        return 1;
    size_t turns =
        s->slots[target->slot].rate == GLL_PER_VERTEX ? primitives_vertex_count(s) : copies;
    return given == turns * scalar_count(target->variables) ? turns : 1;
}

static int set_values(stage *s, const char *assignment, size_t invocations, data_target *target)
{
    unsigned kinds = (STAGE_UNIFORMS | STAGE_INPUTS | STAGE_MEMORY) & ~(1u << GLL_SLOT_IMAGE);
    int status = data_find(s, kinds, "--set", assignment, target);
    if (status != CLI_SUCCESS)
        return status;
    if (target->variable_count != 1)
        return cli_error(CLI_WRONG_CALL, "--set %s: set each member by itself, as in '%s'",
                         assignment,
                         target->variable_count ? target->variables->name : "block.member");

    size_t count = 1;
    for (const char *c = target->value; *c; c++)
        count += *c == ',';
    size_t copies = copies_in(s, target->slot, invocations);
    size_t turns = count_turns(s, target, count, copies);
    status = check_value_count(target, count / turns);
    if (status != CLI_SUCCESS)
        return status;

    char *list = must_format("%s", target->value);
    status = store_values(s, target, list, count / turns, turns, copies);
    free(list);
    return status;
}

/* ---- Sizes ---- */

unsigned data_parse_extents(const char *text, uint32_t extents[3])
{
    extents[0] = extents[1] = extents[2] = 1;
    for (unsigned axis = 0; axis < 3 && *text >= '0' && *text <= '9'; axis++) {
        char *end;
        unsigned long extent = strtoul(text, &end, 10);
        if (extent == 0 || extent > INT32_MAX || (*end != '\0' && *end != 'x'))
            return 0;
        extents[axis] = (uint32_t)extent;
        if (*end == '\0')
            return axis + 1;
        text = end + 1;
    }
    return 0;
}

static int size_image(stage *s, const data_target *target)
{
    const gll_slot *slot = &s->slots[target->slot];
    uint32_t extents[3];
    bool is_valid = data_parse_extents(target->value, extents) >= 2;
    double size = (double)extents[0] * extents[1] * extents[2] * slot->stride;
    if (!is_valid || size > GLL_MAX_BUFFER_SIZE)
        return cli_error(
            CLI_WRONG_CALL,
            "--size: the image '%s' needs WxH or WxHxD, under 2 GiB in all; found '%s'", slot->name,
            target->value);
    stage_resize(s, target->slot, (size_t)size);
    stage_set_image_size(s, target->slot, extents);
    return CLI_SUCCESS;
}

static int set_size(stage *s, const char *assignment)
{
    data_target target;
    int status = data_find(s, BUFFERS, "--size", assignment, &target);
    if (status != CLI_SUCCESS)
        return status;
    if (s->slots[target.slot].kind == GLL_SLOT_IMAGE)
        return size_image(s, &target);

    uint64_t size;
    if (!literal_parse(GLL_UINT64, target.value, &size) || size > GLL_MAX_BUFFER_SIZE)
        return cli_error(CLI_WRONG_CALL, "--size: expected from 0 to %zu bytes, found '%s'",
                         GLL_MAX_BUFFER_SIZE, target.value);
    stage_resize(s, target.slot, (size_t)size);
    return CLI_SUCCESS;
}

/* ---- Files ---- */

static size_t packed_size(const data_target *target, size_t copies)
{
    size_t size = 0;
    for (size_t i = 0; i < target->variable_count; i++)
        size += scalar_count(&target->variables[i]) * scalar_size(target->variables[i].scalar);
    return size * copies;
}

/* Copies between a target and the same values with no padding, one way or the other. */
static void copy_packed(const stage *s, const data_target *target, size_t copies, char *packed,
                        bool is_loading)
{
    for (size_t copy = 0; copy < copies; copy++) {
        for (size_t i = 0; i < target->variable_count; i++) {
            const gll_variable *variable = &target->variables[i];
            size_t size = scalar_size(variable->scalar);
            for (size_t scalar = 0; scalar < scalar_count(variable); scalar++, packed += size) {
                char *address = stage_address(s, variable, copy, scalar);
                memcpy(is_loading ? address : packed, is_loading ? packed : address, size);
            }
        }
    }
}

static int load_bytes(stage *s, const data_target *target, const cli_input *file, size_t copies)
{
    const gll_slot *slot = &s->slots[target->slot];
    size_t held = s->buffers[target->slot].size;
    size_t size = file->bytes.size;
    if (slot->kind == GLL_SLOT_IMAGE && held == 0)
        return cli_error(CLI_WRONG_CALL, "--load: the image '%s' also needs --size %s=WxH",
                         slot->name, slot->name);

    bool is_buffer = stage_slot_is(s, target->slot, BUFFERS);
    size_t expected = is_buffer ? held : packed_size(target, copies);
    if (size != expected && (!is_buffer || slot->kind == GLL_SLOT_IMAGE))
        return cli_error(CLI_BAD_INPUT, "%s: bytes for '%s': expected %zu, found %zu", file->name,
                         target->variable_count == 1 ? target->variables->name : slot->name,
                         expected, size);
    if (!is_buffer) {
        copy_packed(s, target, copies, file->bytes.data, true);
        return CLI_SUCCESS;
    }
    if (size > held)
        stage_resize(s, target->slot, size);
    if (size > 0)
        memcpy(s->buffers[target->slot].data, file->bytes.data, size);
    return CLI_SUCCESS;
}

static int load_file(stage *s, const char *assignment, size_t invocations, data_target *target)
{
    int status =
        data_find(s, BUFFERS | STAGE_UNIFORMS | STAGE_INPUTS, "--load", assignment, target);
    if (status != CLI_SUCCESS)
        return status;
    cli_input file;
    if (!cli_read(target->value, GLL_MAX_BUFFER_SIZE, &file))
        return CLI_BAD_INPUT;
    status = load_bytes(s, target, &file, copies_in(s, target->slot, invocations));
    cli_input_free(&file);
    return status;
}

int data_save(const stage *s, const data_target *target, size_t invocations, cli_output *output)
{
    gll_buffer bytes = s->buffers[target->slot];
    char *packed = NULL;
    if (s->slots[target->slot].kind == GLL_SLOT_OUTPUT) {
        size_t copies = copies_in(s, target->slot, invocations);
        bytes.size = packed_size(target, copies);
        bytes.data = packed = must_allocate(bytes.size, 1);
        copy_packed(s, target, copies, packed, false);
    } else if (s->slots[target->slot].kind == GLL_SLOT_DISCARDED) {
        bytes.size = invocations * s->slots[target->slot].stride;
    }
    int status = cli_output_write(output, bytes.data, bytes.size);
    free(packed);
    return status;
}

/* ---- All that is given ---- */

int data_fill(const cli_arguments *a, stage *s, size_t invocations, bool *is_given)
{
    int status = CLI_SUCCESS;
    for (size_t i = 0; i < a->sizes.count && status == CLI_SUCCESS; i++)
        status = set_size(s, a->sizes.items[i]);
    for (size_t i = 0; i < a->loads.count + a->sets.count && status == CLI_SUCCESS; i++) {
        data_target target;
        status = i < a->loads.count
                     ? load_file(s, a->loads.items[i], invocations, &target)
                     : set_values(s, a->sets.items[i - a->loads.count], invocations, &target);
        for (size_t j = 0; status == CLI_SUCCESS && is_given && j < target.variable_count; j++)
            is_given[target.variables + j - s->variables] = true;
    }
    return status;
}

/* Whether it is an image or has an unsized array, and no room for one element. */
static bool has_no_elements(const stage *s, uint32_t slot)
{
    size_t size = s->buffers[slot].size;
    for (const gll_variable *v = s->variables; v < s->variables + s->info.variable_count; v++) {
        if (v->slot == slot && (v->length == 0 || v->unsized_stride > 0))
            return size <= v->offset;
    }
    return s->slots[slot].kind == GLL_SLOT_IMAGE && size == 0;
}

void data_warn_of_empty_buffers(const stage *s, const cli_input *input)
{
    for (uint32_t i = 0; i < s->info.slot_count; i++) {
        if (!stage_slot_is(s, i, STAGE_MEMORY) || !has_no_elements(s, i))
            continue;
        gll_error warning = {.size = sizeof warning};
        snprintf(warning.message, sizeof warning.message,
                 "'%s' has no elements; --load or --size gives it some", s->slots[i].name);
        cli_warn(input, &warning);
    }
}

/* ---- Printing ---- */

/* Prints the scalars of one copy of a variable, as far as they lie inside its buffer. */
static void print_values(const stage *s, const gll_variable *variable, size_t start)
{
    gll_buffer buffer = s->buffers[variable->slot];
    for (size_t i = 0; variable->length == 0 || i < scalar_count(variable); i++) {
        size_t offset = start + variable_offset(variable, i);
        if (offset + scalar_size(variable->scalar) > buffer.size)
            return;
        char text[LITERAL_SIZE];
        literal_format(variable->scalar,
                       scalar_load(variable->scalar, (char *)buffer.data + offset), text);
        printf(" %s", text);
    }
}

void data_print(const stage *s, const gll_variable *variable, size_t invocations)
{
    size_t stride = s->slots[variable->slot].stride;
    size_t copies = copies_in(s, variable->slot, invocations);

    /* A member of an unsized array's first element stands for that member of every element. */
    if (variable->unsized_stride > 0) {
        const char *index = strstr(variable->name, "[0]");
        stride = variable->unsized_stride;
        copies = s->buffers[variable->slot].size / stride + 1;
        printf("%.*s[]%s =", (int)(index - variable->name), variable->name, index + 3);
    } else {
        printf("%s =", variable->name);
    }
    for (size_t copy = 0; copy < copies; copy++)
        print_values(s, variable, copy * stride);
    putchar('\n');
}
