"""What the training checks share: exports, a tiny model, and the turns of a scripted agent."""

import json
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, set_seed

from travelplanner_benchmark.cli import main

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"


def export(source: str | Path, output: Path, *flags: object) -> Path:
    require(main(["export", "--source", str(source), "--output", str(output), *map(str, flags)]) == 0, "export")
    return output


def save_tiny_model(folder: Path, chat_template: str) -> str:
    """Random weights in one narrow layer, so that a step takes seconds on a CPU. The tokenizer is a real one."""
    set_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(TOKENIZER, chat_template=chat_template, model_max_length=65536)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "head_dim": 16, "max_position_embeddings": 65536}
    config = AutoConfig.from_pretrained(
        TOKENIZER, num_hidden_layers=1, num_attention_heads=1, num_key_value_heads=1, **sizes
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
