"""Runs where unbabel-comet is installed: answers each JSON line of samples with a JSON line of scores."""

import json
import sys
from contextlib import redirect_stdout


def serve(checkpoint: str, device: str) -> None:
    answers = sys.stdout
    with redirect_stdout(sys.stderr):
        import torch
        from comet import load_from_checkpoint

        model = load_from_checkpoint(checkpoint)
        # On a Mac it asks for forked workers, and fails if there are none. Elsewhere none is needed.
        workers = int(torch.backends.mps.is_available())
        for line in sys.stdin:
            result = model.predict(
                json.loads(line), gpus=int(device.startswith("cuda")), num_workers=workers, progress_bar=False
            )
            print(json.dumps(result.scores), file=answers, flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
