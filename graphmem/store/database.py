"""The connection to Neo4j."""

import logging
import random
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, Self

from filelock import FileLock
from neo4j import READ_ACCESS, WRITE_ACCESS, GraphDatabase, ManagedTransaction, Query, Result, Session, TrustCustomCAs
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError, TransientError
from pydantic import SecretStr

from graphmem import localdb
from graphmem.model.errors import SetupError, Unavailable
from graphmem.settings import Settings
from graphmem.store.migrations import migrate
from graphmem.store.queries import SYSTEM, WRITE, Row, T, Work

OLDEST_SERVER = (2026, 6)  # filters inside the vector index
RETRY_SECONDS = 0.5
DEADLOCK_SECONDS = 30.0
TORN = (
    "Neo4j cannot read the end of its transaction log. After a full disk, that end holds only writes which failed: "
    "copy GRAPHMEM_HOME, then run `graphmem db start --recover` to cut it off, and `graphmem check`."
)
_FAILING = {f"Neo.DatabaseError.Transaction.Transaction{each}" for each in ("CommitFailed", "LogError", "StartFailed")}
_INTERRUPTED = tuple(
    f"Neo.ClientError.Transaction.{x}" for x in ("Terminated", "LockClientStopped", "TransactionTimedOut")
)


class CannotWrite(SetupError):
    pass


class Database:
    def __init__(self, uri: str, user: str, password: str, name: str, authority: Path | None = None) -> None:
        logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # it logs each retry; we report the outcome
        self._name, self.closed = name, False
        self.upload_key = SecretStr(password)  # unless one is set: all processes know this, and the store does not
        self.link_types: set[str] = set()  # edge types that the server is known to have
        # It takes an authority of one's own only with a plain scheme.
        trust: dict[str, Any] = {"encrypted": True, "trusted_certificates": TrustCustomCAs(str(authority))}
        self._driver = GraphDatabase.driver(
            uri.replace("+s://", "://", 1) if authority else uri,
            **trust if authority else {},
            auth=(user, password),
            connection_timeout=1.5,  # with the defaults, a request to a frozen server waits for good
            connection_acquisition_timeout=5,
            liveness_check_timeout=2,
            max_transaction_retry_time=RETRY_SECONDS,
            initial_retry_delay=0.05,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
        # In a cluster, bookmarks let a read see this process's writes. One server needs none, and after a scrub it
        # would wait for transactions that only its old store had.
        self._bookmarks = None if uri.startswith("bolt") else self._driver.execute_query_bookmark_manager

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.closed = True
        self._driver.close()

    def read(self, query: str, /, **parameters: object) -> list[Row]:
        """With no transaction around it, which halves the cost of a small query. A read never needs a retry."""
        with self._session(READ_ACCESS) as session:
            return _rows(session.run(query, parameters))

    def read_latest(self, query: str, /, **parameters: object) -> list[Row]:
        """From a cluster's leader. Its bookmark then makes this process's later reads see all that any had written."""
        return self.append(query, **parameters)

    def write(self, query: str, /, **parameters: object) -> list[Row]:
        return self.transact(lambda run: run(query, **parameters))

    def stream(self, query: str, /, **parameters: object) -> Iterator[Row]:
        """A read of any length, a few rows at a time."""
        with self._session(READ_ACCESS) as session:
            result = session.run(Query(query, timeout=0), parameters)
            keys = result.keys()
            yield from (dict(zip(keys, record, strict=True)) for record in result)

    def append(self, query: str, /, **parameters: object) -> list[Row]:
        """A write that takes no locks, and so needs no retry either."""
        with self._session(WRITE_ACCESS) as session:
            return _rows(session.run(query, parameters))

    def transact(self, work: Work[T]) -> T:
        """Do the work in one transaction. After a deadlock it is done again, so it must have no other effects."""

        def attempt(transaction: ManagedTransaction) -> T:
            return work(lambda query, /, **parameters: _rows(transaction.run(query, parameters)))

        deadline = time.monotonic() + DEADLOCK_SECONDS
        with self._session(WRITE_ACCESS) as session:
            while True:
                try:
                    return session.execute_write(attempt)
                except TransientError as error:  # the driver's own retries are brief, so that an outage shows at once
                    if "DeadlockDetected" not in (error.code or "") or time.monotonic() > deadline:
                        raise
                    time.sleep(random.uniform(0, 0.2))

    @contextmanager
    def holding(self, locks: Iterable[str]) -> Iterator[None]:
        """Hold locks across many transactions, waiting for them first. A process that dies lets go of them at once."""
        with self._session(WRITE_ACCESS) as session:
            transaction = session.begin_transaction(timeout=0)
            transaction.run(WRITE["lock"], ids=sorted(locks)).consume()
            yield  # closing the session rolls it back

    def ping(self) -> None:
        self.read(SYSTEM["ping"])

    def server_agent(self) -> str:
        with _translated():
            return self._driver.get_server_info().agent

    @contextmanager
    def _session(self, access: str) -> Iterator[Session]:
        session = self._driver.session(
            database=self._name, bookmark_manager=self._bookmarks, default_access_mode=access
        )
        with _translated(), session:
            yield session


def _rows(result: Result) -> list[Row]:
    keys = result.keys()
    return [dict(zip(keys, record, strict=True)) for record in result]


@contextmanager
def connect(settings: Settings) -> Iterator[Database]:
    """Open the store, starting the managed Neo4j if none is named, and bring it to this release's format."""
    with opened(settings) as database:
        try:
            with nullcontext() if settings.neo4j_uri else FileLock(settings.home / "migration.lock"):
                migrate(database.append)
        except Unavailable as error:
            if not settings.neo4j_uri and (server := localdb.running(settings)) and server.has_a_torn_log():
                raise SetupError(TORN) from error
            raise
        database.upload_key = settings.upload_key or database.upload_key
        yield database


@contextmanager
def opened(settings: Settings) -> Iterator[Database]:
    """In whatever format it has."""
    with _database(settings) as database:
        try:
            require_supported(database.server_agent())
        except SetupError:
            raise
        except Unavailable as error:
            if "SSL" in repr(error.__cause__):
                raise SetupError("TLS with Neo4j failed: check its certificate, and GRAPHMEM_NEO4J_CA.") from error
            advice = "start it, or correct GRAPHMEM_NEO4J_URI" if settings.neo4j_uri else "run `graphmem db stop`"
            raise SetupError(f"Neo4j does not answer: {advice}, then run this again.") from error
        yield database


def require_supported(agent: str) -> None:
    version = re.search(r"/(\d+)\.(\d+)", agent)
    if not version or (int(version[1]), int(version[2])) < OLDEST_SERVER:
        raise SetupError(
            f"This server is {agent.replace('/', ' ')}, and graphmem needs Neo4j 2026.06 or later: "
            "upgrade it, or unset GRAPHMEM_NEO4J_URI to use the managed one."
        )


def cannot_write(server: localdb.Server) -> bool:
    """It has given up, as after a full disk."""
    with managed(server) as database:
        try:
            database.ping()
        except Unavailable as error:
            return isinstance(error, CannotWrite)
    return False


def managed(server: localdb.Server) -> Database:
    return Database(server.uri, "neo4j", server.password_file.read_text(encoding="utf-8"), "neo4j")


def _database(settings: Settings) -> Database:
    if not settings.neo4j_uri:
        return managed(localdb.start(settings))
    password = settings.neo4j_password.get_secret_value()
    try:
        return Database(settings.neo4j_uri, settings.neo4j_user, password, settings.neo4j_database, settings.neo4j_ca)
    except (ConfigurationError, ValueError) as error:
        raise SetupError("GRAPHMEM_NEO4J_URI is not a Neo4j address: it should look like bolt://host:7687.") from error


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except AuthError as error:
        raise SetupError("Neo4j refused the login: check GRAPHMEM_NEO4J_USER and GRAPHMEM_NEO4J_PASSWORD.") from error
    except DriverError as error:
        raise Unavailable("Neo4j cannot be reached; try again shortly.") from error
    except Neo4jError as error:
        if re.search("No space left|File too large|quota exceeded", str(error)):
            raise CannotWrite("Neo4j's disk is full: free some space, then restart Neo4j.") from error
        if error.code in _FAILING or "critical error" in str(error):
            raise CannotWrite("Neo4j cannot write: see its log and its disk, then restart it.") from error
        if error.code == "Neo.ClientError.Database.DatabaseNotFound":
            raise SetupError("Neo4j has no such database: check GRAPHMEM_NEO4J_DATABASE.") from error
        if error.is_retryable() or (error.code or "").startswith(_INTERRUPTED):
            raise Unavailable("Neo4j is busy or starting; try again shortly.") from error
        raise
