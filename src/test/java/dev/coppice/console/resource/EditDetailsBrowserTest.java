package dev.coppice.console.resource;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.coppice.console.InBrowser;
import dev.coppice.console.Links;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableOptions;
import dev.coppice.metadata.User;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.TableService;
import java.time.Duration;
import java.util.Map;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Edit details saves only what its user changed, and asks before that deletes anything. */
class EditDetailsBrowserTest extends InBrowser {

    @BeforeEach
    void createTable() {
        given("""
                CREATE TABLE d.sales (day DATE, shop STRING) PARTITION BY day CLUSTER BY shop;
                INSERT d.sales VALUES ('2001-01-01', 'a'), ('2001-01-01', 'b'), ('2001-01-02', 'c'), ('2150-01-01', 'd'), (NULL, 'e')""");
    }

    private Table stored() {
        return server.get(TableService.class).get(User.ADMIN, table("sales"));
    }

    private void open() {
        visit(Links.of(table("sales")) + "?tab=details");
        press("Edit details");
        dialog().waitFor();
    }

    private Locator alert() {
        return dialog().getByRole(AriaRole.ALERT);
    }

    @Test
    void leavesUntouchedFieldsExactlyAsTheyAre() {
        given("""
                ALTER TABLE d.sales SET OPTIONS (description = '\\n one\\r\\ntwo\\r\\x00 ', partition_expiration_days = 99999.123456789,
                  expiration_timestamp = TIMESTAMP '2200-01-01 01:02:03.456', labels = [('bare', '')])""");
        TableOptions before = stored().options();
        open();
        submit();
        assertThat(page.locator(".toast")).hasText("Nothing was changed.");

        open();
        field("Require partition filter").check();
        submit();
        Assertions.assertThat(stored().options()).isEqualTo(before.withRequirePartitionFilter(true));

        open();
        field("Description").fill("Mine");
        submit();
        Assertions.assertThat(stored().options().labelling().description()).isEqualTo("Mine");
    }

    @Test
    void keepsWhatOthersChangedAndReportsConflicts() {
        given("ALTER TABLE d.sales SET OPTIONS (expiration_timestamp = TIMESTAMP '2200-01-01', labels = [('a', '1')])");
        open();
        given("""
                ALTER TABLE d.sales SET OPTIONS (expiration_timestamp = NULL, description = 'Theirs',
                  labels = [('a', '1'), ('b', '2')], require_partition_filter = TRUE)""");
        field("Labels").fill("c:3");
        field("Description").fill("Mine");
        press("Save");
        assertThat(alert()).containsText("the description was changed to \"Theirs\"");
        Assertions.assertThat(stored().options().labelling().description()).isEqualTo("Theirs");
        field("I understand").check();
        submit();

        TableOptions options = stored().options();
        Assertions.assertThat(options.labelling().description()).isEqualTo("Mine");
        Assertions.assertThat(options.labelling().labels()).isEqualTo(Map.of("b", "2", "c", "3"));
        Assertions.assertThat(options.expiration()).isNull();
        Assertions.assertThat(options.requirePartitionFilter()).isTrue();

        open();
        given("DROP TABLE d.sales; CREATE TABLE d.sales (other INT64)");
        field("Description").fill("Of the old one");
        press("Save");
        assertThat(alert()).containsText("was replaced");
        Assertions.assertThat(stored().options()).isEqualTo(TableOptions.NONE);
    }

    @Test
    void asksBeforeAnExpirationDeletesRows() {
        open();
        field("Table expiration").fill("2200-01-01T00:00");
        press("Save");
        assertThat(alert()).containsText("At 2200-01-01 00:00:00 UTC, the expiration deletes");
        field("Table expiration").fill("");
        assertThat(alert()).hasCount(0);

        field("Partition expiration").fill("365");
        button("Save").dblclick();
        assertThat(alert()).containsText("deletes 2 of 4 partitions and 3 of 5 rows");
        assertAccessible("question");
        given("INSERT d.sales VALUES ('2001-01-03', 'f')");
        field("I understand").check();
        press("Save");
        assertThat(alert()).containsText("deletes 3 of 5 partitions and 4 of 6 rows");
        Assertions.assertThat(stored().files().rows()).isEqualTo(6);

        field("I understand").check();
        submit();
        assertThat(page.locator(".toast")).containsText("and deleted 3 of 5 partitions and 4 of 6 rows");
        Assertions.assertThat(stored().files().rows()).isEqualTo(2);
    }

    @Test
    void aSnapshotKeepsItsLayout() {
        given("CREATE SNAPSHOT TABLE d.kept CLONE d.sales");
        visit(Links.of(table("kept")) + "?tab=details");
        press("Edit details");
        field("Description").fill("Kept");
        submit();
        assertThat(panel().locator("dd")).containsText(new String[] {"Kept", "shop"});
    }

    @Test
    void aDatasetKeepsWhatOthersChanged() {
        given("ALTER SCHEMA d SET OPTIONS (default_table_expiration_days = 3)");
        visit(Links.of(project.dataset("d")));
        press("Edit details");
        field("Default partition expiration").fill("7");
        given("""
                ALTER SCHEMA d SET OPTIONS (default_table_expiration_days = NULL, default_partition_expiration_days = 9,
                  description = 'Theirs')""");
        press("Save");
        assertThat(alert()).containsText("default partition expiration was changed to \"9\"");
        field("I understand").check();
        submit();

        Dataset dataset = server.get(DatasetService.class).get(User.ADMIN, project.dataset("d"));
        Assertions.assertThat(dataset.defaultTableExpiration()).isNull();
        Assertions.assertThat(dataset.defaultPartitionExpiration()).isEqualTo(Duration.ofDays(7));
        Assertions.assertThat(dataset.labelling().description()).isEqualTo("Theirs");
    }
}
