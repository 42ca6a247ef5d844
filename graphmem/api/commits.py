"""/v1/commits"""

from fastapi import APIRouter

router = APIRouter(prefix="/v1", tags=["commits"])
