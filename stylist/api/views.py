"""The way in to the API, and its description.

django-ninja is imported on first use. Every command that builds a link loads these views, and
would otherwise start a fifth of a second later.
"""

from http import HTTPStatus
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import Resolver404, resolve
from django.utils.cache import patch_cache_control
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from stylist.web.access import public
from stylist.web.request import Request

PUBLIC_FOR = 60  # seconds


@public
@csrf_exempt  # No call reads a cookie.
def call(request: Request, name: str) -> HttpResponse:
    """Each call states who may make it, in `endpoints`."""
    try:
        endpoint = resolve(f"/{name}", "stylist.api.endpoints").func
    except Resolver404:
        return JsonResponse({"detail": "No such call. /api/v1/docs lists them."}, status=404)
    response = endpoint(request)
    response["Stylist-Currency"] = request.shop.currency
    if response.status_code == 200 and not hasattr(request, "auth"):
        patch_cache_control(response, public=True, max_age=PUBLIC_FOR)
    else:
        patch_cache_control(response, private=True, no_store=True)
    return response


@public
@require_safe
def openapi(request: Request) -> JsonResponse:
    return JsonResponse(_schema())


@public
@require_safe
def reference(request: Request) -> HttpResponse:
    schema = _schema()
    calls = [
        _describe(operation, schema["components"]) | {"method": method.upper(), "path": path}
        for path, operations in schema["paths"].items()
        for method, operation in operations.items()
    ]
    garment = _fields(schema["components"]["schemas"]["ListedGarment"])
    context = {"info": schema["info"], "calls": calls, "garment": garment}
    return render(request, "api/reference.html", context)


def _schema() -> dict[str, Any]:
    from stylist.api.endpoints import api

    return api.get_openapi_schema(path_prefix="/api/v1/")


def _describe(operation: dict[str, Any], components: dict[str, Any]) -> dict[str, Any]:
    def fields_of(body: dict[str, Any]) -> list[dict[str, Any]]:
        name = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        return _fields(components["schemas"][name])

    query = [parameter | parameter["schema"] for parameter in operation["parameters"]]
    schemes = (name for needed in operation.get("security", []) for name in needed)
    return {
        "description": operation["description"],
        "needs": [components["securitySchemes"][name]["description"] for name in schemes],
        "takes": fields_of(operation["requestBody"]) if "requestBody" in operation else query,
        "gives": fields_of(operation["responses"][200]),
        "problems": [HTTPStatus(code) for code in operation["responses"] if code != 200],
    }


def _fields(schema: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        field | {"name": name, "required": name in schema["required"]}
        for name, field in schema["properties"].items()
    ]
