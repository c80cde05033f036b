/* A pass of one's own, for hardware with no integer abs. */
#include <glsl-lower/glsl-lower.h>

#include <stdio.h>

static const char SHADER[] = "((declare (shader_in) ivec2 a) (declare (shader_out) ivec2 distance)"
                             " (function main (signature void (parameters) ("
                             "  (assign (xy) (var_ref distance) (expression ivec2 abs"
                             "    (expression ivec2 - (var_ref a) (constant int (5)))))))))";

/* abs(x) = max(x, -x). Using x twice is safe: the library moves it into a temporary. */
static void lower_abs(gll_iter *it, gll_value *value, void *context)
{
    gll_type_info type = {.size = sizeof type};
    gll_type_get_info(gll_value_type(value), &type);
    if (gll_value_op(value) != GLL_OP_abs || type.scalar != GLL_INT)
        return;

    gll_shader *shader = gll_iter_shader(it);
    gll_value *x = gll_value_operand(value, 0);
    gll_value *both_signs[] = {x, gll_build_expression(shader, GLL_OP_neg, NULL, &x, 1)};
    gll_value *larger = gll_build_expression(shader, GLL_OP_max, NULL, both_signs, 2);

    gll_var_info info = {
        .size = sizeof info,
        .name = "magnitude",
        .type = gll_value_type(value),
        .mode = GLL_MODE_TEMPORARY,
    };
    gll_value *magnitude = gll_build_var_ref(shader, gll_build_var(shader, &info));
    gll_iter_insert_before(it, gll_build_assign(shader, magnitude, 0, larger));
    gll_iter_replace(it, magnitude);
    ++*(int *)context;
}

static bool write_to_stream(void *stream, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

int main(void)
{
    int lowered = 0;
    gll_visitor visitor = {.size = sizeof visitor, .value = lower_abs, .context = &lowered};
    gll_error error = {.size = sizeof error};
    gll_shader *shader;
    bool failed = gll_shader_read(SHADER, sizeof SHADER - 1, NULL, &shader, &error) ||
                  gll_shader_iterate(shader, &visitor, NULL, &error) ||
                  gll_shader_write(shader, NULL, GLL_FORMAT_IR, write_to_stream, stdout, &error);
    gll_shader_free(shader);
    if (failed)
        fprintf(stderr, "error: %s\n", error.message);
    else
        printf("; lowered %d abs\n", lowered);
    return failed;
}
