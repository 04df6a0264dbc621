"""All the database servers of one run."""

from collections.abc import Hashable

from verify_claims._databases.postgres import Postgres
from verify_claims._databases.redis import Redis
from verify_claims._options import Options


class Servers:
    def __init__(self, options: Options) -> None:
        self.postgres, self.redis = Postgres(options.postgres), Redis(options.redis)

    def drop(self, owner: Hashable) -> None:
        try:
            self.postgres.drop(owner)
        finally:  # other owners may be waiting for this database
            self.redis.drop(owner)

    def close(self) -> None:
        self.postgres.close()
        self.redis.close()
