// The DAG's constructor: every rule can fire, known bits are true, and division is exact.
#include "support/support.h"

#include <gtest/gtest.h>
#include <random>

extern "C" {
#include "backend/dag/graph/graph.h"
#include "backend/dag/rules/rule.h"

dag_ref gll_dag_componentwise(dag_graph *g, ir_op op, ir_base base, const dag_ref operands[4]);
}

namespace
{

const uint32_t EDGES[] = {0,          1,          2,          3,          4,         8,
                          16,         24,         31,         32,         0xff,      0xffff,
                          0x7fffffff, 0x80000000, 0xffffffff, 0x40400000, 0x40000000};

uint32_t edge(std::mt19937 &random)
{
    return EDGES[random() % UTIL_COUNT(EDGES)];
}

uint32_t any_word(std::mt19937 &random)
{
    return random() % 4 ? random() >> random() % 32 ^ -(random() % 4 == 0) : edge(random);
}

dag_target with_everything(bool has = true)
{
    dag_target target = {};
    std::fill(std::begin(target.has), std::end(target.has), has);
    return target;
}

dag_graph start(gll_job *job, const dag_target *target)
{
    dag_graph g = {};
    g.arena = job->arena;
    g.target = target;
    gll_dag_start(&g, 0);
    return g;
}

dag_ref unknown(dag_graph *g, dag_type type, uint32_t maximum)
{
    dag_node node = {};
    node.op = DAG_local_id;
    node.type = type;
    node.maximum = maximum;
    return gll_dag_append(g, &node);
}

dag_type operand_type(unsigned op, unsigned index)
{
    const dag_op_info &info = gll_dag_ops[op];
    if (index == 0 && info.flags & DAG_OP_CHOOSES)
        return DAG_BOOL;
    return index == 1 && info.flags & DAG_OP_SCALES ? DAG_WORD : dag_type(info.operand_type);
}

// Makes what a pattern describes with the real constructor, so that a rule for a form that never
// survives it cannot fire.
struct Instance {
    dag_graph *g;
    std::mt19937 &random;
    dag_ref variables[DAG_VARIABLE_COUNT] = {};

    dag_node operation(const dag_term &term)
    {
        dag_node node = {};
        node.op = term.kind;
        node.flags = g->fast_math;
        node.count = gll_dag_ops[term.kind].operand_count;
        for (unsigned i = 0; i < node.count; i++)
            node.src[i] = make(term.operands[i], operand_type(term.kind, i));
        return node;
    }

    dag_ref make(const dag_term &term, dag_type type)
    {
        if (term.kind == DAG_TERM_LITERAL)
            return gll_dag_constant(g, type, term.value);
        if (term.kind == DAG_undef)
            return gll_dag_undef(g, type);
        if (term.kind == DAG_TERM_ONCE) {
            dag_ref only = make(*term.operands, type);
            g->nodes[only].uses = 1;
            return only;
        }
        if (term.kind < DAG_OP_COUNT) {
            dag_node node = operation(term);
            return gll_dag_op(g, dag_op(node.op), node.src[0], node.src[1], node.src[2]);
        }
        dag_ref &variable = variables[term.value];
        if (!variable)
            variable = term.kind == DAG_TERM_CONSTANT
                           ? gll_dag_constant(g, type, edge(random))
                           : unknown(g, type, random() % 2 ? UINT32_MAX : 3);
        return variable;
    }
};

bool fires(gll_job *job, const dag_rule *list, const dag_rule *rule)
{
    std::mt19937 random(1);
    dag_target target = with_everything();
    dag_graph g = start(job, &target);
    for (unsigned attempt = 0; attempt < 5000; attempt++) {
        for (dag_op op : {DAG_imax, DAG_fsat, DAG_ffma})
            target.has[op] = rule->needs == op || attempt % 2;
        g.fast_math = rule->fast_math ? DAG_FAST_MATH : 0;
        dag_node root = Instance{&g, random}.operation(rule->match);
        dag_match match;
        if (gll_dag_first_rule(&target, list, g.nodes, &root, &match) == rule)
            return true;
    }
    return false;
}

TEST(Rules, EachFiresAheadOfTheOthers)
{
    support::in_job([](gll_job *job) {
        for (auto table : {gll_dag_integer_folds, gll_dag_logic_folds, gll_dag_float_folds,
                           gll_dag_late_folds, gll_dag_expansions})
            for (unsigned op = 0; op < DAG_OP_COUNT; op++)
                for (const dag_rule *rule = table[op]; rule && rule->name; rule++) {
                    EXPECT_EQ(rule->match.kind, op) << rule->name;
                    EXPECT_TRUE(fires(job, table[op], rule)) << rule->name;
                }
    });
}

TEST(Rules, EachOperationHasOneListOfFolds)
{
    for (unsigned op = 0; op < DAG_OP_COUNT; op++)
        EXPECT_LE(
            !!gll_dag_integer_folds[op] + !!gll_dag_logic_folds[op] + !!gll_dag_float_folds[op], 1)
            << gll_dag_ops[op].name;
}

// Runs a graph of pure nodes, whose unknowns take the given values in turn.
std::vector<uint64_t> evaluate(const dag_graph &g, const std::vector<uint32_t> &unknowns)
{
    std::vector<uint64_t> values(g.count);
    auto next = unknowns.begin();
    for (dag_ref ref = 1; ref < g.count; ref++) {
        const dag_node &node = g.nodes[ref];
        uint64_t operands[] = {values[node.src[0]], values[node.src[1]], values[node.src[2]]};
        values[ref] = node.op == DAG_const      ? node.bits
                      : node.op == DAG_local_id ? *next++
                                                : gll_dag_evaluate(dag_op(node.op), operands);
    }
    return values;
}

TEST(KnownBits, HoldForRandomExpressions)
{
    static const dag_op OPS[] = {DAG_iadd,      DAG_isub, DAG_imul,      DAG_umul_high, DAG_iand,
                                 DAG_ior,       DAG_ixor, DAG_ishl,      DAG_ushr,      DAG_ishr,
                                 DAG_imin,      DAG_imax, DAG_umin,      DAG_umax,      DAG_inot,
                                 DAG_bit_count, DAG_fabs, DAG_bit_select};
    std::mt19937 random(2);
    dag_target target = with_everything();
    for (unsigned round = 0; round < 1000 && !HasFailure(); round++)
        support::in_job([&](gll_job *job) {
            dag_graph g = start(job, &target);
            std::vector<dag_ref> refs;
            std::vector<uint32_t> unknowns, expected;
            for (unsigned i = 0; i < 4; i++) {
                uint32_t a = any_word(random), b = any_word(random);
                refs.insert(refs.end(),
                            {unknown(&g, DAG_WORD, std::max({a, b, 1u})), dag_word(&g, b)});
                expected.insert(expected.end(), {a, b});
                unknowns.push_back(a);
            }
            for (unsigned i = 0; i < 40; i++) {
                dag_op op = OPS[random() % UTIL_COUNT(OPS)];
                dag_ref x[3] = {};
                uint64_t values[3] = {};
                for (unsigned k = 0; k < gll_dag_ops[op].operand_count; k++) {
                    size_t chosen = random() % refs.size();
                    x[k] = refs[chosen];
                    values[k] = expected[chosen];
                }
                if (dag_op_is(op, DAG_OP_SHIFTS) && values[1] > 31)
                    x[1] = dag_word(&g, values[1] %= 32);
                refs.push_back(gll_dag_op(&g, op, x[0], x[1], x[2]));
                expected.push_back(gll_dag_evaluate(op, values));
            }
            std::vector<uint64_t> values = evaluate(g, unknowns);
            for (size_t i = 0; i < refs.size(); i++) {
                const dag_node &node = g.nodes[refs[i]];
                ASSERT_EQ(values[refs[i]], expected[i]) << gll_dag_ops[node.op].name;
                ASSERT_EQ(expected[i] & ~node.possible, 0u) << gll_dag_ops[node.op].name;
                ASSERT_LE(expected[i], node.maximum) << gll_dag_ops[node.op].name;
            }
        });
}

TEST(Division, EqualsCsOnEachKindOfTarget)
{
    std::mt19937 random(3);
    for (unsigned round = 0; round < 4000 && !HasFailure(); round++)
        support::in_job([&](gll_job *job) {
            bool is_signed = round & 1, is_constant = round & 2;
            dag_target target = with_everything(round & 4);
            target.has[DAG_udiv] = target.has[DAG_idiv] = false;
            dag_graph g = start(job, &target);
            uint32_t divisor = std::max(any_word(random), 1u);
            uint32_t maximum = round & 8 ? UINT32_MAX : std::max(any_word(random), 1u);
            dag_ref a = unknown(&g, DAG_WORD, maximum), b = unknown(&g, DAG_WORD, UINT32_MAX);
            dag_ref operands[4] = {a, is_constant ? dag_word(&g, divisor) : b};
            ir_base base = is_signed ? IR_INT : IR_UINT;
            dag_ref quotient = gll_dag_componentwise(&g, IR_div, base, operands);
            dag_ref remainder = gll_dag_componentwise(&g, IR_mod, base, operands);

            uint32_t multiple = maximum / divisor * divisor;
            for (uint32_t dividend :
                 {maximum, multiple, multiple - 1, any_word(random), 0x80000000}) {
                if (dividend > maximum || (is_signed && dividend == 0x80000000 && !~divisor))
                    continue;
                uint32_t expected =
                    is_signed ? int32_t(dividend) / int32_t(divisor) : dividend / divisor;
                std::vector<uint64_t> values = evaluate(g, {dividend, divisor});
                ASSERT_EQ(values[remainder], dividend - expected * divisor);
                ASSERT_EQ(values[quotient], expected)
                    << dividend << " / " << divisor << " in round " << round;
            }
        });
}

} // namespace
