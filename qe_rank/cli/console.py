"""Messages go to stderr and to the job's log. Stdout is kept for results."""

import logging
import sys
import warnings

from tqdm import tqdm

log = logging.getLogger("qe_rank")


class Console(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        tqdm.write(prefix + record.getMessage(), file=sys.stderr)


def show_messages() -> None:
    log.setLevel(logging.DEBUG)
    if not any(isinstance(handler, Console) for handler in log.handlers):
        log.addHandler(Console(logging.INFO))


def quieten_libraries() -> None:
    """Their banners and tips would bury our messages. `hub` checks what transformers' load reports say."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.set_tqdm_hook(lambda bar, args, options: bar(*args, **options | {"disable": True}))
    for name in ("optuna", "lightning.pytorch", "lightning.fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    warnings.filterwarnings("ignore", module="lightning")
