"""najimi doctor"""

from typing import Annotated

from typer import Exit, Option

from najimi.cli.options import DataDir, Embeddings, Json, Model, Pack
from najimi.cli.output import show, show_json


def doctor(
    call_models: Annotated[
        bool, Option("--call-models", help="Also try the models, downloading them if need be.")
    ] = False,
    data_dir: DataDir = None,
    model: Model = None,
    embeddings: Embeddings = None,
    pack: Pack = None,
    as_json: Json = False,
) -> None:
    """Check the models, the pack and the data folder."""
    from najimi.health import examine
    from najimi.settings import Settings

    settings = Settings.load(data_dir=data_dir, model=model, embeddings=embeddings, pack=pack)
    findings = list(examine(settings, call_models=call_models))
    if as_json:
        show_json(findings)
    else:
        for it in findings:
            show("ok   " if it.ok else "FAIL ", end="", colour="green" if it.ok else "red")
            show(f"{it.check:14}{it.detail}")
    raise Exit(0 if all(it.ok for it in findings) else 1)
