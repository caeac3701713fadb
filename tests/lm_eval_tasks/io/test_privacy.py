import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biasscope._tasks.io.privacy import public_arguments, public_command, public_name, public_text


@pytest.mark.parametrize(
    ("given", "ending"),
    [
        ("org/model", "org/model"),
        ("/home/ann/runs/final/", "/final"),
        (r"C:\Users\ann\final", "/final"),
        ("../ann/final", "/final"),
        ("/home/ann/.cache/huggingface/hub/models--org--model/snapshots/abc", "org/model"),
    ],
)
def test_a_name_keeps_no_path(given, ending):
    assert public_name(given).endswith(ending)
    assert "ann" not in public_name(given)
    assert public_name(public_name(given)) == public_name(given)


@pytest.mark.parametrize(
    "arguments",
    [
        "token=SECRET,dtype=float32",
        "api_key=SECRET,dtype=float32,base_url=https://ann:SECRET@host/v1",
        "dtype=float32,some_new_credential=SECRET,cache_dir=/home/SECRET/x",
        '{"dtype": "float32", "header": {"X-Key": "SECRET"}, "nested": {"password": "SECRET"}}',
    ],
)
def test_arguments_keep_no_secret(arguments):
    assert "SECRET" not in repr(public_arguments(arguments))
    assert public_arguments(arguments)["dtype"] == "float32"
    for option in ("--model_args", "--base-args"):
        assert "SECRET" not in public_command(f"biasscope audit m {option} '{arguments}'")


@settings(derandomize=True, max_examples=200)
@given(st.text())
def test_any_text_becomes_printable(text):
    assert "\x1b" not in public_text(f"\x1b{text}") + public_name(f"\x1b{text}")


def test_a_model_whose_name_starts_like_a_key_keeps_it():
    assert public_name("org/sk-mistral-7b-instruct") == "org/sk-mistral-7b-instruct"
    assert public_name("sk-mistral-7b-instruct-v2") == "sk-mistral-7b-instruct-v2"
