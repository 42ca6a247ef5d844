"""Puts the routes together. The app holds no state of its own, so any number can share one Neo4j."""

from importlib.metadata import version

from fastapi import FastAPI

from graphmem.api import (
    administration,
    agents,
    audit,
    branches,
    commits,
    conversations,
    entities,
    erasure,
    export,
    health,
    history,
    imports,
    memories,
    merges,
    problems,
    recall,
    review,
    tasks,
    upkeep,
)
from graphmem.learn.learner import Learner
from graphmem.model.approval import Held
from graphmem.recall import warm_up
from graphmem.settings import Settings
from graphmem.store.database import Database
from graphmem.store.vectors import Embedders

ROUTES = (
    *(recall, conversations, tasks, entities, memories, merges, imports),
    *(commits, history, branches, review, agents, upkeep, erasure),
    *(administration, audit, export, health),
)


def create_app(settings: Settings, database: Database, learner: Learner | None = None) -> FastAPI:
    app = FastAPI(
        title="graphmem",
        summary="A permissioned knowledge-graph memory for enterprise agents.",
        version=version("graphmem"),
        responses=problems.DESCRIBED,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    warm_up()
    app.state.settings, app.state.database = settings, database
    app.state.embedders = Embedders(database, settings.cache)
    app.state.learner = learner or Learner(settings, database)
    for routes in ROUTES:
        app.include_router(routes.router)
    app.add_middleware(health.Timed)
    problems.answer_failures(app)
    app.add_exception_handler(Held, review.accepted)
    return app
