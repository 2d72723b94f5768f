"""Runs one real GRPO training step on the sample, with `Reward` as it is. It needs trl and downloads a small model."""

import tempfile

from datasets import load_dataset
from trl import GRPOConfig, GRPOTrainer

from travelplanner_benchmark import planning_prompt, prepare
from travelplanner_metric import Reward


def main() -> None:
    rows = load_dataset(prepare("sample"), "benchmark", split="train").select([0])
    rows = rows.map(lambda row: {"prompt": [{"role": "user", "content": planning_prompt(row)}]})
    reward = Reward()
    with tempfile.TemporaryDirectory() as folder:
        settings = GRPOConfig(
            folder,
            max_steps=1,
            num_generations=2,
            per_device_train_batch_size=2,
            max_completion_length=32,
            logging_steps=1,
            save_strategy="no",
            report_to="none",
            use_cpu=True,
            bf16=False,
        )
        model = "HuggingFaceTB/SmolLM2-135M-Instruct"
        trainer = GRPOTrainer(model=model, reward_funcs=[reward], train_dataset=rows, args=settings)
        trainer.train()
    mean = trainer.state.log_history[0][f"rewards/{reward.__name__}/mean"]
    print(f"{trainer.state.global_step} step, {reward.answers} answers scored, mean reward {mean}")


if __name__ == "__main__":
    main()
