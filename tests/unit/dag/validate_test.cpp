// The DAG's validator accepts a sound graph in each form, and refuses each way of spoiling it.
#include "support/support.h"

#include <gtest/gtest.h>

extern "C" {
#include "backend/dag/validate/validate.h"
}

namespace
{

const uint8_t SCALAR = DAG_UNIFORM | DAG_SCALAR;

/* x = group_id + local_id;
 * if (group_id == 1) y = buffer[x] + 1; else y = x;
 * for (n = 1; n != group_id; n += 1) {}
 * buffer[n] = y; */
struct Graph {
    dag_form form;
    dag_target target = {};
    std::vector<dag_node> nodes = {dag_node{}};
    dag_ref one, yes, group, local, x, test, if_, load, sum, else_, end_if, y;
    dag_ref loop, n, ends, break_if, next, end_loop, last, store;

    explicit Graph(dag_form wanted) : form(wanted)
    {
        bool is_first = form == DAG_INVOCATION_GRAPH;
        target.hardware_launch = target.scalar[DAG_ieq] = target.scalar[DAG_iadd] = true;
        one = add(DAG_const, DAG_WORD, SCALAR, {});
        yes = add(DAG_const, DAG_BOOL, SCALAR, {});
        nodes[one].bits = nodes[yes].bits = 1;
        group = add(DAG_group_id, DAG_WORD, SCALAR, {});
        local = add(DAG_local_id, DAG_WORD, 0, {});
        x = add(DAG_iadd, DAG_WORD, 0, {group, local});
        test = add(DAG_ieq, DAG_BOOL, SCALAR, {group, one});

        if_ = marker(0, DAG_if, {test});
        load = access(DAG_load, DAG_WORD, {x});
        sum = add(DAG_iadd, DAG_WORD, 0, {load, one});
        else_ = marker(if_, DAG_else, {});
        end_if = marker(else_, DAG_end_if, {});
        y = is_first ? add(DAG_merge, DAG_WORD, 0, {test, sum, x})
                     : add(DAG_phi, DAG_WORD, 0, {sum, x});

        loop = marker(0, DAG_loop, {});
        last = n = add(DAG_phi, DAG_WORD, SCALAR, {one, one});
        ends = add(DAG_ieq, DAG_BOOL, SCALAR, {n, group});
        break_if = marker(loop, DAG_break_if, {ends});
        next = add(DAG_iadd, DAG_WORD, SCALAR, {n, one});
        rewire(n, 1, next);
        end_loop = marker(break_if, DAG_end_loop, is_first ? Refs{ends} : Refs{});
        if (form != DAG_PROGRAM) {
            last = add(DAG_exit, DAG_WORD, SCALAR, is_first ? Refs{n, next} : Refs{n});
            nodes[last].marker.next = loop;
        }
        store = access(DAG_store, DAG_VOID, {last, y, yes});
    }

    using Refs = std::vector<dag_ref>;

    dag_node &operator[](dag_ref ref)
    {
        return nodes[ref];
    }

    dag_ref add(dag_op op, dag_type type, uint8_t flags, const Refs &operands)
    {
        dag_node node = {uint8_t(op), uint8_t(type), flags, uint8_t(operands.size())};
        for (size_t i = 0; i < operands.size(); i++)
            nodes[node.src[i] = operands[i]].uses++;
        nodes.push_back(node);
        return dag_ref(nodes.size() - 1);
    }

    dag_ref marker(dag_ref previous, dag_op op, const Refs &operands)
    {
        dag_ref ref = add(op, DAG_VOID, 0, operands);
        if (previous)
            nodes[previous].marker.next = ref;
        return ref;
    }

    dag_ref access(dag_op op, dag_type type, const Refs &operands)
    {
        dag_ref ref = add(op, type, 0, operands);
        nodes[ref].access.space = DAG_BUFFER;
        nodes[ref].access.bytes = 4;
        return ref;
    }

    // Keeps a new word alive.
    dag_ref stored(dag_ref value)
    {
        access(DAG_store, DAG_VOID, {x, value, yes});
        return value;
    }

    void rewire(dag_ref user, unsigned index, dag_ref operand)
    {
        nodes[nodes[user].src[index]].uses--;
        nodes[nodes[user].src[index] = operand].uses++;
    }

    std::string fault()
    {
        auto validate = [](gll_job *job, void *context) {
            const Graph *g = static_cast<Graph *>(context);
            ir_interface interface = {};
            interface.slots.count = 1;
            dag_program program = {g->form, nullptr, g->nodes.data(), uint32_t(g->nodes.size()),
                                   &interface};
            gll_dag_validate(job, &program, &g->target);
        };
        gll_error error = support::no_error();
        gll_status status = gll_job_run_once(0, validate, this, &error);
        EXPECT_TRUE(status == GLL_OK || status == GLL_ERROR_INTERNAL);
        return status == GLL_OK ? "" : error.message;
    }
};

enum {
    PROGRAM = 1 << DAG_PROGRAM,
    INVOCATION = 1 << DAG_INVOCATION_GRAPH,
    VECTOR = 1 << DAG_VECTOR_GRAPH,
    ALL = PROGRAM | INVOCATION | VECTOR,
};

// `spoil` returns the node that the error must name.
void refused(unsigned forms, const char *fault, dag_ref (*spoil)(Graph &))
{
    for (dag_form form : {DAG_PROGRAM, DAG_INVOCATION_GRAPH, DAG_VECTOR_GRAPH}) {
        if (!(forms >> form & 1))
            continue;
        Graph g(form);
        std::string name = "%" + std::to_string(spoil(g)) + " (", message = g.fault();
        EXPECT_NE(message.find(name), message.npos) << name << fault << ": " << message;
        EXPECT_NE(message.find(fault), message.npos) << fault << ": " << message;
    }
}

#define REFUSED(forms, fault, culprit, ...)                                                        \
    refused(forms, fault, [](Graph &g) -> dag_ref {                                                \
        __VA_ARGS__;                                                                               \
        return culprit;                                                                            \
    })

TEST(Validator, AcceptsEachForm)
{
    for (dag_form form : {DAG_PROGRAM, DAG_INVOCATION_GRAPH, DAG_VECTOR_GRAPH})
        EXPECT_EQ(Graph(form).fault(), "");
}

TEST(Validator, OperandsAndTypes)
{
    REFUSED(ALL, "is no operation", g.x, g[g.x].op = DAG_OP_COUNT);
    REFUSED(ALL, "is no node", g.x, g[g.x].src[1] = 0);
    REFUSED(ALL, "is no node", g.x, g[g.x].src[1] = 1000);
    REFUSED(ALL, "number of operands", g.x, g[g.x].count = 5);
    REFUSED(ALL, "number of operands", g.x, g[g.x].op = DAG_inot);
    REFUSED(ALL, "has the wrong type", g.x, g[g.x].type = DAG_DOUBLE);
    REFUSED(ALL, "operand of the wrong type", g.sum, g.rewire(g.sum, 1, g.yes));
    REFUSED(ALL, "operand of the wrong type", g.n, g.rewire(g.n, 0, g.yes));
    REFUSED(ALL, "constant first", g.sum, std::swap(g[g.sum].src[0], g[g.sum].src[1]));
    REFUSED(ALL, "fast math", g.x, g[g.x].op = DAG_fadd, g[g.x].flags = DAG_FAST_MATH);
    REFUSED(PROGRAM | VECTOR, "another form", g.y, g[g.y].op = DAG_merge);
    REFUSED(INVOCATION, "another form", g.stored(g.add(DAG_broadcast, DAG_WORD, 0, {g.group})), );
}

TEST(Validator, WhatTheTargetHas)
{
    REFUSED(ALL, "target lacks", g.x, g[g.x].op = DAG_umin);
    REFUSED(ALL, "target lacks", g.local, g.target.hardware_launch = false);
    REFUSED(ALL, "target lacks", g.stored(g.add(DAG_uadd_sat, DAG_WORD, 0, {g.x, g.y, g.one})), );
}

TEST(Validator, Memory)
{
    REFUSED(ALL, "memory that it may not", g.load, g[g.load].access.slot = 1);
    REFUSED(ALL, "memory that it may not", g.load, g[g.load].access.space = DAG_TABLE);
    REFUSED(ALL, "memory that it may not", g.load, g[g.load].access.space = DAG_PRIVATE);
    REFUSED(ALL, "memory that it may not", g.store, g[g.store].access.space = DAG_READ_ONLY);
    REFUSED(ALL, "memory that it may not", g.load, g.target.memoises = true,
            g[g.load].access.space = DAG_MEMO);
    REFUSED(ALL, "no block", g.load, g[g.load].access.is_block = true);
    REFUSED(ALL, "number of bytes", g.store, g[g.store].access.bytes = 8);
    REFUSED(ALL, "lane stride", g.store, g[g.store].access.lane_stride = 4);
    REFUSED(ALL, "lane stride", g.load, g.target.strided = true, g[g.load].access.lane_stride = 4);
}

TEST(Validator, Units)
{
    const unsigned LATE = PROGRAM | VECTOR;
    REFUSED(LATE, "cannot be uniform", g.local, g[g.local].flags = DAG_UNIFORM);
    REFUSED(LATE, "an operand is not", g.x, g[g.x].flags = DAG_UNIFORM);
    REFUSED(LATE, "but not uniform", g.test, g[g.test].flags = DAG_SCALAR);
    REFUSED(LATE, "scalar unit lacks", g.test, g.target.scalar[DAG_ieq] = false);
    REFUSED(LATE, "must be scalar", g.one, g[g.one].flags = DAG_UNIFORM);
    REFUSED(LATE, "needs a scalar operand", g.if_, g[g.test].flags = DAG_UNIFORM);
    REFUSED(LATE, "without a broadcast", g.x, g.target.broadcasts_words = true);
    REFUSED(LATE, "without a broadcast", g.store, g.stored(g.x), g.rewire(g.store, 2, g.test));
    REFUSED(
        LATE, "broadcast address",
        g.access(DAG_store, DAG_VOID, {g.add(DAG_broadcast, DAG_WORD, 0, {g.n}), g.x, g.yes}), );
}

TEST(Validator, Nesting)
{
    REFUSED(ALL, "badly nested", g.else_, g[g.else_].op = DAG_end_if);
    REFUSED(ALL, "badly nested", g.marker(0, DAG_else, {}), );
    REFUSED(ALL, "never ends", g.marker(0, DAG_loop, {}), );
    REFUSED(INVOCATION | VECTOR, "wrong marker", g.if_, g[g.if_].marker.next = g.end_if);
    REFUSED(INVOCATION | VECTOR, "wrong marker", g.last, g[g.last].marker.next = g.if_);
    REFUSED(ALL, "apart from its marker", g.stored(g.add(DAG_phi, DAG_WORD, 0, {g.x, g.y})), );
    REFUSED(INVOCATION, "another condition", g.y, g.rewire(g.y, 0, g.yes));
}

TEST(Validator, Dominance)
{
    const char *fault = "does not dominate";
    // A later node, an arm's value after the if, and a value of the other arm.
    REFUSED(ALL, fault, g.x, g.rewire(g.x, 0, g.y));
    REFUSED(ALL, fault, g.store + 1, g.stored(g.sum));
    REFUSED(ALL, fault, g.y, g.rewire(g.y, g[g.y].count - 1, g.sum));
    // A loop's own value on entry, and its BODY's after it.
    REFUSED(ALL, fault, g.n, g.rewire(g.n, 0, g.next));
    REFUSED(ALL, fault, g.store + 1, g.stored(g.next));
    // Only the program may use a loop's HEAD without an exit.
    REFUSED(INVOCATION | VECTOR, fault, g.store + 1, g.stored(g.n));
}

// The vectoriser makes the broadcast of a first arm's value after the `else`.
TEST(Validator, AFloatingNodeMayBeMadeOutsideItsArm)
{
    Graph g(DAG_VECTOR_GRAPH);
    dag_ref opening = g.marker(0, DAG_if, {g.test});
    dag_ref load = g.access(DAG_load, DAG_WORD, {g.x});
    dag_ref otherwise = g.marker(opening, DAG_else, {});
    dag_ref other_load = g.stored(g.access(DAG_load, DAG_WORD, {g.x}));
    dag_ref sum = g.add(DAG_iadd, DAG_WORD, 0, {load, g.x});
    g.marker(otherwise, DAG_end_if, {});
    g.stored(g.add(DAG_phi, DAG_WORD, 0, {sum, g.x}));
    EXPECT_EQ(g.fault(), "");

    g.rewire(sum, 1, other_load);
    EXPECT_NE(g.fault().find("(iadd) has an operand that does not dominate"), std::string::npos);
}

TEST(Validator, TheProgramsOrder)
{
    REFUSED(ALL, "use count", g.x, g[g.x].uses++);
    REFUSED(PROGRAM, "is dead", g.add(DAG_group_count, DAG_WORD, SCALAR, {}), );
    REFUSED(PROGRAM, "after an operation", g.stored(g.add(DAG_undef, DAG_WORD, SCALAR, {})), );
    REFUSED(PROGRAM, "apart from its partner", g.x, g[g.x].partner = g.sum);
}

TEST(Validator, PartsOfAWideLoad)
{
    static const auto wide_load = [](Graph &g, uint8_t parts) {
        dag_ref load = g.access(DAG_load_wide, DAG_VOID, {g.x});
        g[load].access.bytes = 8;
        g[load].access.parts = parts;
        return load;
    };
    REFUSED(PROGRAM, "not among", g.stored(g.add(DAG_part, DAG_WORD, 0, {wide_load(g, 2)})), );
    REFUSED(PROGRAM, "apart from its load", g.stored(g.add(DAG_part, DAG_WORD, 0, {load})),
            dag_ref load = wide_load(g, 3);
            g.stored(g.x));
}

} // namespace
