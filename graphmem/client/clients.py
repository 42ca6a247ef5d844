"""The two clients. They differ only in how they carry out a plan's steps."""

import asyncio
import os
import ssl
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Generator, Iterator
from contextlib import closing
from copy import copy
from functools import wraps
from typing import Any, Generic, ParamSpec, Self, TypeVar, overload

import httpx

from graphmem.client import plans, tools
from graphmem.client.exchange import Found, Pause, Plan, Send
from graphmem.model.errors import Invalid, Unauthenticated

USUAL_URL = "http://127.0.0.1:8000"
P = ParamSpec("P")
T = TypeVar("T")


class _Call(Generic[P, T]):
    """A plan as a method: plain on a Client, and awaited on an AsyncClient."""

    def __init__(self, plan: Callable[P, Plan[T]]) -> None:
        self.plan, self.__doc__ = plan, plan.__doc__

    @overload
    def __get__(self, client: "Client", _: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: "AsyncClient", _: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Any, _: type) -> Any:
        return _bound(self.plan, client._run) if client else self


class _List(Generic[P, T]):
    """The same for a list, whose pages are fetched as they are needed."""

    def __init__(self, plan: Callable[P, Plan[list[T]]]) -> None:
        self.plan, self.__doc__ = plan, plan.__doc__

    @overload
    def __get__(self, client: "Client", _: type) -> Callable[P, Iterator[T]]: ...
    @overload
    def __get__(self, client: "AsyncClient", _: type) -> Callable[P, AsyncIterator[T]]: ...
    def __get__(self, client: Any, _: type) -> Any:
        return _bound(self.plan, client._each) if client else self


def _bound(plan: Callable[P, Plan[Any]], carry_out: Callable[[Plan[Any]], T]) -> Callable[P, T]:
    return wraps(plan)(lambda *arguments, **named: carry_out(plan(*arguments, **named)))


class _Methods:
    me = _Call(plans.me)
    recall = _Call(plans.recall)
    feedback = _Call(plans.feedback)
    add_turns = _Call(plans.add_turns)
    remember = _Call(plans.remember)
    memory = _Call(plans.memory)
    memories = _List(plans.memories)
    events = _List(plans.events)
    history = _List(plans.history)
    correct = _Call(plans.correct)
    add_update = _Call(plans.add_update)
    forget = _Call(plans.forget)
    add_entity = _Call(plans.add_entity)
    entities = _List(plans.entities)
    entity = _Call(plans.entity)
    timeline = _List(plans.timeline)
    neighbours = _List(plans.neighbours)
    link = _Call(plans.link)
    unlink = _Call(plans.unlink)
    import_files = _Call(plans.import_files)
    call_tool = _Call(tools.call_tool)
    request = _Call(plans.request)

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        user: str | None = None,
        retries: int = 4,
        timeout: float = 60,
        verify: ssl.SSLContext | bool = True,
        transport: Any = None,
    ) -> None:
        """The first three default to GRAPHMEM_URL, GRAPHMEM_KEY and GRAPHMEM_USER. The last three are httpx's."""
        if url and url.startswith("gm_"):
            raise Invalid("The first argument is the server's address: give the key as key=.")
        if not (key := (key or os.environ.get("GRAPHMEM_KEY", "")).strip()):
            raise Unauthenticated("Give a key, or set GRAPHMEM_KEY. `graphmem keys create` makes one.")
        if not (url := url or os.environ.get("GRAPHMEM_URL") or USUAL_URL).startswith(("http://", "https://")):
            raise Invalid(f"url: it must begin with http:// or https://, as {USUAL_URL} does.")
        self._retries = retries
        self._headers = {"Authorization": f"Bearer {key}".encode()}
        self._headers = self.using(user=user or os.environ.get("GRAPHMEM_USER") or None)._headers
        self._open(base_url=url, timeout=timeout, verify=verify, transport=transport)

    def using(
        self,
        *,
        user: str | None = None,
        conversation: str | None = None,
        branch: str | None = None,
        reason: str | None = None,
    ) -> Self:
        """A client on the same connections that acts for this person, on this branch, or for this reason."""
        named = {"User": user, "Conversation": conversation, "Branch": branch, "Reason": reason}
        if blank := [name.lower() for name, text in named.items() if text is not None and not text.strip()]:
            raise Invalid(f"{blank[0]}: it is blank.")
        if user is not None and user != " ".join(user.split()):  # tidied, it would be someone else
            raise Invalid("user: it has a line break or stray spaces.")
        other = copy(self)
        sent = {f"X-Graphmem-{name}": " ".join(text.split()).encode() for name, text in named.items() if text}
        other._headers = self._headers | sent
        return other

    def _open(self, **options: Any) -> None:
        raise NotImplementedError

    def _options(self, step: Send) -> dict[str, Any]:
        return {**step.options, "headers": self._headers | step.options.get("headers", {})}


class Client(_Methods):
    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def _open(self, **options: Any) -> None:
        self._http = httpx.Client(**options)

    def _run(self, plan: Plan[T]) -> T:
        (result,) = self._each(_handing_over(plan))
        return result  # type: ignore[no-any-return]

    def _each(self, plan: Plan[Any]) -> Iterator[Any]:
        answer = None
        with closing(plan):
            while step := _next(plan, answer):
                answer = self._take(step)
                if isinstance(step, Found):
                    yield step.item

    def _take(self, step: Send | Pause | Found) -> object:
        if isinstance(step, Pause):
            time.sleep(step.seconds)
        if not isinstance(step, Send):
            return None
        try:
            return self._http.request(step.method, step.path, **self._options(step)), self._retries
        except httpx.TransportError as error:
            return error, self._retries


class AsyncClient(_Methods):
    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.aclose()

    def _open(self, **options: Any) -> None:
        self._http = httpx.AsyncClient(**options)

    async def _run(self, plan: Plan[T]) -> T:
        (result,) = [each async for each in self._each(_handing_over(plan))]
        return result  # type: ignore[no-any-return]

    async def _each(self, plan: Plan[Any]) -> AsyncIterator[Any]:
        answer = None
        with closing(plan):
            while step := _next(plan, answer):
                answer = await self._take(step)
                if isinstance(step, Found):
                    yield step.item

    async def _take(self, step: Send | Pause | Found) -> object:
        if isinstance(step, Pause):
            await asyncio.sleep(step.seconds)
        if not isinstance(step, Send):
            return None
        try:
            return await self._http.request(step.method, step.path, **self._options(step)), self._retries
        except httpx.TransportError as error:
            return error, self._retries


def _handing_over(plan: Plan[T]) -> Plan[None]:
    yield Found((yield from plan))


def _next(plan: Generator[T, Any, Any], answer: object) -> T | None:
    try:
        return plan.send(answer)
    except StopIteration:
        return None
