"""The whole shell commands in a lesson's fix and in a model's answer, spelled so that they compare."""

import re
import shlex

from hardwon.lessons.body import fenced_blocks
from hardwon.lessons.model import Block
from hardwon.safety.lexer import HEREDOC, lex

_SHELLS = {"sh", "bash", "zsh", "ksh", "fish", "shell", "powershell", "pwsh", "ps1", "cmd", "bat"}
_TRANSCRIPTS = {"", "text", "console", "shell-session", "terminal"}
_PROMPTED = re.compile(r"(?m)^[ \t]*(?:\([\w.-]+\) )?(?:[$❯]|PS[^>\n]*>) ((?:.*\\\n)*.*)")
_SPAN = re.compile(r"`([^`\n]+)`")
_LIST_MARK = re.compile(r"^\s*(?:[-*+$]|\d+[.)])\s+")
_OPENERS = {"if", "elif", "then", "else", "while", "until", "do", "!"}
_CONTROL = {"fi", "done", "esac", "for", "case", "[", "[["}


def fix_commands(fix: str) -> set[str]:
    """Only code blocks count: a command in a sentence is as often one to avoid."""
    return {command for block, _ in fenced_blocks(fix) for command in _commands(_script(block))}


def answer_commands(answer: str) -> set[str]:
    """Whatever stands as a command: in a code block of any language, in a code span, or alone on a line."""
    answer = answer.replace("\r\n", "\n")
    scripts = [_script(block) or block.text for block, _ in fenced_blocks(answer)]
    # Prose has stray quotes, so each piece is read by itself.
    scripts += [_LIST_MARK.sub("", piece) for piece in _SPAN.findall(answer)]
    scripts += [_LIST_MARK.sub("", line) for line in _prose(answer)]
    return {command for script in scripts for command in _commands(script)}


def _prose(markdown: str) -> list[str]:
    lines = markdown.split("\n")
    for block, end in reversed(fenced_blocks(markdown)):
        del lines[block.line : end]
    return [line for line in lines if "`" not in line]


def _script(block: Block) -> str:
    """Where a block shows prompts, its other lines are output."""
    if block.language not in _SHELLS | _TRANSCRIPTS:
        return ""
    return "\n".join(_PROMPTED.findall(block.text)) or (block.text if block.language in _SHELLS else "")


def _commands(script: str) -> list[str]:
    """A pipeline, a substitution or a here-document belongs to its command; `&&` and `;` separate two."""
    found: list[list[str]] = []

    def visit(words: list[str], redirects: list[str], piped: str, line: int) -> str:
        if words[:1] == [HEREDOC] and found:
            found[-1].append(f"{HEREDOC} {' '.join(words[1].split())}")
            return ""
        start = next((at for at, word in enumerate(words) if word not in _OPENERS), len(words))
        words = words[start:]
        unquoted = " ".join(words + redirects)
        while found and f"$({found[-1][-1]})" in unquoted:
            found.pop()
        if not words or words[0] in _CONTROL:
            return ""
        text = " ".join([shlex.join(words), *redirects])
        if piped and found:
            found[-1] += ["|", text]
        else:
            found.append([text])
        return f"$({text})"

    lex(script, visit)
    return [" ".join(parts) for parts in found]
