"""A name is what can be seen of it: invisible characters are dropped, as spaces around it are."""

import regex

_INVISIBLE = regex.compile(
    r"""
    (?P<kept>  # those that shape the characters beside them
        (?<=[\p{Joining_Type=D}\p{Joining_Type=R}]\p{Mn}*) [\u200c\u200d] (?=\p{L})  # in Persian, say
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
_BLANK_BRAILLE = "\u2800"  # a symbol to Unicode, and a space to the eye


def visible(name: str) -> str:
    return _INVISIBLE.sub(r"\g<kept>", name).replace(_BLANK_BRAILLE, " ").strip()
