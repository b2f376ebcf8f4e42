import json

from fakes import command, judge_my_x_is_y, understanding

from najimi.evals.quality.conversations.sampling import part_of

TOWN = {"name": "town", "description": "The town", "is_categorical": False, "possible_values": []}


def service(name, intent):
    wanted = {"name": intent, "description": intent, "required_slots": ["town"]}
    return {"service_name": name, "slots": [TOWN], "intents": [wanted | {"optional_slots": {}}]}


def says(text, name, intent=None):
    state = intent and {"active_intent": intent, "slot_values": {"town": ["Leeds"]}}
    return {"utterance": text, "frames": [{"service": name, "actions": [], "state": state}]}


def test_a_carried_value_is_looked_for_in_the_same_thread_and_in_a_new_one(
    najimi, gemini, tmp_path
):
    turns = [
        says("My town is Leeds.", "Boats", "Sail"),
        says("It has a fine lake.", "Boats"),
        says("Find a bed in York", "Inns", "Sleep"),
    ]
    (tmp_path / "sgd").mkdir()
    schema = [service("Boats", "Sail"), service("Inns", "Sleep")]
    (tmp_path / "sgd/schema.json").write_text(json.dumps(schema))
    (tmp_path / "sgd/dialogues_1.json").write_text(
        json.dumps([{"dialogue_id": "1", "turns": turns}])
    )
    read = []

    def misread(given):
        read.append(given["message"])
        return [
            command("start", given["message"], workflow="Sleep"),
            command("set", "York", detail="town", value="York"),
        ]

    gemini.understood.default = lambda request: understanding(request.data, read=misread)
    gemini.generated.default = lambda request: (
        {"parts": []} if "conversation" in request.data else judge_my_x_is_y(request.data)
    )
    ran = najimi(
        *("eval", "conversations", "--data", tmp_path, "--measure", "carried"),
        *("--part", part_of("1"), "--json"),
    )
    assert ran.code == 0, ran.err
    counts = [row[1:3] for row in json.loads(ran.out)["tables"][0]["rows"]]
    assert counts == [[0, 1], [1, 1], [0, 1]] * 2
    assert read == ["Find a bed in York"] * 2
