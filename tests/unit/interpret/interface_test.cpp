// Slots, reflection, refusals and dispatch checks, and the interpreter's own limits.
// What shaders compute is checked for every target in tests/conformance.
#include <gtest/gtest.h>

#include <cstring>

#include "glsl-lower/program.h"
#include "support/support.h"

namespace
{

using Program = std::unique_ptr<gll_program, void (*)(gll_program *)>;

std::string with_main(const std::string &globals, const std::string &body = "")
{
    return globals + "(function main (signature void (parameters) (" + body + ")))";
}

gll_status try_compile(const std::string &text, gll_program **program, gll_error *error)
{
    gll_options options = support::options(nullptr, "interp");
    return gll_program_compile(support::read_shader(text).get(), &options, program, error);
}

Program compile(const std::string &text)
{
    gll_program *program;
    gll_error error = support::no_error();
    support::check(try_compile(text, &program, &error), error);
    return {program, gll_program_free};
}

void expect_refusal(const std::string &text, gll_status status, const char *words)
{
    gll_program *program;
    gll_error error = support::no_error();
    EXPECT_EQ(try_compile(text, &program, &error), status) << text;
    EXPECT_NE(std::strstr(error.message, words), nullptr) << error.message;
    gll_program_free(program);
}

gll_slot slot_of(const Program &program, uint32_t index)
{
    gll_slot slot = {sizeof slot};
    EXPECT_EQ(gll_program_get_slot(program.get(), index, &slot), GLL_OK);
    return slot;
}

// "name slot+offset columns x rows x length" for each variable.
std::vector<std::string> list_variables(const Program &program)
{
    std::vector<std::string> lines;
    gll_variable v = {sizeof v};
    for (uint32_t i = 0; gll_program_get_variable(program.get(), i, &v) == GLL_OK; i++) {
        char line[200];
        snprintf(line, sizeof line, "%s %u+%u %ux%ux%u", v.name, v.slot, v.offset, v.columns,
                 v.rows, v.length);
        lines.push_back(line);
    }
    return lines;
}

TEST(Interface, VariablesAndMembersNameTheirBuiltIns)
{
    Program program = compile(with_main("(structure (block) gl_PerVertex"
                                        "  (member () vec4 gl_Position) (member () float own))"
                                        "(declare (anonymous shader_out) gl_PerVertex block)"
                                        "(declare (shader_out) int gl_Layer)"
                                        "(declare (shader_out) int gl_Unheard)"
                                        "(declare (shader_out) int plain)"));
    std::vector<gll_built_in> found;
    gll_variable v = {sizeof v};
    for (uint32_t i = 0; gll_program_get_variable(program.get(), i, &v) == GLL_OK; i++)
        found.push_back(v.built_in);
    EXPECT_EQ(found, (std::vector{GLL_BUILT_IN_Position, GLL_NOT_BUILT_IN, GLL_BUILT_IN_Layer,
                                  GLL_BUILT_IN_other, GLL_NOT_BUILT_IN}));
}

TEST(Interface, LooseUniformsShareASlotAndKeepTheirInitialisers)
{
    Program program = compile(with_main("(declare (uniform) int a) (constant int (-2))"
                                        "(declare (uniform) sampler2D unused)"
                                        "(declare (uniform) (array (array mat3x2 3) 2) b)"
                                        "(declare (uniform) bool c) (constant bool (1))"));
    EXPECT_EQ(list_variables(program),
              (std::vector<std::string>{"a 0+0 1x1x1", "b[0] 0+8 3x2x3", "b[1] 0+80 3x2x3",
                                        "c 0+152 1x1x1"}));
    gll_slot slot = slot_of(program, 0);
    ASSERT_EQ(slot.bytes, 156u);
    EXPECT_EQ(static_cast<const int32_t *>(slot.initial)[0], -2);
    EXPECT_EQ(static_cast<const int32_t *>(slot.initial)[38], 1);
}

TEST(Interface, CountersOfOneBindingShareASlot)
{
    Program program = compile(with_main("(declare (uniform) (array atomic_uint 2) a)"
                                        "(declare (binding=1 uniform) atomic_uint b)"
                                        "(declare (uniform) atomic_uint c)"));
    EXPECT_EQ(list_variables(program),
              (std::vector<std::string>{"a 0+0 1x1x2", "b 1+0 1x1x1", "c 0+8 1x1x1"}));
    EXPECT_EQ(slot_of(program, 0).bytes, 12u);
    EXPECT_EQ(slot_of(program, 1).binding, 1);
}

// A shader that uses `count` images, which take the first `bindings` bindings in turn.
std::string with_images(int count, int bindings)
{
    std::string images = "(declare () ivec2 size)", uses;
    for (int i = 0; i < count; i++) {
        std::string name = "image" + std::to_string(i);
        images += "(declare (binding=" + std::to_string(i % bindings) + " uniform) image2D ";
        images += name + ")";
        uses += "(call __intrinsic_image_size (var_ref size) ((var_ref " + name + ")))";
    }
    return with_main(images, uses);
}

TEST(Interface, ImagesOfOneBindingShareASlotAndASize)
{
    EXPECT_EQ(list_variables(compile(with_images(3000, 2))),
              (std::vector<std::string>{"image0.size 0+0 1x3x1", "image1.size 0+16 1x3x1"}));
    expect_refusal(with_images(3000, 1500), GLL_ERROR_LIMIT, "more than 1024");
}

TEST(Interface, AMesaDumpGivesItsGroupSizeThroughTheConstant)
{
    Program program = compile(with_main(
        "(declare () uvec3 gl_WorkGroupSize) (constant uvec3 (5 3 2)) (constant uvec3 (5 3 2))"));
    gll_program_info info = {sizeof info};
    gll_program_get_info(program.get(), &info);
    EXPECT_EQ(std::vector<uint32_t>(info.group_size, info.group_size + 3),
              (std::vector<uint32_t>{5, 3, 2}));
}

TEST(Interface, RefusesByNameWhatNoTargetRuns)
{
    const std::string globals = "(declare (uniform) Light lamp)"
                                "(declare () vec4 v) (declare () bool b)"
                                "(declare (shader_shared) uint64_t wide)"
                                "(function outside (signature void (parameters) ()))";
    const char *cases[][2] = {
        {"(assign (xyzw) (var_ref v) (record_ref (var_ref lamp) colour))", "'Light'"},
        {"(call __intrinsic_lane_is_running (var_ref b) ())", "running': it is not supported"},
        {"(call __intrinsic_atomic_add (var_ref wide) ((var_ref wide) (var_ref wide)))",
         "uint64_t"},
        {"(call outside ())", "'outside': the function has no body"},
        {"(emit-vertex (constant int (0)))", "geometry"},
    };
    for (const auto &[body, words] : cases) {
        expect_refusal(with_main(globals, body), GLL_ERROR_UNSUPPORTED, words);
        compile(with_main(globals + "(function unreached (signature void (parameters) (" + body +
                          ")))"));
    }
}

TEST(Interface, OnlyPrivateVariablesMayBeLocal)
{
    const char *bodies[] = {
        "(declare (shader_storage) uint x)"
        "(call __intrinsic_atomic_add (var_ref x) ((var_ref x) (constant uint (1))))",
        "(declare (uniform) image2D x) (declare () ivec2 size)"
        "(call __intrinsic_image_size (var_ref size) ((var_ref x)))",
        "(declare (shader_out) float x)",
    };
    for (const char *body : bodies)
        expect_refusal(with_main("", body), GLL_ERROR_INVALID, "'x' is not private");
}

TEST(Interface, PassesChangeNoOffset)
{
    const std::string text = with_main("(declare (uniform) int a) (declare (uniform) dvec4 b)"
                                       "(declare (uniform) i64vec2 c) (declare (uniform) int d)");
    gll_options options = support::options("fp64,int64,dce", "interp");
    gll_program *lowered;
    gll_error error = support::no_error();
    support::check(
        gll_program_compile(support::read_shader(text).get(), &options, &lowered, &error), error);
    EXPECT_EQ(list_variables({lowered, gll_program_free}), list_variables(compile(text)));
}

TEST(Interface, StatesTheLimitThatIsPassed)
{
    expect_refusal(with_main("(declare (shader_shared) (array vec4 70000) s)"), GLL_ERROR_LIMIT,
                   "1048576 bytes, and 's' needs 1120000");
    expect_refusal(with_main("(declare () uvec3 gl_WorkGroupSize) (constant uvec3 (33 32 1))"),
                   GLL_ERROR_LIMIT, "33x32x1");
}

using Words = std::vector<uint32_t>;

// Runs four invocations with a buffer for each slot, and gives the buffers back.
std::vector<Words> run_four(const std::string &text, std::vector<Words> memory)
{
    gll_options options = support::options(nullptr, "interp", GLL_SELF_CHECK);
    gll_program *made;
    gll_error error = support::no_error();
    support::check(gll_program_compile(support::read_shader(text).get(), &options, &made, &error),
                   error);
    Program program(made, gll_program_free);
    std::vector<gll_buffer> buffers;
    buffers.reserve(memory.size());
    for (Words &words : memory)
        buffers.push_back({words.data(), 4 * words.size()});
    gll_dispatch dispatch = {sizeof dispatch, buffers.data(), buffers.size(), {}, 4};
    support::check(gll_program_run(made, &dispatch, &error), error);
    return memory;
}

// The interpreter shares the ABI passes with the targets, so these tests state their results.
const std::string ODD_ONES_DISCARD = R"(
    (declare (shader_in) uint i)
    (declare (binding=0 shader_storage) (array uint 0) data)
    (declare () uint at)
    (function f (signature uint (parameters (declare (inout) uint x)) (
      (assign (x) (var_ref x) (expression uint + (var_ref x) (constant uint (10))))
      (assign (x) (var_ref at) (constant uint (7)))
      (discard (expression bool u2b (expression uint & (var_ref i) (constant uint (1)))))
      (return (constant uint (99)))))))";
const std::string CALL_WITH_RESULTS_IN_MEMORY = R"(
    (assign (x) (var_ref at) (var_ref i))
    (call f (array_ref (var_ref data) (expression uint + (var_ref at) (constant uint (4))))
      ((array_ref (var_ref data) (var_ref at)))))";

TEST(Abi, ACallThatDiscardsStoresNoResult)
{
    std::vector<Words> after = run_four(with_main(ODD_ONES_DISCARD, CALL_WITH_RESULTS_IN_MEMORY),
                                        {{0, 1, 2, 3}, {1, 2, 3, 4, 5, 6, 7, 8}, Words(4, 7)});
    EXPECT_EQ(after[1], (Words{11, 2, 13, 4, 99, 6, 99, 8}));
    EXPECT_EQ(after[2], (Words{0, 1, 0, 1}));
}

TEST(Abi, AnInitialiserThatDiscardsKeepsMainFromRunning)
{
    std::string text = with_main(
        ODD_ONES_DISCARD + "(declare () uint unread) (call f (var_ref unread) ((var_ref unread)))",
        "(assign (x) (array_ref (var_ref data) (var_ref i)) (var_ref at))");
    std::vector<Words> after = run_four(text, {{0, 1, 2, 3}, Words(4), Words(4, 7)});
    EXPECT_EQ(after[1], (Words{7, 0, 7, 0}));
    EXPECT_EQ(after[2], (Words{0, 1, 0, 1}));
}

TEST(Abi, EachInvocationIndexesItsOwnInputs)
{
    std::string text =
        with_main("(declare (shader_in) uint i) (declare (shader_in) (array uint 2) pair)"
                  "(declare (shader_out) uint chosen) (declare (shader_out) uint unwritten)",
                  "(assign (x) (var_ref chosen) (array_ref (var_ref pair) (var_ref i)))");
    std::vector<Words> after =
        run_four(text, {{0, 1, 2, 1}, {1, 2, 3, 4, 5, 6, 7, 8}, Words(4, 7), Words(4, 7)});
    EXPECT_EQ(after[2], (Words{1, 4, 0, 8}));
    EXPECT_EQ(after[3], Words(4));
}

TEST(Interpreter, RefusesCallsThatDoubleAtEachLevel)
{
    std::string functions = "(function f0 (signature void (parameters) ((return))))";
    for (int level = 1; level <= 80; level++) {
        std::string call = "(call f" + std::to_string(level - 1) + " ())";
        functions += "(function f" + std::to_string(level) + " (signature void (parameters) (";
        functions.append(call).append(call).append(")))");
    }
    expect_refusal(with_main(functions, "(call f80 ())"), GLL_ERROR_LIMIT, "calls");
}

TEST(Dispatch, WrongOnesAreRefused)
{
    Program program = compile(with_main("(declare (shader_out) int n)"));
    int32_t value = 7;
    gll_buffer good = {&value, sizeof value}, without_data = {nullptr, 4};
    auto run = [&](gll_dispatch dispatch) {
        dispatch.size = sizeof dispatch;
        return gll_program_run(program.get(), &dispatch, nullptr);
    };
    EXPECT_EQ(run({0, &good, 0}), GLL_ERROR_ARGUMENT);
    EXPECT_EQ(run({0, &without_data, 1}), GLL_ERROR_ARGUMENT);
    EXPECT_EQ(run({0, &good, 1, {2, 2, 1}, 0, 3, 2}), GLL_ERROR_ARGUMENT);
    EXPECT_EQ(run({0, &good, 1, {1u << 26, 1, 1}}), GLL_ERROR_LIMIT);
    EXPECT_EQ(value, 7);
    EXPECT_EQ(run({0, &good, 1}), GLL_OK);
    EXPECT_EQ(value, 0);
}

} // namespace
