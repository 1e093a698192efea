"""The catalogues say all that the code says, and nothing else."""

import pickle
import shutil
import subprocess
import sys

import pytest
from babel.messages import Catalog

from huit import locales
from huit.locales.update import Found, faults, in_page, in_python, in_script, updated
from huit.text import ENGLISH, LANGUAGES, counted, message
from tests.rules.errors import in_both

TRANSLATED = [language for language in LANGUAGES if language != ENGLISH]


def keys(catalogue):
    return {(one.context, one.id, *sorted(file for file, _ in one.locations)) for one in catalogue if one.id}


@pytest.fixture(scope="module")
def wanted():
    return keys(updated(Catalog("fr")))


@pytest.mark.parametrize("language", TRANSLATED)
def test_no_translation_is_missing_or_stale(language, wanted):
    catalogue = locales.read_catalogue(language)
    assert keys(catalogue) == wanted, "run `make messages`"
    assert list(faults(catalogue)) == []


@pytest.mark.parametrize(
    ("english", "said", "flags", "fault"),
    [
        ("It is late.", "", (), "not translated"),
        (("one card", "{count} cards"), ("une carte", ""), (), "not translated"),
        ("It is late.", "Il est tôt.", ("fuzzy",), "to check"),
        ("{who} wins", "{qui} gagne", (), "placeholders differ"),
    ],
)
def test_a_planted_fault_is_found(english, said, flags, fault):
    catalogue = Catalog("fr")
    catalogue.add(english, said, flags=flags)
    assert [fault in found for found in faults(catalogue)] == [True]


def test_messages_are_found_wherever_they_stand():
    python = 'f(message("a {b}" " c", b=[message("inner")]), counted("one", "many", 2), in_context("where", "J"))'
    assert list(in_python(python)) == [
        Found("a {b} c"),
        Found("inner"),
        Found("one", "many"),
        Found("J", None, "where"),
    ]
    script = """say("a {b}", { b: `${later('"inner"')}` }); essay("no"); counted(\n"one",\n"many", 2)"""
    assert list(in_script(script)) == [Found("a {b}"), Found('"inner"'), Found("one", "many")]
    page = '<p data-say>Yes &amp; no</p><p>No</p><ul aria-label="Label" data-say-label>No</ul>'
    assert list(in_page(page)) == [Found("Yes & no"), Found("Label")]
    with pytest.raises(ValueError, match="cannot be translated"):
        list(in_python('message(f"seat {seat}")'))


def test_a_fact_is_said_in_the_same_language_and_its_braces_stay_text():
    said = message("{who} plays {card}", who="{card} {0.__class__}", card=message("the joker"))
    assert in_both(said) == ("{card} {0.__class__} plays the joker", "{card} {0.__class__} joue le joker")
    assert in_both(pickle.loads(pickle.dumps(said))) == in_both(said)
    assert [counted("one card", "{count} cards", count).say("fr") for count in (1, 2)] == ["une carte", "2 cartes"]


GERMAN = """
msgid "not a record: {reason}."
msgstr "kein Protokoll: {reason}."

msgid "Play again"
msgstr "Noch einmal"
"""
SAY_IT = "from huit.locales import catalogues_script as s; print(s()); from huit.__main__ import run; run()"


def test_another_language_is_one_file_and_what_it_lacks_stays_english(tmp_path):
    package = shutil.copytree(locales.FOLDER.parent, tmp_path / "huit")
    (package / "locales" / "de.po").write_text(GERMAN, "utf-8-sig", newline="\r\n")
    (package / "locales" / "de_old.po").write_text("a spare copy")
    (package / "locales" / "it.po").write_text("broken")
    command = [sys.executable, "-c", SAY_IT, "verify", "--lang", "de", "-"]
    said = subprocess.run(command, cwd=tmp_path, input="[]", capture_output=True, encoding="utf-8").stdout
    assert said.endswith("-: kein Protokoll: it is not a JSON object.\n")
    assert '"Deutsch"' in said and '{"not a record: {reason}.": ["kein Protokoll: {reason}."], "Play again"' in said


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b'msgid "a"\nstray\nmsgstr "b"\n', "de.po"),
        (b'msgid "a"\nmsgstr "Neues Spiel\n', "line 2 has no closing quote"),
        ('msgid "a"\nmsgstr "zurück"\n'.encode("cp1252"), "save it as UTF-8"),
    ],
)
def test_a_broken_catalogue_is_named_and_its_readers_get_english(tmp_path, monkeypatch, caplog, content, why):
    (tmp_path / "de.po").write_bytes(content)
    monkeypatch.setattr(locales, "FOLDER", tmp_path)
    with pytest.raises(locales.BadCatalogue, match=why):
        locales.read_catalogue("de")
    assert (len(locales.catalogue_to_serve("de")), str(tmp_path / "de.po") in caplog.text) == (0, True)
