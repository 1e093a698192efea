import pytest

from huit.text import BadValue


def bad_value(function, *arguments):
    """The BadValue that the call must raise, with a cause in each language."""
    with pytest.raises(BadValue) as raised:
        function(*arguments)
    text = raised.value.text
    assert text.en and text.fr and text.en != text.fr
    return raised.value
