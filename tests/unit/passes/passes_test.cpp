// What the passes promise besides their results: budgets, any order, limits, and real dumps.
#include <cmath>
#include <filesystem>
#include <regex>

#include <gtest/gtest.h>

#include "support/support.h"

extern "C" {
#include "glsl/pass.h"
#include "util/number.h"
}

namespace
{

// Under the sanitizers, only every so many pairs and dumps are tried.
#ifdef __SANITIZE_ADDRESS__
constexpr size_t STRIDE = 13;
#else
constexpr size_t STRIDE = 1;
#endif

using ValueVisitor = std::function<void(const ir_stmt &, const ir_value &)>;

void visit_value(const ir_stmt &stmt, const ir_value *value, const ValueVisitor &visit)
{
    if (!value)
        return;
    visit(stmt, *value);
    for (unsigned i = 0; i < value->count; i++)
        visit_value(stmt, value->src[i], visit);
}

void visit_block(const ir_block &block, const ValueVisitor &visit)
{
    ir_for_each_stmt (stmt, &block) {
        for (unsigned i = 0; i < stmt->count; i++)
            visit_value(*stmt, stmt->src[i], visit);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            visit_block(stmt->blocks[i], visit);
        if (stmt->kind == IR_FUNCTION)
            visit_block(stmt->function->body, visit);
    }
}

int count_expressions(const support::Shader &shader,
                      const std::function<bool(const ir_stmt &, const ir_value &)> &counts)
{
    int count = 0;
    visit_block(shader->body, [&](const ir_stmt &stmt, const ir_value &value) {
        count += value.kind == IR_EXPRESSION && counts(stmt, value);
    });
    return count;
}

// All but what only renames bits: casts, changes of sign, pairs of words, and vectors.
bool is_costly(const ir_stmt &, const ir_value &expr)
{
    ir_base from = expr.src[0]->type->base, to = expr.type->base;
    if (expr.op == IR_convert)
        return !ir_is_integer(from) || !ir_is_integer(to) || ir_bit_width(from) != ir_bit_width(to);
    return expr.op != IR_bitcast && expr.op != IR_vector &&
           !strstr(gll_ir_ops[expr.op].name, "2x32");
}

bool is_float_arithmetic(const ir_stmt &stmt, const ir_value &expr)
{
    return is_costly(stmt, expr) && ir_is_float(gll_ir_operation_base(&expr));
}

// From "RESULT OP OPERAND...", where an operand is a type, or TYPE=VALUE for a constant.
support::Shader lowered_operation(const std::string &use, const std::string &passes,
                                  uint32_t flags = 0)
{
    std::istringstream words(use);
    std::string result, op, parameters, operands;
    words >> result >> op;
    char name = 'a';
    for (std::string operand; words >> operand; name++) {
        size_t equals = operand.find('=');
        if (equals == std::string::npos) {
            parameters += "(declare (in) " + operand + " " + name + ")";
            operands += std::string("(var_ref ") + name + ")";
        } else {
            operands += "(constant " + operand.replace(equals, 1, " (") + "))";
        }
    }
    support::Shader shader = support::read_shader(
        "(function f (signature " + result + " (parameters " + parameters +
        ") ((return (expression " + result + " " + op + " " + operands + ")))))");
    support::lower(shader, passes.c_str(), GLL_SELF_CHECK | flags);
    return shader;
}

int count_left(const support::Shader &shader, const lower_pass &pass)
{
    return count_expressions(shader, [&](const ir_stmt &, const ir_value &expr) {
        bool is_removed = expr.type->contains & pass.removes_types;
        for (const lower_op *removed = pass.removes; removed && removed->types; removed++)
            is_removed |=
                removed->op == expr.op && ir_base_in(gll_ir_operation_base(&expr), removed->types);
        return is_removed;
    });
}

struct Budget {
    const char *passes;
    const char *use;
    int operations;
};

const Budget BUDGETS[] = {
    {"ldexp", "float ldexp float int", 14},
    {"dldexp", "double ldexp double int", 14},
    {"frexp", "float frexp_sig float", 9},
    {"frexp", "int frexp_exp float", 9},
    {"dfrexp", "double frexp_sig double", 9},
    {"dfrexp", "int frexp_exp double", 9},
    {"bitcount", "int bit_count uint", 12},
    {"bitcount", "int bit_count int", 12},
    {"bitreverse", "int bitfield_reverse int", 21},
    {"findlsb", "int find_lsb int", 6},
    {"findmsb", "int find_msb uint", 7},
    {"findmsb", "int find_msb int", 9},
    {"findmsb", "uint clz uint", 7},
    {"mulhigh", "uint imul_high uint uint", 16},
    {"mulhigh", "int imul_high int int", 16},
    {"mul64", "int64_t * int int", 2},
    {"mul64", "int64_t * int64_t int64_t", 6},
    {"bitextract", "uint bitfield_extract uint int int", 6},
    {"bitextract", "int bitfield_extract int int int", 6},
    {"bitinsert", "int bitfield_insert int int int int", 9},
    {"carry", "uint carry uint uint", 3},
    {"borrow", "uint borrow uint uint", 2},
    {"addsat", "uint add_sat uint uint", 3},
    {"addsat", "int add_sat int int", 6},
    {"addsat", "uint sub_sat uint uint", 2},
    {"addsat", "int sub_sat int int", 6},
    {"addsat", "uint8_t add_sat uint8_t uint8_t", 3},
    {"addsat", "int64_t sub_sat int64_t int64_t", 6},
    {"dround", "double round_even double", 7},
    {"dround", "double trunc double", 10},
    {"dround", "double floor double", 10},
    {"dround", "double ceil double", 11},
    {"dround", "double fract double", 11},
    {"idiv,mulhigh", "uint / uint uint", 17},
    {"idiv,mulhigh", "uint % uint uint", 15},
    {"idiv,mulhigh", "int / int int", 23},
    {"idiv,mulhigh", "int % int int", 20},

    {"ldexp", "float ldexp float int=-3", 1},
    {"dldexp", "double ldexp double int=-1500", 3},
    {"bitextract", "uint bitfield_extract uint int=9 int=9", 2},
    {"bitextract", "int bitfield_extract int int=9 int=9", 2},
    {"bitextract", "uint bitfield_extract uint int=0 int=32", 0},
    {"bitextract", "uint bitfield_extract uint int int=9", 2},
    {"bitinsert", "uint bitfield_insert uint uint int=9 int=9", 4},
    {"addsat", "int add_sat int=5 int", 2},
    {"carry", "uint carry uint=5 uint", 2},
    {"idiv", "uint / uint uint=10", 2},
    {"idiv", "uint / uint uint=7", 5},
    {"idiv", "uint / uint uint=8", 1},
    {"idiv", "uint % uint uint=8", 1},
    {"idiv", "int / int int=10", 4},
    {"bitcount", "int bit_count uint=7", 0},
};

TEST(Passes, MeetTheirBudgetsInStraightLineCode)
{
    for (const Budget &budget : BUDGETS) {
        SCOPED_TRACE(budget.use);
        support::Shader shader = lowered_operation(budget.use, budget.passes);
        EXPECT_LE(count_expressions(shader, is_costly), budget.operations);
        EXPECT_FALSE(
            std::regex_search(support::print(shader), std::regex(R"(\((loop|if|call)\b)")));
        for (const lower_pass *pass : gll_passes) {
            bool is_named = std::string(budget.passes).find(pass->name) == 0;
            EXPECT_EQ(is_named ? count_left(shader, *pass) : 0, 0);
        }
    }
}

TEST(Passes, PortableSequencesHaveNoFloatArithmetic)
{
    for (const char *use :
         {"float ldexp float int", "double ldexp double int", "float16_t ldexp float16_t int",
          "float frexp_sig float", "int frexp_exp float", "double frexp_sig double",
          "int frexp_exp double", "double floor double", "double ceil double",
          "double trunc double", "double round_even double", "double sign double",
          "float floor float", "float16_t round_even float16_t", "float sign float"}) {
        const char *passes = "ldexp,dldexp,frexp,dfrexp,dround,dsign,round,sign";
        EXPECT_GT(count_expressions(lowered_operation(use, passes), is_float_arithmetic), 0) << use;
        support::Shader portable = lowered_operation(use, passes, GLL_PORTABLE);
        EXPECT_EQ(count_expressions(portable, is_float_arithmetic), 0) << use;
        EXPECT_EQ(portable->scalar_types & IR_TYPES_INT64, 0) << use;
    }
}

TEST(Passes, ExactSequencesRoundOnlyInPreciseTemporaries)
{
    auto rounds_loosely = [](const ir_stmt &stmt, const ir_value &expr) {
        bool rounds =
            expr.op == IR_add || expr.op == IR_sub || expr.op == IR_mul || expr.op == IR_div;
        return rounds && ir_is_float(expr.type->base) && !ir_assigns_precise(&stmt);
    };
    for (const char *use :
         {"float ldexp float int", "float ldexp float int=3", "double ldexp double int",
          "float frexp_sig float", "int frexp_exp double", "double ceil double",
          "double trunc double", "double fract double", "float ceil float", "int / int int",
          "float % float float", "uint packHalf2x16 vec2", "uint packSnorm4x8 vec4",
          "vec2 unpackHalf2x16 uint", "vec4 unpackUnorm4x8 uint"})
        EXPECT_EQ(
            count_expressions(
                lowered_operation(use, "ldexp,dldexp,frexp,dfrexp,dround,round,idiv,mod,pack"),
                rounds_loosely),
            0)
            << use;
}

TEST(Passes, SqrtabsTakesTheRootOfTheMagnitude)
{
    for (double x : {-6.25, -2.0, -0.0, 3.0}) {
        support::Shader shader =
            lowered_operation("double sqrt double=" + std::to_string(x), "sqrtabs,fold");
        const ir_value *root = shader->body.first->function->body.first->src[0];
        ASSERT_TRUE(ir_is_constant(root));
        EXPECT_EQ(root->bits[0], util_double_bits(std::sqrt(std::fabs(x))));
    }
}

std::string lowered_text(const std::string &text, const lower_pass &first, const lower_pass &second)
{
    std::string passes = std::string(first.name) + "," + second.name;
    SCOPED_TRACE(passes);
    support::Shader shader = support::read_shader(text);
    support::lower(shader, passes.c_str());
    EXPECT_EQ(count_left(shader, first) + count_left(shader, second), 0);

    // Read anew, the shader has forgotten what the passes know to be absent.
    std::string output = support::print(shader);
    shader = support::read_shader(output);
    support::lower(shader, passes.c_str(), 0);
    EXPECT_EQ(support::print(shader), output) << "a second run changed it";
    return output;
}

TEST(Passes, WorkInPairsInEitherOrder)
{
    for (const lower_pass *first : gll_passes) {
        std::string path = support::source_path("tests/golden/") + first->name + "/positions.ir";
        ASSERT_TRUE(std::filesystem::exists(path)) << "every pass needs its " << path;
        std::string text = support::read_file(path);
        for (size_t id = 0; id < LOWER_PASS_COUNT; id += STRIDE) {
            const lower_pass &second = *gll_passes[id];
            EXPECT_EQ(lowered_text(text, *first, second), lowered_text(text, second, *first));
        }
    }
}

std::string function(int number, const std::string &body)
{
    std::string name = number ? "f" + std::to_string(number) : "main";
    return "(function " + name + " (signature void (parameters) (" + body + ")))\n";
}

const std::string COUNTER = "(declare (shader_out) int n)\n";
const std::string COUNT =
    "(assign (x) (var_ref n) (expression int + (var_ref n) (constant int (1))))";

TEST(Inline, RefusesCallsThatDoubleAtEveryLevel)
{
    std::string text = COUNTER + function(60, COUNT);
    for (int i = 59; i >= 0; i--) {
        std::string call = "(call f" + std::to_string(i + 1) + " ())";
        text += function(i, call + call);
    }
    support::Shader shader = support::read_shader(text);
    gll_options options = support::options("inline");
    gll_error error = support::no_error();
    EXPECT_EQ(gll_shader_lower(shader.get(), &options, &error), GLL_ERROR_LIMIT);
    EXPECT_STREQ(error.message, "inlining 'f1' passes the limit of 4241152 copied nodes");
    EXPECT_EQ(error.line, 62u);
}

TEST(Inline, TakesAChainAsLongAsTheNestingLimitAllows)
{
    int length = GLL_MAX_NESTING - 5;
    std::string text = COUNTER + function(length, COUNT);
    for (int i = length - 1; i >= 0; i--)
        text += function(i, "(call f" + std::to_string(i + 1) + " ())");
    support::Shader shader = support::read_shader(text);
    support::lower(shader, "inline");
    EXPECT_EQ(support::print(shader),
              support::print(support::read_shader(COUNTER + function(0, COUNT))));
}

TEST(Inline, ManyEarlyReturnsDoNotNest)
{
    std::string body;
    for (int i = 0; i < 2 * GLL_MAX_NESTING; i++)
        body += "(if (expression bool == (var_ref n) (constant int (9))) ((return)) ())" + COUNT;
    support::Shader shader =
        support::read_shader(COUNTER + function(1, body) + function(0, "(call f1 ())"));
    support::lower(shader, "inline");
    EXPECT_EQ(support::print(shader).find("(call"), std::string::npos);
}

// Lowers each dump, and returns the errors.
std::vector<std::string> lower_dumps(const std::vector<std::string> &paths, const char *passes,
                                     const std::function<bool(const lower_pass &)> &is_included)
{
    std::vector<std::string> errors;
    for (size_t i = 0; i < paths.size(); i += STRIDE) {
        const std::string &path = paths[i];
        SCOPED_TRACE(path);
        support::Shader shader = support::read_shader(support::read_file(path));
        gll_options options = support::options(passes);
        gll_error error = support::no_error();
        if (gll_shader_lower(shader.get(), &options, &error) != GLL_OK) {
            errors.push_back(path + ": " + error.message);
            continue;
        }
        std::string output = support::print(shader);
        support::Shader reread = support::read_shader(output);
        for (const lower_pass *pass : gll_passes)
            EXPECT_EQ(is_included(*pass) ? count_left(reread, *pass) : 0, 0) << pass->name;
        support::lower(reread, passes);
        EXPECT_TRUE(support::print(reread) == output) << "reading it or a second run changed it";
    }
    return errors;
}

class Dumps : public testing::Test
{
  protected:
    void SetUp() override
    {
        if (paths.empty())
            GTEST_SKIP() << "the corpus of Mesa dumps is absent";
    }
    std::vector<std::string> paths =
        support::list_files(support::shared_path("corpus/mesa-ir"), ".ir");
};

TEST_F(Dumps, LoseLdexpAndBitCount)
{
    auto is_included = [](const lower_pass &pass) {
        return &pass == &gll_pass_ldexp || &pass == &gll_pass_bitcount;
    };
    EXPECT_EQ(lower_dumps(paths, "ldexp,bitcount", is_included), std::vector<std::string>());
}

TEST_F(Dumps, AreTidied)
{
    auto is_included = [](const lower_pass &) { return false; };
    EXPECT_EQ(lower_dumps(paths, "inline,fold,dce", is_included), std::vector<std::string>());
}

TEST_F(Dumps, LoseAllThatIsExactOrNameAnUndefinedMember)
{
    auto is_included = [](const lower_pass &pass) { return lower_is_in_exact(&pass); };
    for (const std::string &error : lower_dumps(paths, "exact", is_included))
        EXPECT_TRUE(std::regex_search(error, std::regex(R"(retype \w+\.\w+)"))) << error;
}

} // namespace
