/* The types that built-in functions give, and the values of those that glslang evaluates. */
#include "source/glslang/resolve/constants.h"

#include <math.h>

#define PI 3.14159265358979323846

/* A call's arguments, with scalars repeated. */
typedef struct operands {
    double x[4], y[4], z[4];
    unsigned size; /* of x */
} operands;

static double dot(const double *a, const double *b, unsigned size)
{
    double sum = 0;
    for (unsigned i = 0; i < size; i++)
        sum += a[i] * b[i];
    return sum;
}

static double distance(const operands *o)
{
    double between[4];
    for (unsigned i = 0; i < o->size; i++)
        between[i] = o->x[i] - o->y[i];
    return sqrt(dot(between, between, o->size));
}

static double smoothstep(double low, double high, double x)
{
    double t = fmin(fmax((x - low) / (high - low), 0), 1);
    return t * t * (3 - 2 * t);
}

static double refract(const operands *o, unsigned i)
{
    double cosine = dot(o->x, o->y, o->size), eta = o->z[0];
    double k = 1 - eta * eta * (1 - cosine * cosine);
    return k < 0 ? 0 : eta * o->x[i] - (eta * cosine + sqrt(k)) * o->y[i];
}

/* What a function gives, from its widest argument. */
typedef enum result {
    SAME,    /* that argument's type */
    FLOATS,  /* that type, converted to floating point */
    SCALAR,  /* one such number */
    PRODUCT, /* a matrix of them, from a column and a row */
    BOOLS,
    BOOL,
} result;

/* The name, the result, the count of arguments, and the value of component i. */
#define FUNCTIONS(F)                                                                               \
    F(abs, SAME, 1, fabs(x))                                                                       \
    F(acos, FLOATS, 1, acos(x))                                                                    \
    F(all, BOOL, 1, dot(o->x, o->x, o->size) == o->size)                                           \
    F(any, BOOL, 1, dot(o->x, o->x, o->size) > 0)                                                  \
    F(asin, FLOATS, 1, asin(x))                                                                    \
    F(atan, FLOATS, 1, atan(x))                                                                    \
    F(atan, FLOATS, 2, atan2(x, y))                                                                \
    F(ceil, FLOATS, 1, ceil(x))                                                                    \
    F(clamp, SAME, 3, fmin(fmax(x, y), z))                                                         \
    F(cos, FLOATS, 1, cos(x))                                                                      \
    F(cross, FLOATS, 2,                                                                            \
      o->x[(i + 1) % 3] * o->y[(i + 2) % 3] - o->x[(i + 2) % 3] * o->y[(i + 1) % 3])               \
    F(degrees, FLOATS, 1, x * 180 / PI)                                                            \
    F(distance, SCALAR, 2, distance(o))                                                            \
    F(dot, SCALAR, 2, dot(o->x, o->y, o->size))                                                    \
    F(equal, BOOLS, 2, x == y)                                                                     \
    F(exp, FLOATS, 1, exp(x))                                                                      \
    F(exp2, FLOATS, 1, exp2(x))                                                                    \
    F(faceforward, FLOATS, 3, dot(o->y, o->z, o->size) < 0 ? x : -x)                               \
    F(floor, FLOATS, 1, floor(x))                                                                  \
    F(fract, FLOATS, 1, x - floor(x))                                                              \
    F(greaterThan, BOOLS, 2, x > y)                                                                \
    F(greaterThanEqual, BOOLS, 2, x >= y)                                                          \
    F(inversesqrt, FLOATS, 1, 1 / sqrt(x))                                                         \
    F(isinf, BOOLS, 1, isinf(x))                                                                   \
    F(isnan, BOOLS, 1, isnan(x))                                                                   \
    F(length, SCALAR, 1, sqrt(dot(o->x, o->x, o->size)))                                           \
    F(lessThan, BOOLS, 2, x < y)                                                                   \
    F(lessThanEqual, BOOLS, 2, x <= y)                                                             \
    F(log, FLOATS, 1, log(x))                                                                      \
    F(log2, FLOATS, 1, log2(x))                                                                    \
    F(max, SAME, 2, fmax(x, y))                                                                    \
    F(min, SAME, 2, fmin(x, y))                                                                    \
    F(mix, FLOATS, 3, (1 - z) * x + z * y)                                                         \
    F(mod, FLOATS, 2, x - y * floor(x / y))                                                        \
    F(normalize, FLOATS, 1, x / sqrt(dot(o->x, o->x, o->size)))                                    \
    F(not, BOOLS, 1, x == 0)                                                                       \
    F(notEqual, BOOLS, 2, x != y)                                                                  \
    F(outerProduct, PRODUCT, 2, o->x[i % o->size] * o->y[i / o->size])                             \
    F(pow, FLOATS, 2, pow(x, y))                                                                   \
    F(radians, FLOATS, 1, x *PI / 180)                                                             \
    F(reflect, FLOATS, 2, x - 2 * dot(o->x, o->y, o->size) * y)                                    \
    F(refract, FLOATS, 3, refract(o, i))                                                           \
    F(round, FLOATS, 1, floor(x + 0.5))                                                            \
    F(roundEven, FLOATS, 1, x - remainder(x, 1))                                                   \
    F(sign, SAME, 1, (x > 0) - (x < 0))                                                            \
    F(sin, FLOATS, 1, sin(x))                                                                      \
    F(smoothstep, FLOATS, 3, smoothstep(x, y, z))                                                  \
    F(sqrt, FLOATS, 1, sqrt(x))                                                                    \
    F(step, FLOATS, 2, y >= x)                                                                     \
    F(tan, FLOATS, 1, tan(x))                                                                      \
    F(trunc, FLOATS, 1, trunc(x))

typedef enum function_id {
#define AS_ID(name, result, count, value) FUNCTION_##name##_##count,
    FUNCTIONS(AS_ID)
} function_id;

typedef struct function {
    const char *name;
    result result;
    unsigned count;
    function_id id;
} function;

static const function functions[] = {
#define AS_ROW(name, result, count, value) {#name, result, count, FUNCTION_##name##_##count},
    FUNCTIONS(AS_ROW)};

static double evaluate(function_id id, const operands *o, unsigned i)
{
    double x = o->x[i % 4], y = o->y[i % 4], z = o->z[i % 4];
    switch (id) {
#define AS_CASE(name, result, count, value)                                                        \
    case FUNCTION_##name##_##count: return (value);
        FUNCTIONS(AS_CASE)
    }
    return NAN;
}

static const function *find(const scan_token *name, size_t count)
{
    for (size_t i = 0; i < UTIL_COUNT(functions); i++) {
        if (functions[i].count == count && scan_is(name, functions[i].name))
            return &functions[i];
    }
    return NULL;
}

/* A mix by bools chooses, and converts nothing to floating point. */
static bool is_choice(const function *row, const resolve_type *const *arguments)
{
    return row->id == FUNCTION_mix_3 && resolve_base_of(arguments[2]) == BASE_BOOL;
}

/* The type that the arguments are converted to. */
static const resolve_type *operand_type(resolve_types *types, const function *row,
                                        const resolve_type *const *arguments)
{
    resolve_base base = resolve_base_of(arguments[0]);
    unsigned rows = 0;
    for (unsigned i = 0; i < row->count - is_choice(row, arguments); i++) {
        if (!resolve_base_of(arguments[i]) || arguments[i]->columns > 1)
            return NULL;
        base = resolve_common_base(base, arguments[i]->base);
        rows = UTIL_MAX(rows, arguments[i]->rows);
    }
    bool takes_integers = row->result == SAME || row->result >= BOOLS || is_choice(row, arguments);
    if (row->result == SAME && row->count == 1 && !resolve_is_signed(base))
        takes_integers = false; /* abs and sign */
    if (!takes_integers && !resolve_is_float(base))
        base = resolve_common_base(base, BASE_FLOAT);
    return resolve_vector(types, base, rows);
}

/* Only overloads need the types of the other built-ins, and so only their integers are listed. The
 * first prefix that fits counts. */
enum {
    AS_FIRST = 5,
    AS_SIZES
}; /* in place of rows: those of the first argument, or its texture's */

static const struct {
    const char *prefix;
    resolve_base base; /* BASE_NONE for that of the first argument, or of its texels */
    unsigned rows;
} unevaluated[] = {
    {"floatBitsToInt", BASE_INT, AS_FIRST},
    {"floatBitsToUint", BASE_UINT, AS_FIRST},
    {"bitCount", BASE_INT, AS_FIRST},
    {"find", BASE_INT, AS_FIRST},
    {"bitfield", BASE_NONE, AS_FIRST},
    {"packHalf", BASE_UINT, 1},
    {"packUnorm", BASE_UINT, 1},
    {"packSnorm", BASE_UINT, 1},
    {"atomicCounter", BASE_UINT, 1},
    {"atomic", BASE_NONE, 1},
    {"textureSize", BASE_INT, AS_SIZES},
    {"imageSize", BASE_INT, AS_SIZES},
    {"textureSamples", BASE_INT, 1},
    {"imageSamples", BASE_INT, 1},
    {"textureQueryLevels", BASE_INT, 1},
    {"textureQueryLod", BASE_FLOAT, 2},
    {"imageAtomic", BASE_NONE, 1},
    {"imageLoad", BASE_NONE, 4},
    {"texture", BASE_NONE, 4},
    {"texelFetch", BASE_NONE, 4},
};

static const resolve_type *unevaluated_type(resolve_types *types, const scan_token *name,
                                            const resolve_type *first)
{
    static const resolve_type unknown;
    first = first ? first : &unknown;
    for (size_t i = 0; i < UTIL_COUNT(unevaluated); i++) {
        if (!scan_starts_with(name, unevaluated[i].prefix))
            continue;
        resolve_base base = unevaluated[i].base;
        unsigned rows = unevaluated[i].rows;
        return resolve_vector(types,
                              base          ? base
                              : first->base ? first->base
                                            : first->texel,
                              rows == AS_FIRST   ? first->rows
                              : rows == AS_SIZES ? first->sizes
                                                 : rows);
    }
    return NULL;
}

const resolve_type *
gll_constant_built_in_type(resolve_types *types, const scan_token *name,
                           const resolve_type *const arguments[CONSTANT_MAX_ARGUMENTS],
                           size_t count)
{
    const function *row = find(name, count);
    if (!row)
        return unevaluated_type(types, name, arguments[0]);
    const resolve_type *type = operand_type(types, row, arguments);
    switch (type ? row->result : SAME) {
    case SCALAR: return resolve_vector(types, type->base, 1);
    case PRODUCT:
        return gll_resolve_numeric(types, type->base, arguments[1]->rows, arguments[0]->rows);
    case BOOLS: return resolve_with_base(types, type, BASE_BOOL);
    case BOOL: return resolve_vector(types, BASE_BOOL, 1);
    default: return type;
    }
}

const resolve_constant *gll_constant_built_in(resolve_folder *f, const resolve_type *type,
                                              const scan_token *name,
                                              const resolve_constant *const *arguments,
                                              size_t count)
{
    const function *row = find(name, count);
    if (!row)
        return NULL;
    const resolve_type *given[CONSTANT_MAX_ARGUMENTS] = {0};
    for (size_t i = 0; i < count; i++)
        given[i] = arguments[i]->type;
    resolve_base base = operand_type(f->types, row, given)->base;

    operands o = {.size = given[0]->rows};
    double *const numbers[] = {o.x, o.y, o.z};
    for (size_t i = 0; i < count; i++) {
        const resolve_constant *argument = constant_convert(f, arguments[i], base);
        for (unsigned j = 0; j < 4 && (j < given[i]->rows || given[i]->rows == 1); j++) {
            numbers[i][j] = gll_constant_real(argument, j);
            /* Only these integers are sure to have survived as doubles. */
            f->was_undefined |= !resolve_is_float(base) && fabs(numbers[i][j]) >= 0x1p53;
        }
    }
    resolve_constant *c = gll_constant_new(f, type);
    for (unsigned i = 0; i < resolve_components(type); i++) {
        gll_constant_set_real(
            f, c, i, is_choice(row, given) ? numbers[o.z[i] != 0][i] : evaluate(row->id, &o, i));
    }
    return c;
}
