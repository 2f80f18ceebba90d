"""The grammar language's syntax. `docs/grammars.md` explains it."""

from functools import cache
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from ontokb.core.errors import OntokbError

_SYNTAX = r"""
start: (definition | statement)*

definition: DEFINED parameters (IS | IS_ALSO) choice
parameters: ("(" NAME ("," NAME)* ")")?

statement: KIND ID clause*
?clause: "match" choice                                    -> match
       | "gives" NAME UPPER NAME                           -> gives
       | "for" (UPPER SIDE? | ID) ("," (UPPER SIDE? | ID))* -> limit
       | "reliability" NUMBER                              -> reliability
       | "says" TEXT                                       -> says
       | "learned"                                         -> learned
       | "abbreviates"                                     -> abbreviates
       | "example" TEXT ("titled" TEXT)? EXPECTED*         -> example

?choice: sequence ("|" sequence)*
?sequence: role+
?role: repeat | ROLE repeat
?repeat: both | both TIMES
?both: unary ("&" unary)*
?unary: atom | "!" unary -> other | "@" unary -> head
?atom: TEXT                            -> forms
     | LEMMAS                          -> lemmas
     | REGEX                           -> regex
     | FEATURE                         -> feature
     | TOP                             -> top
     | (UPPER | SIGN)                  -> tag
     | NAME                            -> call
     | CALLED choice ("," choice)* ")" -> call
     | OPENING choice "]"              -> bracket
     | "(" choice ")"

KIND.3: /^(rule|veto|refuse|phrase)\b(?![^\n"]*=)/m
DEFINED.2: /^[a-z]\w*/m
IS: "="
IS_ALSO.2: "|="
OPENING.1: /(name|noun|verb)?\[/
CALLED.1: /[a-z]\w*\(/
ROLE.1: /[a-z]\w*:/
NAME: /[a-z]\w*/
ID: /[a-z][\w-]*/
SIDE.1: /(subject|object)\b/
FEATURE.1: /[A-Z]\w*=\w+/
TOP.1: /TOP\d{1,7}\b/
UPPER: /[A-Z][A-Z0-9_]*/
SIGN: "^" | "$" | "_"
TIMES: /([?*+]|\{\d{1,3},\d{1,3}\})\??/
NUMBER: /\d+(\.\d+)?/
TEXT: /"([^"\\]|\\.)*"/
LEMMAS: /<[^<>"]+>/
REGEX: /\/([^\/\\\n]|\\.)+\//
EXPECTED: /[+-] [^\n]+/

%ignore /\s+/
%ignore /#[^\n]*/
"""

_HINTS = (
    ("ID", "an id in lower case"),
    ("NUMBER", "a number"),
    ("IS", "'=' (a line that continues another must be indented)"),
    ("LEMMAS", "a pattern"),
    ("MATCH", "a clause such as 'match', 'gives' or 'example'"),
    ("UPPER", "a relation in capitals"),
    ("TEXT", "a text in double quotes"),
    ("NAME", "a name"),
    ("KIND", "a definition or a rule, at the start of the line"),
)


@cache
def _parser() -> Lark:
    return Lark(_SYNTAX, parser="lalr", maybe_placeholders=False)


def parse(text: str, file: Path) -> list[Tree[Token]]:
    """A file's definitions and statements."""
    try:
        return [tree for tree in _parser().parse(text).children if isinstance(tree, Tree)]
    except UnexpectedInput as error:
        raise OntokbError(_cause(error, text), file, error.line, error.column) from None


def _cause(error: UnexpectedInput, text: str) -> str:
    if not isinstance(error, UnexpectedToken):
        return f"unexpected {text[error.pos_in_stream or 0]!r}; is a quote or a bracket left open?"
    found = "end of file" if error.token.type == "$END" else repr(error.token.value[:30])
    accepted = error.accepts or error.expected
    closing = [sign for name, sign in (("RPAR", "')'"), ("RSQB", "']'")) if name in accepted]
    hints = closing or [hint for name, hint in _HINTS if name in accepted]
    return f"unexpected {found}" + (f"; expected {hints[0]}" if hints else "")
