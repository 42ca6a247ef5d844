import pytest

from graphmem.govern.forgetting import forget_on_schedule
from graphmem.store import policies
from graphmem.text.repeats import wording_key
from tests.world import days_later

TEMPORARY, PREFERENCE, LASTING = (
    "I am working from the Lille office this week.",
    "I prefer aisle seats.",
    "I am allergic to peanuts.",
)


@pytest.fixture
def operator(world):
    return world.client(user="otto", write=["*"], roles=["operator"])


@pytest.fixture
def bot(world):
    return world.client(agent="bot", write=["org"])


def forgotten(client, **body):
    return {each["name"]: each["cause"] for each in client.post("/v1/forget", **body)["items"]}


def test_temporary_facts_go_after_30_days_and_preferences_after_180(world, ana, bot, operator):
    bot.memory("The lift is out of order until Friday.")
    ana.say(PREFERENCE, LASTING)
    with days_later(29):
        assert forgotten(operator) == {}
    with days_later(31):
        assert forgotten(operator) == {"The lift is out of order until Friday.": "temporary"}
    with days_later(181):
        assert forgotten(operator, dry_run=True) == forgotten(operator) == {PREFERENCE: "preference"}
        assert ana.beliefs() == [LASTING]


def test_use_or_confirmation_starts_the_count_again(ana, operator):
    ana.say(PREFERENCE, "I prefer tea to coffee.", "I like meetings in the morning.")
    with days_later(100):
        assert [x["text"] for x in ana.recall("aisle seats", limit=1)["items"]] == [PREFERENCE]
        ana.say("I prefer tea to coffee.")
    with days_later(200):
        assert list(forgotten(operator)) == ["I like meetings in the morning."]


def test_pinned_hand_entered_and_master_data_never_go(world, ana, bot, operator):
    ana.memory("The lift is out of order this week.", importance=1)
    bot.memory("The gate is closed for now.", pinned=True)
    bot.memory("The pump is leaking.", "event", state="New")
    bot.memory("Never ship on Sundays.", "rule", importance=1)
    world.load("Id,Name\n001000000000001,Harbor")
    bot.memory("The third shelf is dusty.")
    with days_later(3650):
        assert forgotten(operator) == {"The third shelf is dusty.": "weak"}


def test_forgetting_is_undone_by_one_revert_and_brings_no_older_value_back(world, ana, bot):
    harbor = ana.entity("Harbor")
    for text in ("Use gate 1.", "Use gate 4 for now."):
        new = bot.memory(text, about=[harbor], attribute="gate")
    assert "Use gate 4" in world.run("forget", "--dry-run", "--at", "40d").out
    with days_later(40):
        (commit,) = world.run("forget", "--json").json["commits"]
        assert ana.texts(kind="fact") == []
        assert world.run("revert", commit).code == 0
        assert (ana.texts(kind="fact"), world.run("forget").out) == (["Use gate 4 for now."], "Nothing is due.\n")
        assert len(ana.get(f"/v1/memories/{new}/why")["supersedes"]) == 1


def test_it_is_all_policy_and_the_random_share_is_seeded_and_off_by_default(world, bot, operator):
    for number in range(20):
        bot.memory(f"Shelf {number} holds bolts.", importance=5)
    bot.memory("The gate is closed for now.")
    with days_later(100):
        assert set(forgotten(operator, dry_run=True).values()) == {"temporary"}
        lots = []
        for seed in (1, 1, 2):
            world.set_policy(forgetting={"temporary_days": None, "random_share": 0.5, "seed": seed})
            lots.append(forgotten(operator, dry_run=True))
        assert (set(lots[0].values()), lots[0] == lots[1] != lots[2], len(lots[0]) < 21) == ({"random"}, True, True)


def test_the_worker_forgets_once_a_day_unless_policy_says_not_to(world, ana, bot, monkeypatch):
    monkeypatch.setattr(policies, "tenants", lambda _: [world.tenant])
    bot.memory("The gate is closed for now.")
    counts = []
    for days, scheduled in [(29.9, True), (30.1, True), (32, False), (32, True)]:
        world.set_policy(forgetting={"scheduled": scheduled})
        with days_later(days):
            forget_on_schedule(world.database)
        counts.append(len(ana.texts()))
    assert (counts, ana.get("/v1/commits")["items"][0]["agent"]) == ([1, 1, 1, 0], "upkeep")
    assert ana.call("POST", "/v1/forget").status_code == 403


def test_near_duplicates_fold_into_one_that_keeps_every_source(ana, operator):
    harbor, inland = ana.entity("Harbor"), ana.entity("Inland")
    texts = ["The invoices are sent to Rotterdam.", "invoices are sent to Rotterdam", "Invoices get sent to Rotterdam!"]
    kept, *_ = [ana.memory(text, about=[harbor], source=f"mail {n}") for n, text in enumerate(texts)]
    ana.memory(texts[0], about=[inland])
    ana.memory(texts[0], about=[harbor], scope="team:sales")
    different = [
        "The invoices are not sent to Rotterdam.",
        "Ana owes Bo 5 euros.",
        "Bo owes Ana 5 euros.",
        "Ana owes Bo 50 euros.",
    ]
    different += [
        "Ships leave before noon.",
        "Ships leave after noon.",
        "It was a customer.",
        "It is a customer.",
        "We may ship.",
        "We must ship.",
    ]
    for text in different:
        ana.memory(text, about=[harbor])
    assert forgotten(operator) == dict.fromkeys(texts[1:], "duplicate")
    assert [each["source"] for each in ana.get(f"/v1/memories/{kept}/why")["derived_from"]] == ["mail 1", "mail 2"]


@pytest.mark.parametrize(
    "pair",
    [
        ("Plan A is cheaper", "Plan is cheaper"),
        ("It is -5", "It is 5"),
        ("1.5 kg", "15 kg"),
        ("x > 3", "x < 3"),
        ("他去", "他不去"),
    ],
)
def test_a_sign_or_a_small_word_that_matters_tells_sentences_apart(pair):
    assert wording_key(pair[0]) != wording_key(pair[1])


def test_curation_reports_what_is_over_budget_stale_or_contradicted(world, ana, bot):
    world.load("Id,Name,Industry\n001000000000001,Harbor Freightways,Shipping")
    assert world.run("import", world.file("policy.md", "# Refunds\n\nRefunds must be paid within 14 days.\n")).code == 0
    harbor = ana.page("Harbor Freightways")["id"]
    wrong = [
        bot.memory("Harbor is in mining.", about=[harbor], attribute="industry", value="Mining", scope="agent:bot")
    ]
    wrong += [bot.memory("Refunds must be paid within 30 days.", "rule")]
    right = [bot.memory("Harbor is in shipping.", about=[harbor], attribute="Industry", value="shipping")]
    right += [
        bot.memory("Refunds must be paid within 14 days.", "rule"),
        bot.memory("Invoices must be sent within 30 days.", "rule"),
    ]
    world.set_policy(budgets={"bot": 10})
    with days_later(60):
        bot.recall("Refunds must be paid within 30 days?", kinds=["rule"], limit=1)
    with days_later(91):
        report = bot.get("/v1/curation")
    assert report["over_budget"] == [{"agent": "bot", "characters": 26, "budget": 10}]
    assert {x["memory"]["id"]: x["origin"] for x in report["contradictions"]} == {
        wrong[0]: "0.csv:2",
        wrong[1]: "policy.md",
    }
    assert {x["id"] for x in report["stale"]} == {wrong[0], *right}
    assert "loses to: Refunds: Refunds must be paid within 14 days." in world.run("curate").out
    assert ana.get("/v1/curation")["totals"] == {"over_budget": 0, "stale": 0, "contradictions": 1, "promotions": 0}


def test_a_lesson_that_is_cited_often_becomes_a_shared_rule_through_review(bot, rita, ana):
    lesson = bot.memory("Restart the spooler before you replace a printer.", scope="agent:bot")
    offered = []
    for _ in range(5):
        offered.append([x["id"] for x in bot.get("/v1/curation")["promotions"]])
        bot.recall("Should I replace the printer or restart the spooler?")
    assert (offered, bot.get("/v1/curation")["promotions"][0]["id"]) == ([[]] * 5, lesson)
    rule = bot.post(f"/v1/memories/{lesson}/promote")["id"]
    assert (ana.texts(), bot.get("/v1/curation")["promotions"]) == ([], [])
    rita.post(f"/v1/review/{rule}/approve")
    assert ana.texts(kind="rule") == ["Restart the spooler before you replace a printer."]
    assert [each["id"] for each in bot.get(f"/v1/memories/{lesson}/why")["derived"]] == [rule]
