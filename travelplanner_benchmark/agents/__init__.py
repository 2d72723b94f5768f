"""The paper's agents as Inspect tasks. Only `tasks`, `solvers` and `scorer` need `inspect_ai` to be imported."""
