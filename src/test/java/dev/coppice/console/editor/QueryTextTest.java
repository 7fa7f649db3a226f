package dev.coppice.console.editor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.common.Position;
import org.junit.jupiter.api.Test;

class QueryTextTest {

    @Test
    void placesASelectionByLinesAndCodePoints() {
        String sql = "SELECT 1;\nSELECT '😀'; SELECT 3";
        assertThat(new QueryText(sql, "SELECT 1", 0).request().origin()).isEqualTo(Position.START);
        assertThat(new QueryText(sql, "SELECT 3", sql.indexOf("SELECT 3"))
                        .request()
                        .origin())
                .isEqualTo(new Position(2, 13));
    }

    @Test
    void refusesASelectionThatTheTextLacks() {
        assertThatThrownBy(() -> new QueryText("SELECT 1", "SELECT", -1).request())
                .hasMessageContaining("Select it again");
    }
}
