package dev.coppice.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.User;
import dev.coppice.resource.TableService;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Changing tables, datasets and projects from their pages. */
class ResourcesBrowserTest extends InBrowser {

    @BeforeEach
    void createTable() {
        given("""
                CREATE TABLE d.sales (day DATE, shop STRING(20), amount FLOAT64, address STRUCT<city STRING>) PARTITION BY day;
                INSERT d.sales SELECT DATE '2100-01-01' + MOD(n, 3), IF(n = 1, NULL, CONCAT('shop ', MOD(n, 4))), n * n, STRUCT('Oslo')
                FROM UNNEST(GENERATE_ARRAY(1, 100)) n""");
    }

    private Table stored(TableId id) {
        return server.get(TableService.class).get(User.ADMIN, id);
    }

    @Test
    void editsATablesDetails() {
        visit(Links.of(table("sales")) + "?tab=details");
        press("Edit details");
        field("Description").fill("What was sold");
        field("Labels").fill("team: shops\ntier:gold");
        field("Table expiration").fill("2001-01-01T00:00");
        field("Partition expiration").fill("1.5");
        field("Require partition filter").check();
        field("Clustering column 1").selectOption("shop");
        press("Save");
        assertThat(dialog().getByRole(AriaRole.ALERT)).containsText("in the past");
        assertAccessible("edit-table");
        field("Table expiration").fill("2200-01-01T00:00");
        press("Save");
        field("I understand").check();
        submit();
        assertThat(panel().locator("dd")).containsText(new String[] {
            "2200-01-01 00:00:00 UTC", "What was sold", "team:shops", "1.5 days", "Required", "shop", "100"
        });
        assertAccessible("table-details");

        press("Query");
        assertThat(validator()).containsText("This query will process");
    }

    @Test
    void addsAndDescribesColumns() {
        visit(Links.of(table("sales")));
        press("Edit schema");
        field("Description of shop").fill("Where");
        press("Add field");
        field("Name of new field 1").fill("address.zip");
        field("Type of new field 1").selectOption("INTEGER");
        assertAccessible("edit-schema");
        press("Edit as text");
        assertThat(field("Schema as JSON")).hasValue(Pattern.compile("\"zip\""));
        submit();
        assertThat(panel().locator("tbody tr")).containsText(new String[] {"Where", "address.zip"});
        assertThat(panel()).containsText("STRING(20)");
        assertAccessible("table-schema");
        field("Filter fields").fill("zip");
        assertThat(panel().locator("tbody tr:visible")).containsText("INTEGER");
    }

    @Test
    void profilesColumnsOnRequest() {
        given("ALTER TABLE d.sales SET OPTIONS (require_partition_filter = TRUE)");
        visit(Links.of(table("sales")) + "?tab=profile");
        press("Profile columns");
        assertThat(panel().locator("tbody tr").nth(1).locator("td"))
                .containsText(new String[] {"shop", "1.0%", "4", "shop 3"});
        assertThat(panel().locator(".histogram").first())
                .hasAttribute("aria-label", Pattern.compile("\\[33, (0, ){7}34, (0, ){6}33\\]"));
        assertAccessible("table-profile");
    }

    @Test
    void copiesExportsAndDeletesATable() {
        visit(Links.of(table("sales")) + "?tab=preview");
        assertAccessible("table-preview");
        press("Copy");
        field("Table").fill("again");
        assertAccessible("copy-table");
        submit();

        Assertions.assertThat(stored(table("again")).files().rows()).isEqualTo(100);

        assertThat(panel().locator("h1")).hasText("again");
        press("Export");
        field("Bucket path").fill("gs://" + project + "/sales-*.jsonl");
        field("Format").selectOption("JSON lines");
        assertAccessible("export-table");
        press("Export");
        field("I understand").check();
        submit();
        assertThat(outcome()).containsText("Exported 100 rows");

        node("again").click();
        press("Delete");
        field("To confirm").fill("again");
        assertAccessible("delete-table");
        submit();
        assertThat(node("again")).hasCount(0);
        assertThat(page.locator("#tabs")).not().containsText("again");
    }

    @Test
    void editsAndCopiesADataset() {
        visit(Links.of(project));
        assertAccessible("project");
        press("Create dataset");
        field("Dataset ID").fill("no-dashes");
        press("OK");
        assertThat(dialog().getByRole(AriaRole.ALERT)).containsText("Invalid dataset ID");
        assertAccessible("create-dataset");
        field("Dataset ID").fill("backup");
        submit();

        node("d").click();
        assertThat(panel().locator("h1")).hasText("d");
        press("Edit details");
        field("Description").fill("Shops");
        field("Default table expiration").fill("30");
        assertAccessible("edit-dataset");
        submit();
        assertThat(panel().locator("dd")).containsText(new String[] {"30 days", "Shops"});
        assertAccessible("dataset");

        press("Copy");
        field("Destination dataset").selectOption(project + ".backup");
        assertAccessible("copy-dataset");
        submit();
        assertThat(node("sales")).hasCount(2);
        Assertions.assertThat(
                        stored(project.dataset("backup").table("sales")).files().rows())
                .isEqualTo(100);

        node("d").click();
        press("Delete dataset");
        assertThat(dialog())
                .containsText("1 table, 100 rows and "
                        + Formats.bytes(stored(table("sales")).files().logicalBytes()));
        assertAccessible("delete-dataset");
    }

    @Test
    void picksAnotherProject() {
        visit("/admin/settings");
        assertAccessible("settings");
        press("Shut down");
        assertThat(dialog()).containsText("1 dataset");
        assertAccessible("shut-down");
        press("Cancel");
        page.locator(".project-picker").click();
        assertAccessible("project-picker");
        press("Create project");
        field("Project name").fill("Twin");
        field("Project ID").fill(project.project());
        press("Create");
        assertThat(dialog().getByRole(AriaRole.ALERT)).containsText("Already Exists");
        assertAccessible("create-project");
        press("Cancel");
        page.locator(".project-picker").click();
        press("My project my-project");
        assertThat(page.locator(".project-picker")).containsText("my-project");
    }
}
