"""Holds the manual page and the shells' completion to what the command itself says.

Usage: pages.py GLSL-LOWER MANUAL BASH ZSH FISH
"""
import functools
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

COMMAND, MANUAL, BASH, ZSH, FISH = (Path(sys.argv.pop(1)).resolve() for _ in range(5))


def output(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert not done.stderr, done.stderr
    return done.stdout


@functools.cache
def refusal(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True).stderr


OPTIONS = set(re.findall(r"--[a-z-]+", output(COMMAND, "--help")))
PASSES = re.findall(r"^[a-z]\S*", output(COMMAND, "--list-passes"), re.MULTILINE)
TARGETS = re.findall(r"^\S+", output(COMMAND, "--list-targets"), re.MULTILINE)


@unittest.skipUnless(shutil.which("groff"), "groff is not installed")
class Manual(unittest.TestCase):
    def test_it_has_each_option_pass_and_target(self):
        page = output("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rHY=0", MANUAL)
        sections = dict(re.findall(r"^([A-Z ]+)\n(.*?)(?=^\S)", page, re.MULTILINE | re.DOTALL))
        self.assertEqual(set(re.findall(r"^ {7}(?:-\w, )?(--[a-z-]+)", page, re.MULTILINE)),
                         OPTIONS)
        self.assertEqual(re.findall(r"\w+", sections["PASSES"].split(".")[0]), PASSES)
        self.assertEqual(re.findall(r"^ {7}(\S+)", sections["TARGETS"], re.MULTILINE), TARGETS)


class Shell:
    """`offers` gives what the shell offers for the last word of a line, less any `--option=`."""

    def test_each_subcommand_has_its_own_options(self):
        for subcommand in "", "link", "run", "test", "render", "polyfill":
            taken = {option for option in OPTIONS if "is no option of" not in
                     refusal(*subcommand.split(), option, "1", "--none")}
            self.assertEqual(set(self.offers(f"{subcommand} --")), taken, subcommand)
        self.assertIn("polyfill", self.offers("poly"))

    def test_passes_and_targets(self):
        self.assertEqual(set(self.offers("--target=")), set(TARGETS))
        self.assertEqual(set(self.offers("run --passes ")), {"exact", *PASSES})
        self.assertEqual(self.offers("--passes=ldexp,bitc"), ["ldexp,bitcount"])

    def test_values_are_those_that_a_refusal_lists(self):
        for start in "--emit=", "--stage=", "test --via-writer=":
            listed = re.search(r"takes (.*), not", refusal(*f"{start}x".split()))[1]
            self.assertEqual(set(self.offers(start)), set(re.split(", | or ", listed)))


class Bash(Shell, unittest.TestCase):
    def offers(self, line):
        words = re.findall(r"=|[^ =]+|(?<= )$", line)
        script = ('. "$0"; COMP_WORDS=(glsl-lower "$@") COMP_CWORD=$#; _glsl_lower; '
                  'echo "${COMPREPLY[@]}"')
        return output("bash", "-c", script, BASH, *words).split()


@unittest.skipUnless(shutil.which("fish"), "fish is not installed")
class Fish(Shell, unittest.TestCase):
    def offers(self, line):
        text = output("fish", "-c", "source $argv[1]; complete -C $argv[2]", FISH,
                      f"glsl-lower {line}")
        return sorted(set(re.findall(r"^(?:--[a-z-]+=(?=\S))?([^\s=]+)", text, re.MULTILINE)))


@unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
class Zsh(unittest.TestCase):
    def test_it_completes_on_a_terminal(self):
        script = r"""zmodload zsh/zpty; zpty shell zsh -f
            zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -uD"
            zpty -w shell 'glsl-lower() { print -r "<$*>"; exit }'
            zpty -w shell $'glsl-lower ru\t--loop-b\t9 --target=web\t--passes=ldexp,bitc\t'
            zpty -r shell"""
        self.assertIn("<run --loop-budget=9 --target=webgl2 --passes=ldexp,bitcount>",
                      output("zsh", "-fc", script, "zsh", ZSH.parent))


if __name__ == "__main__":
    unittest.main()
