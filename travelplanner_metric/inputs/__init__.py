"""Predictions in any container, submission files, and their pairing with rows."""

from .batches import as_sequence, require_equal_lengths, table_rows
from .json_encoding import DecodedPredictions, RowEncoder, decode_rows, encode_prediction
from .json_records import json_values
from .pairing import check_pairing, claim_of
from .predictions import Undelivered, answer_in
from .readings import BatchReader, Reading, read_answer, read_prediction
from .rows import iter_rows, read_queries
from .submission import Answer, line_up, read_submission
from .submission_files import Entry, SubmissionFile, read_submission_file

__all__ = [
    "Answer",
    "BatchReader",
    "DecodedPredictions",
    "Entry",
    "Reading",
    "RowEncoder",
    "SubmissionFile",
    "Undelivered",
    "answer_in",
    "as_sequence",
    "check_pairing",
    "claim_of",
    "decode_rows",
    "encode_prediction",
    "iter_rows",
    "json_values",
    "line_up",
    "read_answer",
    "read_prediction",
    "read_queries",
    "read_submission",
    "read_submission_file",
    "require_equal_lengths",
    "table_rows",
]
