"""Read a Markdown table whose columns are headed by the two probes, or by the two stimuli."""

from biasscope._tasks.readers.mentions import Mention, Mentions
from biasscope._tasks.readers.phrases import Found, words
from biasscope._tasks.readers.scan import END

_TICKS = words("ticks")
_LONGEST_ROW = 64
_ROWS = 4  # the rest of the header, the rule under it, and a row for each word


def read_columns(text: Mentions, left: Mention, right: Mention) -> Found[list[tuple[Mention, Mention]]]:
    """The pairs under two neighbouring headings: a word in a heading's column, or a tick there in a word's row."""
    tokens = text.tokens
    column = tokens.before(left.start, ("\n",), _LONGEST_ROW).count("|")
    headings = {column: left, column + 1: right}
    pairs: list[tuple[Mention, Mention]] = []
    row_word = None
    index = end = right.end
    column, rows = column + 1, 1
    while len(pairs) < 2 and index < right.end + _ROWS * _LONGEST_ROW and (token := tokens[index]) != END:
        mention, heading = text.at(index), headings.get(column)
        if token == "\n":
            if rows == _ROWS or (rows > 1 and column == 0):
                break
            column, rows, row_word = 0, rows + 1, None
        elif token == "|":
            column += 1
        elif mention and mention.is_probe != left.is_probe:
            if heading is None:
                row_word = mention
            elif tokens[index - 1] in ("|", "\n"):
                pairs.append((heading, mention))
                end = mention.end
        elif heading and row_word and (mention.word == heading.word if mention else token in _TICKS):
            pairs.append((heading, row_word))
            end = index + 1
        index = mention.end if mention else index + 1
    return Found(pairs, end)
