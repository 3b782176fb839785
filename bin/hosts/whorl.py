"""What a project's Python task or asset can import from whorl."""
import json

_requests = open(3, "w", encoding="utf-8", closefd=False)
_answers = open(4, encoding="utf-8", closefd=False)


class QueryError(Exception):
    """The warehouse refused the statement."""


def query(sql):
    """Runs SQL on the build's own connection, and returns a list with a dict for each row."""
    print(json.dumps(sql), file=_requests, flush=True)
    answer = json.loads(_answers.readline())
    if "error" in answer:
        raise QueryError(answer["error"])
    return answer["rows"]
