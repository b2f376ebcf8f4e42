"""Writes a data folder, a backup, an export and a replay, with work unfinished in every way.

Run it once for a release, with that release installed:

    PYTHONPATH=tests python tests/released/record_data.py VERSION

First copy the last release's `pack`, `script.yaml` and `photo.png` into
tests/stored/release-VERSION, and add the keys that are new.
"""

import multiprocessing
import os
import shutil
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from editor import Editor
from fakes import WordEmbeddings, command, insert, note, noted, proposal
from releases import NO_UPKEEP, STORED

from najimi import Assistant, Attachment, Memory
from najimi.desk import chats

LESSON = "Title: Torn pages\nWhen: a book has torn pages\nDo: offer another copy"
WIFI = "There is free wifi on every floor."


def record_data(release):
    with TemporaryDirectory() as scratch:
        folder = Path(scratch) / "data"
        desk = multiprocessing.get_context("spawn").Process(target=work, args=(folder, release))
        desk.start()
        desk.join()
        assert desk.exitcode == 0
        with Memory.open(folder, embeddings=WordEmbeddings(), **NO_UPKEEP) as memory:
            memory.backup(release / "backup.zip")
        export = ["export", "--all", "-o", release / "export.jsonl", "--data-dir", folder]
        script = ["script", "--user", "常連", "--thread", "fee", "-o", release / "replay.yaml"]
        for words in (export, [*script, "--data-dir", folder]):
            subprocess.run([sys.executable, "-P", "-m", "najimi", *words], check=True)
        shutil.make_archive(release / "data", "zip", folder)


def work(folder, release):
    model, settings = Editor(), {"window": 6, "judge_retry_delay": 900, **NO_UPKEEP}
    assistant = Assistant.open(folder, model, WordEmbeddings(), release / "pack", **settings)

    def say(user, *texts, **options):
        for text in texts:
            (turn := assistant.send(user, text, **options)).verdict()
        return turn

    say("regular", "My address is Sendai.", at=datetime.now(UTC) - timedelta(days=30))
    say("regular", "My address is Kobe.", "How much is the late fee on LN-100?", "Thank you.")
    model.replies.append("A dialog with the error E-4417")
    say("regular", "See this", thread="photo", attachments=[Attachment(b"pixels", "image/png")])
    model.replies.append(LESSON)
    (lesson,) = assistant.lessons.review("regular", "default", solved=True).lessons
    assistant.lessons.decide(lesson.id, approve=True)

    assistant.memory.set_timezone("常連", "Asia/Tokyo")
    for city, days in (("仙台", 30), ("神戸", 0)):
        model.verdicts.append(proposal(insert(f"住所は{city}です", "address", city)))
        say("常連", f"住所は{city}です。", at=datetime.now(UTC) - timedelta(days=days))
    say("常連", "How much is the late fee on LN-100?", thread="fee")

    say("halfway", "Please waive my late fee.", "I want to reserve a book.", "Old Maps")
    say("asked", "Please waive my late fee on LN-100.")
    say("waiting", "Please waive my late fee on LN-200.", "Yes")
    for user, approve in (("approved", True), ("rejected", False)):
        action = say(user, "Please waive my late fee on LN-200.", "Yes").action
        assistant.decide(action.id, approve).verdict()
    say("handed_over", "I want to talk to a person.")

    model.verdicts.append(noted(note("problem", "The card reader is dead.")))
    say("promised", "The card reader is dead.")
    due = str(datetime.now(UTC).date() + timedelta(days=2))
    model.on_support.append(noted(note("promise", "We will ring within 2 days.", case=0, due=due)))
    assistant.reply("promised", "default", "We will ring within 2 days.", "Ana")
    assistant.reply("promised", "default", "The part is on order.", "Ana", private=True)
    while assistant.memory.snapshot("promised").unjudged:
        time.sleep(0.05)

    for user, question in (("curious", "Can I borrow a telescope?"), ("helped", "Is there wifi?")):
        model.readings[question] = [command("ask", question)]
        model.replies.append("[?] I don't know.")
        say(user, question)
    assistant.reply("helped", "default", WIFI, "Ana")
    assistant.hand_back("helped", "default")
    model.articles.append({"answers_everybody": True, "title": "Is there wifi?", "text": WIFI})
    (draft,) = assistant.help_centre.propose()
    assistant.help_centre.approve(draft.id)
    assistant.rate("helped", "default", good=True, comment="Quick and kind.")
    last = assistant.memory.transcript("helped")[-1]
    chats.mark_read(assistant.services.store, "helped", "default", last.source_id)

    # Enough records for a search to save its packed copy of them.
    shelves = [{"role": "user", "content": f"Shelf {number} is dusty."} for number in range(16)]
    assistant.memory.ingest("talkative", shelves, judge=False)
    assistant.memory.search("talkative", "shelf")

    assistant.memory.add("erased", "Otaru", slot="address")
    assistant.memory.erase("erased")

    model.verdicts.append(RuntimeError("The model is down."))
    say("failed", "My name is Ren.")
    # Closing would let the judge finish, so the process dies with this message in its hands.
    model.judge = lambda _: threading.Event().wait()
    assistant.send("pending", "My name is Mika.")
    os._exit(0)


if __name__ == "__main__":
    record_data(STORED / f"release-{sys.argv[1]}")
