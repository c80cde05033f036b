// A user's pass changes the structure of a shader, or tries to in a wrong way.
#include <gtest/gtest.h>

#include "bindings.h"

using namespace support;

namespace
{

const gll_type *const INT = gll_type_numeric(GLL_INT, 1, 1);

// Appends a digit to the result, which so tells the order of the statements.
std::string digit(int n)
{
    return "(assign (x) (var_ref r) (expression int + (expression int * (var_ref r) "
           "(constant int (10))) (constant int (" +
           std::to_string(n) + "))))";
}

class Edits : public testing::Test
{
  protected:
    using Visit = std::function<void(gll_iter *)>;

    // Calls each function on its statement.
    gll_status visit(std::map<gll_stmt *, Visit> visits)
    {
        auto on_stmt = [](gll_iter *it, gll_stmt *stmt, void *context) {
            auto &map = *static_cast<std::map<gll_stmt *, Visit> *>(context);
            if (map.count(stmt))
                map[stmt](it);
        };
        gll_visitor visitor{sizeof visitor, nullptr, on_stmt, &visits};
        return gll_shader_iterate(s, &visitor, nullptr, &error);
    }

    uint32_t result()
    {
        check(gll_shader_validate(s, &error), error);
        Shader reread = read_shader(print(shader));
        return interpret(reread, {Words(1)})[0][0];
    }

    gll_stmt *clone(gll_stmt *stmt)
    {
        return gll_build_clone_stmt(s, stmt);
    }
    gll_stmt *loop()
    {
        return gll_build_stmt(s, GLL_STMT_LOOP, nullptr);
    }

    gll_stmt *wrapped_in_if(uint64_t condition, gll_stmt *stmt)
    {
        gll_value *test = gll_build_constant(s, gll_type_numeric(GLL_BOOL, 1, 1), &condition);
        gll_stmt *wrapper = gll_build_stmt(s, GLL_STMT_IF, test);
        gll_block_append(s, gll_stmt_block(wrapper, 0), stmt);
        return wrapper;
    }

    void expect_error(gll_status status, const std::string &part)
    {
        EXPECT_NE(status, GLL_OK);
        EXPECT_NE(std::string(error.message).find(part), std::string::npos) << error.message;
        EXPECT_NE(gll_shader_validate(s, nullptr), GLL_OK);
    }

    gll_status finish()
    {
        return gll_shader_finish(s, &error);
    }

    Shader shader = read_shader(
        "(stage compute) (workgroup 1 1 1) (declare (binding=0 shader_storage) int r)"
        "(declare () int unused) (function spare (signature void (parameters) ((return))))"
        "(function main (signature void (parameters) (" +
        digit(1) + digit(2) + "(loop ((declare () int t) (assign (x) (var_ref t) (var_ref r))" +
        digit(3) + "break)))))");
    gll_shader *s = shader.get();
    gll_error error = no_error();
    gll_stmt *declare_r = gll_block_first(gll_shader_body(s)), *unused = gll_stmt_next(declare_r);
    gll_stmt *spare = gll_stmt_next(unused), *define_main = gll_stmt_next(spare);
    gll_block *body = gll_function_body(gll_stmt_function(define_main));
    gll_stmt *one = gll_block_first(body), *two = gll_stmt_next(one), *three = gll_stmt_next(two);
};

TEST_F(Edits, InsertAfterKeepsItsOrderAndClonesDeclareTheirOwn)
{
    auto add = [&](gll_iter *it) {
        gll_iter_insert_after(it, clone(three));
        gll_iter_insert_after(it, clone(two));
        gll_iter_insert_before(it, clone(two));
    };
    ASSERT_EQ(visit({{one, add}, {three, add}}), GLL_OK) << error.message;
    EXPECT_EQ(result(), 213222332u);
}

TEST_F(Edits, ATakenStatementMovesOrIsWrapped)
{
    gll_stmt *held = nullptr;
    auto hold = [&](gll_iter *it) { held = gll_iter_take(it); };
    auto skip = [&](gll_iter *it) {
        gll_iter_insert_before(it, wrapped_in_if(0, gll_iter_take(it)));
    };
    auto drop = [&](gll_iter *it) {
        gll_iter_insert_before(it, wrapped_in_if(1, gll_iter_take(it)));
        gll_iter_insert_after(it, held);
    };
    ASSERT_EQ(visit({{one, hold}, {two, skip}, {three, drop}}), GLL_OK) << error.message;
    EXPECT_EQ(result(), 31u);
}

TEST_F(Edits, AVisitorAddsAFunctionAndAGlobalThatShareAValue)
{
    auto outline = [&](gll_iter *it) {
        gll_var_info info{sizeof info, "square", INT, GLL_MODE_AUTO};
        gll_var *var = gll_build_var(s, &info);
        gll_block_append(s, gll_shader_body(s), gll_build_declare(s, var));
        gll_value *next = gll_build_clone_value(s, gll_stmt_operand(one, 1)),
                  *twice[] = {next, next};
        gll_value *square = gll_build_var_ref(s, var);

        gll_function *function = gll_build_function(s, "outlined", gll_type_void(), nullptr, 0);
        for (gll_stmt *stmt :
             {gll_build_assign(s, square, 0,
                               gll_build_expression(s, GLL_OP_mul, nullptr, twice, 2)),
              gll_build_assign(s, gll_stmt_operand(one, 0), 0, square), gll_iter_take(it)})
            gll_block_append(s, gll_function_body(function), stmt);
        gll_iter_insert_before(it, gll_build_call(s, function, nullptr, nullptr, 0));
    };
    ASSERT_EQ(visit({{two, outline}}), GLL_OK) << error.message;
    EXPECT_EQ(result(), 12123u);
}

TEST_F(Edits, UnusedVariablesAndFunctionsGo)
{
    ASSERT_EQ(visit({{unused, gll_iter_remove}, {spare, gll_iter_remove}}), GLL_OK);
    EXPECT_EQ(gll_stmt_next(declare_r), define_main);
    EXPECT_EQ(result(), 123u);
}

TEST_F(Edits, BlocksAreEditedWithoutAVisitor)
{
    gll_block_insert(s, body, nullptr, gll_block_remove(s, body, three));
    gll_block_insert(s, body, two, gll_block_remove(s, body, one));
    EXPECT_NE(gll_shader_validate(s, nullptr), GLL_OK);
    ASSERT_EQ(finish(), GLL_OK) << error.message;
    EXPECT_EQ(result(), 321u);
}

TEST_F(Edits, AVariableInUseCannotGo)
{
    expect_error(visit({{declare_r, gll_iter_remove}}), "'r' is not declared here");
}

TEST_F(Edits, AFunctionInUseCannotGo)
{
    gll_block_append(s, body, gll_build_call(s, gll_stmt_function(spare), nullptr, nullptr, 0));
    gll_block_remove(s, gll_shader_body(s), spare);
    expect_error(finish(), "the function 'spare' is not in the shader");
}

TEST_F(Edits, ABreakCannotLeaveItsLoop)
{
    gll_block *inner = gll_stmt_block(three, 0);
    gll_stmt *last = gll_stmt_next(gll_stmt_next(gll_stmt_next(gll_block_first(inner))));
    gll_block_append(s, body, gll_block_remove(s, inner, last));
    expect_error(finish(), "'break' stands outside any loop");
}

TEST_F(Edits, AStatementStandsOnce)
{
    expect_error(visit({{one, [&](gll_iter *it) { gll_iter_insert_after(it, two); }}}),
                 "in a block already");
}

TEST_F(Edits, AStatementIsTakenOnce)
{
    auto take_twice = [](gll_iter *it) { EXPECT_NE(gll_iter_take(it), gll_iter_take(it)); };
    expect_error(visit({{one, take_twice}}), "taken already");
}

TEST_F(Edits, AVisitorOfValuesTakesNoStatement)
{
    gll_visitor visitor{sizeof visitor,
                        [](gll_iter *it, gll_value *, void *) { gll_iter_take(it); }};
    expect_error(gll_shader_iterate(s, &visitor, nullptr, &error), "only a statement removed");
}

TEST_F(Edits, AVisitorCannotPullAStatementFromUnderItself)
{
    expect_error(visit({{one, [&](gll_iter *) { gll_block_remove(s, body, two); }}}),
                 "the calls of its iterator");
}

TEST_F(Edits, AStatementMustBeInTheBlockThatIsNamed)
{
    gll_block_remove(s, gll_shader_body(s), two);
    expect_error(finish(), "in another block");
}

TEST_F(Edits, ALoopThatHoldsItselfIsNotCloned)
{
    gll_stmt *knot = loop();
    gll_block_append(s, gll_stmt_block(knot, 0), knot);
    EXPECT_EQ(clone(knot), nullptr);
    expect_error(finish(), "nesting is deeper");
}

TEST_F(Edits, AValueThatDoublesAtEveryLevelIsNotCloned)
{
    gll_value *sum = gll_stmt_operand(one, 0);
    for (int i = 0; i < 100; i++) {
        gll_value *twice[] = {sum, sum};
        sum = gll_build_expression(s, GLL_OP_add, nullptr, twice, 2);
    }
    EXPECT_EQ(gll_build_clone_value(s, sum), nullptr);
    expect_error(finish(), "passes the limit of 4194304 nodes");
}

TEST_F(Edits, AFunctionIsNotClonedNorNested)
{
    auto nest = [&](gll_iter *it) {
        gll_iter_insert_before(it, wrapped_in_if(1, gll_iter_take(it)));
    };
    Shader other = read_shader(print(shader));
    gll_stmt *function =
        gll_stmt_next(gll_stmt_next(gll_block_first(gll_shader_body(other.get()))));
    EXPECT_EQ(gll_build_clone_stmt(other.get(), function), nullptr);
    expect_error(visit({{spare, nest}}), "a function must stand at the top level");
}

TEST_F(Edits, WhatIsAppendedAheadOfTheWalkCannotNestWithoutEnd)
{
    auto deepen = [&](gll_iter *) {
        gll_stmt *nest = loop();
        for (int i = 0; i < 100000; i++)
            nest = wrapped_in_if(1, nest);
        gll_block_append(s, body, nest);
    };
    expect_error(visit({{one, deepen}}), "nesting is deeper");
}

} // namespace
