"""/v1/audit"""

from fastapi import APIRouter

router = APIRouter(prefix="/v1", tags=["audit"])
