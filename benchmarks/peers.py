"""footman's rows and Hum's records as a careful user of each peer would model them.

They make the checks that the generated models make: strict types, bounds, presence
rules, and unknown keys kept. Unions are discriminated, which is pydantic's fast way.
msgspec keeps no unknown key, and cannot read footman's union, which has no tag.
"""

from typing import Annotated, Any, Literal, Self

import msgspec
from pydantic import (
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    TypeAdapter,
    model_validator,
)

Milliseconds = Annotated[float, Field(ge=0)]
Audit = list[Annotated[tuple[str, str, int | None], Field(strict=False)]]


class Open(BaseModel):
    model_config = ConfigDict(strict=True, extra="allow")


class TaskRow(Open):
    task: str
    address: str
    ok: bool
    state: str
    cancelled: bool
    code: int
    duration_ms: Milliseconds
    output: str
    error: str | None
    traceback: str | None = None
    title: str | None = None
    audit: Audit | None = None
    failed_at: str | None = None
    blocked_by: str | None = None
    after: list[str] | None = None
    queued_ms: Milliseconds | None = None
    lane_waits: list[Open] | None = None
    thread: str | None = None
    thread_id: int | None = None
    docs_url: str | None = None
    notes: list[Open] | None = None
    sections: list[Open] | None = None
    returned: Any = None
    returned_error: str | None = None
    returned_schema: Open | None = None
    returned_mismatch: str | None = None

    @model_validator(mode="after")
    def threads_go_together(self) -> Self:
        if (self.thread is None) != (self.thread_id is None):
            raise ValueError("thread and thread_id go together")
        return self


class StepRow(Open):
    command: str
    address: str
    code: int
    duration_ms: Milliseconds
    at_ms: float | None = None
    stdout: str
    stderr: str
    audit: Audit
    failed_at: str | None


class Report(Open):
    version: Literal[1] = Field(alias="schema")
    total_ms: Milliseconds
    items: list[
        Annotated[
            Annotated[TaskRow, Tag("task")] | Annotated[StepRow, Tag("step")],
            Discriminator(lambda row: "task" if "task" in row else "step"),
        ]
    ]
    error: None = None


def _check_operation(event: Any) -> None:
    if event.kind == "operation" and None in (
        event.origin,
        event.outcome,
        event.operation_id,
    ):
        raise ValueError("an operation has origin, outcome and operation_id")


class Event(Open):
    schema_version: Literal[1]
    type: Literal["event"]
    cursor: int
    time: str
    kind: str
    name: str
    event: str
    origin: str | None = None
    outcome: str | None = None
    operation_id: str | None = None
    exit_code: int | None = None
    log_cursor: int | None = None
    session_id: str | None = None

    @model_validator(mode="after")
    def operations_are_whole(self) -> Self:
        _check_operation(self)
        return self


class Metadata(Open):
    schema_version: Literal[1]
    type: Literal["metadata"]
    next_cursor: int
    truncated: bool
    has_more: bool


RECORD: TypeAdapter[Event | Metadata] = TypeAdapter(
    Annotated[Event | Metadata, Field(discriminator="type")]
)


class EventStruct(msgspec.Struct, tag="event"):
    schema_version: Literal[1]
    cursor: int
    time: str
    kind: str
    name: str
    event: str
    origin: str | None = None
    outcome: str | None = None
    operation_id: str | None = None
    exit_code: int | None = None
    log_cursor: int | None = None
    session_id: str | None = None

    __post_init__ = _check_operation


class MetadataStruct(msgspec.Struct, tag="metadata"):
    schema_version: Literal[1]
    next_cursor: int
    truncated: bool
    has_more: bool


STRUCTS = msgspec.json.Decoder(EventStruct | MetadataStruct)
