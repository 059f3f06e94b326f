from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db.models import BigAutoField, ForeignKey, Lookup


@BigAutoField.register_lookup
@ForeignKey.register_lookup
class Among(Lookup):  # type: ignore[type-arg]
    """A faster `in` for ids. It inlines them, since Django and the driver are slow for each parameter."""

    lookup_name = "among"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        if not self.rhs:
            raise EmptyResultSet
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} IN ({', '.join(str(int(each)) for each in self.rhs)})", parameters


@ForeignKey.register_lookup
class MostlyAmong(Among):
    """The same, for a query that has a better index than this column's. SQLite has no statistics to tell."""

    lookup_name = "mostly_among"

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        condition, parameters = self.as_sql(compiler, connection)
        # A unary plus changes no value, and keeps SQLite from using an index for the column.
        return f"+{condition}", parameters
