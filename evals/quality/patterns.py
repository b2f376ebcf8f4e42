"""The same scripts under three common memory strategies, and under Najimi."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from najimi.assistant import Assistant
from najimi.evals.harness.results import Cell, Plot, Result, Run, Table
from najimi.models.embedder import Embedder
from najimi.nodes.small_model.reply import NO_NOTES, RULES
from najimi.scripts.runner import play
from najimi.scripts.script import Script, load_script
from najimi.settings import scratch_folder
from najimi.text.folding import fold
from najimi.text.quoting import quote

LAST_MESSAGES = 6
TOP = 3
OURS = "Najimi"

Recall = Callable[[Embedder, str, Sequence[str]], list[str]]
"""Picks from the messages that the judge kept."""


def _by_trigram(_: Embedder, query: str, kept: Sequence[str]) -> list[str]:
    def shared(text: str) -> int:
        return len(_trigrams(query) & _trigrams(text))

    return [text for text in sorted(kept, key=shared, reverse=True)[:TOP] if shared(text)]


def _trigrams(text: str) -> set[str]:
    return {fold(text)[at : at + 3] for at in range(len(fold(text)) - 2)}


def _by_vector(embedder: Embedder, query: str, kept: Sequence[str]) -> list[str]:
    if not kept:
        return []
    return [kept[at] for at in (embedder.documents(kept) @ -embedder.query(query)).argsort()[:TOP]]


STRATEGIES: dict[str, Recall | None] = {
    "last six messages": None,
    "judge, 3-grams": _by_trigram,
    "judge, top three vectors": _by_vector,
}


def evaluate(run: Run, open_assistant: Callable[[str], Assistant], paths: list[Path]) -> Result:
    scripts = [(path, load_script(path)) for path in paths]
    played = run.map("Scripts", partial(_play, open_assistant), scripts)
    tables = [
        Table(
            title=path.stem,
            headings=["Turn", "Customer", "Strategy", "Given", "Reply", "Right"],
            rows=rows,
        )
        for path, (_, rows) in zip(paths, played, strict=True)
    ]
    names = [*STRATEGIES, OURS]
    right = {
        table.title: [
            float(sum(row[2::3] == [name, "yes"] for row in table.rows)) for name in names
        ]
        for table in tables
    }
    summary: list[list[Cell]] = [
        [name, *(int(counts[at]) for counts in right.values())] for at, name in enumerate(names)
    ]
    return Result(
        name="patterns",
        method=f"One model, {played[0][0]}, and one judge's verdicts for every strategy. A reply is"
        " right if it has what the script's reply_contains asks for.",
        tables=[*tables, Table(title="Right", headings=["Strategy", *right], rows=summary)],
        plots=[Plot(title="Questions answered right", x=names, series=right)],
    )


def _play(
    open_assistant: Callable[[str], Assistant], case: tuple[Path, Script]
) -> tuple[str, list[list[Cell]]]:
    path, script = case
    rows: list[list[Cell]] = []
    kept: list[str] = []
    history: list[BaseMessage] = []
    with scratch_folder() as folder:
        ours = list(play(script, path, partial(open_assistant, folder)))
        with open_assistant(folder) as assistant:
            for turn, result in zip(script.turns, ours, strict=True):
                answers = {
                    name: _answer(assistant, recall, result.say, kept, history)
                    for name, recall in STRATEGIES.items()
                }
                answers[OURS] = [hit.text for hit in result.recalled], result.reply
                for name, (given, reply) in answers.items():
                    said = [fold(words) in fold(reply) for words in turn.expect.reply_contains]
                    right = ("yes" if all(said) else "no") if said else None
                    rows.append([result.number, result.say, name, " | ".join(given), reply, right])
                history += [HumanMessage(result.say), AIMessage(next(iter(answers.values()))[1])]
                kept += [result.say] if result.verdict.outcome == "stored" else []
    return ours[0].model, rows


def _answer(
    assistant: Assistant,
    recall: Recall | None,
    said: str,
    kept: list[str],
    history: list[BaseMessage],
) -> tuple[list[str], str]:
    """What the strategy gives the model, and the model's reply."""
    services = assistant.services
    if recall is None:
        context = history[-LAST_MESSAGES:]
        given = [str(message.text) for message in context if isinstance(message, HumanMessage)]
    else:
        given = recall(services.store.embedder, said, kept)
        notes = "\n".join(f"The customer said: {quote(text)}" for text in given)
        context = [SystemMessage(notes or NO_NOTES)]
    prompt = [SystemMessage(f"{services.pack.persona}\n{RULES}"), *context, HumanMessage(said)]
    return given, "".join(services.chat.stream(prompt)).strip()
