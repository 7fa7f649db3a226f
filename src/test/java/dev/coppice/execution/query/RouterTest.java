package dev.coppice.execution.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.store.Documents;
import dev.coppice.history.Placement;
import dev.coppice.history.Report;
import dev.coppice.metadata.EngineKind;
import dev.coppice.testing.TestWarehouse;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** On a server that has no cluster. */
class RouterTest {
    private final TestWarehouse warehouse = TestWarehouse.fresh();

    @Test
    void aJobThatAsksForSparkRunsEmbeddedAndSaysWhy() {
        Placement told = Placement.embedded("The job asked for Spark, but this server has no cluster.");
        assertThat(warehouse.run(EngineKind.SPARK, "SELECT 1").report().placement())
                .isEqualTo(told);
        assertThat(warehouse
                        .run(EngineKind.SPARK, "SELECT 1; DROP TABLE IF EXISTS t")
                        .report()
                        .placement())
                .isEqualTo(told);
        assertThat(warehouse.run("SELECT 2").report().placement()).isEqualTo(Placement.embedded(""));
    }

    @Test
    void aMisspeltEngineIsRefused() {
        assertThatThrownBy(() -> EngineKind.askedBy(Map.of(EngineKind.LABEL, "sprak")))
                .hasMessage("The label coppice_engine must be spark or embedded, but it is \"sprak\"");
    }

    @Test
    void aRecordThatNamesNoEngineStillOpens() {
        String stored = Documents.write(Report.of("SELECT")).replace(",\"placement\":null", "");
        assertThat(stored).doesNotContain("placement");
        assertThat(Documents.read(stored, Report.class)).isEqualTo(Report.of("SELECT"));
    }
}
