"""Code that was pasted with its prompts, which IPython takes off: `>>> x = 1`, `In [1]: x = 1`."""

import re

from leaklint.sources.excerpt import Excerpt
from leaklint.sources.lines import STRING

_PROMPT = (
    r"(?ms)^[ \t]*+(?:(?P<python>>>>(?!>))|(?P<ipython>(?:\[(?:nav|ins)\] )?In \[[\d ]*+\]:)"
    r"|(?P<more_ipython>\.{3,}+:)|(?P<more_python>\.\.\.))[ \t]?"
    rf"""|{STRING}|\\[^\n]|[#"'][^\n]*+"""
)


def without_prompts(code: Excerpt) -> Excerpt:
    text = code.text
    if ">>>" not in text and "In [" not in text and "...:" not in text:
        return code
    prompts = [token for token in re.finditer(_PROMPT, text) if token.lastgroup]
    # `...` is Python too, so it is a prompt only beside the prompt that it continues.
    kinds = {prompt.lastgroup for prompt in prompts} - {"more_python", "more_ipython"}
    if re.match(r"\s*+(?:[^\n]*+\n[ \t]*+)??\.{3,}+:", text):
        kinds.add("ipython")
    kinds |= {f"more_{kind}" for kind in kinds}
    return code.without(prompt.span() for prompt in prompts if prompt.lastgroup in kinds)
