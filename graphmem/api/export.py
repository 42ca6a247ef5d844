"""/v1/export"""

from fastapi import APIRouter

router = APIRouter(prefix="/v1", tags=["export"])
