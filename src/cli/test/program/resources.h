/* A linked program's active resources, as OpenGL's program interface queries list them. */
#ifndef GLL_CLI_TEST_PROGRAM_RESOURCES_H
#define GLL_CLI_TEST_PROGRAM_RESOURCES_H

#include "cli/test/program/program.h"

typedef enum resource_interface {
    RESOURCE_UNIFORM,
    RESOURCE_UNIFORM_BLOCK,
    RESOURCE_BUFFER_VARIABLE,
    RESOURCE_STORAGE_BLOCK,
    RESOURCE_INPUT,
    RESOURCE_OUTPUT,
    RESOURCE_CAPTURED,
} resource_interface;

/* A field is -1 where OpenGL says so, or where it does not apply. */
typedef struct resource {
    resource_interface interface;
    char *name;    /* an array's ends in "[0]" */
    char type[32]; /* "GL_FLOAT_VEC2"; empty for a block, a sampler or an image */
    int64_t array_size;
    int64_t offset;
    int64_t array_stride;
    int64_t matrix_stride;
    int64_t is_row_major;
    int64_t component;
    int64_t data_size;
    int64_t variable_count;
    int64_t binding; /* that a block states */
} resource;

typedef struct resource_list {
    resource *items;
    size_t count;
} resource_list;

/* Lists at least those of one interface. The list needs freeing whatever the result. */
gll_status resources_list(const test_program *p, resource_interface interface, resource_list *list,
                          gll_error *error);
void resources_free(resource_list *list);

#endif
