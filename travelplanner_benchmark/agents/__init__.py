"""The paper's agents as Inspect tasks. Only `analysis`, `logs` and `prompts` can be imported without `inspect_ai`."""
