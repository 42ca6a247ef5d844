"""/v1/tasks"""

from typing import Annotated, Self

from fastapi import APIRouter, Path, Query
from pydantic import Field

from graphmem.api.review import MAY_BE_HELD
from graphmem.api.visit import Changing, Visiting
from graphmem.memory.tasks import NewTask, find_task, save_task
from graphmem.model.errors import NotFound
from graphmem.model.fields import Scope
from graphmem.model.memory import Memory, Status
from graphmem.model.tasks import Task
from graphmem.store.audit import record_read

TaskId = Annotated[str, Path(max_length=255, description="The caller's own id for it, unique within a scope.")]

router = APIRouter(prefix="/v1", tags=["tasks"])


class TaskView(Task):
    id: str = Field(description="Its id as a memory.")
    task: str
    scope: str
    version: int
    status: Status = Field(description="Pending if it was quarantined.")

    @classmethod
    def named(cls, task: str, event: Memory) -> Self:
        return cls.of(event, id=event.id, task=task, scope=event.scope, version=event.version, status=event.status)


@router.put("/tasks/{id}", responses=MAY_BE_HELD)
def put_task(id: TaskId, new: NewTask, change: Changing) -> TaskView:
    """Replaces its goal, plan and state. Each change is a version."""
    return change("task.save", new, TaskView, lambda writer: TaskView.named(id, save_task(writer, id, new)))


@router.get("/tasks/{id}")
def get_task(
    id: TaskId,
    visit: Visiting,
    scope: Annotated[Scope | None, Query(description="Default: the caller's own, else the first that has it.")] = None,
) -> TaskView:
    if not (event := find_task(visit.gate(), id, scope)):
        raise NotFound("No such task.")
    record_read(visit.database, visit.caller, "task.read", {event.id: event.version})
    return TaskView.named(id, event)
