"""What the passes leave is printed so that it reads back, and means the same."""

import unittest

from support import Case

OUTPUT = "(declare (shader_out) int o)"


def main(code: str) -> str:
    return f"(function main (signature void (parameters) ({code})))"


class Printing(Case):
    def printed(self, text: str, *options: str) -> str:
        return self.write("printed.ir", self.lower(*options, self.write("a.ir", f"({text})")))

    def test_a_global_that_is_used_above_its_declaration(self) -> None:
        text = f"""(call set ()) {OUTPUT}
            (function set (signature void (parameters) (
                (assign (x) (var_ref o) (constant int (7)))))) {main("")}"""
        self.assertEqual(self.results(self.printed(text, "--passes=inline")), {"o": "7"})

    def test_a_struct_in_the_place_of_one_with_other_names(self) -> None:
        text = f"""(structure () A (member () int x) (member () int y))
            (structure () B (member () int y) (member () int x))
            (declare (uniform) A a) {OUTPUT}""" + main("""
            (declare () A copy) (assign () (var_ref copy) (var_ref a))
            (declare () B b) (assign () (var_ref b) (var_ref copy))
            (assign (x) (var_ref o) (record_ref (var_ref b) y))""")
        printed = self.printed(text, "--passes=propagate")
        self.assertEqual(self.results(printed, "--set=a.x=1", "--set=a.y=2"), {"o": "1"})

    def test_a_struct_beside_an_undefined_namesake(self) -> None:
        text = """(structure () S@7 (member () int x)) (declare (uniform) S@7 defined)
            (declare (uniform) S plain) (declare (uniform) S@1 numbered)"""
        self.assertIn("(declare (uniform) S@2 defined)", self.lower(self.printed(text)))


if __name__ == "__main__":
    unittest.main()
