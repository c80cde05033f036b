"""Writes GLSL, and has glslang judge it."""

from support import Case


class WriteCase(Case):
    def written(self, name: str, source: str, *options: str, vulkan: bool = False) -> str:
        """Leaves the text in out.STAGE. The name is a.STAGE, or STAGE.ir for IR text."""
        stage = name.removesuffix(".ir").split(".")[-1]
        text = self.lower("--emit=glsl", f"--stage={stage}", *options, self.write(name, source))
        self.tool("glslangValidator", *(["-V"] if vulkan else []), self.write(f"out.{stage}", text))
        return text

    def refused(self, name: str, source: str, *options: str) -> str:
        stage = name.removesuffix(".ir").split(".")[-1]
        return self.refusal("--emit=glsl", f"--stage={stage}", *options, self.write(name, source))


def shader(declarations: str, code: str) -> str:
    """IR text."""
    return f"({declarations} (function main (signature void (parameters) ({code}))))"
