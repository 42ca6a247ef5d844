"""/v1/imports"""

from fastapi import APIRouter

router = APIRouter(prefix="/v1", tags=["imports"])
