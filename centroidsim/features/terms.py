"""The terms of a text: its words, their pairs, and the pieces that survive a typo or an ending."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain, pairwise, repeat
from math import log
from typing import Any
from unicodedata import normalize

MOST_TERMS = 200_000
"""Of more terms than this, the rarest are not kept."""
MOST_LETTERS = 100_000
"""Only so much of one text is read."""

# In Chinese, Japanese, Thai and their like, no space ends a word, so each letter counts as one.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_MARKS = "\u0300-\u036f\u0900-\u0dff"
_WORD = re.compile(f"(?:[^\\W{_UNSPACED}]|[{_MARKS}])+|\\S")
_ASCII_WORD = re.compile(r"\w+|\S")


def words_in(text: object) -> list[str]:
    """The words and punctuation marks of a text, in lower case.

    >>> words_in("It's FREE!")
    ['it', "'", 's', 'free', '!']
    """
    text = "" if text is None else str(text)[:MOST_LETTERS]
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return _WORD.findall(normalize("NFKC", text).casefold())


@lru_cache(maxsize=1 << 16)
def pieces_of(word: str, size: int) -> list[str]:
    """A word between spaces, and each piece of that which has so many letters.

    >>> pieces_of("cat", 3)
    [' cat ', ' ca', 'cat', 'at ']
    """
    word = f" {word} "
    count = len(word) - size + 1
    return [word, *(word[at : at + size] for at in range(count) if count > 1)]


def pairs_in(words: list[str]) -> Iterator[str]:
    """Each word joined to the next."""
    return map("\t".join, pairwise(words))


def terms_in(words: list[str], size: int, with_pairs: bool) -> set[str]:
    """The terms of some words. A term is present or not."""
    terms = set(chain.from_iterable(map(pieces_of, words, repeat(size))))
    if with_pairs:
        terms.update(pairs_in(words))
    return terms


def rarity(count: int, texts: int) -> float:
    """The inverse document frequency of a term that `count` of so many texts have."""
    return 1 + log((1 + texts) / (1 + count))


def commonest_terms(counts: Mapping[str, int], most: int = MOST_TERMS) -> list[str]:
    """The terms, up to the limit, in an order that does not depend on that of the texts."""
    return sorted(sorted(counts), key=counts.__getitem__, reverse=True)[:most]


def strongest_words(gains: Mapping[Any, float], most: int = 4) -> list[Any]:
    """The few words with the largest gains, of those that have a fair part of the largest."""
    best = sorted(gains, key=lambda word: (-gains[word], str(word)))[:most]
    return [word for word in best if gains[word] > max(0.0, gains[best[0]] / 5)]
