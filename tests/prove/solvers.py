"""Runs z3 and cvc5."""
import resource
import shutil
import signal
import subprocess

SOLVERS = {
    "z3": ["z3", "-in"],
    "cvc5": ["cvc5", "--lang=smt2", "--fp-exp"],
}


def are_installed() -> bool:
    return all(shutil.which(command[0]) for command in SOLVERS.values())


def solve(solver: str, query: str, limit: int) -> str:
    """Returns what the solver prints, or "a timeout". The limit is in seconds of processor time, so
    that a busy machine fails no proof."""
    with subprocess.Popen(SOLVERS[solver], text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT) as process:
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (limit, limit))
        answer = process.communicate(query)[0].strip()
    return "a timeout" if process.returncode == -signal.SIGKILL else answer
