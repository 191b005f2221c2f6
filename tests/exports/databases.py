"""Five databases behind one interface. The three servers run from a temporary folder, and listen on a socket there."""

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
import sqlalchemy

#: Where `make mysql` installs it.
_MYSQL = Path(__file__).parents[2] / ".venv-mysql" / "bin"
#: PostgreSQL and MariaDB do not run as root.
_USER = {"user": "nobody"} if getpass.getuser() == "root" else {}


def _missing(what):
    (pytest.fail if os.environ.get("C45_NEEDS_SERVERS") else pytest.skip)(f"needs {what}")


def _program(name):
    """Debian keeps the servers off the path."""
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin")))]
    return shutil.which(name, path=os.pathsep.join(folders)) or _missing(name)


def _mysqld():
    """MariaDB installs a program of this name too."""
    for folder in (_MYSQL, *os.get_exec_path(), "/usr/sbin"):
        found = shutil.which("mysqld", path=folder)
        if found and b"MariaDB" not in subprocess.run([found, "--version"], capture_output=True).stdout:
            return found
    return _missing("MySQL's mysqld, which `make mysql` installs")


@contextmanager
def _server(prepare, serve, connect, user=_USER):
    """The three steps are functions of the server's folder."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        if user:
            shutil.chown(folder, **user)
        how = {"cwd": folder, "stdout": log, "stderr": log, **user}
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


def _mariadb():
    """Each server has its own folder for temporary tables, since one that starts deletes those that it finds."""
    install, server = _program("mariadb-install-db"), _program("mariadbd")
    return _server(
        lambda folder: [install, "--no-defaults", f"--datadir={folder}/data", f"--tmpdir={folder}"],
        lambda folder: [
            *(server, "--no-defaults", f"--datadir={folder}/data", f"--socket={folder}/socket"),
            *("--skip-networking", "--skip-grant-tables", f"--tmpdir={folder}"),
        ],
        lambda folder: pymysql.connect(unix_socket=f"{folder}/socket", autocommit=True),
    )


def _mysql():
    """It runs as the tests' own user, since no other may be able to reach its folder."""
    server = [_mysqld(), "--no-defaults", f"--user={getpass.getuser()}", "--skip-log-bin", "--performance-schema=OFF"]
    return _server(
        lambda folder: [*server, f"--datadir={folder}/data", f"--tmpdir={folder}", "--initialize-insecure"],
        lambda folder: [
            *(*server, f"--datadir={folder}/data", f"--socket={folder}/socket", f"--tmpdir={folder}"),
            *("--skip-networking", "--mysqlx=OFF", "--innodb-flush-log-at-trx-commit=0"),
        ],
        lambda folder: pymysql.connect(unix_socket=f"{folder}/socket", user="root", autocommit=True),
        user={},
    )


_CONNECTIONS = {
    "sqlite": lambda: closing(sqlite3.connect(":memory:")),
    "duckdb": lambda: duckdb.connect(config={"threads": 2}),
    "postgres": _postgres,
    "mariadb": _mariadb,
    "mysql": _mysql,
}
DIALECTS = list(_CONNECTIONS)
EMBEDDED, SERVERS = DIALECTS[:2], DIALECTS[2:]
ERRORS = (sqlite3.Error, duckdb.Error, psycopg.Error, pymysql.Error)


class Database:
    def __init__(self, dialect, connection):
        self.dialect, self.connection, self._cursor = dialect, connection, connection.cursor()
        self.is_mysql = dialect in ("mariadb", "mysql")
        if self.is_mysql:  # With its usual collation, which ignores letter case.
            self.run("CREATE DATABASE tests CHARACTER SET utf8mb4", "USE tests")

    def run(self, *statements):
        for statement in statements:
            self._cursor.execute(statement)

    def rows(self, query):
        self._cursor.execute(query)
        return sorted(map(tuple, self._cursor.fetchall()))

    def quoted(self, name):
        mark = "`" if self.is_mysql else '"'
        return mark + name.replace(mark, 2 * mark) + mark

    def create(self, types):
        """Makes the table `cases`, with a first column `row number`."""
        columns = ", ".join(f"{self.quoted(name)} {kind}" for name, kind in {"row number": "INTEGER", **types}.items())
        self.run("DROP TABLE IF EXISTS cases", f"CREATE TABLE cases ({columns})")

    def load(self, types, rows):
        self.create(types)
        rows = [[number, *row] for number, row in enumerate(rows)]
        if self.dialect == "duckdb":
            self._cursor.from_df(pd.DataFrame(rows, dtype=object)).insert_into("cases")
        else:
            marks = ", ".join(["?" if self.dialect == "sqlite" else "%s"] * len(rows[0]))
            self._cursor.executemany(f"INSERT INTO cases VALUES ({marks})", rows)

    def predictions(self, model, **how):
        query = model.to_sql(keep="row number", **{"dialect": self.dialect} | how)
        return [prediction for *_, prediction in self.rows(query)]

    def engine(self):
        """A server's engine for SQLAlchemy."""
        if self.is_mysql:
            address = {"unix_socket": self.connection.unix_socket}
            return sqlalchemy.create_engine("mysql+pymysql://root@/tests", connect_args=address)
        address = {"host": self.connection.info.host}
        return sqlalchemy.create_engine("postgresql+psycopg://tests@/postgres", connect_args=address)

    def client(self):
        """The command of a server's own client, which prints a row's values apart by tabs."""
        if self.is_mysql:
            address = f"--socket={self.connection.unix_socket}"
            return [_program("mariadb"), "--no-defaults", address, "--user=root", "--skip-column-names", "-r", "tests"]
        return [
            _program("psql"),
            "-XAtF\t",
            "-v",
            "ON_ERROR_STOP=1",
            "-h",
            self.connection.info.host,
            "postgres",
            "tests",
        ]


@contextmanager
def database_of(dialect):
    with _CONNECTIONS[dialect]() as connection:
        yield Database(dialect, connection)
