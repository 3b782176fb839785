"""Runs one Python model on a DuckDB of its own. whorl has the warehouse, and sends copies of what the model reads."""
import functools
import json
import os
import re
import sys
import threading
import traceback
import types

RESULT = "_whorl_result"
OWN_TABLES = """select table_name from duckdb_tables() join duckdb_databases() using (database_oid)
    where not temporary and path is null"""
JOB = json.load(sys.stdin)

_requests = open(3, "w", encoding="utf-8", closefd=False)
_answers = open(4, encoding="utf-8", closefd=False)
_turn = threading.RLock()


class WarehouseError(Exception):
    """whorl could not give the model what it asked for."""


def ask(**request):
    with _turn:
        print(json.dumps(request), file=_requests, flush=True)
        answer = json.loads(_answers.readline())
    if "error" in answer:
        raise WarehouseError(answer["error"])
    return answer


def call_from(frame, call):
    """DuckDB finds the data frames that SQL names among its caller's variables, so the call is made with that frame's."""
    return eval("_whorl_call()", frame.f_globals, {**frame.f_locals, "_whorl_call": call})


def wrap(owner, names, see, position=None):
    """Has these methods pass their SQL through `see`: the argument at `position`, or else each that is text."""

    def wrapping(method):
        def wrapper(this, *args, **kwargs):
            def seen(value, is_sql):
                return see(this, value) if is_sql and isinstance(value, str) else value

            args = [seen(value, position in (at, None)) for at, value in enumerate(args)]
            kwargs = {key: seen(value, key in ("query", "sql_query")) for key, value in kwargs.items()}
            return call_from(sys._getframe(1), functools.partial(method, this, *args, **kwargs))

        return wrapper

    for name in names.split():
        setattr(owner, name, wrapping(getattr(owner, name)))


class Database:
    """The model's `session` is a real connection. Its methods that take SQL first have whorl provide what that names."""

    def __init__(self, duckdb):
        self.duckdb = duckdb
        # The methods as they are before `intercept`.
        self.execute, self.sql = duckdb.DuckDBPyConnection.execute, duckdb.DuckDBPyConnection.sql
        self.session = duckdb.connect(config=JOB["setup"]["options"])
        for step in JOB["setup"]["once"]:
            try:
                self.session.execute(step["sql"])
            except duckdb.Error as error:
                # The excerpt of the statement could show a secret.
                reason = str(error).split("\nLINE ")[0].strip()
                raise WarehouseError(f"Python's DuckDB refused the target's `{step['key']}`: {reason}") from None
        self.connections = []
        self.adopt(self.session)
        # Statements of whorl's must not end a result that the model is still reading.
        self.own = self.adopt(self.session.cursor())
        self.intercept()

    def adopt(self, connection):
        for sql in JOB["setup"]["each"]:
            try:
                self.execute(connection, sql)
            except self.duckdb.Error:
                pass  # whorl's own DuckDB has accepted it. Some settings can be made only once.
        self.connections.append(connection)
        return connection

    def prepare(self, sql, connection):
        with _turn:
            answer = ask(kind="prepare", sql=sql)
            for statement in answer["first"]:
                self.execute(connection if statement.startswith("create temp ") else self.own, statement)
        return answer["sql"]

    def intercept(self):
        connection, relation = self.duckdb.DuckDBPyConnection, self.duckdb.DuckDBPyRelation
        cursor = connection.cursor

        def is_ours(this):
            return any(this is each for each in self.connections)

        def statement(this, text):
            return self.prepare(text, this) if is_ours(this) else text

        def expression(_relation, text):
            if re.search(r"\w\s*\(|\bfrom\b", text, re.IGNORECASE):
                self.prepare(f"select {text}", self.session)
            return text

        def by_name(method):
            def wrapper(this, *args, **kwargs):
                names = [name for name in (*args, *kwargs.values()) if is_ours(this)]
                queries = [self.prepare(f"from {name}", this) for name in names]
                try:
                    return call_from(sys._getframe(1), functools.partial(method, this, *args, **kwargs))
                except self.duckdb.CatalogException:
                    if not queries:
                        raise
                    # The warehouse's tables are views here, which these methods do not find by a name with a schema.
                    return self.sql(this, queries[0])

            return wrapper

        def new_cursor(this):
            return self.adopt(cursor(this)) if is_ours(this) else cursor(this)

        wrap(connection, "sql query from_query execute executemany", statement, position=0)
        wrap(relation, "query", lambda _relation, text: self.prepare(text, self.session), position=1)
        wrap(relation, "filter project select aggregate order join", expression)
        connection.table, connection.view = by_name(connection.table), by_name(connection.view)
        connection.cursor = connection.duplicate = new_cursor

    def hand_over(self, rows):
        # A relation may read its connection's temporary tables. Anything else may still be reading from that connection.
        connection = self.session if isinstance(rows, self.duckdb.DuckDBPyRelation) else self.own
        try:
            connection.register(RESULT, rows)
        except self.duckdb.InvalidInputException as error:
            if "not suitable" not in str(error):
                raise
            kinds = "a DuckDB relation, or a data frame of pandas, Arrow or Polars"
            raise WarehouseError(f"The function model returned {type(rows).__name__}, and must return {kinds}") from None
        # An Arrow reader can be read only once, so its columns are found without running a query.
        view = self.sql(connection, f"from {RESULT}")
        columns = [{"name": name, "type": str(kind)} for name, kind in zip(view.columns, view.types)]
        made = [name for (name,) in self.execute(self.own, OWN_TABLES).fetchall()]
        self.execute(connection, ask(kind="result", name=RESULT, columns=columns, made=made)["pack"])


class Config:
    def __call__(self, *args, **kwargs):
        """whorl has read this call from the file."""

    def get(self, key, default=None):
        return JOB["config"].get(key, default)

    def meta_get(self, key, default=None):
        return JOB["meta"].get(key, default)


class This:
    database = JOB["this"]["database"]
    schema = JOB["this"]["schema"]
    identifier = JOB["this"]["identifier"]

    def __repr__(self):
        return JOB["this"]["name"]


class Dbt:
    config = Config()
    this = This()
    is_incremental = JOB["isIncremental"]

    def __init__(self, read):
        self._read = read

    def ref(self, *names, v=None, version=None):
        version = version if v is None else v
        return self._input("ref", *names, *([] if version is None else [f"v{version}"]))

    def source(self, *names):
        return self._input("source", *names)

    def _input(self, *call):
        return self._read(ask(kind="input", call=[str(part) for part in call])["sql"])


def run():
    import duckdb

    database = Database(duckdb)
    module = sys.modules["_whorl_model"] = types.ModuleType("_whorl_model")
    module.__file__ = JOB["path"]
    exec(compile(JOB["code"], JOB["path"], "exec"), module.__dict__)
    database.hand_over(module.model(Dbt(functools.partial(database.sql, database.session)), database.session))


def report(error):
    frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename not in (__file__, "<string>")]
    lines = [each.lineno for each in frames if each.filename == JOB["path"]]
    if isinstance(error, SyntaxError) and error.filename == JOB["path"]:
        lines.append(error.lineno)
    described = "".join(traceback.format_exception_only(type(error), error)).strip()
    # A relation's query runs only as it is handed over, and an excerpt of whorl's statement would explain nothing.
    described = described.split("\nLINE 1: copy (select #1::")[0]
    ask(
        kind="failure",
        message=str(error) if isinstance(error, WarehouseError) else described,
        frames=traceback.format_list(frames),
        line=lines[-1] if lines else None,
        module=error.name if isinstance(error, ModuleNotFoundError) else None,
        python=sys.executable,
    )


# This folder holds the module for tasks, which is no part of a model's world.
sys.path[:] = [path for path in sys.path if path != os.path.dirname(__file__)] + JOB["modulePaths"]
sys.stdout.reconfigure(line_buffering=True)
try:
    run()
except BaseException as error:
    report(error)
    sys.exit(1)
