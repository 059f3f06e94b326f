import pytest
from django.db import connection


@pytest.mark.services
def test_postgresql_does_not_compile_queries(db):
    with connection.cursor() as cursor:
        cursor.execute("SHOW jit")
        assert cursor.fetchone() == ("off",)
