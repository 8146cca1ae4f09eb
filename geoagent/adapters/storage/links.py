"""What the keyless links to an answer are signed with, besides the secret."""

import secrets
from collections.abc import Mapping

from geoagent.adapters.storage.database import Database
from geoagent.adapters.storage.erasures import belongings_of


class SqlLinks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def salts(self, answer_id: str) -> Mapping[str, str]:
        sql = "SELECT tenant, COALESCE(salt, '') FROM answers LEFT JOIN links USING (tenant, id) WHERE id = ?"
        return dict(self._database.rows(sql, answer_id))

    def end(self, tenant: str, answer_id: str) -> bool:
        with self._database.transaction(alone=belongings_of(tenant)) as connection:
            changed = connection.change(
                """INSERT INTO links SELECT tenant, id, ? FROM answers WHERE tenant = ? AND id = ?
                   ON CONFLICT (tenant, id) DO UPDATE SET salt = excluded.salt""",
                *(secrets.token_hex(16), tenant, answer_id),
            )
        return changed > 0

    def end_all(self) -> None:
        with self._database.transaction() as connection:
            connection.change("DELETE FROM links")
            connection.change("INSERT INTO links SELECT tenant, id, ? FROM answers", secrets.token_hex(16))
