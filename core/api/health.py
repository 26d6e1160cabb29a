"""The route that a monitor or a load balancer asks."""

import logging

from fastapi import APIRouter, HTTPException

from ..errors import StoreError
from ..tools.tool import all_tools
from ..workflows.catalogue import catalogue
from .bodies import Health
from .gate import DATABASE_DOWN

router = APIRouter()


@router.get("/v1/health", tags=["Server"], openapi_extra={"security": []})
def health() -> Health:
    """Whether the server and its database answer. It needs no token."""
    try:
        catalogue(next(iter(all_tools())))
    except StoreError as error:
        # The cause names the database's host, so it is for the log alone.
        logging.getLogger("oncurve").error("Unhealthy. %s", str(error))
        raise HTTPException(503, DATABASE_DOWN) from None
    return Health(status="ok")
