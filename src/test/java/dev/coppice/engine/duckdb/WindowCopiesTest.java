package dev.coppice.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.testing.TestServer;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WindowCopiesTest {
    @Test
    void aLargeValueCountsOnlyForTheRowsThatItCanReach() {
        try (TestServer server = new TestServer("--coppice.memory-limit=128MB")) {
            server.query("CREATE SCHEMA d; CREATE TABLE d.skewed AS SELECT k, IF(k = 1, REPEAT('a', 500000), 'b') AS s"
                            + " FROM UNNEST(GENERATE_ARRAY(1, 2000)) k")
                    .ok();
            Map<String, Integer> copies = Map.of(
                    "FIRST_VALUE(s) OVER (PARTITION BY MOD(k, 500) ORDER BY k)", 4,
                    "MIN(s) OVER (PARTITION BY CAST(DIV(k, 10) AS STRING), k > 5)", 5,
                    "MIN(s) OVER (ORDER BY k ROWS BETWEEN 2 PRECEDING AND CURRENT ROW)", 3);
            String large = "SELECT COUNTIF(LENGTH(f) > 2) FROM (SELECT %s AS f FROM d.skewed)";
            copies.forEach((window, count) -> assertThat(server.query(large.replace("%s", window))
                            .ok()
                            .at("/rows/0/f/0/v")
                            .asInt())
                    .as(window)
                    .isEqualTo(count));
            String both = "MIN(s) OVER (PARTITION BY k > 0) AS f, MIN(s) OVER (PARTITION BY k) AS g";
            assertThat(server.query("SELECT COUNTIF(f = g) FROM (SELECT " + both + " FROM d.skewed)")
                            .reason())
                    .isEqualTo("resourcesExceeded");
        }
    }
}
