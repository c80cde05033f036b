// Every float operation and GLSL built-in, at each width and on each target, on NaNs, infinities,
// zeros and the other operands at which functions change their rule.
#include "support/glsl.h"

#include "glsl-lower/simulator.h"

extern "C" {
#include "ir/op.h"
#include "util/number.h"
}

#include <array>
#include <cmath>
#include <cstring>
#include <gtest/gtest.h>
#include <map>
#include <optional>
#include <sstream>

namespace
{

struct Format {
    unsigned width;
    const char *scalar, *pair, *letters;
    double smallest, largest;
};

const Format FORMATS[] = {
    {16, "float16_t", "f16vec2", "f16", 0x1p-24, 65504},
    {32, "float", "vec2", "f", 0x1p-149, 0x1.fffffep127},
    {64, "double", "dvec2", "d", 0x1p-1074, 0x1.fffffffffffffp1023},
};

std::vector<double> special_operands(const Format &format)
{
    std::vector<double> all;
    for (double x : {0.0, format.smallest, 0.5, 1.0, 2.0, 3.0, format.largest, HUGE_VAL, nan("")})
        all.insert(all.end(), {x, -x});
    return all;
}

struct Operands {
    const Format &format;
    double x, y, z;

    double round(double value) const
    {
        return util_float_value(util_float_round(value, format.width), format.width);
    }
};

enum Latitude {
    EXACT,
    EITHER_ZERO, // of two zeros, either may come out
    BOUNDED,     // other results than NaNs and infinities need only be near
    PERIODIC,    // and the largest angles have no meaningful remainder
};

struct Function {
    Latitude latitude;
    double (*reference)(const Operands &);
};

#define IS(...) [](const Operands &o) -> double { return __VA_ARGS__; }

double significand_of(double x)
{
    int exponent;
    return std::frexp(x, &exponent);
}

// The operations of ops.def whose operands are all floats of one type.
const std::map<ir_op, Function> OPERATIONS = {
    {IR_neg, {EXACT, IS(-o.x)}},
    {IR_abs, {EXACT, IS(std::fabs(o.x))}},
    {IR_sign, {EXACT, IS((o.x > 0) - (o.x < 0))}},
    {IR_add, {EXACT, IS(o.x + o.y)}},
    {IR_sub, {EXACT, IS(o.x - o.y)}},
    {IR_mul, {EXACT, IS(o.x *o.y)}},
    {IR_div, {EXACT, IS(o.x / o.y)}},
    {IR_mod, {EXACT, IS(o.x - o.round(o.y * std::floor(o.round(o.x / o.y))))}},
    {IR_min, {EITHER_ZERO, IS(std::fmin(o.x, o.y))}},
    {IR_max, {EITHER_ZERO, IS(std::fmax(o.x, o.y))}},
    {IR_less, {EXACT, IS(o.x < o.y)}},
    {IR_gequal, {EXACT, IS(o.x >= o.y)}},
    {IR_equal, {EXACT, IS(o.x == o.y)}},
    {IR_nequal, {EXACT, IS(o.x != o.y)}},
    {IR_floor, {EXACT, IS(std::floor(o.x))}},
    {IR_ceil, {EXACT, IS(std::ceil(o.x))}},
    {IR_trunc, {EXACT, IS(std::trunc(o.x))}},
    {IR_round_even, {EXACT, IS(std::nearbyint(o.x))}},
    {IR_fract, {EXACT, IS(o.x - std::floor(o.x))}},
    {IR_sat, {EITHER_ZERO, IS(std::fmin(std::fmax(o.x, 0), 1))}},
    {IR_fma, {BOUNDED, IS(std::fma(o.x, o.y, o.z))}},
    {IR_frexp_sig, {EXACT, IS(significand_of(o.x))}},
    {IR_frexp_exp, {EXACT, IS(std::isfinite(o.x) && o.x ? std::ilogb(o.x) + 1 : 0)}},
    {IR_sqrt, {EXACT, IS(std::sqrt(o.x))}},
    {IR_rcp, {BOUNDED, IS(1 / o.x)}},
    {IR_rsq, {BOUNDED, IS(1 / std::sqrt(o.x))}},
    {IR_lrp, {BOUNDED, IS(o.round(o.x *o.round(1 - o.z)) + o.round(o.y * o.z))}},
    {IR_exp, {BOUNDED, IS(std::exp(o.x))}},
    {IR_log, {BOUNDED, IS(std::log(o.x))}},
    {IR_exp2, {BOUNDED, IS(std::exp2(o.x))}},
    {IR_log2, {BOUNDED, IS(std::log2(o.x))}},
    {IR_pow, {BOUNDED, IS(std::pow(o.x, o.y))}},
    {IR_sin, {PERIODIC, IS(std::sin(o.x))}},
    {IR_cos, {PERIODIC, IS(std::cos(o.x))}},
    {IR_atan, {BOUNDED, IS(std::atan(o.x))}},
    {IR_atan2, {BOUNDED, IS(std::atan2(o.x, o.y))}},
};

struct BuiltIn {
    const char *expression; // of x, y and z; T is their type and V its vector of two
    unsigned widest;
    Function function; // with no reference, it is whatever the interpreter makes of its formula
};

const BuiltIn BUILT_INS[] = {
    {"tan(x)", 32, {PERIODIC, IS(std::tan(o.x))}},
    {"asin(x)", 32, {BOUNDED, IS(std::asin(o.x))}},
    {"acos(x)", 32, {BOUNDED, IS(std::acos(o.x))}},
    {"sinh(x)", 32, {BOUNDED, IS(std::sinh(o.x))}},
    {"cosh(x)", 32, {BOUNDED, IS(std::cosh(o.x))}},
    {"tanh(x)", 32, {BOUNDED, IS(std::tanh(o.x))}},
    {"asinh(x)", 32, {BOUNDED, IS(std::asinh(o.x))}},
    {"acosh(x)", 32, {BOUNDED, IS(std::acosh(o.x))}},
    {"atanh(x)", 32, {BOUNDED, IS(std::atanh(o.x))}},
    {"radians(x)", 32, {BOUNDED, IS(o.x *(M_PI / 180))}},
    {"degrees(x)", 32, {BOUNDED, IS(o.x *(180 / M_PI))}},
    {"modf(x, z)",
     64,
     {EXACT,
      [](const Operands &o) {
          double whole;
          return std::modf(o.x, &whole);
      }}},
    {"ldexp(x, x < y ? 3 : -2)", 64, {EXACT, IS(std::ldexp(o.x, o.x < o.y ? 3 : -2))}},
    {"T(isnan(x))", 64, {EXACT, IS(std::isnan(o.x))}},
    {"T(isinf(x))", 64, {EXACT, IS(std::isinf(o.x))}},
    {"T(bool(x))", 64, {EXACT, IS(o.x != 0)}},
    {"T(float16_t(x))", 64, {EXACT, IS(gll_half_to_double(gll_half_from_double(o.x)))}},
    {"T(float(x))", 64, {EXACT, IS(float(o.x))}},
    {"T(unpackHalf2x16(packHalf2x16(vec2(x, y))).y)",
     32,
     {EXACT, IS(gll_half_to_double(gll_half_from_double(o.y)))}},
    {"T(V(x, y) == V(y, z))", 64, {EXACT, IS(o.x == o.y && o.y == o.z)}},
    {"T(V(x, y) != V(y, z))", 64, {EXACT, IS(o.x != o.y || o.y != o.z)}},
    {"clamp(x, y, z)", 64, {EITHER_ZERO, IS(std::fmin(std::fmax(o.x, o.y), o.z))}},
    {"clamp(x, T(-2), T(3))", 64, {EITHER_ZERO, IS(std::fmin(std::fmax(o.x, -2), 3))}},
    {"step(x, y)", 64, {EXACT, IS(!(o.y < o.x))}},
    {"dot(V(x, y), V(y, z))", 64, {BOUNDED, IS(o.round(o.x *o.y) + o.round(o.y * o.z))}},
    {"smoothstep(x, y, z)", 64, {EITHER_ZERO}},
    {"length(V(x, y))", 64, {BOUNDED}},
    {"distance(V(x, y), V(y, z))", 64, {BOUNDED}},
    {"normalize(V(x, y)).x", 64, {BOUNDED}},
    {"faceforward(V(x, y), V(y, z), V(z, x)).x", 64, {BOUNDED}},
    {"reflect(V(x, y), V(y, z)).x", 64, {BOUNDED}},
    {"refract(V(x, y), V(y, x), z).x", 64, {BOUNDED}},
    {"T(cross(vec3(x, y, z), vec3(z, x, y)).x)", 32, {BOUNDED}},
    {"T(determinant(mat2(x, y, z, x)))", 32, {BOUNDED}},
    {"T((inverse(mat2(x, y, z, x)) * vec2(y, z)).x)", 32, {BOUNDED}},
    {"T(packUnorm2x16(vec2(x, 0)) >> 8 ^ packSnorm4x8(vec4(y, 0, 0, 0)))", 32, {EXACT}},
};

// Binding 0 has three operands for each invocation, and binding 1 gets `results` for each.
std::vector<double> run(const support::Shader &shader, const char *target, const Format &format,
                        const std::vector<Operands> &cases, size_t results)
{
    size_t size = format.width / 8;
    std::string memory[2] = {"", std::string(cases.size() * results * size, '\0')};
    for (const Operands &o : cases)
        for (double operand : {o.x, o.y, o.z}) {
            uint64_t bits = util_float_round(operand, format.width);
            memory[0].append(reinterpret_cast<char *>(&bits), size);
        }

    gll_options options = support::options(nullptr, target);
    gll_error error = support::no_error();
    gll_program *made;
    support::check(gll_program_compile(shader.get(), &options, &made, &error), error);
    std::unique_ptr<gll_program, void (*)(gll_program *)> program(made, gll_program_free);
    std::vector<gll_buffer> buffers;
    for (gll_slot slot = {sizeof slot};
         gll_program_get_slot(made, buffers.size(), &slot) == GLL_OK;)
        buffers.push_back({memory[slot.binding].data(), memory[slot.binding].size()});
    gll_dispatch dispatch = {sizeof dispatch, buffers.data(), buffers.size()};
    dispatch.invocations = cases.size();
    gll_status status =
        (target[0] == 'g' ? gll_simulator_run : gll_program_run)(made, &dispatch, &error);
    if (status == GLL_ERROR_UNSUPPORTED && std::strstr(error.message, "processor"))
        return {};
    support::check(status, error);

    std::vector<double> values;
    for (size_t offset = 0; offset < memory[1].size(); offset += size) {
        uint64_t bits = 0;
        std::memcpy(&bits, &memory[1][offset], size);
        values.push_back(util_float_value(bits, format.width));
    }
    return values;
}

bool agrees(const Operands &o, Latitude latitude, double wanted, double found)
{
    if (std::isnan(wanted) || std::isnan(found))
        return std::isnan(wanted) && std::isnan(found);
    if (wanted == found)
        return latitude == EITHER_ZERO || std::signbit(wanted) == std::signbit(found);
    if (latitude == PERIODIC && std::fabs(o.x) == o.format.largest)
        return true;
    // A result that is no more than a rounding short of overflow may overflow.
    if (std::fabs(wanted) == o.format.largest && std::isinf(found))
        return latitude == BOUNDED && wanted * found > 0;
    double error = std::fabs(found - wanted), scale = std::fabs(wanted) + (latitude == PERIODIC);
    return latitude >= BOUNDED && std::isfinite(wanted) && wanted != 0 &&
           error <= 0x1p-8 * scale + o.format.smallest;
}

const char *const TARGETS[] = {"interp", "sse2", "sse4.1", "avx2", "gfx6", "gfx8", "gfx9"};

std::vector<Operands> all_cases(const Format &format, unsigned operand_count)
{
    const std::vector<double> specials = special_operands(format), unused = {1};
    std::vector<Operands> cases;
    for (double x : specials)
        for (double y : operand_count > 1 ? specials : unused)
            for (double z : operand_count > 2 ? specials : unused)
                cases.push_back({format, x, y, z});
    return cases;
}

// ---- Operations ----

// Operands that are constants in the shader, which the folds and the patterns then see.
using Variant = std::array<std::optional<double>, 3>;

std::vector<Variant> one_constant_at_most(const Format &format, unsigned operand_count)
{
    std::vector<Variant> variants(1);
    for (unsigned operand = 0; operand < operand_count; operand++)
        for (double value : special_operands(format))
            variants.emplace_back()[operand] = value;
    return variants;
}

std::vector<Variant> only_constants(const Format &format, unsigned operand_count)
{
    std::vector<Variant> variants;
    for (const Operands &o : all_cases(format, operand_count))
        variants.push_back({o.x, o.y, o.z});
    return variants;
}

std::string element(const char *buffer, size_t stride, size_t index)
{
    return std::string("(array_ref (var_ref ") + buffer + ") (expression uint + (constant uint (" +
           std::to_string(index) + ")) (expression uint * (constant uint (" +
           std::to_string(stride) + ")) (swiz x (var_ref gl_GlobalInvocationID)))))";
}

std::string application(ir_op op, const Format &format, const Variant &variant)
{
    const ir_op_info &info = gll_ir_ops[op];
    std::ostringstream call;
    call << std::hexfloat << ' ' << info.spelling;
    for (int operand = 0; operand < info.operand_count; operand++) {
        if (const std::optional<double> &constant = variant[operand])
            call << " (constant " << format.scalar << " (" << *constant << "))";
        else
            call << ' ' << element("src", 3, operand);
    }
    std::string start = std::string("(expression ") + format.scalar;
    if (info.signature == IR_SIG_SAME)
        return start + call.str() + ")";
    std::string type = info.signature == IR_SIG_COMPARE ? "bool" : "int";
    return start + ' ' + type[0] + '2' + format.letters + " (expression " + type + call.str() +
           "))";
}

support::Shader operation_shader(ir_op op, const Format &format,
                                 const std::vector<Variant> &variants)
{
    std::string array = std::string(" shader_storage) (array ") + format.scalar + " 0) ";
    std::string text = "(declare (binding=0 restrict" + array + "src) (declare (binding=1" + array +
                       "dst) (declare (sys) uvec3 gl_GlobalInvocationID)"
                       "(function main (signature void (parameters) (";
    for (size_t i = 0; i < variants.size(); i++)
        text += "(assign (x) " + element("dst", variants.size(), i) +
                application(op, format, variants[i]) + ")\n";
    return support::read_shader(text + ")))");
}

void check_operation(ir_op op, const Format &format, const std::vector<Operands> &cases,
                     const std::vector<Variant> &variants)
{
    const Function &function = OPERATIONS.at(op);
    support::Shader shader = operation_shader(op, format, variants);
    for (const char *target : TARGETS) {
        std::vector<double> found = run(shader, target, format, cases, variants.size());
        for (size_t i = 0; i < found.size(); i++) {
            const Operands &read = cases[i / variants.size()];
            const Variant &variant = variants[i % variants.size()];
            Operands o = {format, variant[0].value_or(read.x), variant[1].value_or(read.y),
                          variant[2].value_or(read.z)};
            double wanted = o.round(function.reference(o));
            // The two lack the instruction, and round a product of floats or doubles.
            if (op == IR_fma && target[0] == 's' && format.width > 16)
                wanted = o.round(o.round(o.x * o.y) + o.z);
            if (!agrees(o, function.latitude, wanted, found[i])) {
                ADD_FAILURE() << target << ": " << format.scalar << ' ' << gll_ir_ops[op].spelling
                              << " of " << o.x << ", " << o.y << ", " << o.z << " is " << found[i]
                              << ", not " << wanted << " in " << application(op, format, variant);
                break;
            }
        }
    }
}

TEST(SpecialValues, OperationsEqualLibm)
{
    for (unsigned number = 0; number < IR_OP_COUNT; number++) {
        const ir_op op = ir_op(number);
        const ir_op_info &info = gll_ir_ops[op];
        bool takes_one_type = info.signature == IR_SIG_SAME || info.signature == IR_SIG_COMPARE ||
                              info.signature == IR_SIG_TO_INT;
        if (!takes_one_type || !ir_base_in(IR_FLOAT, info.types) || info.flags & IR_OP_CONTEXT)
            continue;
        ASSERT_TRUE(OPERATIONS.count(op)) << "no reference for " << info.spelling;
        for (const Format &format : FORMATS) {
            if (format.width == 64 && !ir_base_in(IR_DOUBLE, info.types))
                continue;
            // With three operands there would be too many variants.
            unsigned constants = info.operand_count < 3 ? info.operand_count : 0;
            check_operation(op, format, all_cases(format, info.operand_count),
                            one_constant_at_most(format, constants));
            check_operation(op, format, {{format}}, only_constants(format, constants));
        }
    }
}

// The loop hides from the translator that both operands are constants, so a later phase folds them.
TEST(SpecialValues, AFoldSkipsANanThatALoopCarries)
{
    support::Shader shader = support::read_shader(R"(
        (declare (binding=0 shader_storage) (array float 3) src)
        (declare (binding=1 shader_storage) (array float 2) dst)
        (function main (signature void (parameters) (
          (declare () vec2 pair)
          (declare () float count)
          (assign (xy) (var_ref pair) (constant vec2 (2 nan)))
          (loop (
            (assign (x) (array_ref (var_ref dst) (constant int (0)))
              (expression float min (swiz x (var_ref pair)) (swiz y (var_ref pair))))
            (assign (x) (array_ref (var_ref dst) (constant int (1)))
              (expression float max (swiz x (var_ref pair)) (swiz y (var_ref pair))))
            (assign (xy) (var_ref pair) (var_ref pair))
            (assign (x) (var_ref count) (expression float + (var_ref count) (constant float (1))))
            (if (expression bool >= (var_ref count) (array_ref (var_ref src) (constant int (0))))
              (break) ())))))))");
    const Format &single = FORMATS[1];
    for (const char *target : TARGETS)
        for (double found : run(shader, target, single, {{single, 3}}, 2))
            EXPECT_EQ(found, 2) << target;
}

// ---- Built-ins ----

support::Shader built_in_shader(const BuiltIn &built_in, const Format &format)
{
    std::string text = std::string("#version 450\n#define T ") + format.scalar + "\n#define V " +
                       format.pair + R"(
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(local_size_x = 64) in;
        layout(std430, binding = 0) buffer In { T src[]; };
        layout(std430, binding = 1) buffer Out { T dst[]; };
        void main() {
            uint i = gl_GlobalInvocationID.x;
            T x = src[3 * i], y = src[3 * i + 1], z = src[3 * i + 2];
            dst[i] = )" +
                       built_in.expression + "; }";
    return support::read_shader(support::spirv_of(text));
}

void check_built_in(const BuiltIn &built_in, const Format &format)
{
    std::string_view text = built_in.expression;
    unsigned count = text.find('z') != text.npos ? 3 : text.find('y') != text.npos ? 2 : 1;
    std::vector<Operands> cases = all_cases(format, count);
    support::Shader shader = built_in_shader(built_in, format);
    std::vector<double> wanted = run(shader, "interp", format, cases, 1);
    for (size_t i = 0; built_in.function.reference && i < cases.size(); i++) {
        // GLSL defines these by formulas, which may overflow on the way.
        if (text.find("h(x)") == text.npos || std::fabs(cases[i].x) != format.largest)
            wanted[i] = cases[i].round(built_in.function.reference(cases[i]));
    }
    for (const char *target : TARGETS) {
        std::vector<double> found = run(shader, target, format, cases, 1);
        for (size_t i = 0; i < found.size(); i++) {
            const Operands &o = cases[i];
            if (!agrees(o, built_in.function.latitude, wanted[i], found[i])) {
                ADD_FAILURE() << target << ": " << format.scalar << ' ' << text << " of " << o.x
                              << ", " << o.y << ", " << o.z << " is " << found[i] << ", not "
                              << wanted[i];
                break;
            }
        }
    }
}

TEST(SpecialValues, BuiltInsEqualLibmOrTheirFormulas)
{
    for (const BuiltIn &built_in : BUILT_INS)
        for (const Format &format : FORMATS)
            if (format.width <= built_in.widest)
                check_built_in(built_in, format);
}

} // namespace
