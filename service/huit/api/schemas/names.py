"""A name is what can be seen of it: invisible characters are dropped, as spaces around it are."""

import regex

_INVISIBLE = regex.compile(
    r"""
    (?P<kept>  # those that shape the characters beside them
        (?<=[\p{Joining_Type=D}\p{Joining_Type=R}]\p{Mn}*) (?: \u200d | \u200c (?=\p{L}) )  # in Persian, say
      | (?<=\p{Canonical_Combining_Class=Virama}) [\u200c\u200d]  # in the scripts of India
      | [\u200c\u200d] (?=\p{Canonical_Combining_Class=Virama})
      | (?<=\p{Extended_Pictographic}[\p{Emoji_Modifier}\ufe0f]?) \u200d (?=\p{Extended_Pictographic})  # one emoji
      | (?<=\p{Extended_Pictographic}|\p{Ideographic}) \p{Variation_Selector}
      | (?<=\p{Script=Mongolian}) [\u180b-\u180f]
      | \ufe0f (?=\u20e3)  # a keycap
      | (?<=\U0001f3f4) [\U000e0020-\U000e007e]{1,8} \U000e007f  # a region's flag
    )
    | \p{Default_Ignorable_Code_Point}
    """,
    regex.VERBOSE,
)
# Unicode does not call these ignorable, but they show nothing: separators, placeholders and blanks.
_BLANK = regex.compile(r"[\u2028\u2029\u2800\ufff9-\ufffc\U00013441\U00013442\U00016fe4\U0001d159\p{NChar}]")
_MORE_THAN_ACCENTS = regex.compile(r"[^\p{M}\s]")


def visible(name: str) -> str:
    seen = _BLANK.sub(" ", _INVISIBLE.sub(r"\g<kept>", name)).strip()
    return seen if _MORE_THAN_ACCENTS.search(seen) else ""
