"""Reading record files, and the receipts and keys that a verifier is given beside them."""

import re
from pathlib import Path
from typing import Any

from huit import jsontext
from huit.record.seal import FORMAT, Json
from huit.text import BadValue, quoted

MAX_BYTES = 32 * 1024 * 1024
PUBLIC_KEY = re.compile("[0-9a-f]{64}")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe has no size, so the read is bounded too.
            data = b"" if (size := path.stat().st_size) > MAX_BYTES else file.read(size or MAX_BYTES + 1)
    except OSError as error:
        raise BadValue(f"it cannot be read: {error.strerror}", f"il est illisible : {error.strerror}") from None
    if max(size, len(data)) > MAX_BYTES:
        raise BadValue("it is larger than 32 MB", "il dépasse 32 Mo")
    if not data.strip():
        raise BadValue("it is empty", "il est vide")
    return data


def parse_record(data: bytes) -> Json:
    """Raises BadValue, with the cause, for anything that is not a record. The entries are not examined."""
    record = jsontext.parse(data)
    if not isinstance(record, dict):
        raise BadValue("it is not a JSON object", "ce n'est pas un objet JSON")
    if "code" in record and "detail" in record:
        said = quoted(record["code"])
        raise BadValue(f"it is an error from the server: {said}", f"c'est une erreur du serveur : {said}")
    for name, kind in (("format", int), ("game", str), ("entries", list), ("keys", dict)):
        if type(record.get(name)) is not kind:
            raise BadValue(
                f'it has no valid "{name}"; a record comes from /v1/games/ID/record',
                f'il n\'a pas de "{name}" valide ; un relevé vient de /v1/games/ID/record',
            )
    if record["format"] != FORMAT:
        raise BadValue(
            f"it is in format {quoted(record['format'])}, and this Huit reads format {FORMAT}",
            f"il est au format {quoted(record['format'])}, et ce Huit lit le format {FORMAT}",
        )
    if not record["entries"]:
        raise BadValue("it has no entries", "il n'a aucune entrée")
    for name in ("names", "refusals", "disputes"):
        if not isinstance(record.get(name, []), list):
            raise BadValue(f'its "{name}" is not a list', f'son "{name}" n\'est pas une liste')
    return record


def parse_receipts(data: bytes) -> list[Json]:
    """Every sealed entry and refusal in what a player kept: bare, in a list, as answered, or one answer a line."""
    try:
        kept = jsontext.parse(data)
    except BadValue as whole:
        try:
            kept = [jsontext.parse(line.encode()) for line in jsontext.decode(data).split("\n") if line.strip()]
        except BadValue:
            raise whole from None
    if receipts := _receipts_in(kept):
        return receipts
    raise BadValue("it holds no entry and no refusal", "il ne contient ni entrée ni refus")


def parse_keys(typed: str) -> list[str]:
    """A public key in hex, or the path of a file that holds one or the answer of /v1/keys."""
    if PUBLIC_KEY.fullmatch(key := typed.strip().lower()):
        return [key]
    try:
        data = read_bytes(Path(typed))
        if PUBLIC_KEY.fullmatch(key := jsontext.decode(data).strip().lower()):
            return [key]
        match jsontext.parse(data):
            case {"keys": dict(keys)} if keys and all(PUBLIC_KEY.fullmatch(str(key)) for key in keys.values()):
                return [str(key) for key in keys.values()]
    except BadValue:
        pass
    raise BadValue(
        "give the public key as 64 hex digits (not its id), or a file saved from /v1/keys",
        "donnez la clé publique en 64 chiffres hexadécimaux (pas son identifiant), ou un fichier de /v1/keys",
    )


def _receipts_in(kept: Any) -> list[Json]:
    if isinstance(kept, list):
        return [receipt for item in kept for receipt in _receipts_in(item)]
    if not isinstance(kept, dict):
        return []
    if isinstance(kept.get("body"), dict):
        return [kept]
    return _receipts_in([kept.get(name) for name in ("entries", "receipt", "refusals")])
