package dev.coppice.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.coppice.catalog.store.Database;
import dev.coppice.testing.TestWarehouse;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class EditorTabsTest {
    private final TestWarehouse warehouse = TestWarehouse.fresh();
    private final EditorTabs tabs = new EditorTabs(warehouse.get(Database.class), warehouse.clock());
    private final SavedQueries saved = new SavedQueries(warehouse.get(Database.class), warehouse.clock());
    private final String user = UUID.randomUUID().toString();

    private static WindowText typed(String window, long revision, String sql, EditorTab loaded) {
        return new WindowText(sql, window, revision, loaded.stamp(), loaded.saved());
    }

    @Test
    void keepsTheLatestTextInWhateverOrderItArrives() {
        EditorTab tab = tabs.create(user, "");
        tabs.write(user, tab.id(), typed("A", 2, "newer", tab));
        tabs.write(user, tab.id(), typed("A", 1, "older", tab));
        assertThat(tabs.open(user)).extracting(EditorTab::sql).containsExactly("newer");
    }

    @Test
    void letsAnotherWindowContinueTheTextThatItHasSeen() {
        EditorTab tab = tabs.create(user, "");
        EditorTab seen = tabs.write(user, tab.id(), typed("A", 9, "one", tab));
        tabs.write(user, tab.id(), typed("B", 1, "one two", seen));
        assertThat(tabs.open(user)).extracting(EditorTab::sql).containsExactly("one two");
    }

    @Test
    void forksOnceForAWindowThatWouldWriteOverAnother() {
        EditorTab tab = tabs.create(user, "");
        tabs.write(user, tab.id(), typed("A", 1, "of A", tab));
        tabs.write(user, tab.id(), typed("B", 1, "of B", tab));
        tabs.write(user, tab.id(), typed("B", 2, "more of B", tab));
        assertThat(tabs.get(user, tab.id()).sql()).isEqualTo("of A");
        assertThat(tabs.open(user)).extracting(EditorTab::sql).containsExactlyInAnyOrder("of A", "more of B");
    }

    @Test
    void reopensATabThatOneWindowClosedAndAnotherEdits() {
        EditorTab tab = tabs.create(user, "");
        tabs.close(user, tab.id());
        assertThat(tabs.write(user, tab.id(), typed("A", 1, "still here", tab)).isOpen())
                .isTrue();
    }

    @Test
    void followsASavedQueryOnlyWhereNoEditIsLost() {
        SavedQuery first = saved.create(user, UUID.randomUUID(), "q", "SELECT 1");
        EditorTab tab = tabs.edit(user, first);
        SavedQuery second =
                saved.save(user, first.id(), first.version(), "SELECT 2").orElseThrow();
        EditorTab caughtUp = tabs.edit(user, second);
        assertThat(caughtUp.id()).isEqualTo(tab.id());
        assertThat(caughtUp.sql()).isEqualTo("SELECT 2");

        tabs.write(user, tab.id(), typed("A", 1, "SELECT 'mine'", caughtUp));
        tabs.edit(
                user, saved.save(user, first.id(), second.version(), "SELECT 3").orElseThrow());
        assertThat(tabs.open(user))
                .extracting(EditorTab::sql, EditorTab::isUnsaved)
                .containsExactlyInAnyOrder(tuple("SELECT 'mine'", true), tuple("SELECT 3", false));
    }

    @Test
    void savesOnlyOverTheVersionThatWasOpened() {
        UUID token = UUID.randomUUID();
        saved.create(user, token, "q", "SELECT 1");
        SavedQuery opened = saved.create(user, token, "q", "SELECT 1");
        saved.rename(user, opened.id(), "renamed");
        assertThat(saved.save(user, opened.id(), opened.version(), "SELECT 2")).isPresent();
        assertThat(saved.save(user, opened.id(), opened.version(), "SELECT 2")).isPresent();
        assertThat(saved.save(user, opened.id(), opened.version(), "SELECT 3")).isEmpty();
        assertThat(saved.list(user))
                .extracting(SavedQuery::name, SavedQuery::sql)
                .containsExactly(tuple("renamed", "SELECT 2"));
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
