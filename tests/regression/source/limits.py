"""Input past a limit is refused by that limit's name, and input below it works."""

import resource
import unittest

from support import Case

ADAPTERS_STACK_SIZE = 8 << 20
NESTING = "limit of 1000 levels"
EXPANSION = "macros expand to more than the limit of 4194304 tokens"
COPYING = "limit of 16384 elements"


def limit_stack():
    resource.setrlimit(resource.RLIMIT_STACK, (ADAPTERS_STACK_SIZE, ADAPTERS_STACK_SIZE))


def chain(pattern, count):
    """The pattern once for each i, where j is i + 1."""
    return "".join(pattern.format(i=i, j=i + 1) for i in range(count))


def doubling_structs(count):
    return "struct S0 { int p, q; };" + chain("struct S{j} {{ S{i} p, q; }};", count)


def calls(count):
    return "int f0() { return 1; }" + chain("int f{j}() {{ return f{i}(); }}", count)


class Limits(Case):
    def source(self, body, before=""):
        return self.write("a.frag", f"#version 450\n{before}\n"
                                    f"in float x; out int o; void main() {{ {body} }}\n")

    def refused(self, limit, *parts):
        error = self.refusal("--emit=ir", self.source(*parts), preexec_fn=limit_stack)
        self.assertIn(limit, error.splitlines()[0])

    def value(self, *parts, x=0):
        output = self.lower("run", self.source(*parts), "--set", f"x={x}", preexec_fn=limit_stack)
        return int(output.removeprefix("o = "))


class Nesting(Limits):
    def test_a_long_sum(self):
        self.refused(NESTING, "o = int(x" + "+x" * 50000 + ");")

    def test_other_deep_expressions(self):
        for deep in ["o" + ", o" * 50000, "o = " * 50000 + "1", "- " * 50000 + "o",
                     "x" + ".x" * 50000, "o > 0 ? 1 : " * 20000 + "0",
                     "(" * 50000 + "o" + ")" * 50000, "abs(" * 5000 + "o" + ")" * 5000]:
            self.refused(NESTING, deep + ";")
        self.refused(NESTING, "o = S(S(S(S(o))));", "#define S(a) a" + " + 1" * 900)

    def test_wide_expressions_are_not_deep(self):
        self.assertEqual(self.value("o = int(x" + " + x * x" * 990 + ");", x=1), 991)
        self.assertEqual(self.value("int a" + chain(", a{i} = {i}", 2000) + "; o = a1999;"), 1999)
        self.assertEqual(self.value("o = t[int(x)];", "int t[] = int[](" + chain("{i}, ", 2000)
                                    + "0);", x=1500), 1500)

    def test_else_if_past_the_limit(self):
        self.refused(NESTING, chain("if (x == {i}) o = {i}; else ", 5000) + "o = 0;")

    def test_other_deep_statements(self):
        for opening in ["{", "while (x > 0) ", "do ", "switch (o) { case 0: "]:
            self.refused(NESTING, opening * 5000)

    def test_else_if_below_the_limit(self):
        ladder = chain("if (x == {i}) o = {i}; else ", 900) + "o = 0;"
        self.assertEqual(self.value(ladder, x=899), 899)
        self.assertIn("899", self.lower("--target=gl330", "a.frag", preexec_fn=limit_stack))

    def test_braces_are_no_second_level(self):
        ladder = chain("if (x == {i}) {{ o = {i}; }} else {{ o = 0; ", 990) + "}" * 990
        self.assertEqual(self.value(ladder, x=989), 989)

    def test_calls(self):
        self.assertEqual(self.value("o = f900();", calls(900)), 1)
        self.refused(NESTING, "o = f5000();", calls(5000))


class Macros(Limits):
    def test_a_chain_through_arguments(self):
        macros = "#define M0(s) s\n" + chain("#define M{j}(s) M0(M{i}(s))\n", 20000)
        self.refused(NESTING, "M20000(o++;)", macros)
        self.assertEqual(self.value("M990(o = 3;)", macros), 3)

    def test_doubling_definitions(self):
        macros = chain("#define M{j} M{i} M{i}\n", 40)
        self.refused("limit of 1048576 tokens", "M40", macros + "#define M0 o++;")
        self.refused(EXPANSION, "M40", macros + "#define M0")
        self.refused(EXPANSION, "", macros + "#define M0 +1\n#if M40\n#endif")
        self.assertEqual(self.value("o = 0; M10", macros + "#define M0 o++;"), 1024)

    def test_doubling_arguments(self):
        self.refused(EXPANSION, "D(" * 32 + "o++;" + ")" * 32, "#define D(s) s s")

    def test_doubling_a_token(self):
        self.refused("limit of 1024 bytes", "D(" * 40 + "o" + ")" * 40,
                     "#define C(s) s ## s\n#define D(s) C(s)")

    def test_doubling_includes(self):
        for i in range(40):
            self.write(f"{i}.h", f'#include "{i + 1}.h"\n' * 2)
        self.write("40.h", "")
        self.refused("limit of 10000 files", "", '#include "0.h"')


class Sizes(Limits):
    def test_doubling_structs(self):
        self.refused("limit of 65536 members", "S34 s; o = s" + ".q" * 35 + ";",
                     doubling_structs(34))
        self.assertEqual(self.value("S9 s; o = s" + ".q" * 10 + " = 4;", doubling_structs(9)), 4)

    def test_other_large_structs(self):
        self.refused("limit of 64 levels", "",
                     "struct S0 { int p; };" + chain("struct S{j} {{ S{i} p[1]; }};", 50000))
        self.refused("limit of 16383 members", "", "uniform U {" + chain("int m{i};", 50000) + "};")

    def test_doubling_constants(self):
        arrays = "".join(f"const int a{i + 1}{'[2]' * (i + 1)} = {{a{i}, a{i}}};"
                         for i in range(34))
        self.refused("limit of 4194304 values", "", "const int a0 = 1;" + arrays)

    def test_long_constants_that_are_often_used(self):
        table = "const int a[] = {" + "1, " * 30000 + "1}; const int b[][] = {a, a};"
        for use in ["o = int(a == a);", "o = int(b[0] == b[1]);"]:
            self.refused("limit of 4194304 values", use * 1000, table)
        self.assertEqual(self.value("o = 0;" + "o += a[7] + a.length();" * 1000, table), 30002000)

    def test_many_uniforms(self):
        self.refused("limit of 16384 inputs", "", chain("uniform sampler2D s{i};", 20000))

    def test_a_copy_from_a_block(self):
        self.refused(COPYING, "int t[20000000] = p; o = t[o];", "buffer B { int p[20000000]; };")

    def test_other_uses_of_a_whole_array(self):
        before = ("const int N = int(1e6); buffer B { int p[N]; }; int t[N];"
                  "int f(int a[N]) { return a[0]; }")
        for use in ["p = t;", "o = f(p);", "o = int(t == t);"]:
            self.refused(COPYING, use, before)
        self.assertIn("1000000", self.lower("--emit=ir", self.source("o = p[o] + p.length();",
                                                                     before)))

    def test_a_long_uniform(self):
        self.refused("limit of 16777216 elements", "o = u[o];", "uniform int u[2000000000];")

    def test_long_functions_and_lists(self):
        self.refused("limit of 20000 branches", "if (x > o) o++;" * 100000)
        self.refused("limit of 16383 cases", "switch (o) {" + chain("case {i}:", 20000) + "o++; }")
        self.refused("limit of 65532 items", "int t[] = {" + "1, " * 70000 + "1};")
        self.refused("limit of 8192 pairs", chain("f{i}();", 9000), chain("void f{i}() {{}}", 9000))

    def test_many_tokens(self):
        self.refused("limit of 1048576 tokens", "o++;" * 400000)

    def test_constants_and_types_that_are_many_or_often_used(self):
        table = "const int t[] = {" + chain("{i}, ", 4000) + "0};"
        self.assertEqual(self.value("o = t[int(x)];", table, x=3999), 3999)
        for parts in [[chain("o += {i};", 40000)], ["o += t[o];" * 500, table],
                      ["".join(f"o += {i // 200} * 200 + {i % 200};" for i in range(40000))],
                      [chain("int a{i}[{j}]; a{i}[0] = o;", 25000)]]:
            self.refused("limit of 32768 different constants and types", *parts)

    def test_a_large_struct_that_is_often_used(self):
        members = "{" + chain("int m{i};", 10000) + "}"
        for use, before in [("s = s;", doubling_structs(14) + "S14 r, s;"),
                            ("f();", doubling_structs(14) + "S14 f() { S14 s; return s; }"),
                            ("b.m1++;", f"buffer B {members} b;"),
                            ("m1++;", f"buffer B {members};")]:
            self.refused("limit of 33554432 pairs of a struct's use", use * 5000, before)
        self.assertEqual(self.value("o = m1;" + "o++;" * 5000, f"uniform U {members};"), 5000)

    def test_many_overloads_that_are_often_called(self):
        self.refused("limit of 8388608 pairs of a call and an overload", "f(1);" * 4000,
                     chain("void f(int a[{j}]) {{}}", 4000) + "void f(float a) {}")

    def test_the_most_branches_fit_the_stack(self):
        self.lower("--emit=spirv", self.source("while (x > o) o++;" * 20000), "-o", "a.spv",
                   preexec_fn=limit_stack)


if __name__ == "__main__":
    unittest.main()
