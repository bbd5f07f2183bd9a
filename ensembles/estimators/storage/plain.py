"""A fit as dicts, lists and arrays, and back. A user's own learners and levels stay as they are."""

from dataclasses import fields
from typing import Any

from ensembles.arrays import frozen
from ensembles.engine.trees import Trees
from ensembles.estimators.draws import Draws
from ensembles.estimators.fitted import Fit
from ensembles.estimators.learners import Learners
from ensembles.inputs.encoding import Encoding
from ensembles.inputs.schema import Schema
from ensembles.kernels.support.layout import SPLIT, SUMMARY, Packed

Data = dict[str, Any]


def _fields(record: Any) -> Data:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def fit_as_data(fit: Fit) -> Data:
    members = fit.members
    data = {
        "schema": schema_as_data(fit.schema),
        "classes": fit.classes,
        "draws": fit.draws and _fields(fit.draws),
        "extras": fit.extras,
    }
    if isinstance(members, Trees):
        return data | {"trees": vars(members) | {"packed": members.packed._asdict()}}
    return data | {"learners": members.learners, "features": members.features}


def schema_as_data(schema: Schema) -> Data:
    encodings = {position: _fields(each) for position, each in schema.encodings.items()}
    return _fields(schema) | {"encodings": encodings}


def fit_from_data(data: Data) -> Fit:
    encodings = {j: Encoding(**each) for j, each in data["schema"]["encodings"].items()}
    schema = Schema(**data["schema"] | {"encodings": encodings})
    members: Trees | Learners = (
        _trees(**data["trees"])
        if "trees" in data
        else Learners(data["learners"], data["features"], schema, data["classes"])
    )
    draws = data["draws"] and Draws(**data["draws"] | {"counts": frozen(data["draws"]["counts"])})
    return Fit(schema, data["classes"], members, draws, data["extras"])


def _trees(packed: Data, **details: Any) -> Trees:
    # Unpickling loses the records' alignment, for which the kernels are compiled.
    records = {
        "splits": packed["splits"].view(SPLIT),
        "summaries": packed["summaries"].view(SUMMARY),
    }
    return Trees(Packed(**packed | records), **details)
