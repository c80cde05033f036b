/* The [vertex data] section: a line of headings, and then a line for each vertex.
 *
 *     corner/float/2   weights[1]/double/dmat2x3/1   3/ubyte/uvec2
 *     -1.0 -1.0        0x3ff0000000000000 0.5 2      0 255
 *
 * A heading has a name or a location, the type in which the numbers are stored, their count or the
 * attribute's type, and perhaps which of the attribute's vectors they go to.
 */
#include "cli/test/script/reader.h"

#include "pipeline/memory.h"

#include <stdlib.h>
#include <string.h>

static bool find_stored_type(const char *name, gll_scalar *scalar)
{
    static const struct {
        const char *name;
        gll_scalar scalar;
    } types[] = {
        {"byte", GLL_INT8},     {"ubyte", GLL_UINT8},  {"short", GLL_INT16},
        {"ushort", GLL_UINT16}, {"half", GLL_FLOAT16},
    };
    for (size_t i = 0; i < SCRIPT_COUNT(types); i++) {
        *scalar = types[i].scalar;
        if (strcmp(name, types[i].name) == 0)
            return true;
    }
    script_type type;
    bool is_found = script_find_type(name, &type);
    *scalar = type.scalar;
    return is_found && type.rows == 1;
}

static bool count_components(const char *shape, uint32_t *components)
{
    script_type type = {.rows = (uint32_t)(shape[0] - '0')};
    bool is_count = shape[0] >= '1' && shape[0] <= '4' && shape[1] == '\0';
    if (!is_count && !script_find_type(shape, &type))
        return false;
    *components = type.rows;
    return true;
}

/* Ends a field at its slash, and returns the next one; or null. */
static char *cut_field(char *field)
{
    char *slash = field ? strchr(field, '/') : NULL;
    if (slash)
        *slash++ = '\0';
    return slash;
}

static bool read_heading(script_reader *r, char *name, script_column *column)
{
    char *stored = cut_field(name), *shape = cut_field(stored), *vector = cut_field(shape);
    if (!shape)
        return script_fail(r, GLL_ERROR_INVALID, "expected name/type/count for '%s'", name);
    if (!find_stored_type(stored, &column->scalar) || !count_components(shape, &column->components))
        return script_fail(r, GLL_ERROR_INVALID, "vertex data of type %s/%s is not supported",
                           stored, shape);
    char *end = NULL;
    unsigned long index = vector ? strtoul(vector, &end, 10) : 0;
    if (vector && (end == vector || *end || index >= SCRIPT_MAX_COLUMNS))
        return script_fail(r, GLL_ERROR_INVALID, "expected a matrix's column, found '%s'", vector);
    column->name = name;
    column->vector = (uint32_t)index;
    return true;
}

static bool read_headings(script_reader *r, script_vertices *vertices)
{
    if (r->word_count > SCRIPT_MAX_COLUMNS)
        return script_fail(r, GLL_ERROR_LIMIT, "more than %d vertex attributes",
                           SCRIPT_MAX_COLUMNS);
    for (unsigned i = 0; i < r->word_count; i++) {
        script_column *column = &vertices->columns[vertices->column_count++];
        if (!read_heading(r, r->words[i], column))
            return false;
        column->offset = vertices->stride;
        vertices->stride += column->components * (uint32_t)scalar_size(column->scalar);
    }
    return true;
}

bool script_read_vertex(script_reader *r)
{
    script_vertices *vertices = &r->script->vertices;
    if (vertices->column_count == 0)
        return read_headings(r, vertices);

    const script_column *end = vertices->columns + vertices->column_count;
    unsigned expected = 0;
    for (const script_column *column = vertices->columns; column < end; column++)
        expected += column->components;
    if (r->word_count != expected)
        return script_fail(r, GLL_ERROR_INVALID, "values of a vertex: expected %u, found %u",
                           expected, r->word_count);

    vertices->bytes = must_grow(vertices->bytes, vertices->count, vertices->stride);
    char *next = vertices->bytes + vertices->count++ * vertices->stride;
    for (const script_column *column = vertices->columns; column < end; column++) {
        size_t size = scalar_size(column->scalar);
        for (uint32_t i = 0; i < column->components; i++, next += size) {
            uint64_t bits;
            if (!script_take_scalar(r, column->scalar, &bits))
                return false;
            scalar_store(column->scalar, next, bits);
        }
    }
    return true;
}
