"""/v1/merges"""

from fastapi import APIRouter

router = APIRouter(prefix="/v1", tags=["merges"])
