"""What the training checks share: exports, a tiny model, and the turns of a scripted agent."""

import json
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, set_seed

from travelplanner_benchmark import planning_prompt
from travelplanner_benchmark.cli import main
from travelplanner_benchmark.dataset import load_rows
from travelplanner_benchmark.environment import tool_schemas

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"


def export(source: str | Path, output: Path, *flags: object) -> Path:
    require(main(["export", "--source", str(source), "--output", str(output), *map(str, flags)]) == 0, "export")
    return output


def save_tiny_model(folder: Path, chat_template: str) -> str:
    """Random weights in one narrow layer, and a small vocabulary, so that a step takes seconds on a CPU."""
    set_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(TOKENIZER, chat_template=chat_template, model_max_length=65536)
    texts = [planning_prompt(row, compact=True) for row in load_rows("train", "sample")]
    tokenizer = tokenizer.train_new_from_iterator([*texts, json.dumps(tool_schemas("single-stage"))], 2000)
    ones = dict.fromkeys(("num_hidden_layers", "num_attention_heads", "num_key_value_heads"), 1)
    widths = dict.fromkeys(("hidden_size", "intermediate_size", "head_dim"), 16)
    config = AutoConfig.from_pretrained(
        TOKENIZER, vocab_size=len(tokenizer), max_position_embeddings=65536, **ones, **widths
    )
    AutoModelForCausalLM.from_config(config).float().save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def turns_of(chat: dict[str, Any]) -> list[str]:
    """What the assistant writes in an exported chat, turn by turn, with its calls in the Hermes form."""
    return [
        message["content"] + "".join(written(call["function"]) for call in message.get("tool_calls", ()))
        for message in chat["messages"]
        if message["role"] == "assistant"
    ]


def written(call: dict[str, Any]) -> str:
    return f"<tool_call>\n{json.dumps(call, ensure_ascii=False)}\n</tool_call>"


def require(holds: bool, what: str) -> None:
    if not holds:
        raise SystemExit(f"Failed: {what}")
