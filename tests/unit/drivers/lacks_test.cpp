// Descriptions of hardware: each operation on each type is lacked alone, and with all the others.
#include <cmath>
#include <random>
#include <set>

#include <gtest/gtest.h>

#include "bindings.h"
#include "support/glsl.h"

extern "C" {
#include "glsl/pass.h"
#include "ir/typecheck.h"
#include "util/number.h"
}

using namespace support;

namespace
{

using Lacks = std::vector<gll_lack>;

constexpr unsigned LANES = 64;
constexpr uint32_t CORE_TYPES = IR_TYPES_BOOL | IR_TYPES_INT32 | IR_TYPES_FLOAT32;

gll_options describing(const Lacks &lacks)
{
    gll_options wanted = options();
    wanted.lacks = lacks.data();
    wanted.lack_count = lacks.size();
    return wanted;
}

std::string refusal_of(const Lacks &lacks)
{
    gll_options wanted = describing(lacks);
    gll_error error = no_error();
    gll_status status = gll_options_check(&wanted, &error);
    EXPECT_TRUE(status == GLL_OK || status == GLL_ERROR_UNSUPPORTED) << error.message;
    return error.message;
}

void lower_for(const Shader &shader, const Lacks &lacks)
{
    gll_options wanted = describing(lacks);
    gll_error error = no_error();
    check(gll_shader_lower(shader.get(), &wanted, &error), error);
}

// Read anew, a shader notes just the operations and the types that it has.
void expect_none_left(const Shader &shader, const Lacks &lacks)
{
    Shader reread = read_shader(print(shader));
    for (gll_lack lack : lacks) {
        uint32_t left = lack.op == GLL_OP_NONE ? reread->scalar_types : reread->operations[lack.op];
        EXPECT_EQ(left & lack.scalars, 0u) << (lack.op < 0 ? "types" : gll_op_name(lack.op));
    }
}

// ---- A shader of one operation: the last binding = op(the others) ----

struct Use {
    ir_op op;
    ir_base base;

    const ir_op_info &info() const
    {
        return gll_ir_ops[op];
    }

    bool is_principal(unsigned index) const
    {
        ir_value expression{};
        expression.op = op;
        expression.count = info().operand_count;
        return gll_ir_is_principal(&expression, index);
    }

    const ir_type *operand_type(unsigned index) const
    {
        if (info().signature == IR_SIG_FIXED)
            return gll_ir_fixed_operand_type(op);
        if (!is_principal(index))
            return op == IR_csel ? ir_vector_type(IR_BOOL, 2) : ir_scalar_type(IR_INT);
        if (op == IR_mat_mul && index == 0)
            return ir_matrix_type(base, 2, 2);
        return ir_vector_type(base, op == IR_vector || (op == IR_vector_insert && index) ? 1 : 2);
    }

    // Null where the operands imply it.
    const ir_type *result_type() const
    {
        bool is_float = ir_is_float(base);
        if (op == IR_to_mediump)
            return ir_vector_type(is_float ? IR_FLOAT16 : ir_integer_base(16, ir_is_signed(base)),
                                  2);
        if (op == IR_convert)
            return ir_vector_type(base == IR_FLOAT ? IR_BOOL : IR_FLOAT, 2);
        if (op != IR_bitcast)
            return nullptr;
        unsigned width = ir_bit_width(base);
        ir_base real = width == 16 ? IR_FLOAT16 : width == 32 ? IR_FLOAT : IR_DOUBLE;
        return ir_vector_type(is_float ? ir_integer_base(width, true) : real, 2);
    }

    bool exists() const
    {
        if (!ir_base_in(base, info().types) || info().flags & IR_OP_CONTEXT)
            return false;
        if (info().signature == IR_SIG_FIXED)
            return base == operand_type(0)->base;
        return op == IR_to_mediump ? ir_bit_width(base) == 32
                                   : op != IR_bitcast || ir_bit_width(base) > 8;
    }

    // Whether its lowerings, or those that they lead to, may round differently.
    bool is_approximate() const
    {
        return ir_is_float(base) && (info().flags & IR_OP_BOUNDED || op == IR_div || op == IR_mod ||
                                     op == IR_fma || op == IR_sqrt);
    }
};

std::vector<Use> all_uses()
{
    std::vector<Use> uses;
    for (int op = 0; op < IR_OP_COUNT; op++)
        for (int base = 0; base <= IR_DOUBLE; base++)
            if (Use use{ir_op(op), ir_base(base)}; use.exists())
                uses.push_back(use);
    return uses;
}

Shader shader_of(Use use, const ir_type **result_type)
{
    gll_shader *s = nullptr;
    gll_shader_create(GLL_STAGE_COMPUTE, nullptr, nullptr, &s, nullptr);
    auto declare = [&](gll_var_info info) {
        gll_var *var = gll_build_var(s, &info);
        gll_block_append(s, gll_shader_body(s), gll_build_declare(s, var));
        return gll_build_var_ref(s, var);
    };
    gll_value *lane = declare({sizeof(gll_var_info), "gl_LocalInvocationIndex",
                               ir_scalar_type(IR_UINT), GLL_MODE_SYSTEM});
    uint32_t binding = 0;
    auto element = [&](const ir_type *type) {
        gll_var_info info{sizeof info,
                          "buffer",
                          gll_build_array_type(s, type, LANES, 32),
                          GLL_MODE_STORAGE,
                          GLL_VAR_HAS_BINDING,
                          0,
                          binding++};
        return gll_build_array_ref(s, declare(info), lane);
    };
    std::vector<gll_value *> operands;
    for (unsigned i = 0; i < use.info().operand_count; i++)
        operands.push_back(element(use.operand_type(i)));
    gll_value *result = gll_build_expression(s, gll_op(use.op), use.result_type(), operands.data(),
                                             operands.size());
    *result_type = gll_value_type(result);
    gll_block *body = gll_function_body(gll_build_function(s, "main", gll_type_void(), nullptr, 0));
    gll_block_append(s, body, gll_build_assign(s, element(*result_type), 0, result));
    gll_error error = no_error();
    check(gll_shader_finish(s, &error), error);
    return {s, gll_shader_free};
}

// Each lane has 32 bytes of a buffer.
char *component(Words &buffer, const ir_type *type, unsigned lane, unsigned index)
{
    return reinterpret_cast<char *>(&buffer[8 * lane]) + index * ir_scalar_type(type->base)->size;
}

// Only values for which GLSL defines the result.
uint64_t operand_bits(Use use, unsigned index, std::mt19937_64 &random)
{
    ir_base base = use.operand_type(index)->base;
    unsigned width = ir_bit_width(base);
    if (base == IR_BOOL || !use.is_principal(index))
        return random() % (base == IR_BOOL ? 2 : 4);
    if (use.is_approximate())
        return util_float_round(use.op == IR_mod ? (index ? 0.75 : 0.125 + random() % 16 * 0.25)
                                                 : 0.25 + random() % 1000 / 1333.0,
                                width);
    if (ir_is_float(base)) {
        const double values[] = {0.0, 0.5, 1, 1.5, 2.5, 0.3, 1000.25, 6e-8, 1e30, INFINITY, NAN};
        bool takes_nan = use.op != IR_sat && use.info().signature != IR_SIG_FIXED;
        double value = values[random() % (std::size(values) - !takes_nan)];
        return util_float_round(random() % 2 ? -value : value, width);
    }
    const uint64_t top = uint64_t(1) << (width - 1), values[] = {0, 1, ~0ull, top, top - 1};
    uint64_t bits = random() % 2 ? values[random() % std::size(values)] : random();
    bool is_divisor = index == 1 && (use.op == IR_div || use.op == IR_mod);
    return is_divisor ? (bits | 2) & ~1ull : bits;
}

std::vector<Words> buffers_for(Use use)
{
    std::mt19937_64 random(use.op);
    std::vector<Words> buffers(use.info().operand_count + 1, Words(8 * LANES));
    for (unsigned i = 0; i < use.info().operand_count; i++) {
        const ir_type *type = use.operand_type(i);
        for (unsigned k = 0; k < LANES * type->components; k++) {
            uint64_t bits = operand_bits(use, i, random);
            memcpy(component(buffers[i], type, k % LANES, k / LANES), &bits,
                   ir_scalar_type(type->base)->size);
        }
    }
    return buffers;
}

bool agree(Use use, ir_base base, uint64_t expected, uint64_t found)
{
    if (expected == found || !ir_is_float(base))
        return expected == found;
    unsigned width = ir_bit_width(base);
    double x = util_float_value(expected, width), y = util_float_value(found, width);
    if (use.is_approximate())
        return std::fabs(x - y) <= (width == 16   ? 1e-2
                                    : width == 32 ? 1e-5
                                                  : 1e-14) *
                                       (1 + fabs(x));
    return (std::isnan(x) && std::isnan(y)) || (x == y && (use.op == IR_min || use.op == IR_max));
}

void expect_lowered(Use use, const Lacks &lacks)
{
    SCOPED_TRACE(std::string(use.info().name) + " on " + ir_scalar_type(use.base)->name);
    const ir_type *type;
    Shader shader = shader_of(use, &type);
    Words before = interpret(shader, buffers_for(use)).back(), after;
    ASSERT_NO_THROW(lower_for(shader, lacks));
    expect_none_left(shader, lacks);
    after = interpret(shader, buffers_for(use)).back();
    for (unsigned k = 0; k < LANES * type->components; k++) {
        uint64_t expected = 0, found = 0;
        size_t size = ir_scalar_type(type->base)->size;
        memcpy(&expected, component(before, type, k % LANES, k / LANES), size);
        memcpy(&found, component(after, type, k % LANES, k / LANES), size);
        ASSERT_TRUE(agree(use, type->base, expected, found))
            << "lane " << k % LANES << std::hex << ": " << expected << " became " << found;
    }
}

// ---- The tests ----

TEST(Lacks, EachOperationAloneButForTheCore)
{
    std::set<std::string> core;
    for (Use use : all_uses()) {
        Lacks lacks = {{gll_op(use.op), 1u << use.base}};
        if (refusal_of(lacks).empty()) {
            expect_lowered(use, lacks);
        } else {
            EXPECT_TRUE(ir_base_in(use.base, CORE_TYPES)) << use.info().name;
            core.insert(use.info().name);
        }
    }
    EXPECT_EQ(core,
              (std::set<std::string>{"add", "mul", "less", "equal", "bit_and", "bit_xor", "shl",
                                     "shr", "exp2", "log2", "convert", "bitcast", "vector"}));
}

// All that has a lowering, but for two operations on floats.
Lacks all_but(ir_op quotient, ir_op root)
{
    Lacks lacks;
    for (Use use : all_uses()) {
        bool stays = ir_is_float(use.base) && (use.op == quotient || use.op == root);
        if (!stays && (gll_find_lowering(use.op, use.base) || use.op == IR_mat_mul))
            lacks.push_back({gll_op(use.op), 1u << use.base});
    }
    return lacks;
}

TEST(Lacks, AllOperationsAtOnce)
{
    Lacks lacks = all_but(IR_div, IR_sqrt);
    for (Use use : all_uses())
        expect_lowered(use, lacks);
}

TEST(Lacks, AllOperationsAndTypesAtOnce)
{
    Lacks lacks = all_but(IR_rcp, IR_rsq);
    lacks.push_back({GLL_OP_NONE, (IR_TYPES_ALL & ~CORE_TYPES) | GLL_LACK_VECTORS});
    for (Use use : all_uses())
        expect_lowered(use, lacks);
}

TEST(Lacks, RandomCombinations)
{
    std::mt19937 random(15);
    for (Use use : all_uses()) {
        uint32_t others =
            (IR_TYPES_ALL & ~CORE_TYPES) | GLL_LACK_VECTORS | GLL_LACK_VARYING_INDICES;
        others &= random(); // and again below, so that a quarter are lacked
        Lacks lacks = {{GLL_OP_NONE, uint32_t(others & random())}};
        for (gll_lack lack : all_but(use.op % 2 ? IR_div : IR_rcp, use.base % 2 ? IR_sqrt : IR_rsq))
            if (random() % 2 || lack.op == gll_op(use.op))
                lacks.push_back(lack);
        expect_lowered(use, lacks);
    }
}

// A float's bits are an integer of its width, which may be lacked while the float stays.
TEST(Lacks, AllOperationsAndTheIntegersOfAFloatsWidth)
{
    for (bool with_pairs : {false, true}) {
        Lacks lacks = {{GLL_OP_NONE, IR_TYPES_INT16 | IR_TYPES_INT64}};
        for (gll_lack lack : all_but(IR_div, IR_rsq))
            if (with_pairs || !strstr(gll_op_name(lack.op), "double_2x32"))
                lacks.push_back(lack);
        for (Use use : all_uses())
            if (use.op == IR_pack_double_2x32 || (ir_is_float(use.base) && use.base != IR_FLOAT))
                expect_lowered(use, lacks);
    }
}

TEST(Lacks, ARefusalNamesTheOperationAndTheChain)
{
    const uint32_t uints = 1 << GLL_UINT, floats = 1 << GLL_FLOAT;
    EXPECT_EQ(refusal_of({{GLL_OP_mul, uints}}), "no pass lowers 'mul' on uint");
    EXPECT_EQ(
        refusal_of({{GLL_OP_mul, uints}, {GLL_OP_imul_high, uints}, {GLL_OP_div, uints}}),
        "no pass lowers 'mul' on uint, and lowerings need it: 'div' on uint -> 'mul' on uint");
    EXPECT_EQ(refusal_of({{GLL_OP_rcp, floats}, {GLL_OP_div, floats}}),
              "no pass lowers 'rcp' on float but in a circle: "
              "'rcp' on float -> 'div' on float -> 'rcp' on float");
    EXPECT_EQ(refusal_of({{GLL_OP_sqrt, floats}, {GLL_OP_rsq, floats}}),
              "no pass lowers 'rsq' on float but in a circle: "
              "'rsq' on float -> 'sqrt' on float -> 'rsq' on float");
    EXPECT_EQ(refusal_of({{GLL_OP_NONE, floats}}), "no pass removes the type float");

    for (gll_lack wrong :
         {gll_lack{GLL_OP_abs, GLL_LACK_VECTORS}, gll_lack{GLL_OP_NONE, 1 << 30}}) {
        Lacks lacks = {wrong};
        gll_options wanted = describing(lacks);
        EXPECT_EQ(gll_options_check(&wanted, nullptr), GLL_ERROR_ARGUMENT);
    }
}

TEST(Lacks, ACircleOnDoublesIsLeftWithTheType)
{
    Lacks lacks = {{GLL_OP_rcp, 1 << GLL_DOUBLE}, {GLL_OP_div, 1 << GLL_DOUBLE}};
    expect_lowered({IR_div, IR_DOUBLE}, lacks);
}

const char *const FRAGMENT = R"(#version 450
    layout(location = 0) in mat2 m;
    layout(location = 0) out vec2 colour;
    vec2 first(vec2 v) { if (v.x > 0) return v.xx; return v * v; }
    void main() {
        float a[2] = float[](m[0].x, 1), b[2] = float[](1, m[1].x);
        colour = first(m * dFdxCoarse(m[1])) + dFdy(a[int(m[0].y)]) + float(a == b);
    })";

TEST(Lacks, EachFeatureStandsForItsPass)
{
    std::string module = spirv_of(FRAGMENT, GLL_STAGE_FRAGMENT);
    const std::pair<uint32_t, const char *> features[] = {
        {GLL_LACK_MATRICES, "matrices"},
        {GLL_LACK_VECTORS, "scalarize,dot"},
        {GLL_LACK_VARYING_INDICES, "indices"},
        {GLL_LACK_EARLY_JUMPS, "jumps"},
        {GLL_LACK_CALLS, "inline"},
    };
    for (const auto &[flag, passes] : features) {
        Shader described = read_shader(module), named = read_shader(module);
        lower_for(described, {{GLL_OP_NONE, flag}});
        lower(named, passes);
        EXPECT_EQ(print(described), print(named)) << passes;
        EXPECT_NE(print(described), print(read_shader(module))) << passes;
    }
}

TEST(Lacks, DerivativesBecomeFineOnesInAModuleToo)
{
    Lacks lacks;
    for (gll_op op : {GLL_OP_dfdx, GLL_OP_dfdx_coarse, GLL_OP_dfdy, GLL_OP_dfdy_coarse})
        lacks.push_back({op, 1 << GLL_FLOAT});
    std::string module = spirv_of(FRAGMENT, GLL_STAGE_FRAGMENT), lowered;
    gll_options wanted = describing(lacks);
    gll_error error = no_error();
    check(gll_translate(module.data(), module.size(), &wanted, GLL_FORMAT_SPIRV, append_to_string,
                        &lowered, &error),
          error);
    Shader shader = read_shader(lowered);
    expect_none_left(shader, lacks);
    EXPECT_TRUE(shader->operations[IR_dfdx_fine] && shader->operations[IR_dfdy_fine]);
}

} // namespace
