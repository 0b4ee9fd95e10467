"""`qe-rank dashboard`: save our layout as a view of a W&B project."""

from argparse import Namespace

from qe_rank.errors import UserError


def dashboard(arguments: Namespace) -> int:
    try:
        from qe_rank.reporting.dashboard import workspace
    except ImportError as error:
        raise UserError("This needs the dashboard extra: pip install wandb-workspaces") from error
    import wandb

    try:
        print(workspace(arguments.entity, arguments.project).save().url)
    except wandb.Error as error:
        raise UserError(f"W&B did not save the view: {error}") from error
    return 0
