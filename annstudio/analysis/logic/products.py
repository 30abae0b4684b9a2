"""Tell `AB`, which is A and B, from `rain`, which is one name."""

import re
from collections.abc import Collection

_FACTOR = re.compile(r"[^\W\d_]\d*")


def products_among(words: Collection[str], *, algebra: bool, spells_and: bool) -> dict[str, list[str]]:
    """The words of a formula that are variables side by side, each with those variables.

    `algebra` says that the formula uses + or ', and `spells_and` that it has a sign or word for AND.
    """
    products: dict[str, list[str]] = {}
    capitals = any(word.isupper() for word in words)
    for has_case, may_split in ((str.isupper, algebra or not spells_and), (str.islower, algebra and not capitals)):
        split = {word: factors for word in words if has_case(word) and (factors := _factors(word))}
        # One real word among them shows that the writer gives variables long names.
        if may_split and not any(_reads_as_word(word, split) for word in split):
            products.update(split)
    # A word made of variables that also stand alone is their product, whatever its case.
    return products | {word: f for word in words if algebra and (f := _factors(word)) and set(f) <= set(words)}


def _factors(word: str) -> list[str]:
    """`x1x2` has two. `in1` and `x_in` have none."""
    factors: list[str] = _FACTOR.findall(word)
    alike = len({len(factor) == 1 for factor in factors}) == 1
    return factors if alike and "".join(factors) == word and all(factor[0].isalpha() for factor in factors) else []


def _has_stray_letter(word: str, words: Collection[str]) -> bool:
    """Variables are taken from runs of the alphabet, as in `ax + by`. The u of `up + on` belongs to none."""
    letters = "".join(words)
    return any(
        letters.count(letter) == 1 and not any(0 < abs(ord(letter) - ord(other)) <= 2 for other in letters)
        for letter in word
    )


def _reads_as_word(word: str, split: dict[str, list[str]]) -> bool:
    factors = split[word]
    if word.isalpha() and not any(letter in split for letter in word) and _has_stray_letter(word, split):
        return True
    if len(factors) < 3 or not word.isalpha() or factors in (sorted(factors), sorted(factors, reverse=True)):
        return len(factors) > 2 and len(set(factors)) < len(factors)
    alone = sum(not any(letter in other for other in split if other != word) for letter in factors)
    return len(set(factors)) < len(factors) or alone > 1 or (alone == 1 and len(factors) > 4)
