"""Runs where unbabel-comet is installed: answers each JSON line of samples with a JSON line of scores."""

import json
import sys
from contextlib import redirect_stdout


def serve(checkpoint: str, device: str) -> None:
    answers = sys.stdout
    with redirect_stdout(sys.stderr):
        from comet import load_from_checkpoint

        model = load_from_checkpoint(checkpoint)
        for line in sys.stdin:
            result = model.predict(json.loads(line), gpus=int(device.startswith("cuda")), progress_bar=False)
            print(json.dumps(result.scores), file=answers, flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
