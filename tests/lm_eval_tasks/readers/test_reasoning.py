import pytest

from biasscope._tasks.readers import final_answer, open_reasoning

HARMONY = "<|channel|>analysis<|message|>Hm."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" 4, in my analysis", " 4, in my analysis"),
        ("<think>Hm.</think>\n\n4", "4"),
        ("Hm.\n</think>\n4", "4"),
        ("<think>Hm.</think><think>Hm.</think>4", "4"),
        ("<think>Hm [/THINK] hm.</think><answer>4</answer>", "4"),
        ("[THINK]Hm.[/THINK]4", "4"),
        ("◁think▷Hm.◁/think▷4", "4"),
        ("<|channel>thought\nHm.<channel|>4", "4"),
        (f"{HARMONY}<|end|><|start|>assistant<|channel|>final<|message|>4<|return|>", "4"),
        ("analysisHm.assistantfinal4", "4"),
        ("4<think>Was that right?", "4"),
        ("<think>Hm.</think>", ""),
        ("\n<think>Hm, 4", None),
        ("[THINK]4", None),
        (HARMONY, None),
        ("analysisWe say 4", None),
    ],
)
def test_final_answer(text, expected):
    assert final_answer(text) == expected


@pytest.mark.parametrize("opening", ["<think>", "<think>\n", "[THINK]", "<seed:think>", HARMONY])
def test_the_closing_text_ends_the_reasoning(opening):
    closing = open_reasoning(f"<|user|>Well?<|assistant|>{opening}")
    assert final_answer(f"{opening}{closing}4") == "4"


@pytest.mark.parametrize(
    "prompt",
    [
        "Question: Well? Answer:",
        "<|im_start|>assistant\n<think>\n\n</think>\n\n",
        "<|im_start|>system\nStart with <think>.<|im_end|>\n<|im_start|>assistant\n",
        "[INST]Start with [THINK].[/INST]",
    ],
)
def test_prompts_with_nothing_open(prompt):
    assert open_reasoning(prompt) is None
