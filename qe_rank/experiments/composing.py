"""Compose the config, with Hydra's errors in our words."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hydra import compose, initialize_config_module
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException, OverrideParseException
from omegaconf.errors import OmegaConfBaseException

from qe_rank.errors import UserError
from qe_rank.experiments.settings import Settings, read_settings

CONFIG = "config"


@contextmanager
def our_hydra() -> Iterator[None]:
    """A calling program's own Hydra is set aside meanwhile."""
    theirs, GlobalHydra.instance().hydra = GlobalHydra.instance().hydra, None
    try:
        with initialize_config_module("qe_rank.conf", version_base="1.3"):
            yield
    except OverrideParseException as error:
        example = "\"data.train='my files/été'\""
        raise UserError(f"Cannot parse {error.override}. Quote odd values twice, as in {example}.") from error
    except (HydraException, OmegaConfBaseException) as error:
        raise UserError(str(error).partition("Config search path")[0].strip()) from error
    finally:
        GlobalHydra.instance().hydra = theirs


def search_path(folder: Path | None) -> list[str]:
    """The override that adds a folder of the user's own config groups, if there is one."""
    return [f"hydra.searchpath=['file://{folder.resolve()}']"] if folder else []


def compose_settings(overrides: Sequence[str]) -> Settings:
    """Of two choices from one group, the later wins."""
    with our_hydra():
        return read_settings(compose(CONFIG, list(overrides)))
