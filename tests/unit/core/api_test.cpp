// The public API as a driver uses it: building, passes, recipes, and wrong calls.
#include "glsl-lower/glsl-lower.h"
#include "support/support.h"

#include <gtest/gtest.h>

using namespace support;

namespace
{

const gll_type *const INT = gll_type_numeric(GLL_INT, 1, 1);

size_t occurrences(const std::string &text, const std::string &part)
{
    size_t count = 0;
    for (size_t at = 0; (at = text.find(part, at)) != std::string::npos; at++)
        count++;
    return count;
}

// A shader with an input `a` and an output `r`, whose main is being built.
class Builder : public testing::Test
{
  protected:
    static gll_shader *create(size_t memory_limit = 0)
    {
        gll_options wanted = options();
        wanted.memory_limit = memory_limit;
        gll_shader *made = nullptr;
        gll_shader_create(GLL_STAGE_VERTEX, nullptr, &wanted, &made, nullptr);
        return made;
    }

    gll_value *declare(const char *name, gll_mode mode, const gll_type *type = INT)
    {
        gll_var_info info{sizeof info, name, type, mode};
        gll_var *var = gll_build_var(s, &info);
        gll_block_append(s, gll_shader_body(s), gll_build_declare(s, var));
        return gll_build_var_ref(s, var);
    }

    gll_value *number(uint64_t bits)
    {
        return gll_build_constant(s, INT, &bits);
    }

    gll_value *apply(gll_op op, std::vector<gll_value *> operands)
    {
        return gll_build_expression(s, op, nullptr, operands.data(), operands.size());
    }

    void assign(gll_value *target, gll_value *value, gll_block *block = nullptr)
    {
        gll_block_append(s, block ? block : body, gll_build_assign(s, target, 0, value));
    }

    gll_status finish()
    {
        return gll_shader_finish(s, &error);
    }

    int32_t run(int32_t input)
    {
        gll_options wanted = options(nullptr, "interp");
        gll_program *program = nullptr;
        check(gll_program_compile(s, &wanted, &program, &error), error);
        int32_t output = 0;
        gll_buffer buffers[2];
        gll_slot slot{sizeof slot};
        for (uint32_t i = 0; gll_program_get_slot(program, i, &slot) == GLL_OK; i++)
            buffers[i] = {slot.kind == GLL_SLOT_INPUT ? &input : &output, 4};
        gll_dispatch dispatch{sizeof dispatch, buffers, 2, {}, 1};
        gll_status status = gll_program_run(program, &dispatch, &error);
        gll_program_free(program);
        check(status, error);
        return output;
    }

    gll_status iterate(void (*on_value)(gll_iter *, gll_value *, void *),
                       void (*on_stmt)(gll_iter *, gll_stmt *, void *) = nullptr)
    {
        gll_visitor visitor{sizeof visitor, on_value, on_stmt, this};
        return gll_shader_iterate(s, &visitor, &progress, &error);
    }

    Shader shader{create(), gll_shader_free};
    gll_shader *s = shader.get();
    gll_error error = no_error();
    bool progress = false;
    gll_value *a = declare("a", GLL_MODE_INPUT);
    gll_value *r = declare("r", GLL_MODE_OUTPUT);
    gll_block *body = gll_function_body(gll_build_function(s, "main", gll_type_void(), nullptr, 0));
};

} // namespace

TEST_F(Builder, AccessFlagsAndLayoutsAreKept)
{
    const std::pair<const char *, uint32_t> cases[] = {{"coherent", GLL_VAR_COHERENT},
                                                       {"volatile", GLL_VAR_VOLATILE},
                                                       {"restrict", GLL_VAR_RESTRICT}};
    for (const auto &[spelling, flag] : cases) {
        gll_var_info given{sizeof given, "m", INT, GLL_MODE_STORAGE, flag}, found{sizeof found};
        gll_var *var = gll_build_var(s, &given);
        gll_block_append(s, gll_shader_body(s), gll_build_declare(s, var));
        ASSERT_EQ(finish(), GLL_OK) << error.message;
        EXPECT_EQ(occurrences(print(shader), spelling), 1);
        gll_var_get_info(var, &found);
        EXPECT_EQ(found.flags, flag);
    }
    gll_build_layout(s, "max_vertices", 3);
    EXPECT_EQ(occurrences(print(shader), "(layout max_vertices=3)"), 1);
    gll_build_layout(s, "triangles", 3);
    EXPECT_EQ(finish(), GLL_ERROR_ARGUMENT);
}

TEST_F(Builder, EachBuiltInIsBuiltByItsName)
{
    int number = GLL_BUILT_IN_other + 1;
    for (const char *name; (name = gll_built_in_name(gll_built_in(number))); number++) {
        gll_var_info info = {sizeof info, name, gll_type_numeric(GLL_INT, 1, 1), GLL_MODE_INPUT};
        EXPECT_EQ(gll_var_built_in(gll_build_var(s, &info)), number) << name;
    }
    EXPECT_GT(number, GLL_BUILT_IN_FragData);
    EXPECT_STREQ(gll_built_in_name(GLL_BUILT_IN_FragCoord), "gl_FragCoord");
    EXPECT_EQ(gll_built_in_name(GLL_BUILT_IN_other), nullptr);
}

TEST_F(Builder, ABuiltInIsKnownByItsName)
{
    gll_value *index =
        declare("gl_GlobalInvocationID", GLL_MODE_SYSTEM, gll_type_numeric(GLL_INT, 1, 3));
    assign(r, apply(GLL_OP_add, {a, gll_build_swizzle(s, index, "x")}));
    ASSERT_EQ(finish(), GLL_OK) << error.message;
    gll_options wanted = options(nullptr, "interp");
    gll_program *program = nullptr;
    check(gll_program_compile(s, &wanted, &program, &error), error);
    gll_slot slot{sizeof slot};
    EXPECT_NE(gll_program_get_slot(program, 2, &slot), GLL_OK) << "the host supplies " << slot.name;
    gll_program_free(program);
}

TEST_F(Builder, ASharedValueIsComputedOnceAtItsFirstUse)
{
    assign(r, a);
    gll_value *square = apply(GLL_OP_mul, {r, r});
    assign(r, apply(GLL_OP_add, {square, number(1)}));
    assign(r, apply(GLL_OP_add, {r, square}));
    ASSERT_EQ(finish(), GLL_OK) << error.message;
    EXPECT_EQ(occurrences(print(shader), "int *"), 1u);
    EXPECT_EQ(run(5), 51);
}

TEST_F(Builder, APlaceMayBeReadAndWrittenWithItsIndexComputedOnce)
{
    gll_value *table = declare("table", GLL_MODE_AUTO, gll_build_array_type(s, INT, 4, 0));
    gll_value *element = gll_build_array_ref(s, table, apply(GLL_OP_bit_and, {a, number(3)}));
    assign(element, number(20));
    assign(element, apply(GLL_OP_add, {element, element}));
    assign(r, gll_build_array_ref(s, table, number(2)));
    ASSERT_EQ(finish(), GLL_OK) << error.message;
    EXPECT_EQ(occurrences(print(shader), "int &"), 1u);
    EXPECT_EQ(run(6), 40);
}

TEST_F(Builder, AValueCannotLeaveTheBranchThatComputesIt)
{
    gll_value *sum = apply(GLL_OP_add, {a, a});
    gll_stmt *branch = gll_build_stmt(s, GLL_STMT_IF, apply(GLL_OP_less, {a, number(0)}));
    assign(r, sum, gll_stmt_block(branch, 0));
    gll_block_append(s, body, branch);
    assign(r, sum);
    EXPECT_EQ(finish(), GLL_ERROR_INVALID);
}

TEST_F(Builder, TheFirstErrorSticks)
{
    EXPECT_EQ(apply(GLL_OP_ldexp, {a, a}), nullptr);
    EXPECT_EQ(gll_build_var_ref(s, nullptr), nullptr);
    EXPECT_EQ(number(1), nullptr);
    EXPECT_EQ(finish(), GLL_ERROR_INVALID);
    EXPECT_STREQ(error.message, "operand 1 of 'ldexp': expected floats or doubles, found int");
    EXPECT_EQ(gll_shader_lower(s, nullptr, nullptr), GLL_ERROR_INVALID);
}

TEST_F(Builder, ANodeOfAnotherShaderIsRefused)
{
    Shader other(create(), gll_shader_free);
    assign(r, gll_build_constant(other.get(), INT, nullptr));
    EXPECT_EQ(finish(), GLL_ERROR_ARGUMENT);
    EXPECT_STREQ(error.message, "gll_build_assign: a node is another shader's");
}

TEST_F(Builder, AStatementStandsOnlyOnce)
{
    gll_stmt *barrier = gll_build_stmt(s, GLL_STMT_BARRIER, nullptr);
    gll_block_append(s, body, barrier);
    gll_block_append(s, body, barrier);
    EXPECT_EQ(finish(), GLL_ERROR_ARGUMENT);
}

TEST_F(Builder, AnUndeclaredVariableIsFound)
{
    gll_var_info info{sizeof info, "ghost", INT};
    assign(r, gll_build_var_ref(s, gll_build_var(s, &info)));
    EXPECT_EQ(finish(), GLL_ERROR_INVALID);
    EXPECT_STREQ(error.message, "'ghost' is not declared here");
}

TEST_F(Builder, AnUnfinishedShaderIsNotUsed)
{
    std::string text;
    EXPECT_EQ(gll_shader_write(s, nullptr, GLL_FORMAT_IR, append_to_string, &text, nullptr),
              GLL_ERROR_ARGUMENT);
    EXPECT_EQ(finish(), GLL_OK);
}

TEST_F(Builder, TheMemoryCapHolds)
{
    Shader small(create(1 << 16), gll_shader_free);
    for (int i = 0; i < 10000; i++)
        gll_build_constant(small.get(), INT, nullptr);
    EXPECT_EQ(gll_shader_finish(small.get(), nullptr), GLL_ERROR_OUT_OF_MEMORY);
}

// A first compile pays for each page that it touches.
TEST_F(Builder, ASmallShaderCompilesInAFewPages)
{
    assign(r, apply(GLL_OP_abs, {a}));
    ASSERT_EQ(finish(), GLL_OK) << error.message;
    for (const char *target : {"avx2", "gfx9"}) {
        gll_options wanted{sizeof wanted};
        wanted.target = target;
        wanted.memory_limit = 64 << 10;
        gll_program *program = nullptr;
        EXPECT_EQ(gll_program_compile(s, &wanted, &program, &error), GLL_OK) << target;
        gll_program_free(program);
    }
}

TEST_F(Builder, CallsToAPrototypePassThroughTheLowerings)
{
    gll_var_info info{sizeof info, "x", INT, GLL_MODE_IN};
    gll_var *parameter = gll_build_var(s, &info);
    gll_function *vendor = gll_build_function(s, "vendor_op", INT, &parameter, 1);
    gll_value *count = apply(GLL_OP_bit_count, {a});
    gll_block_append(s, body, gll_build_call(s, vendor, r, &count, 1));
    ASSERT_EQ(finish(), GLL_OK) << error.message;
    lower(shader, "exact,inline,fold,dce");
    EXPECT_EQ(occurrences(print(shader), "(call vendor_op"), 1u);
    EXPECT_EQ(occurrences(print(shader), "bit_count"), 0u);
}

TEST_F(Builder, WhatWasBuiltCanBeRead)
{
    const gll_member members[] = {{sizeof(gll_member), "flag", INT},
                                  {sizeof(gll_member), "v", gll_type_numeric(GLL_INT, 1, 3)}};
    gll_var_info info{sizeof info,
                      "data",
                      gll_build_struct_type(s, "Data", members, 2, GLL_STRUCT_BLOCK),
                      GLL_MODE_STORAGE,
                      GLL_VAR_HAS_BINDING | GLL_VAR_READONLY,
                      0,
                      3};
    gll_var *data = gll_build_var(s, &info);
    gll_block_append(s, gll_shader_body(s), gll_build_declare(s, data));
    assign(r, gll_build_swizzle(s, gll_build_record_ref(s, gll_build_var_ref(s, data), "v"), "z"));
    ASSERT_EQ(finish(), GLL_OK) << error.message;

    const gll_stmt *stmt = gll_block_first(body);
    EXPECT_EQ(gll_stmt_get_kind(stmt), GLL_STMT_ASSIGN);
    EXPECT_EQ(gll_stmt_mask(stmt), 1u);
    EXPECT_EQ(gll_stmt_next(stmt), nullptr);
    const gll_value *swizzle = gll_stmt_operand(stmt, 1), *member = gll_value_operand(swizzle, 0);
    EXPECT_EQ(gll_value_selection(swizzle, 0), 2u);
    EXPECT_STREQ(gll_value_name(member), "v");

    gll_var_info found{sizeof found};
    gll_member second{sizeof second};
    ASSERT_TRUE(gll_var_get_info(gll_value_var(gll_value_operand(member, 0)), &found));
    ASSERT_TRUE(gll_type_get_member(found.type, 1, &second));
    EXPECT_EQ(found.flags, info.flags);
    EXPECT_EQ(found.binding, 3u);
    EXPECT_EQ(second.offset, 16u);
}

TEST_F(Builder, APassSeesOperandsFirstAndNotWhatItMade)
{
    assign(r, apply(GLL_OP_neg, {apply(GLL_OP_neg, {apply(GLL_OP_add, {a, number(1)})})}));
    ASSERT_EQ(finish(), GLL_OK);
    auto doubled = [](gll_iter *it, gll_value *value, void *) {
        gll_value *twice[] = {value, value};
        if (gll_value_op(value) != GLL_OP_NONE)
            gll_iter_replace(
                it, gll_build_expression(gll_iter_shader(it), GLL_OP_add, nullptr, twice, 2));
    };
    ASSERT_EQ(iterate(doubled), GLL_OK) << error.message;
    EXPECT_TRUE(progress);
    EXPECT_EQ(run(2), 24);
    EXPECT_EQ(occurrences(print(shader), "int neg"), 2u);

    ASSERT_EQ(iterate([](gll_iter *, gll_value *, void *) {}), GLL_OK);
    EXPECT_FALSE(progress);
}

TEST_F(Builder, APassMayReplaceTheStatementInHand)
{
    assign(r, a);
    assign(r, apply(GLL_OP_mul, {r, number(3)}));
    ASSERT_EQ(finish(), GLL_OK);
    auto increment = [](gll_iter *it, gll_stmt *stmt, void *) {
        if (gll_stmt_get_kind(stmt) != GLL_STMT_ASSIGN)
            return;
        gll_shader *own = gll_iter_shader(it);
        const uint64_t one = 1;
        gll_value *terms[] = {gll_stmt_operand(stmt, 1), gll_build_constant(own, INT, &one)};
        gll_value *sum = gll_build_expression(own, GLL_OP_add, nullptr, terms, 2);
        gll_iter_insert_before(it, gll_build_assign(own, gll_stmt_operand(stmt, 0), 0, sum));
        gll_iter_remove(it);
    };
    ASSERT_EQ(iterate(nullptr, increment), GLL_OK) << error.message;
    EXPECT_EQ(run(4), 16);
}

TEST_F(Builder, APassThatGoesWrongIsReported)
{
    assign(r, apply(GLL_OP_neg, {a}));
    ASSERT_EQ(finish(), GLL_OK);
    auto wrong = [](gll_iter *it, gll_value *value, void *) {
        gll_shader *own = gll_iter_shader(it);
        EXPECT_EQ(gll_shader_lower(own, nullptr, nullptr), GLL_ERROR_ARGUMENT);
        if (gll_value_op(value) == GLL_OP_neg)
            gll_iter_replace(it,
                             gll_build_constant(own, gll_type_numeric(GLL_FLOAT, 1, 1), nullptr));
    };
    EXPECT_EQ(iterate(wrong), GLL_ERROR_INVALID);
    EXPECT_STREQ(error.message, "a replacement: expected int, found float");
}

TEST_F(Builder, AHardwareDescriptionRemovesJustWhatItNames)
{
    assign(r, apply(GLL_OP_bit_count, {apply(GLL_OP_find_lsb, {a})}));
    ASSERT_EQ(finish(), GLL_OK);
    gll_lack lack{GLL_OP_add, 1 << GLL_INT};
    gll_options wanted = options();
    wanted.lacks = &lack;
    wanted.lack_count = 1;
    EXPECT_EQ(gll_shader_lower(s, &wanted, &error), GLL_ERROR_UNSUPPORTED);
    EXPECT_STREQ(error.message, "no pass lowers 'add' on int");

    lack.op = GLL_OP_bit_count;
    ASSERT_EQ(gll_shader_lower(s, &wanted, &error), GLL_OK) << error.message;
    EXPECT_EQ(occurrences(print(shader), "bit_count"), 0u);
    EXPECT_EQ(occurrences(print(shader), "find_lsb"), 1u);
    EXPECT_EQ(run(1 << 7), 3);
}

TEST(Recipe, IsStraightLineCodeWithoutItsOperation)
{
    const gll_type *types[] = {gll_type_numeric(GLL_FLOAT, 1, 2), INT};
    gll_shader *made = nullptr;
    gll_function *function = nullptr;
    ASSERT_EQ(
        gll_recipe_create(GLL_OP_ldexp, nullptr, types, 2, nullptr, &made, &function, nullptr),
        GLL_OK);
    Shader shader(made, gll_shader_free);
    EXPECT_EQ(gll_function_result_type(function), types[0]);
    EXPECT_NE(gll_function_parameter(function, 1), nullptr);
    EXPECT_EQ(occurrences(print(shader), "ldexp"), 0u);

    const gll_stmt *stmt = gll_block_first(gll_function_body(function));
    for (; gll_stmt_next(stmt); stmt = gll_stmt_next(stmt))
        EXPECT_TRUE(gll_stmt_get_kind(stmt) == GLL_STMT_DECLARE ||
                    gll_stmt_get_kind(stmt) == GLL_STMT_ASSIGN);
    EXPECT_EQ(gll_stmt_get_kind(stmt), GLL_STMT_RETURN);

    EXPECT_EQ(gll_recipe_create(GLL_OP_exp2, nullptr, types, 1, nullptr, &made, &function, nullptr),
              GLL_ERROR_UNSUPPORTED);
    EXPECT_EQ(made, nullptr);
}

TEST(Api, NullsAreRefused)
{
    gll_shader *shader = nullptr;
    gll_program *program = nullptr;
    gll_reader *reader = nullptr;
    for (gll_status status :
         {gll_shader_read(nullptr, 1, nullptr, &shader, nullptr),
          gll_shader_read("()", 2, nullptr, nullptr, nullptr),
          gll_reader_open(nullptr, 1, &reader, nullptr),
          gll_reader_get_shader(nullptr, 0, nullptr, &shader, nullptr),
          gll_translate("()", 2, nullptr, GLL_FORMAT_IR, nullptr, nullptr, nullptr),
          gll_shader_lower(nullptr, nullptr, nullptr), gll_shader_clone(nullptr, &shader, nullptr),
          gll_shader_validate(nullptr, nullptr), gll_shader_finish(nullptr, nullptr),
          gll_shader_iterate(nullptr, nullptr, nullptr, nullptr),
          gll_program_compile(nullptr, nullptr, &program, nullptr),
          gll_program_get_info(nullptr, nullptr), gll_program_run(nullptr, nullptr, nullptr)})
        EXPECT_EQ(status, GLL_ERROR_ARGUMENT);
    EXPECT_EQ(gll_build_constant(nullptr, INT, nullptr), nullptr);
    EXPECT_EQ(gll_type_numeric(GLL_INT, 2, 2), nullptr);
}

TEST(Api, AWriterMayStopTheCall)
{
    auto refuse = [](void *, const void *, size_t) { return false; };
    EXPECT_EQ(gll_translate("()", 2, nullptr, GLL_FORMAT_IR, refuse, nullptr, nullptr),
              GLL_ERROR_CALLBACK);
}

TEST_F(Builder, WhatIsBuiltAndThenChangedBecomesSpirv)
{
    assign(r, apply(GLL_OP_abs, {apply(GLL_OP_sub, {a, number(5)})}));
    ASSERT_EQ(finish(), GLL_OK) << error.message;
    auto negate_abs = [](gll_iter *it, gll_value *value, void *) {
        if (gll_value_op(value) == GLL_OP_abs)
            gll_iter_replace(
                it, gll_build_expression(gll_iter_shader(it), GLL_OP_neg, nullptr, &value, 1));
    };
    ASSERT_EQ(iterate(negate_abs), GLL_OK) << error.message;

    std::string module;
    gll_options wanted = options();
    wanted.target_env = "vulkan1.0";
    check(gll_shader_write(s, &wanted, GLL_FORMAT_SPIRV, append_to_string, &module, &error), error);
    Shader again = read_shader(module);
    s = again.get();
    EXPECT_EQ(run(2), -3);
    Finished verdict = support::run({"spirv-val", "--target-env", "vulkan1.0", "-"}, module);
    if (verdict.status == 127)
        GTEST_SKIP() << "spirv-val is not installed";
    EXPECT_EQ(verdict.status, 0) << verdict.err;
}
