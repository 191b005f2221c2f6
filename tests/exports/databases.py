"""Four databases behind one interface. The two servers run from a temporary folder, and listen on a socket there."""

import getpass
import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pandas as pd
import psycopg
import pymysql
import pytest

#: Neither server runs as root.
_USER = {"user": "nobody"} if getpass.getuser() == "root" else {}


def _program(name):
    """Debian keeps the servers off the path."""
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin")))]
    if found := shutil.which(name, path=os.pathsep.join(folders)):
        return found
    (pytest.fail if os.environ.get("C45_NEEDS_SERVERS") else pytest.skip)(f"needs {name}")


@contextmanager
def _server(prepare, serve, connect):
    """Each argument is a function of the server's folder."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        if _USER:
            shutil.chown(folder, **_USER)
        how = {"cwd": folder, "stdout": log, "stderr": log, **_USER}
        subprocess.run(prepare(folder), check=True, **how)
        with subprocess.Popen(serve(folder), **how) as server:
            try:
                yield from _connected(lambda: connect(folder), server, log)
            finally:
                server.terminate()


def _connected(connect, server, log):
    for _ in range(1_200):
        try:
            connection = connect()
        except (psycopg.OperationalError, pymysql.OperationalError):
            if server.poll() is not None:
                break
            time.sleep(0.1)
        else:
            with closing(connection):
                yield connection
            return
    log.seek(0)
    pytest.fail(f"The server did not start.\n{log.read().decode()}")


def _postgres():
    initdb, postgres = _program("initdb"), _program("postgres")
    return _server(
        lambda folder: [
            initdb,
            "-D",
            f"{folder}/data",
            "-U",
            "tests",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        ],
        lambda folder: [postgres, "-D", f"{folder}/data", "-k", folder, "-h", "", "-F"],
        lambda folder: psycopg.connect(host=folder, user="tests", dbname="postgres", autocommit=True),
    )


def _mysql():
    install, server = _program("mariadb-install-db"), _program("mariadbd")
    return _server(
        lambda folder: [install, "--no-defaults", f"--datadir={folder}/data"],
        lambda folder: [
            *(server, "--no-defaults", f"--datadir={folder}/data", f"--socket={folder}/socket"),
            *("--skip-networking", "--skip-grant-tables"),
        ],
        lambda folder: pymysql.connect(unix_socket=f"{folder}/socket", autocommit=True),
    )


_CONNECTIONS = {
    "sqlite": lambda: closing(sqlite3.connect(":memory:")),
    "duckdb": lambda: duckdb.connect(config={"threads": 2}),
    "postgres": _postgres,
    "mysql": _mysql,
}
DIALECTS = list(_CONNECTIONS)


class Database:
    def __init__(self, dialect, connection):
        self.dialect, self._connection, self._cursor = dialect, connection, connection.cursor()
        if dialect == "mysql":  # With its usual collation, which ignores letter case.
            self._cursor.execute("CREATE DATABASE tests CHARACTER SET utf8mb4")
            self._cursor.execute("USE tests")

    def _quoted(self, name):
        mark = "`" if self.dialect == "mysql" else '"'
        return mark + name.replace(mark, 2 * mark) + mark

    def load(self, types, rows):
        """Makes the table `cases`, with a first column `row number`."""
        columns = ", ".join(f"{self._quoted(name)} {kind}" for name, kind in {"row number": "INTEGER", **types}.items())
        self._cursor.execute("DROP TABLE IF EXISTS cases")
        self._cursor.execute(f"CREATE TABLE cases ({columns})")
        rows = [[number, *row] for number, row in enumerate(rows)]
        if self.dialect == "duckdb":
            self._cursor.from_df(pd.DataFrame(rows, dtype=object)).insert_into("cases")
        else:
            marks = ", ".join(["?" if self.dialect == "sqlite" else "%s"] * len(rows[0]))
            self._cursor.executemany(f"INSERT INTO cases VALUES ({marks})", rows)

    def predictions(self, model, **how):
        self._cursor.execute(model.to_sql(keep="row number", **{"dialect": self.dialect} | how))
        return [prediction for _, prediction in sorted(self._cursor.fetchall())]


@contextmanager
def database_of(dialect):
    with _CONNECTIONS[dialect]() as connection:
        yield Database(dialect, connection)
