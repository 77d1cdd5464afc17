"""Turn text into terms, the same way for lessons and for queries."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

# Scripts are named by range, not by Unicode property, so that every Python and browser agrees.
_UNSPACED = "\u0e00-\u0e7f\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
_SPACED = (
    "A-Za-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af\u0370-\u0963\u0966-\u0dff\u10a0-\u10ff\u1e00-\u1fff"
)
_TOKEN = r"[{0}]+|(?<![{1}])\.(?:NET|[Nn]et)(?![{1}])|[{1}]+(?:[-_.][{1}]+)*(?:(?:\+\+|#)(?![A-Za-z]))?"
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|[-_]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_CONTRACTION = re.compile(
    r"(?:(?:\b[Cc]a|\b[Ww]o)?n['’]t|(?<=[Cc]an)not|['’](?:s|re|ve|ll|m|d))(?![A-Za-z])", re.ASCII
)
_CONTRACTION_SIGN = re.compile("['’](?:[tsmd]|re|ve|ll)(?![A-Za-z])")
_HIRAGANA = "".join(map(chr, range(0x3041, 0x30A0)))
_BETWEEN_WORDS = re.compile("[-_ ]")
_VOWEL = re.compile("[aeiouy]")
#: What must be left of a word once a plural, a verb ending and a derivation are taken off.
_SHORTEST_ROOTS = (3, 3, 5)
MAX_WORD = 64


class Token(NamedTuple):
    """One written word. `getUserId` has the parts get, user and id, and is a whole as well."""

    parts: tuple[str, ...]
    wholes: tuple[str, ...] = ()
    #: Terms for the synonym groups that it belongs to, each with the part that it stands in for.
    meanings: tuple[tuple[str, str], ...] = ()
    #: Written without spaces, so its parts are overlapping character pairs.
    unspaced: bool = False


class Analyser:
    def __init__(self, words: Mapping[str, Any]) -> None:
        self._suffixes = [[rule.split(">") for rule in step.split()] for step in words["suffixes"]]
        self._endings = [tuple(ending for ending, _ in rules) for rules in self._suffixes]
        self._stop = frozenset(words["stop"].split())
        self.common = frozenset(map(self.stem, words["common"].split()))
        self._meanings: dict[str, str] = {}
        for group in words["synonyms"]:
            self._add_synonyms([fold(name).lower() for name in group.split(",")])
        self._initials = {key[0] for key in self._meanings}
        self._token = lru_cache(200_000)(self._token_of)

    def tokens(self, text: str) -> list[Token]:
        text = fold(text)
        if _CONTRACTION_SIGN.search(text) or "annot" in text:
            text = _CONTRACTION.sub(_spelled_out, text)
        written = (_ASCII_TOKEN if text.isascii() else _any_token()).findall(text)
        return list(filter(None, map(self._token, written)))

    def phrases(self, tokens: list[Token]) -> list[str]:
        """Neighbouring words, in order."""
        parts = [part for token in tokens for part in (("",) if token.unspaced else token.parts)]
        return [f"{first} {second}" for first, second in pairwise(parts) if first and second]

    def meaning(self, phrase: str) -> str | None:
        return self._meanings.get(phrase)

    def stem(self, word: str) -> str:
        if len(word) < 4 or not (word.isascii() and word.isalpha()):
            return word
        for step, shortest in enumerate(_SHORTEST_ROOTS):
            for ending, replacement in self._suffixes[step] if word.endswith(self._endings[step]) else ():
                if word.endswith(ending):
                    root = word[: -len(ending)] + replacement
                    word = root if len(root) >= shortest and _VOWEL.search(root) else word
                    break
        word = word[:-1] if len(word) > 3 and word[-1] == "e" else word
        word = word[:-1] + "i" if len(word) > 2 and word[-1] == "y" else word
        return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word

    def _add_synonyms(self, names: list[str]) -> None:
        keys = [" ".join(map(self.stem, _BETWEEN_WORDS.split(name.strip()))) for name in names]
        # A group that shares a word with an earlier one joins it.
        known = map(self._meanings.get, keys)
        meaning = next(filter(None, known), "=" + keys[0].replace(" ", ""))
        self._meanings.update(dict.fromkeys(filter(None, keys), meaning))

    def _token_of(self, written: str) -> Token | None:
        token = self._analyse(written)
        return token if token.parts or token.wholes or token.meanings else None

    def _analyse(self, written: str) -> Token:
        if _is_unspaced_letter(written[0]):
            return self._analyse_unspaced(written)
        if len(written) > MAX_WORD:
            return Token(())
        if written[0] == "." or written[-1] in "+#":
            parts, wholes = [written.lower()], []
        else:
            segments = [_HUMP.split(segment) for segment in written.split(".")]
            words = [word.lower() for segment in segments for word in segment if word]
            joined = ["".join(segment).lower() for segment in segments if len(segment) > 1]
            if len(segments) > 1:
                joined.append(("." if is_number(written[0]) else "").join(words))
            wholes = [self.stem(whole) for whole in joined]
            is_version = len(segments) > 1 and is_number(words[-1])
            parts = [] if is_version else [self.stem(word) for word in words if word not in self._stop]
        meanings = [(term, self._meanings[term]) for term in parts + wholes if term in self._meanings]
        return Token(tuple(parts), tuple(wholes), tuple(meanings))

    def _analyse_unspaced(self, run: str) -> Token:
        pairs = [run[start : start + 2] for start in range(max(1, len(run) - 1))]
        meanings = [
            (run[start : start + 2], meaning)
            for start in range(len(run))
            if run[start] in self._initials
            for end in range(start + 1, min(start + 8, len(run)) + 1)
            if (meaning := self._meanings.get(run[start:end]))
        ]
        parts = [pair for pair in pairs if pair not in self._stop and pair.strip(_HIRAGANA)]
        return Token(tuple(parts), (), tuple(meanings), unspaced=True)


def fold(text: str) -> str:
    """Drop accents and read full-width and other look-alike forms as the plain ones."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))


def has_unspaced(text: str) -> bool:
    return any(map(_is_unspaced_letter, set(text)))


def is_number(word: str) -> bool:
    return word.isascii() and word.isdigit()


def _spelled_out(contraction: re.Match[str]) -> str:
    return " not" if contraction[0][-1] == "t" else ""


def _is_unspaced_letter(letter: str) -> bool:
    return "\u3041" <= letter <= "\ud7a3" or "\u0e00" <= letter < "\u0e80"


# Wide character classes are slow to compile, and most queries never need them.
_ASCII_TOKEN = re.compile(_TOKEN.partition("|")[2].format("", "A-Za-z0-9"))


@lru_cache(1)
def _any_token() -> re.Pattern[str]:
    return re.compile(_TOKEN.format(_UNSPACED, _SPACED))
