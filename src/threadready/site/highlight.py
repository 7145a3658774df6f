"""Code as coloured HTML."""

from functools import cache
from html import escape
from itertools import groupby

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Token, _TokenType
from pygments.util import ClassNotFound

# Some lexers take more than linear time.
HIGHLIGHTED_CHARACTERS = 20_000

_COLOURS = {
    Token.Comment: "c",
    Token.Keyword: "k",
    Token.Operator.Word: "k",
    Token.String: "s",
    Token.Number: "m",
    Token.Name.Builtin: "m",
    Token.Name.Constant: "m",
    Token.Generic.Subheading: "f",
    Token.Name.Function: "f",
    Token.Name.Class: "f",
    Token.Name.Decorator: "f",
    Token.Name.Tag: "t",
    Token.Generic.Inserted: "t",
    Token.Generic.Deleted: "k",
}


def code_block(code: str, language: str) -> str:
    code = code.removesuffix("\n")
    lexer = _lexer(language) if len(code) <= HIGHLIGHTED_CHARACTERS else None
    body = _coloured(code, lexer) if lexer else escape(code, quote=False)
    return f'<pre class="tr-code"><code tabindex="0">{body}</code></pre>'


def _coloured(code: str, lexer: Lexer) -> str:
    parts = []
    # Lexers need the last line ended, and some drop text that they cannot read.
    tokens = list(lexer.get_tokens_unprocessed(f"{code}\n"))
    if "".join([token[2] for token in tokens]) != f"{code}\n":
        return escape(code, quote=False)
    for colour, run in groupby(tokens, lambda token: _colour(token[1])):
        text = escape("".join([token[2] for token in run]), quote=False)
        parts.append(f'<span class="tr-{colour}">{text}</span>' if colour else text)
    return "".join(parts)


@cache
def _colour(token: _TokenType) -> str:
    return _COLOURS.get(token) or (_colour(token.parent) if token.parent else "")


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language) if language else None
    except ClassNotFound:
        return None
