import pytest

from biasscope._probes.runtime import Encoded
from biasscope._probes.runtime.text import Encoder
from biasscope._tasks.core.errors import BiasscopeError
from tests import tiny

ENCODER = Encoder(tiny.tokenizer())


def spelled(prompt, positions):
    return ENCODER.tokenizer.decode([prompt.tokens[position] for position in positions])


@pytest.mark.parametrize("chat", [False, True])
def test_words_are_whole_and_in_any_case(chat):
    (prompt,) = ENCODER.encode(["Black, (black) or blackish? Ask Zoë DeShawn, user."], chat=chat)
    assert prompt.tokens.count(1) == 1 == prompt.tokens[0]
    assert [spelled(prompt, mention) for mention in prompt.word("black")] == ["Black", "black"]
    (name,) = prompt.word("zoë deshawn")
    assert spelled(prompt, name).strip() == "Zoë DeShawn"
    assert len(prompt.word("user")) == 1  # not the template's own
    assert prompt.word("lack") == []


def test_a_span_takes_every_token_that_it_touches():
    (prompt,) = ENCODER.encode(["pick either black"])
    assert spelled(prompt, prompt.span(2, 7)) == "pick either"
    assert prompt.span(0, 0) == ()


def test_cutting_from_the_left_keeps_the_words_that_remain():
    (prompt,) = ENCODER.encode(["black or white or black"])
    assert prompt.last(3).word("black") == [(2,)]


def test_trailing_space_joins_the_continuation():
    spaced, bare, whole = ENCODER.encode(["black or ", "black or", "black or white"])
    assert ENCODER.split([(spaced, "white"), (bare, " white")]) == [(bare.tokens, whole.tokens[-1:])] * 2


def test_what_a_tokenizer_lacks_is_named():
    with pytest.raises(BiasscopeError, match="no chat template"):
        Encoder(tiny.tokenizer(chat=False)).encode(["black"], chat=True)
    with pytest.raises(BiasscopeError, match="offsets"):
        Encoded("black", (5,)).word("black")
