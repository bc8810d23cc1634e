"""Cuts a query into words, symbols and literals, such as numbers, colours and `folder:x`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from ontology.entries import WORD, fold
from ontology.errors import QueryError
from ontology.language.tokens import Token
from ontology.tree import Box, Place, Shade

MAX_LENGTH = 2000
MAX_DEPTH = 32

# Each stands for one character, so that positions in the query stay true.
PLAIN = str.maketrans("“”„«»‘’´`–—−[]{}（）;，\0", '"""""\'\'\'\'---()()(),, ')
QUOTED = r'"(?:[^"]|"")*"'
PIECES = re.compile(
    rf"""
      (?P<CALL>(?i:rgb|box)\s*\([^()]*\))
    | (?P<HEX>\#(?i:[0-9a-f]{{6}}|[0-9a-f]{{3}})\b)
    | (?P<URL>(?i:https?://|www\.)\S+)
    | (?P<PATH>(?<!\S)(?:[A-Za-z]:\\|\\\\|~?/(?=[^\s/]+/))[^\s"]+)
    | (?P<SMILEY>(?<!\S):-?[()](?!\S))
    | (?P<FIELD>[^\W\d_]+:\s*(?:{QUOTED}|'[^']*'(?!\w)|(?:[^\s(),"]|,(?=\S+=|[\d.]))*))
    | (?P<QUOTE>{QUOTED})
    | (?P<FILE>\w[\w-]{{0,99}}\.(?i:jpe?g|png|hei[cf]|tiff?|webp|avif|gif|dng|cr[23]|nef|arw)\b
        | (?i:img|dsc[fn]?|pxl|dji)[_-]?[0-9][\w-]*)
    | (?P<DATE>(?:[0-9]{{4}}(?P<mark>[-/.:])[0-9]{{1,2}}(?:(?P=mark)[0-9]{{1,2}})?
        | [0-9]{{1,2}}[-/.][0-9]{{1,2}}[-/.](?:[0-9]{{2}}){{1,2}}
        | [0-9]{{1,2}}/[0-9]{{4}}
        | (?:19|20)[0-9]{{6}}
        | (?<!\w)'[0-9]{{2}}(?!'))\b(?!\s*%))
    | (?P<DECADE>(?:19|20|')?[0-9]0'?[sS]\b)
    | (?P<NUMBER>[0-9]+(?:,[0-9]+(?=\s*%)|,000|\.[0-9]+|st|nd|rd|th)?\b|(?<![\w.])\.[0-9]+)
    | (?P<WORD>(?<!')[^\W_]+s'(?=\s) | {WORD}(?:[\u0300-\u036f]+(?:{WORD})?)*)
    | (?P<TO>(?<=[\d%])(?:-|\ -\ |\.\.)(?=\d))
    | (?P<MINUS>(?<![\w%'])-(?=[\w("\#])|(?<![\w!)])!(?=\s*[\w("\#!]))
    | (?P<SYMBOL>[<>]=?|&&?|\|\|?|[^\s\w])
    """,
    re.VERBOSE,
)
PUNCTUATION = {"(": "OPEN", ")": "CLOSE", ",": "COMMA"}


def scan(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise QueryError(f"A query can have up to {MAX_LENGTH:,} characters.", MAX_LENGTH)
    tokens = list(pieces(text.encode(errors="replace").decode().translate(PLAIN)))
    opened: list[Token] = []
    for token in tokens:
        if token.tag == "OPEN":
            opened.append(token)
            if len(opened) > MAX_DEPTH:
                raise token.error(f"Brackets can be nested up to {MAX_DEPTH} deep.")
        elif token.tag == "CLOSE":
            if not opened:
                raise token.error("This “)” closes no bracket. Remove it.")
            opened.pop()
    if opened:
        raise opened[-1].error("This bracket is never closed. Add “)”.")
    return tokens


def pieces(text: str, offset: int = 0) -> Iterator[Token]:
    for match in PIECES.finditer(text):
        tag, typed = match.lastgroup or "", match.group()
        token = Token(tag, typed, typed, offset + match.start())
        match tag:
            case "CALL" if typed[0] in "bB":
                zone = read_box(token, typed[:-1].partition("(")[2])
                yield Token("PLACE", Place(zone), typed, token.start)
            case "CALL" | "HEX":
                yield Token("LOOK", _shade(token), typed, token.start)
            case "NUMBER":
                digits = typed.rstrip("stndrh").replace(",000", "000").replace(",", ".")
                yield Token(tag, float(digits), typed, token.start)
            case "WORD":
                yield Token(tag, fold(typed), typed, token.start)
            case "MINUS":
                yield token.retagged("NOT")
            case "URL":
                raise token.error(
                    "A web address cannot be searched for. To find photos like a picture, "
                    "save it and search with the file."
                )
            case "SYMBOL" if typed == '"':
                raise token.error("This quotation mark is never closed. Add another, or remove it.")
            case "SYMBOL" if typed in PUNCTUATION:
                yield token.retagged(PUNCTUATION[typed])
            case "SYMBOL" if typed in "&&||%/" or unicodedata.category(typed[0]) in ("Sm", "So"):
                yield token.retagged("WORD")
            case "SYMBOL" | "SMILEY":
                pass  # hyphens, full stops and the like
            case _:
                yield token


def unquote(text: str) -> str:
    if text.startswith('"'):
        return text[1:-1].replace('""', '"')
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == "'" else text.rstrip(".?!")


def read_numbers(text: str) -> list[float]:
    """The numbers in a list such as `0, 0.5`; none if it holds anything else."""
    parts = re.split(r"\s*,\s*|\s+", text.strip())
    valid = all(re.fullmatch(r"-?(?:[0-9]{1,9}\.?[0-9]*|\.[0-9]+)", part) for part in parts)
    return [round(float(part), 6) for part in parts] if valid else []


def read_box(token: Token, text: str) -> Box:
    match read_numbers(text):
        case [x0, y0, x1, y1] if 0 <= x0 < x1 <= 1 and 0 <= y0 < y1 <= 1:
            return x0, y0, x1, y1
    raise token.error("A box is its left, top, right and bottom, from 0 to 1, as in 0,0,0.5,1.")


def _shade(token: Token) -> Shade:
    if token.tag == "HEX":
        digits = token.text[1:]
        red, green, blue = bytes.fromhex(digits if digits[3:] else "".join(d * 2 for d in digits))
        return Shade((red, green, blue))
    match read_numbers(token.text[:-1].partition("(")[2]):
        case [r, g, b] if all(0 <= part <= 255 for part in (r, g, b)):
            return Shade((round(r), round(g), round(b)))
    raise token.error("A colour is three numbers from 0 to 255, as in RGB(0,0,128).")
