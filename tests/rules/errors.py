import pytest

from huit.text import BadValue


def in_both(text):
    return text.en, text.say("fr")


def bad_value(function, *arguments):
    """The BadValue that the call must raise, with a cause in each language."""
    with pytest.raises(BadValue) as raised:
        function(*arguments)
    text = raised.value.text
    assert text.en and text.say("fr") and text.en != text.say("fr")
    return raised.value
