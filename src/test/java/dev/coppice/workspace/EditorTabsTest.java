package dev.coppice.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coppice.catalog.store.Database;
import dev.coppice.testing.TestWarehouse;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class EditorTabsTest {
    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private final EditorTabs tabs = new EditorTabs(warehouse.get(Database.class), warehouse.clock());
    private final String user = UUID.randomUUID().toString();

    @Test
    void keepsTheLatestTextInWhateverOrderItArrives() {
        String id = tabs.create(user, "").id();
        tabs.update(user, id, tab -> tab.edited("newer", 2));
        tabs.update(user, id, tab -> tab.edited("older", 1));
        assertThat(tabs.get(user, id).sql()).isEqualTo("newer");
    }

    @Test
    void hidesATabFromOtherUsers() {
        String id = tabs.create(user, "SELECT 'private'").id();
        assertThatThrownBy(() -> tabs.get("someone else", id)).hasMessageStartingWith("Not found");
    }

    @Test
    void forgetsAllButTheLastClosedTabs() {
        for (int number = 1; number <= 35; number++) {
            warehouse.clock().advance(Duration.ofSeconds(1));
            tabs.close(user, tabs.create(user, "SELECT " + number).id());
        }
        assertThat(tabs.open(user)).isEmpty();
        assertThat(tabs.closed(user))
                .extracting(EditorTab::sql)
                .hasSize(30)
                .startsWith("SELECT 35")
                .endsWith("SELECT 6");
    }
}
