"""/v1/imports"""

from datetime import datetime
from tempfile import TemporaryFile
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Header, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from graphmem.api.upload_form import UploadForm, described, require_within_limit
from graphmem.api.views import Page
from graphmem.api.visit import Paged, Visiting, page_of
from graphmem.ingest.report import ImportReport
from graphmem.ingest.upload import UploadOptions, UploadRequest
from graphmem.model.caller import Role
from graphmem.model.errors import Invalid
from graphmem.store import uploads
from graphmem.store.uploads import Stage, Upload

router = APIRouter(prefix="/v1", tags=["imports"])
CSV, ZIP = "text/csv", "application/zip"


class UploadedFile(BaseModel):
    name: str
    size: int


class ImportProgress(BaseModel):
    doing: str
    done: int
    total: int = Field(description="Rows; 0 in a step that does not count them.")


class ImportView(BaseModel):
    id: str
    status: Stage
    files: list[UploadedFile]
    options: UploadOptions
    profiles: list[str]
    submitted_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    expires_at: datetime | None = Field(description="When its report and rejected rows are deleted.")
    attempts: int
    progress: ImportProgress | None
    commit: str | None = Field(description="Null until it is done, and if nothing was written.")
    report: ImportReport | None = Field(description="Left out of lists.")
    rejected_rows: str | None = Field(description="Where to download them, if there are any.")
    error: str | None

    @classmethod
    def of(cls, upload: Upload) -> "ImportView":
        request, doing = UploadRequest.model_validate_json(upload.request), upload.doing
        return cls(
            **upload.model_dump(include=cls.model_fields.keys() - {"report"}),
            files=[UploadedFile(name=name, size=size) for name, size in zip(upload.names, upload.sizes, strict=True)],
            options=request.options,
            profiles=[each.name for each in request.profiles],
            progress=ImportProgress(doing=doing, done=upload.done, total=upload.total) if doing else None,
            report=ImportReport.model_validate_json(upload.report) if upload.report else None,
            rejected_rows=f"{_place(upload)}/rejected" if upload.rejected_blob else None,
        )


@router.post("/imports", status_code=202, openapi_extra=described())
async def upload_import(
    request: Request,
    response: Response,
    visit: Visiting,
    idempotency_key: Annotated[
        str | None, Header(max_length=255, description="A retry with the same key gets the first import.")
    ] = None,
) -> ImportView:
    """Store the files and queue their import. Needs the importer role, and the right to write to the scopes."""
    visit.caller.require(Role.IMPORTER)
    for name in request.query_params:  # ignoring ?scope= would show the records to everyone
        raise Invalid(f"{name[:60]}: options go in the form, not in the address.")
    require_within_limit(int(request.headers.get("Content-Length", 0)))
    with TemporaryFile() as spool:
        form = UploadForm(visit.caller, request.headers.get("Content-Type"), spool)
        await _receive(request, form)
        submission = await run_in_threadpool(form.submission)
        upload = await run_in_threadpool(uploads.submit, visit.database, visit.caller, submission, idempotency_key)
    response.headers["Location"] = _place(upload)
    return ImportView.of(upload)


@router.get("/imports")
def list_imports(visit: Visiting, page: Paged) -> Page[ImportView]:
    """The caller's own, newest first."""
    found = uploads.list_uploads(visit.database, visit.caller, page)
    return page_of(found, list(map(ImportView.of, found.items)))


@router.get("/imports/{id}")
def get_import(id: str, visit: Visiting) -> ImportView:
    """How far it is, and then its report or its error. To all but its submitter, it is missing."""
    return ImportView.of(uploads.read(visit.database, visit.caller, id))


@router.get("/imports/{id}/rejected", response_class=Response, responses={200: {"content": {CSV: {}, ZIP: {}}}})
def get_rejected_rows(id: str, visit: Visiting) -> Response:
    """To mend and upload again: a CSV file, or a ZIP of them if several tables had rejected rows."""
    upload, content = uploads.rejected_rows(visit.database, visit.caller, id)
    name = upload.rejected_name or ""
    headers = {
        "Content-Disposition": f"attachment; filename=\"{quote(name, ' ')}\"; filename*=UTF-8''{quote(name)}",
        "Content-Length": str(upload.rejected_size),
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    return StreamingResponse(content, headers=headers, media_type=ZIP if name.endswith(".zip") else CSV)


@router.delete("/imports/{id}", status_code=204)
def delete_import(id: str, visit: Visiting) -> None:
    """Delete the report and rejected rows of an import that has ended. What it imported stays."""
    uploads.delete(visit.database, visit.caller, id)


async def _receive(request: Request, form: UploadForm) -> None:
    try:
        async for data in request.stream():
            await run_in_threadpool(form.feed, data)
    except ClientDisconnect as error:
        raise Invalid("The upload was broken off.") from error


def _place(upload: Upload) -> str:
    return f"/v1/imports/{upload.id}"
