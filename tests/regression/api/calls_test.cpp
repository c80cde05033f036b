// How the libraries take sizes, flags and descriptions of hardware, right and wrong.
#include "glsl-lower/adapters.h"
#include "glsl-lower/glsl-lower.h"
#include "glsl-lower/polyfill.h"
#include "glsl-lower/simulator.h"
#include "support/support.h"

#include <gtest/gtest.h>

using namespace support;

namespace
{

const std::string IR = "((declare (uniform) int64_t a) (declare (shader_out) int64_t c)"
                       " (function main (signature void (parameters) ((assign (x) (var_ref c)"
                       "  (expression int64_t / (var_ref a) (var_ref a)))))))";
const std::string GLSL = "#version 450\nvoid main() {}\n";
const gll_type *const INT = gll_type_numeric(GLL_INT, 1, 1);
const gll_status REFUSED = GLL_ERROR_ARGUMENT;

template <class T> using Call = std::function<gll_status(T *)>;

gll_status status_of(bool succeeded)
{
    return succeeded ? GLL_OK : REFUSED;
}

// `released` is the struct's size in release 1.0 on x86-64.
template <class T> void expect_sizes_checked(T valid, size_t released, const Call<T> &call)
{
    auto with_size = [&](size_t size) {
        struct {
            T known;
            size_t later[2];
        } given{valid, {}};
        given.known.size = size;
        return call(&given.known);
    };
    for (size_t size : {released, sizeof(T), sizeof(T) + 16})
        EXPECT_EQ(with_size(size), GLL_OK) << typeid(T).name() << " of " << size;
    for (size_t size : {size_t{0}, size_t{8}, size_t{12}, released - 8, released - 1, released + 4,
                        sizeof(T) + 1, SIZE_MAX - 7})
        EXPECT_EQ(with_size(size), REFUSED) << typeid(T).name() << " of " << size;
}

class Calls : public testing::Test
{
  protected:
    using Program = std::unique_ptr<gll_program, void (*)(gll_program *)>;

    Program compile(const char *target)
    {
        gll_options wanted = options(nullptr, target);
        gll_program *program = nullptr;
        check(gll_program_compile(shader.get(), &wanted, &program, &error), error);
        return {program, gll_program_free};
    }

    // What finishing a new shader gives after `build`.
    static gll_status built(const std::function<void(gll_shader *)> &build)
    {
        Shader made = read_shader("()");
        build(made.get());
        return gll_shader_finish(made.get(), nullptr);
    }

    gll_status to_spirv(const gll_glsl_input *given, gll_error *why = nullptr)
    {
        return gll_glsl_to_spirv(given, append_to_string, &out, why);
    }

    // Each call that takes options.
    std::vector<std::function<gll_status(const gll_options *, gll_error *)>> calls_with_options()
    {
        check(gll_glsl_to_spirv(&input, append_to_string, &spirv, &error), error);
        auto making = [](auto make) {
            return [=](const gll_options *o, gll_error *e) {
                gll_shader *made = nullptr;
                gll_status status = make(o, &made, e);
                gll_shader_free(made);
                return status;
            };
        };
        return {
            gll_options_check,
            [&](auto o, auto e) { return gll_shader_lower(shader.get(), o, e); },
            [&](auto o, auto e) {
                return gll_shader_write(shader.get(), o, GLL_FORMAT_IR, append_to_string, &out, e);
            },
            [&](auto o, auto e) {
                return gll_translate("()", 2, o, GLL_FORMAT_IR, append_to_string, &out, e);
            },
            [&](auto o, auto e) {
                return gll_translate(spirv.data(), spirv.size(), o, GLL_FORMAT_SPIRV,
                                     append_to_string, &out, e);
            },
            [&](auto o, auto e) {
                gll_program *program = nullptr;
                gll_status status = gll_program_compile(shader.get(), o, &program, e);
                gll_program_free(program);
                return status;
            },
            [&](auto o, auto e) {
                return gll_glsl_translate(&input, o, append_to_string, &out, e);
            },
            [&](auto o, auto e) {
                return gll_glsl_from_spirv(spirv.data(), spirv.size(), o, append_to_string, &out,
                                           e);
            },
            making([](auto o, auto made, auto e) { return gll_shader_read("()", 2, o, made, e); }),
            making([](auto o, auto made, auto e) {
                return gll_shader_create(GLL_STAGE_VERTEX, nullptr, o, made, e);
            }),
            making([](auto o, auto made, auto e) {
                gll_function *function = nullptr;
                return gll_recipe_create(GLL_OP_bit_count, nullptr, &INT, 1, o, made, &function, e);
            }),
        };
    }

    Shader shader = read_shader(IR);
    gll_error error = no_error();
    std::string out, spirv;
    gll_glsl_source source{GLSL.data(), GLSL.size(), nullptr};
    gll_glsl_input input{sizeof input, &source, 1, GLL_STAGE_VERTEX};
};

TEST_F(Calls, OptionsAndErrorsHaveTheirSizesChecked)
{
    for (const auto &call : calls_with_options()) {
        expect_sizes_checked<gll_options>({}, 72, [&](auto o) { return call(o, nullptr); });
        expect_sizes_checked<gll_error>({}, 792, [&](auto e) { return call(nullptr, e); });
    }
    gll_visitor idle{sizeof idle};
    for (const Call<gll_error> &call : std::vector<Call<gll_error>>{
             [&](auto e) { return gll_shader_finish(shader.get(), e); },
             [&](auto e) { return gll_shader_iterate(shader.get(), &idle, nullptr, e); },
             [&](auto e) { return gll_polyfill_fold("", 0, append_to_string, &out, e); },
             [&](auto e) { return to_spirv(&input, e); }})
        expect_sizes_checked<gll_error>({}, 792, call);
}

TEST_F(Calls, OtherStructsThatGoInHaveTheirSizesChecked)
{
    expect_sizes_checked<gll_glsl_input>(input, 64, [&](auto i) { return to_spirv(i); });
    expect_sizes_checked<gll_glsl_input>(input, 64, [&](auto i) {
        return gll_glsl_translate(i, nullptr, append_to_string, &out, nullptr);
    });
    expect_sizes_checked<gll_visitor>(
        {}, 32, [&](auto v) { return gll_shader_iterate(shader.get(), v, nullptr, nullptr); });
    expect_sizes_checked<gll_var_info>({0, "v", INT}, 80, [](auto info) {
        return built([&](auto s) { gll_build_var(s, info); });
    });
    expect_sizes_checked<gll_member>({0, "m", INT}, 40, [](auto member) {
        return built([&](auto s) { gll_build_struct_type(s, "S", member, 1, 0); });
    });

    int64_t a = 1, c = 0;
    const gll_buffer buffers[] = {{&a, sizeof a}, {&c, sizeof c}};
    gll_dispatch dispatch{0, buffers, 2, {}, 1};
    Program interpreted = compile("interp"), simulated = compile("gfx9");
    expect_sizes_checked<gll_dispatch>(
        dispatch, 64, [&](auto d) { return gll_program_run(interpreted.get(), d, nullptr); });
    expect_sizes_checked<gll_dispatch>(
        dispatch, 64, [&](auto d) { return gll_simulator_run(simulated.get(), d, nullptr); });
}

TEST_F(Calls, StructsThatComeOutHaveTheirSizesChecked)
{
    Program program = compile("interp");
    const gll_program *p = program.get();
    expect_sizes_checked<gll_program_info>({}, 88,
                                           [&](auto i) { return gll_program_get_info(p, i); });
    expect_sizes_checked<gll_slot>({}, 72, [&](auto s) { return gll_program_get_slot(p, 0, s); });
    expect_sizes_checked<gll_variable>({}, 56,
                                       [&](auto v) { return gll_program_get_variable(p, 0, v); });
    expect_sizes_checked<gll_pass_info>({}, 32,
                                        [](auto i) { return status_of(gll_get_pass(0, i)); });
    expect_sizes_checked<gll_target_info>({}, 32,
                                          [](auto i) { return status_of(gll_get_target(0, i)); });
    expect_sizes_checked<gll_type_info>(
        {}, 72, [](auto i) { return status_of(gll_type_get_info(INT, i)); });

    const gll_var *var = gll_stmt_var(gll_block_first(gll_shader_body(shader.get())));
    expect_sizes_checked<gll_var_info>({}, 80,
                                       [&](auto i) { return status_of(gll_var_get_info(var, i)); });
    gll_member member{sizeof member, "m", INT};
    const gll_type *record = gll_build_struct_type(shader.get(), "S", &member, 1, 0);
    expect_sizes_checked<gll_member>(
        {}, 40, [&](auto m) { return status_of(gll_type_get_member(record, 0, m)); });
    const gll_type *image = gll_build_opaque_type(shader.get(), "image2D");
    expect_sizes_checked<gll_opaque_info>(
        {}, 24, [&](auto i) { return status_of(gll_type_get_opaque_info(image, i)); });
}

TEST_F(Calls, AWrongSizeIsNamedAndAWrongErrorIsLeftAlone)
{
    gll_options wanted = options("bitcount");
    wanted.size = 12;
    EXPECT_EQ(gll_options_check(&wanted, &error), REFUSED);
    EXPECT_STREQ(error.message, "gll_options.size is 12: set it to sizeof(gll_options)");

    gll_error unsized{};
    EXPECT_EQ(gll_translate("(", 1, nullptr, GLL_FORMAT_IR, append_to_string, &out, &unsized),
              REFUSED);
    EXPECT_STREQ(unsized.message, "");
}

TEST_F(Calls, OnlyTheFieldsThatBothSidesKnowCount)
{
    gll_options earlier = options();
    earlier.stage = static_cast<gll_stage>(7);
    earlier.size = offsetof(gll_options, entry);
    EXPECT_EQ(gll_options_check(&earlier, nullptr), GLL_OK);

    struct {
        gll_options known;
        size_t later;
    } grown{{sizeof grown}, 1};
    EXPECT_EQ(gll_options_check(&grown.known, nullptr), REFUSED);
}

TEST_F(Calls, UnknownFlagsAndValuesAreRefused)
{
    const uint32_t unknown = 1u << 30;
    gll_options flagged = options(nullptr, nullptr, unknown), staged = options();
    staged.stage = static_cast<gll_stage>(7);
    for (const auto &call : calls_with_options()) {
        EXPECT_EQ(call(&flagged, nullptr), REFUSED);
        EXPECT_EQ(call(&staged, nullptr), REFUSED);
    }

    gll_member member{sizeof member, "m", INT};
    gll_var_info info{sizeof info, "v", INT, GLL_MODE_AUTO, unknown};
    input.flags = unknown;
    EXPECT_EQ(to_spirv(&input), REFUSED);
    EXPECT_EQ(gll_glsl_translate(&input, nullptr, append_to_string, &out, nullptr), REFUSED);
    EXPECT_EQ(built([&](auto s) { gll_build_struct_type(s, "S", &member, 1, unknown); }), REFUSED);
    EXPECT_EQ(built([&](auto s) { gll_build_var(s, &info); }), REFUSED);
    EXPECT_EQ(gll_polyfill_rewrite("", 0, unknown | 1, nullptr, append_to_string, &out, nullptr),
              REFUSED);
    EXPECT_EQ(gll_translate("()", 2, nullptr, static_cast<gll_format>(9), append_to_string, &out,
                            nullptr),
              REFUSED);
}

TEST_F(Calls, MembersOfTwoSizesAreRefused)
{
    const gll_member members[] = {{sizeof *members, "a", INT}, {sizeof *members + 8, "b", INT}};
    EXPECT_EQ(built([&](auto s) { gll_build_struct_type(s, "S", members, 2, 0); }), REFUSED);
}

TEST_F(Calls, AnOperationGoesWithItsType)
{
    const uint32_t wide = 1 << GLL_INT64 | 1 << GLL_UINT64;
    const gll_lack lacks[] = {{GLL_OP_div, 1 << GLL_INT | 1 << GLL_UINT | wide},
                              {GLL_OP_NONE, wide}};
    gll_options wanted = options();
    wanted.lacks = lacks;
    wanted.lack_count = 2;
    check(gll_shader_lower(shader.get(), &wanted, &error), error);
    for (const char *gone : {"expression int64_t", "expression uint /", "expression int /"})
        EXPECT_EQ(print(shader).find(gone), std::string::npos) << gone;
}

TEST_F(Calls, CodeThatIsCalledThroughAPointerStartsWithEndbr64)
{
    Program program = compile("sse2");
    gll_program_info info{sizeof info};
    gll_program_get_info(program.get(), &info);
    EXPECT_EQ(std::string(static_cast<const char *>(info.code), 4), "\xf3\x0f\x1e\xfa");
}

} // namespace
