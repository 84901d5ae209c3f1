"""The view Steps."""


def test_steps_open_into_the_constructions_that_suit(server):
    source = 'define A = ("a" | "b")* & .* "b"'
    assert server.ask_about(source, "answer")["views"] == ["Machine", "Steps"]
    opened = server.ask_about(source, "answer", view="Steps", text="ab")
    assert opened["views"] == ["Machine", "Path", "NFA", "DFA", "Minimal", "Regex", "Product"]
    assert opened["view"] == "NFA" and opened["answer"]["accepted"]
    assert "The product" in server.ask_about(source, "answer", view="Product")["picture"]["svg"]
    assert (
        "The normal form" in server.ask_about('grammar G { S -> "a" S | "" }', "answer", view="Steps")["picture"]["svg"]
    )


def test_a_large_machine_has_none(server):
    reply = server.ask_about('define A = "a"{100}', "answer", view="DFA")
    assert reply["views"] == ["Machine"] and reply["view"] == "Machine"
