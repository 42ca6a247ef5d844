"""Puts the routes together. The app holds no state of its own, so any number can share one Neo4j."""

from importlib.metadata import version

from fastapi import FastAPI

from graphmem.api import (
    administration,
    audit,
    commits,
    conversations,
    entities,
    export,
    health,
    imports,
    memories,
    merges,
    problems,
    recall,
    tasks,
)
from graphmem.learn.learner import Learner
from graphmem.recall import warm_up
from graphmem.settings import Settings
from graphmem.store.database import Database
from graphmem.text.embedder import Embedder

ROUTES = (
    *(recall, conversations, tasks, entities, memories, merges, imports),
    *(commits, administration, audit, export, health),
)


def create_app(database: Database, embedder: Embedder, learner: Learner | None = None) -> FastAPI:
    app = FastAPI(
        title="graphmem",
        summary="A permissioned knowledge-graph memory for enterprise agents.",
        version=version("graphmem"),
        responses=problems.DESCRIBED,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    warm_up()
    app.state.database, app.state.embedder = database, embedder
    app.state.learner = learner or Learner(Settings(), database, embedder)
    for routes in ROUTES:
        app.include_router(routes.router)
    app.add_middleware(health.Timed)
    problems.answer_failures(app)
    return app
