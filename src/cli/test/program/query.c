/* The commands that ask about a linked program:
 *
 *     verify program_query GL_ACTIVE_UNIFORMS 2
 *     verify program_interface_query GL_UNIFORM_BLOCK Lights GL_BUFFER_DATA_SIZE 64
 *     active uniform colour GL_UNIFORM_TYPE GL_FLOAT_VEC4
 */
#include "cli/test/program/resources.h"

#include "cli/test/fail.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* By resource_interface: its name, and the query for how many resources it has. */
static const char *const interfaces[][2] = {
    {"GL_UNIFORM", "GL_ACTIVE_UNIFORMS"},
    {"GL_UNIFORM_BLOCK", "GL_ACTIVE_UNIFORM_BLOCKS"},
    {"GL_BUFFER_VARIABLE", ""},
    {"GL_SHADER_STORAGE_BLOCK", ""},
    {"GL_PROGRAM_INPUT", ""},
    {"GL_PROGRAM_OUTPUT", ""},
    {"GL_TRANSFORM_FEEDBACK_VARYING", "GL_TRANSFORM_FEEDBACK_VARYINGS"},
};

static const struct {
    const char *names[2]; /* in an interface query, and after `active uniform` */
    size_t field;
} properties[] = {
    {{"GL_TYPE", "GL_UNIFORM_TYPE"}, offsetof(resource, type)},
    {{"GL_ARRAY_SIZE", "GL_UNIFORM_SIZE"}, offsetof(resource, array_size)},
    {{"GL_OFFSET", "GL_UNIFORM_OFFSET"}, offsetof(resource, offset)},
    {{"GL_ARRAY_STRIDE", "GL_UNIFORM_ARRAY_STRIDE"}, offsetof(resource, array_stride)},
    {{"GL_MATRIX_STRIDE", "GL_UNIFORM_MATRIX_STRIDE"}, offsetof(resource, matrix_stride)},
    {{"GL_IS_ROW_MAJOR", "GL_UNIFORM_IS_ROW_MAJOR"}, offsetof(resource, is_row_major)},
    {{"GL_LOCATION_COMPONENT", ""}, offsetof(resource, component)},
    {{"GL_BUFFER_DATA_SIZE", ""}, offsetof(resource, data_size)},
    {{"GL_NUM_ACTIVE_VARIABLES", ""}, offsetof(resource, variable_count)},
};

static bool differs(gll_error *error, const char *expected, const char *observed)
{
    return test_fail(error, "the program says otherwise\n  expected: %s\n  observed: %s", expected,
                     observed);
}

static bool check_number(gll_error *error, const char *expected, long long observed)
{
    char *end, text[24];
    snprintf(text, sizeof text, "%lld", observed);
    return (strtol(expected, &end, 0) == observed && !*end) || differs(error, expected, text);
}

static bool find_interface(const char *name, unsigned column, resource_interface *interface,
                           gll_error *error)
{
    for (size_t i = 0; i < SCRIPT_COUNT(interfaces); i++) {
        *interface = (resource_interface)i;
        if (!strcmp(interfaces[i][column], name))
            return true;
    }
    return test_fail(error, "the query %s is unknown or not supported", name);
}

static bool check_count(const resource_list *list, resource_interface interface,
                        const char *expected, gll_error *error)
{
    long count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += list->items[i].interface == interface;
    return check_number(error, expected, count);
}

/* An array is also found without its "[0]". A block is found by `binding` unless that is -1. */
static const resource *find_resource(const resource_list *list, resource_interface interface,
                                     const char *name, long binding)
{
    bool is_block = interface == RESOURCE_UNIFORM_BLOCK || interface == RESOURCE_STORAGE_BLOCK;
    size_t length = strlen(name);
    for (const resource *r = list->items; r && r < list->items + list->count; r++) {
        bool has_name = !strncmp(r->name, name, length) &&
                        (!r->name[length] || !strcmp(r->name + length, "[0]"));
        if (r->interface == interface &&
            (is_block && binding >= 0 ? r->binding == binding : has_name))
            return r;
    }
    return NULL;
}

/* The words are a resource's name, a property and a value. */
static bool check_property(const resource_list *list, resource_interface interface, long binding,
                           const char *const *words, unsigned column, gll_error *error)
{
    size_t row = 0;
    while (strcmp(properties[row].names[column], words[1]) != 0) {
        if (++row == SCRIPT_COUNT(properties))
            return test_fail(error, "the query %s is unknown or not supported", words[1]);
    }
    const resource *r = find_resource(list, interface, words[0], binding);
    if (!r)
        return differs(error, words[2], "no active resource of this name");
    if (properties[row].field != offsetof(resource, type))
        return check_number(
            error, words[2],
            *(const int64_t *)(const void *)((const char *)r + properties[row].field));
    if (!*r->type)
        return test_fail(error, "only the types of numbers can be queried");
    return !strcmp(r->type, words[2]) || differs(error, words[2], r->type);
}

bool test_program_query(const test_program *p, const char *const *words, unsigned word_count,
                        long binding, gll_error *error)
{
    bool is_uniform = !strcmp(words[0], "active");
    bool is_count = word_count > 1 && !strcmp(words[1], "program_query");
    unsigned needed = is_count ? 4 : is_uniform ? 5 : 6;
    if (word_count != needed)
        return test_fail(error, "expected %u words, found %u", needed, word_count);
    resource_interface interface = RESOURCE_UNIFORM;
    if (!is_uniform && !find_interface(words[2], is_count, &interface, error))
        return false;

    resource_list list;
    bool holds = resources_list(p, interface, &list, error) == GLL_OK &&
                 (is_count ? check_count(&list, interface, words[3], error)
                           : check_property(&list, interface, binding, words + needed - 3,
                                            is_uniform, error));
    resources_free(&list);
    return holds;
}
