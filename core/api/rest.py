"""The routes under /api."""

from typing import Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import to_json

from ..errors import InputError
from ..models.card import Description
from ..patients.dates import DateOrder
from ..patients.table import Table
from ..tools.tool import find_tool
from ..workflows.catalogue import load_model, usable_models
from ..workflows.predict import predict

MAX_BODY_BYTES = 50_000_000
MAX_PATIENTS = 100_000
MAX_CELLS = 20_000_000

# The viewers would load scripts from a public CDN. /api/openapi.json is still served.
api = FastAPI(title="Oncurve", version="1", docs_url=None, redoc_url=None)


class PredictRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: str | None = None
    at: list[float] | float | None = Field(None, description="Months; by default the usual times.")
    survived: float = Field(0, description="Months already lived.")
    date_order: DateOrder | None = Field(None, description="For dates like 3/4/2020.")
    patients: list[dict[str, Any]] = Field(
        max_length=MAX_PATIENTS,
        description="GET /v1/{tool}/models lists each model's inputs.",
        examples=[[{"age": 67, "sex": "male", "stage": "III", "site": "colon"}]],
    )


@api.exception_handler(InputError)
async def unusable(_: Request, error: InputError) -> Response:
    return JSONResponse({"detail": str(error)}, status_code=422)


@api.get("/v1/health")
async def health() -> dict[str, str]:
    return {"status": "ok"}


@api.get("/v1/{tool}/models")
def models(tool: str) -> dict[str, Any]:
    """Each model's description, inputs and validation. The default comes first."""
    shown = {*Description.model_fields, "validation"}
    usable, _ = usable_models(_known(tool))
    return {
        "default": usable[0].card.name,
        "models": [model.card.model_dump(include=shown) for model in usable],
    }


@api.post(
    "/v1/{tool}/predict",
    openapi_extra={
        "requestBody": {
            "required": True,
            "content": {"application/json": {"schema": PredictRequest.model_json_schema()}},
        }
    },
)
async def predict_patients(tool: str, request: Request) -> Response:
    """One result for each patient, in order. A rejected one has null results and a `note`."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(
                413, f"The body is over {MAX_BODY_BYTES // 10**6} MB. Send less at once."
            )
    return Response(
        await run_in_threadpool(_answer, _known(tool), body), media_type="application/json"
    )


def _answer(tool: str, body: bytearray) -> bytes:
    if not body.strip():
        raise InputError('patients: the body is empty. Send JSON such as {"patients": [{...}]}.')
    try:
        asked = PredictRequest.model_validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{first['loc'][0] if first['loc'] else 'body'}: {first['msg']}."
        ) from None
    model = load_model(tool, asked.model)
    at = [asked.at] if isinstance(asked.at, float) else asked.at
    fields = len({name for patient in asked.patients for name in patient})
    if (fields + 3 * len(at or model.card.usual_months)) * len(asked.patients) > MAX_CELLS:
        raise InputError(f"patients: the reply would hold over {MAX_CELLS:,} values. Send fewer.")
    table = Table.of_records(asked.patients)
    prediction = predict(model, table, at, asked.survived, asked.date_order)
    reply = {"model": model.card.name, "basis": model.card.basis, "results": prediction.records()}
    return to_json(reply, inf_nan_mode="null")


def _known(tool: str) -> str:
    try:
        return find_tool(tool).name
    except InputError as error:
        raise HTTPException(404, str(error)) from None
