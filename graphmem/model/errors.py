"""Every failure that a user can act on, with its HTTP status and exit code.

GraphmemError
├── Invalid            the request or file is wrong
│   └── TooLarge
├── Unauthenticated    no usable key
├── Forbidden          the key lacks a scope or a role
│   └── OverBudget     the write does not fit its agent's budget
├── NotFound           missing or hidden; the two are never told apart
├── Stale              the memory changed since it was read
│   └── LostRace       and the request said which version it had read
├── TooMany            the tenant asks more than its share
└── Unavailable        Neo4j cannot be reached
    └── SetupError     something on this machine needs mending first
Held                   no failure: the write is stored, and waits for review
"""


class GraphmemError(Exception):
    status = 500
    exit_code = 1


class Invalid(GraphmemError):
    status = 422
    exit_code = 2


class TooLarge(Invalid):
    status = 413


class Unauthenticated(GraphmemError):
    status = 401


class Forbidden(GraphmemError):
    status = 403


class OverBudget(Forbidden):
    pass


class NotFound(GraphmemError):
    status = 404


class Stale(GraphmemError):
    status = 409


class LostRace(Stale):
    def __init__(self, message: str, memory: str) -> None:
        super().__init__(message)
        self.memory = memory


class TooMany(GraphmemError):
    status = 429

    def __init__(self, message: str, seconds: int = 1) -> None:
        super().__init__(message)
        self.seconds = seconds  # after which to try again


class Unavailable(GraphmemError):
    status = 503


class SetupError(Unavailable):
    pass


class Held(Exception):
    def __init__(self, review: str, why: str) -> None:
        super().__init__(why)
        self.review = review
