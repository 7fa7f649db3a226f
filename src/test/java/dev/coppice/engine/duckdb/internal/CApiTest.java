package dev.coppice.engine.duckdb.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.Test;

class CApiTest {
    /** If this fails after an upgrade of the driver, {@link CApi} must follow its new names. */
    @Test
    void theDriverStillBindsTheFunctionsThatWeCall() throws SQLException {
        assertThat(CApi.values()).isNotEmpty();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
            assertThat(CApi.pointerOf((DuckDBConnection) connection).isDirect()).isTrue();
        }
    }
}
