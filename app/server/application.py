"""The FastAPI application."""

from fastapi import FastAPI

from memveil.app.server.errors import error_response
from memveil.app.server.review import ReviewQueue
from memveil.engine.engine import Engine
from memveil.vault.errors import MemVeilError


def create_app(engine: Engine, reviews: ReviewQueue) -> FastAPI:
    app = FastAPI(title="MemVeil", docs_url=None, redoc_url=None)
    app.state.engine, app.state.reviews = engine, reviews
    engine.vault.on_lock(reviews.refuse_locked)
    app.add_exception_handler(MemVeilError, lambda request, error: error_response(request.url.path, error))
    return app
