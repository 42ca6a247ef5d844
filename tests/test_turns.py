def test_posting_a_turn_twice_changes_nothing(ana):
    first = ana.say("Hello", "Hello", {"id": 7, "text": "Bye"}, conversation="c")
    again = ana.ok("POST", "/v1/conversations/c/turns", {"turns": [{"speaker": "user", "text": "Hello"}]})
    assert (again["added"], again["commit"], again["turns"]) == (0, None, first[:1])
    assert ana.texts("/v1/conversations/c/turns") == ["Hello", "Hello", "Bye"]
    assert ana.get("/v1/stats")["backlog"] == 0
