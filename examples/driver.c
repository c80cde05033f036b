/* A small driver: builds a fragment shader, lowers it for made-up hardware, compiles it, and draws
 * a Sierpinski triangle on the terminal. */
#include <glsl-lower/glsl-lower.h>

#include <stdio.h>
#include <string.h>

enum { WIDTH = 64, HEIGHT = 32, PIXELS = WIDTH * HEIGHT };

static gll_value *declare(gll_shader *shader, const char *name, gll_mode mode, gll_scalar scalar,
                          unsigned rows)
{
    gll_var_info info = {
        .size = sizeof info, .name = name, .type = gll_type_numeric(scalar, 1, rows), .mode = mode};
    gll_var *var = gll_build_var(shader, &info);
    gll_block_append(shader, gll_shader_body(shader), gll_build_declare(shader, var));
    return gll_build_var_ref(shader, var);
}

static gll_value *apply(gll_shader *shader, gll_op op, gll_value *a, gll_value *b)
{
    gll_value *operands[] = {a, b};
    return gll_build_expression(shader, op, NULL, operands, gll_op_operand_count(op));
}

/* shade = ldexp(peak, -bitCount(pixel.x & pixel.y)); */
static gll_status build(gll_shader *shader, gll_error *error)
{
    gll_value *peak = declare(shader, "peak", GLL_MODE_UNIFORM, GLL_FLOAT, 1);
    gll_value *pixel = declare(shader, "pixel", GLL_MODE_INPUT, GLL_UINT, 2);
    gll_value *shade = declare(shader, "shade", GLL_MODE_OUTPUT, GLL_FLOAT, 1);
    gll_function *main_function = gll_build_function(shader, "main", gll_type_void(), NULL, 0);

    gll_value *common = apply(shader, GLL_OP_bit_and, gll_build_swizzle(shader, pixel, "x"),
                              gll_build_swizzle(shader, pixel, "y"));
    gll_value *count = apply(shader, GLL_OP_bit_count, common, NULL);
    gll_value *dimmed = apply(shader, GLL_OP_ldexp, peak, apply(shader, GLL_OP_neg, count, NULL));
    gll_block_append(shader, gll_function_body(main_function),
                     gll_build_assign(shader, shade, 0, dimmed));
    return gll_shader_finish(shader, error); /* reports the first error of any call above */
}

static gll_status lower(gll_shader *shader, gll_error *error)
{
    static const gll_lack LACKS[] = {
        {GLL_OP_bit_count, 1 << GLL_INT | 1 << GLL_UINT},
        {GLL_OP_ldexp, 1 << GLL_FLOAT},
        {GLL_OP_NONE, 1 << GLL_INT64 | 1 << GLL_UINT64 | 1 << GLL_DOUBLE},
    };
    gll_options options = {.size = sizeof options, .lacks = LACKS, .lack_count = 3};
    return gll_shader_lower(shader, &options, error);
}

/* Reflection tells which buffer holds a variable. */
static uint32_t slot_of(const gll_program *program, const char *name)
{
    gll_variable variable = {.size = sizeof variable};
    for (uint32_t i = 0; gll_program_get_variable(program, i, &variable) == GLL_OK; i++) {
        if (strcmp(variable.name, name) == 0)
            break;
    }
    return variable.slot;
}

static gll_status draw(const gll_program *program, float *shades, gll_error *error)
{
    static uint32_t pixels[PIXELS][2];
    for (uint32_t i = 0; i < PIXELS; i++) {
        pixels[i][0] = i % WIDTH / 2;
        pixels[i][1] = i / WIDTH;
    }
    float peak = 8;
    gll_buffer buffers[3];
    buffers[slot_of(program, "peak")] = (gll_buffer){&peak, sizeof peak};
    buffers[slot_of(program, "pixel")] = (gll_buffer){pixels, sizeof pixels};
    buffers[slot_of(program, "shade")] = (gll_buffer){shades, PIXELS * sizeof *shades};
    gll_dispatch dispatch = {
        .size = sizeof dispatch, .buffers = buffers, .buffer_count = 3, .invocations = PIXELS};
    return gll_program_run(program, &dispatch, error);
}

int main(void)
{
    static float shades[PIXELS];
    gll_error error = {.size = sizeof error};
    gll_shader *shader = NULL;
    gll_program *program = NULL;
    bool failed = gll_shader_create(GLL_STAGE_FRAGMENT, NULL, NULL, &shader, &error) ||
                  build(shader, &error) || lower(shader, &error) ||
                  gll_program_compile(shader, NULL, &program, &error);
    gll_shader_free(shader); /* the code outlives it */
    failed = failed || draw(program, shades, &error);
    gll_program_free(program);
    if (failed) {
        fprintf(stderr, "error: %s\n", error.message);
        return 1;
    }
    for (int i = 0; i < PIXELS; i++)
        printf("%c%s", "  ..::::#"[(int)shades[i]], i % WIDTH == WIDTH - 1 ? "\n" : "");
    return 0;
}
